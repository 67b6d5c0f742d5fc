"""The word lists in this folder. A list is a `[section]` of a file, read when it is asked for."""

from bisect import bisect
from functools import cache
from pathlib import Path


@cache
def word_list(file: str, *sections: str) -> frozenset[str]:
    """Return the words in some sections of `file`.txt."""
    return frozenset(" ".join(_sections(file)[section] for section in sections).split())


def is_a(word: str, *classes: str) -> bool:
    """Tell whether a word is in one of the sections of grammar.txt or people.txt."""
    return word in members(classes)


@cache
def word_map(file: str, section: str) -> dict[str, str]:
    """Return a section of pairs such as "gonna=going_to"."""
    return dict(pair.replace("_", " ").split("=") for pair in word_list(file, section))


def in_sorted(word: str, file: str, section: str) -> bool:
    """Search a long list where it lies: making sets of them all would delay the first answer."""
    rows = lines_of(file, section)
    # "!" sorts between a space and the letters, so a line that starts with the word comes before.
    return word in rows[bisect(rows, f"{word}!") - 1].split()


@cache
def lines_of(file: str, section: str) -> list[str]:
    return _sections(file)[section].strip().split("\n")


@cache
def members(classes: tuple[str, ...]) -> frozenset[str]:
    files = ("grammar" if name in _sections("grammar") else "people" for name in classes)
    return frozenset().union(*map(word_list, files, classes))


@cache
def _sections(file: str) -> dict[str, str]:
    text = Path(__file__).with_name(f"{file}.txt").read_text(encoding="utf-8")
    blocks = (block.partition("]") for block in text.split("\n[")[1:])
    # A comment describes the section below it, so it ends the one above.
    return {name: body.partition("#")[0] for name, _, body in blocks}
