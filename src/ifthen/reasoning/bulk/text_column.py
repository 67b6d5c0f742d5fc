"""Finding the column of a file that holds its texts."""

import logging
from collections.abc import Sequence
from contextlib import AbstractContextManager

from ifthen.errors import InputError
from ifthen.files.header import looks_like_names
from ifthen.files.reading import read_table
from ifthen.files.table import Table, listed
from ifthen.files.writing import Destination
from ifthen.reasoning.bulk.job import TableJob
from ifthen.reasoning.bulk.view_columns import FileViews

logger = logging.getLogger(__name__)

_TEXT_COLUMNS = {"text": ("sentence", "event")}


class TextJob(TableJob):
    """Reads one text from each row."""

    inputs = ("text",)

    def __init__(self, column: str | None = None, views: FileViews | None = None) -> None:
        super().__init__(views)
        self._column = column

    def open(
        self, source: Destination, name: str, encoding: str | None
    ) -> AbstractContextManager[Table]:
        columns = self.views.columns
        columns.update({self._column: ()} if self._column else _TEXT_COLUMNS)
        return read_table(source, columns=columns, lines="text", name=name, encoding=encoding)

    def locate(self, table: Table) -> Sequence[str]:
        if self._column or "text" in table.columns:
            table.require(self._column or "text")
            return [self._column or "text"]
        candidates = [
            name
            for at, name in enumerate(table.columns)
            if name not in self.views.columns and _holds_sentences(table, at)
        ]
        if len(candidates) == 1 and looks_like_names(candidates):
            logger.warning(
                "Taking the text from the column %r. `column=` names another.%s",
                candidates[0],
                " If that is a text itself, put a header above it." * bool(table.header),
            )
            return candidates
        advice = "" if looks_like_names(candidates) else ", or add a header row if it has none"
        raise InputError(
            f"Cannot tell which column of {table.name} holds the text. The candidates are: "
            f"{listed(candidates or table.columns)}. Name one with `column=`{advice}."
        )


def _holds_sentences(table: Table, position: int) -> bool:
    cells = [record.cells[position] for record in table.preview if not record.error]
    texts = [cell for cell in cells if isinstance(cell, str) and cell.strip()]
    sentences = sum(sum(word[0].isalpha() for word in text.split()[:9]) > 1 for text in texts)
    return sentences > len(texts) / 2
