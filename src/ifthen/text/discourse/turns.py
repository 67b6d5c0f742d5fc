"""Lay out a text and its context as lines, each with who says it."""

import re
from collections.abc import Sequence

from ifthen.text.discourse.passages import _TURN, Line, split_sentences
from ifthen.text.words.tokens import straighten

_YOU = re.compile(r"\b(?:you|your|yours|u|ur|please|thanks)\b", re.IGNORECASE)
_GREETING = re.compile(r"(?:hi|hello|hey|good (?:morning|afternoon|evening)|excuse me)\b", re.I)
_REPLY = re.compile(
    r"(?:yes|yeah|yep|no|nope|sure|ok|okay|oh|really|me too|me neither|of course|certainly|thanks"
    r"|sorry|wow|great|well|all right|alright|congratulations)\s*(?:[,.!?]|$)",
    re.IGNORECASE,
)


def lines_of(text: str, context: Sequence[str]) -> list[Line]:
    """Return the context's sentences or turns, then the text."""
    rows = [" ".join(row.split()) for item in context for row in item.splitlines() if row.strip()]
    turns = [_TURN.fullmatch(straighten(row)) for row in [*rows, text]]
    if rows and any(turns[:-1]):
        lines = [
            Line(turn["words"], number, turn["speaker"]) if turn else Line(row)
            for number, (row, turn) in enumerate(zip([*rows, text], turns, strict=True), 1)
        ]
        if turns[-2] and not turns[-1]:
            lines[-1] = Line(text, len(lines))
        return lines
    if rows and _is_exchange(rows, text):
        return [
            Line(row, other_voice=(len(rows) - n) % 2 == 1) for n, row in enumerate([*rows, text])
        ]
    return [*(Line(said) for row in rows for said in split_sentences(row)), Line(text)]


def _is_exchange(rows: Sequence[str], text: str) -> bool:
    said = [re.sub(r'"[^"]*"', "", straighten(row)) for row in [*rows, text]]
    return any(
        row.endswith("?") or _YOU.search(row) or _GREETING.match(row) for row in said
    ) or any(map(_REPLY.match, said[1:]))
