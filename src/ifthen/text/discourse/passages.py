"""Lay out prose or a dialogue as lines: paragraphs, and turns with their speakers."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ifthen.text.discourse.exchanges import is_exchange
from ifthen.text.words import is_a, is_given_name, look_up, mend, straighten
from ifthen.text.words.lexicon import in_dictionary

_NAME = r"[^\W\d][\w.'’-]{0,24}(?: [\w.'’-]{1,24}){0,2}"
_TIME_STAMP = r"\[[^\]]{1,30}\] ?|[\d/., -]{0,12}\d:\d\d(?::\d\d)?(?: ?[AaPp][Mm])? (?:- )?"
# "Ana: ...", also as chat logs and Markdown write it: "[10:02] **Ana** (smiling): ...".
_TURN = re.compile(
    rf"(?:{_TIME_STAMP})?[*#_]{{0,2}}(?P<speaker>{_NAME}?)[*#_]{{0,2}}(?: \([^)]{{1,40}}\))?"
    r"(?<! said)(?<! says)(?<! asked)(?<! wrote) ?:\*{0,2} (?P<words>.+)"
)
_LABEL_ALONE = re.compile(rf"^({_NAME}:)[ \t\r]*\n(?=[\w\"'])", re.MULTILINE)
_TURN_IN_LINE = re.compile(r"(?<=[.!?]) (?=[A-Z]\w{0,24}: )")
_DIRECTION = re.compile(r"(?:^|(?<=[.!?] ))[(\[]([^()\[\]]+[.!?])[)\]]")
_BULLET = re.compile(r"^(?:[-*•>]|\d{1,3}[.)]) ")
_HEADING = re.compile(
    r"(?:#{1,6} [^:]*|(?i:chapter|part|scene|act) (?:\d+|[IVX]+)(?:[:.] .{1,60})?)(?<![.!?])"
)
_ENDS = re.compile(r"""[.!?…]["')\]]*$""")
_ALL_QUOTED = re.compile(r'^["“]([^"“”]+)["”]$')
_WRAPPED_WIDTH = 40


class Line(NamedTuple):
    """A paragraph, or a turn with its speaker. Unlabelled turns are by "you" and, last, by "I"."""

    text: str
    speaker: str | None = None


def split_passage(text: str) -> list[Line]:
    """Return a story's paragraphs or a script's turns, without headings, bullets and wrapping."""
    text = _LABEL_ALONE.sub(r"\1 ", straighten(unicodedata.normalize("NFC", text)))
    rows = [_tidy(row) for row in text.splitlines()]
    rows[:-1] = ["" if _HEADING.fullmatch(row) else row for row in rows[:-1]]
    if rows and _TURN.fullmatch(rows[0]):
        rows = [piece for row in rows for piece in _TURN_IN_LINE.split(row)]
    turns = [_TURN.fullmatch(_BULLET.sub("", row)) for row in rows]
    is_script = _is_script(turns)
    lines: list[Line] = []
    for paragraph in _paragraphs(rows, [is_script and bool(turn) for turn in turns]):
        if is_script and (turn := _TURN.fullmatch(paragraph)):
            # A whole sentence in brackets is a stage direction, which nobody says.
            pieces = enumerate(_DIRECTION.split(turn["words"].strip('"')))
            lines += [Line(p.strip(), None if n % 2 else turn["speaker"]) for n, p in pieces]
        else:
            lines.append(Line(paragraph))
    return [line for line in lines if line.text]


def in_context(text: str, context: Sequence[str]) -> list[Line]:
    """Return a line for each item of the context, and last the text, with who says each."""
    own = _rows([text])
    is_talk = own[1:] and all(_is_script([_TURN.fullmatch(row), None]) for row in own)
    rows = [_ALL_QUOTED.sub(r"\1", r) for r in _rows(context) + (own if is_talk else [_tidy(text)])]
    turns = [_TURN.fullmatch(row) for row in rows]
    if _is_script(turns):
        lines = [Line(t[2], t[1]) if t else Line(row) for row, t in zip(rows, turns, strict=True)]
        if not turns[-1] and (before := lines[-2].speaker):
            others = (line.speaker for line in lines[::-1] if line.speaker not in (None, before))
            lines[-1] = Line(rows[-1], next(others, "I"))
        return lines
    if is_exchange(rows):
        return [Line(row, "I" if (len(rows) - n) % 2 else "you") for n, row in enumerate(rows)]
    return [Line(row) for row in rows]


def _rows(items: Sequence[str]) -> list[str]:
    rows = [_tidy(row) for item in items for row in item.splitlines() if row.strip()]
    return [p for r in rows for p in (_TURN_IN_LINE.split(r) if _TURN.fullmatch(r) else [r])]


def _tidy(row: str) -> str:
    return " ".join(mend(" ".join(row.split())).split())


def _is_script(turns: Sequence[re.Match[str] | None]) -> bool:
    """Tell "Ana: I won" from "Update: I won"."""
    labels = [turn["speaker"].lower() for turn in turns if turn]
    if len(labels) != 1:
        return bool(labels)
    word = labels[0].split()[0]
    is_party = is_a(word, "party", "title", "kin", "role") or in_dictionary(word, "role")
    is_party |= not look_up(word).known
    return is_given_name(labels[0]) or (len(turns) > 1 and is_party and labels[0].count(" ") < 2)


def _paragraphs(rows: Sequence[str], opens_turn: Sequence[bool]) -> Iterator[str]:
    """Undo wrapping, but keep apart the rows of a list and the turns of a script."""
    is_punctuated = any(map(_ENDS.search, rows))
    held: list[str] = []
    for row, is_turn in [*zip(rows, opens_turn, strict=True), ("", False)]:
        goes_on = held and row and is_punctuated and not (is_turn or _BULLET.match(row))
        if held and not (goes_on and _is_wrapped(held[-1], row)):
            yield " ".join(held)
            held = []
        if row:
            held.append(_BULLET.sub("", row))


def _is_wrapped(last: str, row: str) -> bool:
    if _ENDS.search(last):
        in_quotation = last.count('"') % 2 and not last.endswith('"')
        return bool(in_quotation) or (len(last) >= _WRAPPED_WIDTH and '"' not in last[-1] + row[0])
    hangs = last[-1] == "," or look_up(last.rpartition(" ")[2]).function
    return hangs or row[0].islower() or len(last) >= _WRAPPED_WIDTH
