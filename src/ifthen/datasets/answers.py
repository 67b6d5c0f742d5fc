"""What every layout of triples is read into, and the checks on each cell."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from ifthen.errors import InputError
from ifthen.files.header import fold
from ifthen.files.table import cell_text
from ifthen.knowledge import RELATIONS_BY_NAME, Triple

MAX_COUNT = 1_000_000
MAX_TEXT_CHARACTERS = 10_000
MAX_NAME_CHARACTERS = 200

_SPLIT_SPELLINGS = {
    **dict.fromkeys(["train", "trn", "training"], "train"),
    **dict.fromkeys(["dev", "val", "valid", "validation", "development"], "dev"),
    **dict.fromkeys(["test", "tst", "testing"], "test"),
}
_RELATION_SPELLINGS = {name.casefold(): name for name in RELATIONS_BY_NAME}
# "1,000" and "1.000" are not here: either may be one or a thousand.
_COUNT = re.compile(r"\+?\d+(?:[.,]0{1,2}|(?:[.,]\d+)?[eE]\+?\d+)?")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


@dataclass(frozen=True, slots=True, kw_only=True)
class Answers:
    """What one worker wrote about an event, or several people's tails for it pooled.

    Attributes:
        tails: Relation, tail and count, in the file's order and spelling. A relation that is
            absent was not asked; one that was asked and does not apply has the tail "none".
        grouped: Whether the file kept these tails together, as a row of ATOMIC's layout or under
            a worker's name. In the aggregated CSV and ANION such a row holds several workers.
        worker: The worker's name, where the file has a column for it.
        extras: The other cells of a row in ATOMIC's layout, such as `prefix` and `original`.
    """

    event: str
    tails: Sequence[tuple[str, str, int]]
    split: str | None = None
    grouped: bool = False
    worker: str | None = None
    extras: Mapping[str, str] = field(default_factory=dict)

    def triples(self) -> Iterator[Triple]:
        return (Triple(self.event, *tail) for tail in self.tails)


class BadCellError(InputError):
    """Why a row cannot be used. Its reader adds the file and the line."""


def split_name(spelling: str) -> str:
    """Return "train", "dev" or "test" for their usual spellings, and any other name lower-cased."""
    folded = spelling.strip().casefold()
    return _SPLIT_SPELLINGS.get(folded, folded)


def split_in_file_name(name: str) -> str | None:
    """Return the split that a name such as `train.tsv.gz` or `v4_atomic_tst.csv` declares."""
    words = re.findall("[a-z]+", PurePath(name).name.casefold())
    declared = {_SPLIT_SPELLINGS[word] for word in words if word in _SPLIT_SPELLINGS}
    return declared.pop() if len(declared) == 1 else None


def checked_text(cell: object, what: str, limit: int = MAX_TEXT_CHARACTERS) -> str:
    """Return a cell that must hold text, spelt as it is."""
    if isinstance(cell, list | dict | bytes):
        raise BadCellError(f"The {what} is not text: {str(cell)[:60]}")
    text = cell if isinstance(cell, str) else cell_text(cell)
    if not text or text.isspace():
        raise BadCellError(f"The {what} is empty.")
    if len(text) > limit:
        raise BadCellError(f"The {what} is longer than the limit of {limit:,} characters.")
    if not text.isprintable() and (found := _UNSTORABLE.search(text)):
        raise BadCellError(f"The {what} holds {found[0]!a}, which is not a character of text.")
    return text


def checked_relation(cell: object) -> str:
    """Return a relation's name. ATOMIC's nine are recognised in any case and spacing."""
    name = checked_text(cell, "relation", MAX_NAME_CHARACTERS).strip()
    return _RELATION_SPELLINGS.get(fold(unicodedata.normalize("NFKC", name)).rstrip("."), name)


def checked_count(cell: object) -> int:
    """Return how many people gave a tail: 1 for an empty cell."""
    text = cell_text(cell)
    count = float(text.replace(",", ".")) if _COUNT.fullmatch(text) else 0.0 if text else 1.0
    if not count.is_integer() or not 1 <= count <= MAX_COUNT:
        raise BadCellError(
            f"The count {text[:40]!r} is not a plain whole number from 1 to {MAX_COUNT:,}."
        )
    return int(count)


def checked_split(cell: object) -> str | None:
    name = checked_name(cell, "split")
    return split_name(name) if name else None


def checked_name(cell: object, what: str) -> str | None:
    """Return a short label, or None for an empty cell."""
    return checked_text(cell, what, MAX_NAME_CHARACTERS).strip() if cell_text(cell) else None
