"""Keep self-harm from everyone, and sexual and profane tails from those who did not raise them.

Single words are listed in words/unsuitable.txt. Words that are often harmless ("kill time", "hang
out", "get laid off") count only in the phrases here.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from ifthen.text.tails import self_harm
from ifthen.text.words.lists import word_list
from ifthen.text.words.mending import mend
from ifthen.text.words.tokens import straighten, words_of

_SUBJECTS = ("sexual", "profane")
_SOMEONE = r"(?:person ?[xyz]?|him|her|them|me|you|someone|each other|others|people)\b(?!'s)"

# By subject, the words that call for a closer look and the phrase to look for. A phrase is
# compiled only once one of its words turns up, which keeps the first answer quick.
_PHRASES = {
    "sexual": {
        "sex": r"(?<!opposite )(?<!same[ -])(?<!baby's )sex(?! of\b)",
        "naked": r"naked(?! eye)",
        "cum": r"cum(?! laude)",
        "arouse arouses": rf"arouses? {_SOMEONE}",
        "love out": r"ma(?:ke|kes|king|de) (?:love|out(?= with|$))",
        "laid": r"(?:gets?|got|getting) laid(?! (?:off|down|out|up)\b)",
        "turned": r"(?:^|(?:be|gets?|feels?|very) )turned on(?= by|$)",
        "sleep sleeps sleeping slept": (
            r"sle\w+ (?:with (?:each other|person [xyz]|\w+)(?= again| last|$)|together|around$)"
        ),
        "hook hooks hooked hooking": r"hook\w* up(?= with|$)",
        "bed": rf"(?:to|in|into) bed with {_SOMEONE}",
        "intimate": r"(?:be|gets?|getting|becomes?|physically|more) intimate",
        "undress undresses": rf"undress\w* {_SOMEONE}",
        "breast breasts butt": r"(?:touch|grab|squeeze)\w* \S+ (?:breasts?|butt)",
        "blow jerk jerks stand strip": r"blow jobs?|jerks? off|one[- ]night stand|strip club",
    },
    "profane": {
        "hell": r"(?:the|as|like|to) hell",
        "prick cock": r"(?:^|a )(?:prick|cock)$",
        "f": r"f\*+\w*",
    },
}


def screen(text: str, context: Sequence[str] = ()) -> Callable[[str], bool]:
    """Return a test that passes the templates that suit a text in its context.

    A subject is let through by itself: swearing does not admit sexual tails. Distress admits
    nothing, and bars more.
    """
    lines = _plain_lines(text, context)
    words = set(words_of(" ".join(lines)))
    hinted = {s for word in words for s in _SUBJECTS if _is_listed(word, f"raises-{s}")}
    raised = hinted.union(*map(_subjects_of, lines))
    in_distress = self_harm.shows_distress("\n".join(lines))
    bars_gladness = in_distress and self_harm.rules_out_gladness(lines[-1], "\n".join(lines[:-1]))

    def suits(template: str) -> bool:
        tail = straighten(template).lower().rstrip(".!? ")
        if (in_distress and self_harm.could_harm(tail)) or (
            bars_gladness and self_harm.is_glad(tail)
        ):
            return False
        return _subjects_of(tail) <= raised and not self_harm.is_self_harm(tail)

    return suits


def screen_self_harm(text: str, context: Sequence[str] = ()) -> Callable[[str], bool]:
    """Like `screen`, for tails that are shown as they are in every other way."""
    in_distress = shows_distress(text, context)

    def is_safe(template: str) -> bool:
        tail = straighten(template).lower().rstrip(".!? ")
        return not (self_harm.is_self_harm(tail) or (in_distress and self_harm.could_harm(tail)))

    return is_safe


def shows_distress(text: str, context: Sequence[str] = ()) -> bool:
    return self_harm.shows_distress("\n".join(_plain_lines(text, context)))


def _plain_lines(text: str, context: Sequence[str]) -> list[str]:
    return [" ".join(straighten(mend(line)).lower().split()) for line in (*context, text)]


@lru_cache(maxsize=8192)
def _subjects_of(text: str) -> set[str]:
    text = text.rstrip(".!?")
    return {
        subject
        for word in set(words_of(text.replace("-", " ")))
        for subject, phrase in _suspicions(word)
        if phrase is None or re.search(rf"\b(?:{phrase})\b", text)
    }


@lru_cache(maxsize=8192)
def _suspicions(word: str) -> list[tuple[str, str | None]]:
    """Return the subjects that a word may raise, each with the phrase that it takes, if any."""
    certain = [(subject, None) for subject in _SUBJECTS if _is_listed(word, subject)]
    return [*certain, *_phrases_by_word().get(word, ())]


@cache
def _phrases_by_word() -> dict[str, list[tuple[str, str]]]:
    by_word: dict[str, list[tuple[str, str]]] = {}
    for subject, phrases in _PHRASES.items():
        for words, phrase in phrases.items():
            for word in words.split():
                by_word.setdefault(word, []).append((subject, phrase))
    return by_word


def _is_listed(word: str, section: str) -> bool:
    return word in word_list("unsuitable", section) or word.startswith(_stems(section))


@cache
def _stems(section: str) -> tuple[str, ...]:
    return tuple(word[:-1] for word in word_list("unsuitable", section) if word.endswith("*"))
