"""The tables of `ifthen annotate`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from ifthen.cli.output import console, print_table

if TYPE_CHECKING:
    from ifthen.annotation.reports import Section


def print_report(sections: Iterable["Section"]) -> None:
    for section in sections:
        if section.rows:
            print_table(section.header, section.rows, title=section.title)
        for term, meaning in section.terms.items():
            console().print(f"{term}: {meaning}", style="dim")
        for note in section.notes:
            console().print(note)
        if section.rows or section.notes:
            console().print()
