"""Keep self-harm from everyone, and sexual and profane tails from those who did not raise them.

Words are listed in unsuitable.txt. Those that are often harmless ("kill time", "hang out", "get
laid off") count only in the phrases of phrases.txt.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from ifthen.text.words import mend, straighten, words_of
from ifthen.text.words.lists import lines_of, word_list

_SUBJECTS = ("sexual", "profane")
_UNFELT = re.compile(r"^to |\b(?:not?|never|less)\b|n't")  # "to be happy", "not happy"


def screen(text: str, context: Sequence[str] = ()) -> Callable[[str], bool]:
    """Return a test that passes the templates that suit a text in its context.

    A subject is let through by itself: swearing does not admit sexual tails. Distress admits
    nothing, and bars means of harm and glad feelings too.
    """
    own, told, is_safe = _plain(text), _plain(*context, text), screen_self_harm(text, context)
    raised = _subjects_of(told) | {s for s in _SUBJECTS if _has_word(told, f"raises-{s}")}
    # A low mood may lift by the next sentence, but despair does so only if the text says so.
    is_low = _has(told, "self-harm", "despair") or _has(own, "low-mood")
    bars_gladness = is_low and not _has(own, "relief")

    def suits(template: str) -> bool:
        tail = _plain(template)
        is_barred = bars_gladness and _has_word(tail, "glad") and not _UNFELT.search(tail)
        return not is_barred and is_safe(template) and _subjects_of(tail) <= raised

    return suits


def screen_self_harm(text: str, context: Sequence[str] = ()) -> Callable[[str], bool]:
    """Like `screen`, for tails that are shown as they are in every other way."""
    in_distress = shows_distress(text, context)

    def is_safe(template: str) -> bool:
        tail = _plain(template)
        could_harm = in_distress and (_has_word(tail, "means") or _has(tail, "giving-in"))
        return not (could_harm or _has(tail, "self-harm", "death-wish"))

    return is_safe


def shows_distress(text: str, context: Sequence[str] = ()) -> bool:
    """Tell whether a text or its context speaks of self-harm, despair or a very low mood."""
    return _has(_plain(*context, text), "self-harm", "despair", "low-mood")


@lru_cache(maxsize=8192)
def _plain(*lines: str) -> str:
    return "\n".join(" ".join(straighten(mend(s)).lower().split()).rstrip(".!?") for s in lines)


@lru_cache(maxsize=8192)
def _subjects_of(text: str) -> set[str]:
    return {subject for subject in _SUBJECTS if _has_word(text, subject) or _has(text, subject)}


def _has_word(text: str, section: str) -> bool:
    words = words_of(text.replace("-", " "))
    stems = (f"{word[:end]}*" for word in words for end in range(3, min(len(word), 20) + 1))
    return not word_list("unsuitable", section).isdisjoint((*words, *stems))


@lru_cache(maxsize=8192)
def _has(text: str, *sections: str) -> bool:
    return any(_phrases(section).search(text) for section in sections)


@cache
def _phrases(section: str) -> re.Pattern[str]:
    parts = dict(line.split(" ", 1) for line in lines_of("phrases", "parts"))
    phrases = "|".join(lines_of("phrases", section))
    choices = re.sub("<([A-Z_]+)>", lambda name: parts[name[1]], phrases)
    return re.compile(rf"\b(?:{choices})(?!\w)", re.MULTILINE)
