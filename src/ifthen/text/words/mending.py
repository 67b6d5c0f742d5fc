"""Undo what tokenisers, exports and wrong encodings do to text."""

import re

# What a wrong encoding or an HTML export leaves. Other text is spared the import of ftfy.
_GARBLED = re.compile(r"[\x80-\x9fÂÃâ]|&#?\w+;")
_ESCAPES = {"_comma_": ",", "-LRB-": "(", "-RRB-": ")", "``": '"', "''": '"'}
_ESCAPE = re.compile("|".join(_ESCAPES))
_APOSTROPHE = "['’‘`´]"
_SPLIT_CONTRACTION = re.compile(
    rf"(?<=\w)(?!’\w)(?: (?=n ?{_APOSTROPHE} ?t\b)|(?<=n) ?({_APOSTROPHE}) ?(?=t\b)"
    rf"| ?({_APOSTROPHE}) ?(?=(?:s|m|d|re|ve|ll|clock)\b(?![-'’]))|(?<=\b(?:gon|wan)) (?=na\b))",
    re.IGNORECASE,
)
_SPACE_BEFORE_MARK = re.compile(
    r"(?<=\ws) (?=' [a-z])|(?<=\S) (?=[.,!?;:]+(?:\s|$))|(?<=\() | (?=\))"
)


def mend(text: str) -> str:
    """Turn "i did n't go_comma_ I ’ m sorry ." into "i didn't go, I'm sorry."."""
    if _GARBLED.search(text):
        import ftfy

        whole = re.sub(r"â€(?![^\0-\x7f])", "â€\x9d", text)  # the last byte of ” is often lost
        text = ftfy.fix_encoding(ftfy.fixes.unescape_html(whole))
    text = re.sub("_comma_(?=[A-Za-z])", ", ", text)
    text = _ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], text)
    text = _SPLIT_CONTRACTION.sub(lambda gap: "'" * any(gap.groups()), text)
    return _SPACE_BEFORE_MARK.sub("", text)
