"""A reading, and a tail beside it, as the word pieces that the encoder takes."""

import re
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from ifthen.models.compact.config import Mark
from ifthen.text.tails import neutral_pronouns

_LONGEST_TAIL = 48  # pieces
_LONGEST_CONTEXT = 128  # pieces. The model learnt from few longer, and more drowns the text.

# A few words that tell a pretrained encoder what a tail is an answer to.
_CUES = {
    "xIntent": "intends",
    "xNeed": "first needed",
    "xAttr": "seems",
    "xEffect": "then",
    "xReact": "feels",
    "xWant": "now wants",
    "oEffect": "others then",
    "oReact": "others feel",
    "oWant": "others want",
    "isAfter": "earlier",
    "isBefore": "later",
    "HinderedBy": "unless",
    "xReason": "because",
    "Causes": "causes",
    "HasSubEvent": "involves",
    "isFilledBy": "namely",
    "ObjectUse": "used to",
    "AtLocation": "found at",
    "MadeUpOf": "made of",
    "HasProperty": "is",
    "CapableOf": "can",
    "Desires": "likes",
    "NotDesires": "hates",
}

# The encoder never sees the gender of a role, so that it cannot sway the answers.
_NEUTRAL = {
    word: neutral
    for neutral, words in {
        "person": "man woman guy gal lady gentleman dude",
        "people": "men women guys ladies gentlemen",
        "child": "boy girl son daughter",
        "children": "boys girls sons daughters",
        "parent": "father mother dad mom mum daddy mommy mummy papa mama",
        "parents": "fathers mothers dads moms mums",
        "spouse": "husband wife hubby",
        "spouses": "husbands wives",
        "partner": "boyfriend girlfriend bf gf fiance fiancee fiancé fiancée",
        "sibling": "brother sister",
        "siblings": "brothers sisters",
        "grandparent": "grandfather grandmother grandpa grandma granddad grandad granny",
        "grandchild": "grandson granddaughter",
        "relative": "uncle aunt auntie nephew niece",
        "step parent": "stepfather stepmother stepdad stepmom",
        "waiter": "waitress",
        "actor": "actress",
        "host": "hostess",
        "landlord": "landlady",
        "widow": "widower",
        "police officer": "policeman policewoman",
        "seller": "salesman saleswoman",
        "entrepreneur": "businessman businesswoman",
    }.items()
    for word in words.split()
}

_SPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\bperson ?([xyz])\b", r"\1"),
        (r"\b(?:can ?'t|can? n't|cannot)\b", "can not"),
        (r"\b(?:won't|wo n't)\b", "will not"),
        (r" ?n't\b", " not"),
        (r"__+", "_"),
        (r"(?<![\s.])[\s.]+$", ""),
    ]
]
_WORD = re.compile(r"\w+")


class Pieces(NamedTuple):
    """Piece ids, and the `Mark` of each."""

    ids: list[int]
    marks: list[int]


class PieceTokenizer:
    """Splits a reading: lines of context, then the text. Variables are spelt x, y and z."""

    def __init__(self, path: Path, window: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(path))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # a user's "[SEP]" is text
        self._opening, self._closing = self._tokenizer.encode("").ids
        self._person_x = self._tokenizer.token_to_id("x")
        self._tail_room = min(_LONGEST_TAIL, window // 4)
        self._room = window - self._tail_room - 2

    def reading(self, reading: str) -> Pieces:
        """Past the window, the oldest context goes first, and then the end of the text."""
        *lines, last = reading.split("\n")
        text = [*self._split(last)[: self._room], self._closing]
        context = [piece for line in lines for piece in (*self._split(line), self._closing)]
        room = min(_LONGEST_CONTEXT, self._room - len(text) + 1)
        context = context[max(0, len(context) - room) :]
        marks = [Mark.PERSON_X if piece == self._person_x else Mark.TEXT for piece in text]
        return Pieces(
            [self._opening, *context, *text], [Mark.TEXT, *[Mark.CONTEXT] * len(context), *marks]
        )

    def tail(self, relation: str, tail: str) -> list[int]:
        """Return the pieces that follow a reading when the critic is asked."""
        cue = _CUES.get(relation, relation)
        return self._split(f"{cue} {tail.removeprefix('to ')}")[: self._tail_room] or [
            self._closing
        ]

    def overflow(self, reading: str) -> str:
        """Return the end of the text that is left out, or else the start of the context."""
        if 3 * len(reading) <= min(self._room, _LONGEST_CONTEXT):
            return ""
        context, _, text = reading.rpartition("\n")
        room = self._room
        for word in re.finditer(r"\S+", text):
            room -= len(self._split(word[0]))
            if room < 0:
                return text[word.start() :]
        room = min(room, _LONGEST_CONTEXT)
        for word in reversed(list(re.finditer(r"\S+|\n", context))):
            room -= max(1, len(self._split(word[0])))
            if room <= 0:
                return context[: word.end()].rstrip()
        return ""

    def word(self, word: str) -> Pieces:
        """Return a word of the decoder's as a text of its own, just as it is."""
        ids = self._tokenizer.encode(word.removeprefix("Person")).ids[: self._room]
        return Pieces(ids, [Mark.TEXT] * len(ids))

    def find(self, word: str) -> int | None:
        """Return the piece that spells a whole word, if there is one."""
        piece: int | None = self._tokenizer.token_to_id(word)
        return piece

    def save(self, path: Path) -> None:
        self._tokenizer.save(str(path), pretty=False)

    def _split(self, line: str) -> list[int]:
        line = neutral_pronouns(line.replace("’", "'").lower())
        line = _WORD.sub(lambda word: _NEUTRAL.get(word[0], word[0]), line)
        for pattern, replacement in _SPELLINGS:
            line = pattern.sub(replacement, line)
        ids: list[int] = self._tokenizer.encode(line, add_special_tokens=False).ids
        return ids
