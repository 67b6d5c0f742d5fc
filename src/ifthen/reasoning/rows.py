"""Many texts in one call: their batches, each one's own options, and the rows that fail."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass
from itertools import islice, repeat, starmap
from typing import Any, Literal, TypeVar

from ifthen.documents import Document
from ifthen.errors import InputError
from ifthen.models.protocol import Model
from ifthen.reasoning.views import Context, People, View
from ifthen.text.people import Binding

Item = TypeVar("Item")

About = str | Iterable[str | None] | None
"""One person for all texts, or one for each."""

Contexts = Iterable[Context] | None
Errors = Literal["raise", "record"]

_TEXTS_PER_BATCH = 64
_END = object()


@dataclass(frozen=True, slots=True, kw_only=True)
class Failure(Document):
    """A row that could not be answered. `text` is None for a question."""

    json_optional = ("text",)

    row: int
    text: str | None = None
    error: str


def raising(results: Iterable[Item | Failure]) -> Iterator[Item]:
    """Pass results on, up to the first failure, whose error is raised with its row."""
    for result in results:
        if isinstance(result, Failure):
            raise InputError(f"Row {result.row}: {result.error}")
        yield result


def check_errors(errors: str) -> None:
    if errors not in ("raise", "record"):
        raise InputError(f'errors must be "raise" or "record", not {errors!r}.')


def refuse_table(
    rows: object, remedy: str = 'Pass one column of it, such as table["text"].'
) -> None:
    """Refuse what would give its column names when iterated, or its rows as records."""
    has_columns = hasattr(type(rows), "columns") or hasattr(type(rows), "column_names")
    if has_columns or (isinstance(rows, Mapping) and any(starmap(_is_column, rows.items()))):
        raise InputError(f"A {type(rows).__name__} is a whole table. {remedy}")


def _is_column(name: object, values: object) -> bool:
    is_name = isinstance(name, str) and name.isidentifier()
    return is_name and isinstance(values, Sized) and not isinstance(values, str)


def with_views(
    items: Iterable[Item],
    model: Model,
    people: People | None,
    about: About,
    context: Context,
    contexts: Contexts,
) -> Iterator[tuple[Item, View]]:
    """Pair each item with its view, lazily. A blank, None or NaN of its own stands for none."""
    shared = View(people, about if isinstance(about, str) else None, context)
    shared = shared._replace(context=shared.check(model))
    if contexts is not None and shared.context:
        raise InputError("Give either one context for all texts, or contexts with one for each.")
    if isinstance(contexts, str):
        raise InputError("contexts takes one context for each text. For one to share, use context.")
    own = {"contexts": contexts, "about": None if isinstance(about, str) else about}
    columns = {name: values for name, values in own.items() if values is not None}
    for name, values in columns.items():
        refuse_table(values, f"Pass one column of it as {name}.")
        if not isinstance(values, Iterable):
            raise InputError(f"{name} must hold text, not {type(values).__name__}.")
    return _paired(items, shared, columns) if columns else zip(items, repeat(shared))


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def bound_batches(
    rows: Iterable[tuple[str, View]], model: Model
) -> Iterator[dict[int, Binding | Failure]]:
    """Bind texts a batch at a time, under their row numbers."""
    for batch in batches(enumerate(rows, 1), _TEXTS_PER_BATCH):
        bound: dict[int, Binding | Failure] = {}
        for row, (text, view) in batch:
            try:
                bound[row] = view.bind(text, model)
            except InputError as error:
                bound[row] = Failure(
                    row=row, text=text if isinstance(text, str) else "", error=str(error)
                )
        yield bound


def _paired(
    items: Iterable[Item], shared: View, columns: Mapping[str, Iterable[Any]]
) -> Iterator[tuple[Item, View]]:
    cells = {name: map(_given, values) for name, values in columns.items()}
    for row, item in enumerate(items, 1):
        own: dict[str, Any] = {name: next(values, _END) for name, values in cells.items()}
        if short := [name for name in own if own[name] is _END]:
            raise InputError(f"{short[0]} needs a value for each text, and ends before row {row}.")
        yield (
            item,
            View(
                shared.people, own.get("about", shared.about), own.get("contexts", shared.context)
            ),
        )
    if long := [name for name, values in cells.items() if next(values, _END) is not _END]:
        raise InputError(f"{long[0]} has more values than there are texts.")


def _given(value: object) -> object:
    """Return None for what a table has in an empty cell."""
    is_nan = isinstance(value, float) and math.isnan(value)
    is_blank = isinstance(value, str) and not value.strip()
    return None if is_nan or is_blank or type(value).__name__ == "NAType" else value
