"""Tails as judges see them: the author's words, without the habits that give an author away."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ifthen.graph.words import fold
from ifthen.knowledge import NONE
from ifthen.text.tails import clean_tail
from ifthen.text.words.lexicon import is_given_name, look_up

_VARIABLE = re.compile(r"\bperson ?([xyz])\b(?!-)", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_CLOSING = re.compile(r"(?<!\.\w)[.!]+$")  # but not that of "a.m."


@lru_cache(2**16)
def as_option(tail: str) -> str:
    """Even out spacing, a closing full stop, the variables and a sentence's or title's capitals."""
    text = " ".join(tail.split())
    words = _WORD.findall(text)
    is_styled = len(words) > 1 and all(word[0].isupper() for word in words)

    def uncapitalised(found: re.Match[str]) -> str:
        word, lower = found[0], found[0].lower()
        is_habit = is_styled or (not found.start() and (word.istitle() or len(word) > 4))
        is_name = is_given_name(lower) or (len(word) == 1 and lower not in "ast")
        is_name |= len(word) > 1 and word.isupper() and not text.isupper()  # "Call IT"
        return lower if is_habit and not is_name and look_up(lower).known else word

    text = _WORD.sub(uncapitalised, text)
    text = _VARIABLE.sub(lambda found: f"Person{found[1].upper()}", text)
    return _CLOSING.sub("", text).rstrip() or text


def options_from(tails: Iterable[str]) -> list[str]:
    """Spell tails for judges, without "none" and without those that differ only in case."""
    distinct: dict[str, str] = {}
    for option in map(as_option, tails):
        distinct.setdefault(fold(option), option)
    return [option for folded, option in distinct.items() if folded not in ("", NONE)]


@lru_cache(2**16)
def judged_as(tail: str, relation: str) -> tuple[str, str]:
    """Return the folded options that can stand for a tail, its own first.

    Tasks that ifthen 0.1 made hold tails as `clean_tail` spells them.
    """
    return fold(as_option(tail)), fold(clean_tail(tail, relation))
