"""The word lists in this folder. A list is a `[section]` of a file, read when it is asked for."""

from bisect import bisect
from functools import cache
from pathlib import Path


@cache
def word_list(file: str, *sections: str) -> frozenset[str]:
    """Return the words in some sections of `file`.txt."""
    found = _sections(file)
    return frozenset(" ".join(found[section] for section in sections).split())


def is_a(word: str, *classes: str) -> bool:
    """Tell whether a word is in one of the classes of grammar.txt."""
    return word in word_list("grammar", *classes)


def in_sorted(word: str, file: str, section: str) -> bool:
    """Search a long list where it lies: making sets of them all would delay the first answer."""
    lines = _lines(file, section)
    # "!" sorts between a space and the letters, so a line that starts with the word comes before.
    return word in lines[bisect(lines, f"{word}!") - 1].split()


@cache
def _lines(file: str, section: str) -> list[str]:
    return _sections(file)[section].strip().split("\n")


@cache
def _sections(file: str) -> dict[str, str]:
    text = Path(__file__).with_name(f"{file}.txt").read_text(encoding="utf-8")
    blocks = (block.partition("]") for block in text.split("\n[")[1:])
    # A comment describes the section below it, so it ends the one above.
    return {name: body.partition("#")[0] for name, _, body in blocks}
