"""Undo what tokenisers, exports and wrong encodings do to text."""

import html
import re

# Windows-1252 read as Latin-1 leaves a control character where a quote or a dash was.
_CONTROLS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
# UTF-8 read as Windows-1252 or as Latin-1 leaves three characters.
_GARBLED = {
    mark.encode().decode(encoding, "ignore"): mark
    for encoding in ("cp1252", "latin-1")
    for mark in "‘’“–—…”"
}
_ESCAPES = {"_comma_": ",", "-LRB-": "(", "-RRB-": ")", "``": '"', "''": '"', **_GARBLED}
_ESCAPE = re.compile("|".join(map(re.escape, sorted(_ESCAPES, key=len, reverse=True))))
_ENTITY = re.compile(r"&(?:#\d{2,5}|#x[\da-fA-F]{2,4}|amp|apos|quot|[lg]t|[lr][sd]quo|nbsp);")
_APOSTROPHE = "['’‘`´]"
_SPLIT_CONTRACTION = re.compile(
    rf"(?<=\w)(?: (?=n ?{_APOSTROPHE} ?t\b)|(?<=n) ?({_APOSTROPHE}) ?(?=t\b)"
    rf"| ?({_APOSTROPHE}) ?(?=(?:s|m|d|re|ve|ll|clock)\b(?![-'’]))|(?<=\b(?:gon|wan)) (?=na\b))",
    re.IGNORECASE,
)
_SPACE_BEFORE_MARK = re.compile(
    r"(?<=\ws) (?=' [a-z])|(?<=\S) (?=[.,!?;:]+(?:\s|$))|(?<=\() | (?=\))"
)


def mend(text: str) -> str:
    """Turn "i did n't go_comma_ I ’ m sorry ." into "i didn't go, I'm sorry."."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = _ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], text).translate(_CONTROLS)
    text = _SPLIT_CONTRACTION.sub(_joined, text)
    return _SPACE_BEFORE_MARK.sub("", text)


def _joined(gap: re.Match[str]) -> str:
    return gap[0] if gap[0] in ("'", "’") else "'" * bool(gap[1] or gap[2])
