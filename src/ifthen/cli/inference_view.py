"""The table that `ifthen infer TEXT` prints.

It is laid out here and not by Rich, whose tables take longer to import than the answer takes.
"""

import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import typer
from rich.cells import cell_len, chop_cells

from ifthen.cli.output import printable
from ifthen.knowledge import GROUPS, QUESTIONS
from ifthen.text.people import Person
from ifthen.text.tails.rendering import about

_APPLIES_FROM = 0.5
_HEADINGS = {
    "causes": "Before",
    "stative": "How PersonX is seen",
    "effects": "After",
    "event-centered": "Around the event",
    "physical": "The thing",
    "": "Other",
}
_MIN_TAILS_WIDTH = 36
_MAX_WIDTH = 120
_INDENT = "  "


def print_inference(document: Mapping[str, Any], agent: Person | None) -> None:
    """Show `Inference.to_dict()`, asking the questions about `agent`, who is PersonX."""
    width = max(min(shutil.get_terminal_size((100, 24)).columns, _MAX_WIDTH), 12)
    relations = document["relations"]
    questions = {name: _question(name, agent) for name in relations}
    names_width = max(cell_len(_clean(name)) for name in relations) + 2
    left = names_width + max(map(cell_len, questions.values())) + 2
    _show(_wrap(_clean(document["text"]), width), bold=True)
    if document["event"] != document["text"]:
        _show(_wrap(_clean(document["event"]), width), dim=True)
    for group, heading in _HEADINGS.items():
        if names := [name for name in relations if _group(name) == group]:
            typer.echo()
            _show(_wrap(_clean(about(heading, agent)), width), bold=True, colour="cyan")
        for name in names:
            label = _pad(_clean(name), names_width)
            for line in _answer(
                label, questions[name], relations[name], left, width - len(_INDENT)
            ):
                typer.echo(_INDENT + line)


def _answer(
    label: str, question: str, answer: Mapping[str, Any], left: int, width: int
) -> Iterator[str]:
    """Put the question beside its tails, or above them on a narrow terminal."""
    is_narrow = width - left < _MIN_TAILS_WIDTH
    room = width - (len(_INDENT) if is_narrow else left)
    is_unlikely = answer["applies"] is not None and answer["applies"] < _APPLIES_FROM
    texts = [_clean(tail["text"]) for tail in answer["tails"]] or ["(nothing)"]
    separator = " · " if "utf" in (sys.stdout.encoding or "").lower() else " | "
    tails = [typer.style(line, dim=is_unlikely) for line in _pack(texts, separator, room)]
    if is_unlikely:
        note = _wrap(f"probably does not apply ({answer['applies']:.0%})", room)
        tails = [*(typer.style(line, fg="yellow") for line in note), *tails]
    if is_narrow:
        yield from _wrap(f"{question} ({label.strip()})" if question else label, width)
        yield from (_INDENT + line for line in tails)
    else:
        yield typer.style(label, dim=True) + _pad(question, left - cell_len(label)) + tails[0]
        yield from (" " * left + line for line in tails[1:])


def _pad(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def _group(name: str) -> str:
    return next((group for group in _HEADINGS if name in GROUPS.get(group, ())), "")


def _question(name: str, agent: Person | None) -> str:
    return _clean(about(QUESTIONS[name], agent)) if name in QUESTIONS else ""


def _clean(text: str) -> str:
    """Spell out what would drive the terminal, and what its encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    return printable(text).encode(encoding, "backslashreplace").decode(encoding)


def _pack(pieces: Sequence[str], separator: str, width: int) -> list[str]:
    """Fill lines with whole pieces, breaking one only if it is wider than a line."""
    lines: list[str] = []
    for piece in pieces:
        if lines and cell_len(lines[-1] + separator + piece) <= width:
            lines[-1] += separator + piece
        elif cell_len(piece) <= width:
            lines.append(piece)
        else:
            lines += chop_cells(piece, width) if separator == " " else _wrap(piece, width)
    return lines


def _wrap(text: str, width: int) -> list[str]:
    return _pack(text.split(), " ", width)


def _show(
    lines: Sequence[str], *, bold: bool = False, dim: bool = False, colour: str | None = None
) -> None:
    for line in lines:
        typer.secho(line, bold=bold, dim=dim, fg=colour)
