"""Layouts with one triple in a row: under a header, or bare as in ATOMIC-2020 and ConceptNet."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from ifthen.datasets.answers import (
    Answers,
    BadCellError,
    checked_count,
    checked_name,
    checked_relation,
    checked_split,
    checked_text,
)
from ifthen.datasets.comet import has_markers, without_markers
from ifthen.files.header import fold
from ifthen.files.table import Table, cell_text
from ifthen.knowledge import CONCEPTNET_RELATIONS, QUESTIONS

logger = logging.getLogger(__name__)

FIELDS = ("event", "relation", "tail", "count", "split", "worker")

_MAX_POOLED_TAILS = 1000
_LABEL_WORDS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}
_NUMBER = re.compile(r"[-+]?\d+(\.\d*)?([eE][-+]?\d+)?")
_PUBLISHED_RELATIONS = frozenset(map(str.casefold, (*QUESTIONS, *CONCEPTNET_RELATIONS)))


def find_fields(table: Table) -> dict[str, int] | None:
    """Return the position of each of `FIELDS` that a table of plain triples has, or else None.

    A "label" is 0 for a triple that is false. With no header, a fourth column is that too.
    """
    if table.header:
        fields = {name: table.columns.index(name) for name in FIELDS if name in table.columns}
        labels = [at for at, name in enumerate(table.columns) if fold(name) in ("label", "weight")]
        if labels:
            fields["label"] = labels[0]
        return fields if fields.keys() >= {"event", "relation", "tail"} else None
    rows = [list(map(cell_text, record.cells)) for record in table.preview if not record.error]
    if len(table.columns) not in (3, 4) or not rows:
        return None
    orders = [(1, 0)] if _is_published(rows[0][0]) > _is_published(rows[0][1]) else [(0, 1), (1, 0)]
    for event, relation in orders:
        if _are_relations([row[relation].casefold() for row in rows], rows[0]):
            fields = {"event": event, "relation": relation, "tail": 2}
            return fields if len(table.columns) == 3 else {**fields, "count": 3, "label": 3}
    return None


def _is_published(relation: str) -> bool:
    return relation.casefold().removeprefix("/r/") in _PUBLISHED_RELATIONS


def _are_relations(names: Sequence[str], first_row: Sequence[str]) -> bool:
    """Tell a column of relations from prose, and from one under a header that is not known."""
    if _is_published(names[0]):
        return True
    single_words = all(name.replace("-", "_").isidentifier() for name in names)
    has_person = any("PersonX" in cell for cell in first_row)
    has_weight = bool(first_row[3:] and _NUMBER.fullmatch(first_row[3]))
    is_data = has_person or (has_weight and any(map(_is_published, names)))
    return single_words and (names[0] in names[1:] or is_data)


def label_number(label: object) -> float | None:
    """Return a label as a number, where "yes" is 1 and "false" is 0, or None if it is not one."""
    text = cell_text(label).casefold()
    return float(text) if _NUMBER.fullmatch(text) else _LABEL_WORDS.get(text)


def _is_false(label: object) -> bool:
    number = label_number(label)
    return number is not None and number <= 0


def _count_or_weight(cell: object) -> int:
    """ConceptNet's weights have a decimal point, and count no people."""
    is_weight = "." in cell_text(cell) and _NUMBER.fullmatch(cell_text(cell))
    return 1 if is_weight else checked_count(cell)


def read_plain_rows(table: Table, refuse: Callable[[int, str], None]) -> Iterator[Answers]:
    """Pool neighbouring rows of the same event, split and worker, and `refuse` the bad ones.

    Millions of rows pass through this loop, so what repeats from row to row is checked once.
    """
    fields = find_fields(table) or {}
    heading_fields = [name for name in ("event", "split", "worker") if name in fields]
    heading_of = itemgetter(*(fields[name] for name in heading_fields))
    relation_at, tail_at, count_at = fields["relation"], fields["tail"], fields.get("count")
    label_at, false_rows = fields.get("label"), 0
    is_conceptnet = not table.header and relation_at == 0
    relation_of = lru_cache(1024)(checked_relation)
    count_of = lru_cache(1024)(_count_or_weight if is_conceptnet else checked_count)
    heading, pooled = None, None
    tails: list[tuple[str, str, int]] = []
    for line, cells, error, document in table:
        try:
            if error:
                raise BadCellError(error)
            if label_at is not None and _is_false(cells[label_at]):
                false_rows += 1
                continue
            if document and len(document) > 3 and (late := _late_field(document, fields)):
                raise BadCellError(f"The first rows have no {late!r}. Give it in every row.")
            try:
                relation = relation_of(cells[relation_at])
                count = 1 if count_at is None else count_of(cells[count_at])
            except TypeError:
                raise BadCellError("The relation or the count is a list or an object.") from None
            tail = cells[tail_at]
            is_plain = type(tail) is str and len(tail) < 200 and tail.isprintable() and tail.strip()
            if not is_plain:
                tail = checked_text(tail, "tail")
            if "[" in tail and has_markers(tail):
                tail = checked_text(without_markers(tail, cells[fields["event"]], relation), "tail")
            if not pooled or heading_of(cells) != heading or len(tails) >= _MAX_POOLED_TAILS:
                fresh: list[tuple[str, str, int]] = []
                following = _answers({name: cells[fields[name]] for name in heading_fields}, fresh)
                if pooled:
                    yield pooled
                heading, pooled, tails = heading_of(cells), following, fresh
            tails.append((relation, tail, count))
        except BadCellError as fault:
            refuse(line, str(fault))
    if pooled:
        yield pooled
    if false_rows:
        logger.warning("%s: left out the rows labelled 0 (%s).", table.name, f"{false_rows:,}")


def _late_field(document: dict[str, Any], fields: dict[str, int]) -> str | None:
    """Find a key that JSON rows take up after their table's columns were settled."""
    return next((name for name in FIELDS if name not in fields and document.get(name)), None)


def _answers(heading: dict[str, Any], tails: list[tuple[str, str, int]]) -> Answers:
    worker = checked_name(heading.get("worker"), "worker")
    return Answers(
        event=checked_text(heading["event"], "event").strip(),
        tails=tails,
        split=checked_split(heading.get("split")),
        grouped=worker is not None,
        worker=worker,
    )
