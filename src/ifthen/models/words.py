"""Tails as whole words. Stored models depend on this very way of splitting them."""

import math
import re
from collections.abc import Container, Iterable

_WORD = re.compile(r"'s\b|\w+(?:-\w+|'(?!s\b)\w+)*|[^\w\s]")
_JOINS_LEFT = re.compile(r" (?='s\b|,)")
_LETTER_LOG_PROB = -math.log(27)


def split_words(tail: str) -> list[str]:
    return _WORD.findall(tail)


def join_words(words: Iterable[str]) -> str:
    return _JOINS_LEFT.sub("", " ".join(words))


def spelling_log_prob(tail: str, known: Container[str]) -> float:
    """Return the cost of spelling a tail's unknown words letter by letter, all equally likely.

    Without it, every unknown word would get the probability of all of them together.
    """
    return _LETTER_LOG_PROB * sum(len(word) + 1 for word in split_words(tail) if word not in known)
