"""`about` and `context` for a file: the same for all rows, or each row's from a column."""

import ast
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from ifthen.errors import InputError
from ifthen.files.table import cell_text
from ifthen.models.protocol import Model
from ifthen.reasoning.checks import MAX_TEXT_LENGTH
from ifthen.reasoning.views import Context, People, View, check_follows_views


@dataclass(frozen=True, slots=True)
class FileViews:
    """From whose view, and after what, each row of a file is read."""

    about: str | None = None
    context: Context = None
    about_column: str | None = None
    context_column: str | None = None

    @property
    def columns(self) -> dict[str, tuple[str, ...]]:
        """The columns to expect, as `read_table` takes them."""
        return dict.fromkeys(filter(None, (self.about_column, self.context_column)), ())

    @property
    def recipe(self) -> dict[str, str]:
        """What the results depend on. Unused options are left out, as in runs without them."""
        return {f"`{name}=`": repr(value) for name, value in asdict(self).items() if value}

    def check(self, model: Model, people: People | None = None) -> None:
        """Refuse at once what is no fault of any one row."""
        for name in ("about", "context"):
            if getattr(self, name) and getattr(self, f"{name}_column"):
                raise InputError(f"Give either `{name}=` or `{name}_column=`, not both.")
        View(people, self.about or self.about_column, self.context).check(model)
        if self.columns:
            check_follows_views(model)

    def of_row(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """Return a row's own `about` and `context`, leaving out a blank one."""
        own: dict[str, Any] = {}
        if self.about_column:
            own["about"] = _text(self.about_column, fields.get(self.about_column))
        if self.context_column:
            cell = _as_list(fields.get(self.context_column))
            own["context"] = [text for part in cell if (text := _text(self.context_column, part))]
        return {name: value for name, value in own.items() if value}

    def of_items(self, items: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
        """Return the keyword arguments for a batch of rows."""
        return {
            "about": [item.get("about", self.about) for item in items],
            "contexts": [item.get("context", self.context) for item in items],
        }


def _text(column: str, cell: object) -> str:
    if isinstance(cell, dict | list | bool | bytes):
        raise InputError(f"{column!r} holds a {type(cell).__name__}, where text is needed.")
    return "" if cell != cell else cell_text(cell)  # pandas writes a missing value as NaN


def _as_list(cell: object) -> list[object]:
    """A table of text holds a list as JSON or, if pandas wrote it, as Python."""
    if isinstance(cell, str) and cell.startswith("[") and len(cell) <= 2 * MAX_TEXT_LENGTH:
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                parts = parse(cell)
                if isinstance(parts, list) and all(isinstance(part, str) for part in parts):
                    return parts
    return cell if isinstance(cell, list) else [cell]
