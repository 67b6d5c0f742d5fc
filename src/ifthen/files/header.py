"""Which row of a table is its header, and what its columns are called."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import multimode

from ifthen.errors import InputError
from ifthen.files.limits import check_width
from ifthen.files.table import Record, Table, cell_text, listed

logger = logging.getLogger(__name__)

_MAX_ROWS_ABOVE_HEADER = 20
_DETAIL = re.compile(r"#|[\w ]{1,30}:")  # as in "Exported: 2 May"
_is_usual_name = re.compile(  # or a code, such as "post_body", "Q3" or "12"
    r"(?!.{60})(?:(?i:(\w+ )?(answer|body|comment|concept|content|description|event|example|"
    r"feedback|headline|id|input|item|label|message|name|note|phrase|post|prompt|question|reply|"
    r"response|review|sentence|situation|statement|story|summary|text|title|tweet|utterance)"
    r"( \d+)?)|[\w.]*([_\d]|[a-z][A-Z])[\w.]*|[\d.,:/ -]+)"
).fullmatch
_has_letters = re.compile(r"[^\W\d_]").search
_REPLY = re.compile(  # short texts that look like names
    "(bye|cheers|congratulations|good|goodbye|great|hello|help|hey|hi|hmm|huh|lol|nice|no|oh|ok|"
    "okay|oops|ouch|please|really|sorry|stop|sure|thanks?|ugh|wait|wow|yeah|yes)( |$)",
    re.IGNORECASE,
)
_NAME = re.compile(r"(?:[^\s.!?]|\.(?=\w))*(?: [^\s.!?]+)?")


@dataclass(frozen=True)
class Expected:
    """What a caller looks for in a table: see `read_table`."""

    columns: Mapping[str, Sequence[str]]
    headerless: bool
    lines: str | None
    has_column_option: bool = True

    @cached_property
    def _spellings(self) -> dict[str, tuple[str, int]]:
        """For each folded spelling, its column and how far down the list of aliases it is."""
        return {
            fold(alias): (column, rank)
            for column, aliases in self.columns.items()
            for rank, alias in reversed(list(enumerate((column, *aliases))))
        }

    def matches(self, names: Iterable[object]) -> int:
        """Count the expected columns among `names`."""
        found = (self._spellings.get(fold(name)) for name in names if isinstance(name, str))
        return len({match[0] for match in found if match})

    def rename(self, names: Sequence[str], source: str) -> list[str]:
        """Give each expected column, under its best alias, the caller's name."""
        claims: dict[str, list[tuple[int, bool, int]]] = {}
        for position, name in enumerate(names):
            if match := self._spellings.get(fold(name)):
                claims.setdefault(match[0], []).append((match[1], name != match[0], position))
        renamed = list(names)
        for column, claimants in claims.items():
            best, *others = sorted(claimants)
            if others and others[0][:2] == best[:2]:
                twice = names[best[2]]
                raise InputError(f"{source} has two columns called {twice!r}. Rename one of them.")
            renamed[best[2]] = column
        return renamed


def fold(name: str) -> str:
    """Drop what people vary in a column's name: case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_\-\ufeff]+", "", name[:200].casefold())


def find_named_header(rows: Sequence[Record], expected: Expected) -> tuple[int, int] | None:
    """Return the position of the row that names the most expected columns, and how many."""
    to_beat = may_lack = int(expected.headerless and len(expected.columns) > 1)
    best = None
    for position, row in enumerate(rows[: _MAX_ROWS_ABOVE_HEADER + 1]):
        matches = expected.matches(row.cells)
        # Words such as "head" and "tail" can be data, unless what is above them is a title.
        is_sure = matches > 1 + may_lack or (matches > 1 and matches == _filled(row))
        if matches > to_beat and (is_sure or _is_below_title(rows, position, not may_lack)):
            best, to_beat = (position, matches), matches
    return best


def take_header(
    rows: Sequence[Record], expected: Expected, source: str
) -> tuple[tuple[str, ...], tuple[str, ...], int]:
    """Return a table's `columns` and `header`, and the position of its first row of data."""
    if (position := _find_header(rows, expected)) is not None:
        return *name_columns(rows[position:], expected, source), position + 1
    width = commonest(used_width(row.cells) for row in rows if not row.error)
    check_width(source, width)
    if expected.lines and rows and looks_like_names(rows[0].cells):
        logger.warning(
            "The first row of %s, %s, is read as data. If it is a header, %s.",
            *(source, listed([cell_text(cell) for cell in rows[0].cells])),
            "name it with `column=`"
            if expected.has_column_option
            else f"make it {expected.lines!r}",
        )
    if expected.lines and width <= 1:
        return (expected.lines,), (), 0
    return tuple(f"column {number}" for number in range(1, width + 1)), (), 0


def _find_header(rows: Sequence[Record], expected: Expected) -> int | None:
    if named := find_named_header(rows, expected):
        return named[0]
    if expected.headerless or not rows:
        return None
    usual = commonest(map(_filled, rows))
    position = next(at for at, row in enumerate(rows) if _filled(row) >= min(usual, 2))
    position = 0 if position > _MAX_ROWS_ABOVE_HEADER else position
    return None if expected.lines and not stands_out(rows[position:]) else position


def stands_out(rows: Sequence[Record]) -> bool:
    """Tell whether some column begins with a name, and goes on with cells of another kind."""
    signs: list[Callable[[str], object]] = [_is_usual_name, _is_bare_noun, _has_letters]
    for at, top in enumerate(map(cell_text, rows[0].cells)):
        if _REPLY.match(top):
            continue
        cells = (cell_text(row.cells[at]) for row in rows[1:] if at < len(row.cells))
        below = list(filter(None, cells))
        for is_name in signs if below else signs[:2]:
            if is_name(top) and len([*filter(is_name, below)]) < max(len(below) / 2, 1):
                return True
    return False


def _is_bare_noun(cell: str) -> bool:
    """Tell "Antwort" and "Open Answers" from "Sam overslept"."""
    words = cell.split()
    is_bare = len(words) == 1 or (len(words) == 2 and cell.istitle())
    return is_bare and all(map(str.isalpha, words))


def commonest(widths: Iterable[int]) -> int:
    return max(multimode(widths), default=0)


def without_repeats(table: Table) -> Iterator[Record]:
    """Pass over the header where it comes again, as it does in files that were joined."""
    folded, last, warned = list(map(fold, table.header)), table.header[-1], False
    spellings = (last, last.lower(), last.title(), last.upper())
    for record in table.records:
        is_repeat = not record.error and record.cells[-1] in spellings
        if not is_repeat or folded != [fold(cell_text(cell)) for cell in record.cells]:
            yield record
        elif not warned:
            warned, place = True, table.place(record.line)
            logger.warning("%s repeats its header in %s. Repeats are skipped.", table.name, place)


def looks_like_names(cells: Iterable[object]) -> bool:
    """Tell a header from a sentence: names are a word or two, with no closing punctuation."""
    return all(_NAME.fullmatch(cell_text(cell)[:200]) for cell in cells)


def name_columns(
    rows: Sequence[Record], expected: Expected, source: str
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return `columns` and `header` from the first row, leaving out empty columns on the right."""
    cells = rows[0].cells
    width = min(len(cells), max(used_width(row.cells) for row in rows))
    check_width(source, width)
    header = tuple(cell_text(cell) for cell in cells[:width])
    columns: dict[str, None] = {}
    for number, name in enumerate(expected.rename(header, source), 1):
        name = name or f"column {number}"
        while name in columns:
            name += f" ({number})"
        columns[name] = None
    return tuple(columns), header


def fit(record: Record, width: int, filler: object) -> Record:
    """Give a row its table's width. Cells left off its end are empty, and extra ones an error."""
    cells = record.cells
    if record.error or len(cells) == width:
        return record
    if (used := used_width(cells)) > width:
        fault = f"The row has {used} cells where the table has {width} columns."
        advice = "A cell that holds the separator needs double quotes around it."
        return Record(record.line, [" | ".join(map(cell_text, cells))], f"{fault} {advice}")
    return Record(record.line, [*cells[:width], *[filler] * (width - len(cells))])


def used_width(cells: Sequence[object]) -> int:
    """Count the cells up to the last one that has a value."""
    return next((at for at in range(len(cells), 0, -1) if cell_text(cells[at - 1])), 0)


def _filled(row: Record) -> int:
    return sum(bool(cell_text(cell)) for cell in row.cells)


def _is_below_title(rows: Sequence[Record], position: int, has_header: bool) -> bool:
    row, above = rows[position], rows[:position]
    if all(_filled(title) < _filled(row) for title in above):
        return True
    if not looks_like_names(row.cells):
        return False
    has_gap = row.line > above[-1].line + 1
    has_group_names = position == 1 and _filled(row) > 1 and looks_like_names(above[0].cells)
    has_details = all(_DETAIL.match(cell_text(title.cells[0])) for title in above)
    return has_gap or (has_header and has_group_names) or has_details
