"""Results laid out as flat rows, for a table file or a DataFrame."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ifthen.documents import Document
from ifthen.errors import InputError, needs_extra

if TYPE_CHECKING:
    from pandas import DataFrame

Row = dict[str, Any]


def to_frame(results: Document | Iterable[Document]) -> "DataFrame":
    """Return one result, or any number of them, as a pandas DataFrame.

    An inference or a story has a row for each tail, and a chain for each step or path. A score, a
    decision or a failure is one row. `row` joins them to the input.
    """
    with needs_extra("pandas", "A DataFrame"):
        from pandas import DataFrame

    rows: list[Row] = []
    for result in [results] if isinstance(results, Document) else results:
        if not isinstance(result, Document):
            raise InputError(f"to_frame takes a reasoner's results, not {type(result).__name__}.")
        rows += table_rows(result.to_dict())
    return DataFrame(rows)


def table_rows(document: Row) -> list[Row]:
    """Lay out a result's JSON, repeating on each row what its parts share."""
    match document:
        case {"relations": dict(relations), **shared}:
            return [
                {**shared, "relation": name, "applies": answer["applies"], **row}
                for name, answer in relations.items()
                for row in _tails(answer["tails"])
            ] or [shared]
        case {"events": list(events), "links": _}:
            return [row for event in events for row in _minds(event)]
        case {"causes": causes, "effects": effects}:
            return [*_steps("cause", document, causes), *_steps("effect", document, effects)]
        case {"items": list(rows)} | {"paths": list(rows)}:
            return rows
    return [document]


def _tails(tails: Iterable[Row]) -> Iterator[Row]:
    for rank, tail in enumerate(tails, 1):
        yield {"rank": rank, "tail": tail["text"], **_without("text", tail)}


def _minds(event: Row) -> Iterator[Row]:
    for name, mind in event["characters"].items():
        for kind, tails in mind.items():
            shared = {**_without("characters", event), "character": name, "kind": kind}
            yield from (shared | row for row in _tails(tails))


def _steps(direction: str, origin: Row, steps: Iterable[Row], depth: int = 1) -> Iterator[Row]:
    for step in steps:
        place = {"direction": direction, "depth": depth, "origin": origin["text"]}
        yield place | _without("steps", step)
        yield from _steps(direction, step, step["steps"], depth + 1)


def _without(key: str, row: Row) -> Row:
    return {name: value for name, value in row.items() if name != key}
