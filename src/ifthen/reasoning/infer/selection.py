"""Which of a model's candidates are worth showing: complete, new, and unlike those before."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from ifthen.knowledge import is_about_others, is_none
from ifthen.models.protocol import Candidate
from ifthen.text.people import Binding
from ifthen.text.tails import spell_variables
from ifthen.text.tails.gender import guesses_gender
from ifthen.text.words.verbs import base_form


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_PEOPLE = _words(
    "personx persony personz person he she they him her them his their someone somebody others"
)
# Words that can be added to a tail or taken from it and leave the same idea.
_FILLERS = _PEOPLE | _words("a an the to be s it some very really so do of for with at by")
_LINKING_VERBS = _words("get become feel receive")
_NEGATIONS = _words("not no never t ca wo cannot")
_DEEDS = ("xNeed", "xEffect", "xWant")
_NO_CONTENT = _FILLERS | _NEGATIONS
_UNFINISHED = re.compile(
    r"(?:\b(?:a|an|the|and|or|but|their|his|my|your|very|if|because|than|how|what|'s)|,"
    r"|^(?!.*\b(?:a|an|the|other|another|that|in) ).* person"
    r"|^(?:to|be|is|not)|\bto (?:be|get|have|make|take|give|put|become|feel|not)"
    r"|^(?:gets|has|makes|takes|gives|puts|becomes|feels|goes|gains|receives)"
    # "To go to" stops short, but "gets yelled at" and "to be cared for" are whole.
    r"|^(?!.*(?:ed|en|find|have|get) )(?:.* )?(?:to|of|for|with|at|from|about|into))$"
)
_NOTHING = re.compile(
    r"(?:is |has )?(?:nothing(?: happens)?|no (?:effects?|change)|not applicable)"
)
_STUTTER = re.compile(r"\b(\w+(?: \w+)?) (?:(?:and|or|to|for|with) |, )?\1\b")


class _Idea(NamedTuple):
    """A tail reduced to its content words, each in its base form.

    `ending` is the first word's, which tells "paid" from "pays" and "annoyed" from "annoying".
    """

    words: tuple[str, ...]
    negated: bool
    ending: str


class Chooser:
    """Chooses the tails to show for one text."""

    def __init__(self, binding: Binding, suits: Callable[[str], bool] | None) -> None:
        self._binding = binding
        self._event = _idea(binding.prompt)
        self._suits = suits

    def choose(self, relation: str, candidates: Iterable[Candidate], k: int) -> list[Candidate]:
        """Keep the first `k` candidates that each add a complete idea, likeliest first."""
        chosen: dict[_Idea, Candidate] = {}
        for candidate in candidates:
            idea = _complete_idea(candidate.template)
            if idea and idea not in chosen and self._admits(relation, candidate.template, idea):
                chosen[idea] = candidate
                if len(chosen) == k:
                    break
        return sorted(chosen.values(), key=lambda candidate: -candidate.log_prob)

    def _admits(self, relation: str, template: str, idea: _Idea) -> bool:
        return (
            not self._echoes(relation, template, idea)
            and (self._suits is None or self._suits(template))
            and not guesses_gender(template, relation, self._binding)
        )

    def _echoes(self, relation: str, template: str, idea: _Idea) -> bool:
        event = self._event
        # That someone "can't stand up" is no answer to what keeps them from standing up.
        is_contrary = idea.negated != event.negated and relation != "HinderedBy"
        if is_contrary or not set(idea.words) <= set(event.words):
            return False
        if is_about_others(relation) and "PersonX" in template:
            return False  # "to hug PersonX" answers a hug
        if relation in _DEEDS and _stems(template)[0][0] == _stems(self._binding.prompt)[0][0]:
            return True  # the event's own verb, though "to eat" is a fair intent of eating bread
        return len(idea.words) >= min(2, len(event.words))


@lru_cache(maxsize=16_384)
def _complete_idea(template: str) -> _Idea | None:
    plain = template.lower().strip(" .")
    if is_none(plain) or _NOTHING.fullmatch(plain):
        return None
    if _UNFINISHED.search(plain) or _STUTTER.search(plain):
        return None
    idea = _idea(template)
    return idea if idea.words else None


def _idea(text: str) -> _Idea:
    stems = _stems(text)
    if len(stems) > 1 and stems[0][0] in _LINKING_VERBS:
        del stems[0]  # "gets tired" is "tired"
    ending = "".join(word[-2:] for stem, word in stems[:1] if word != stem and word[-1] != "s")
    is_negated = not _NEGATIONS.isdisjoint(_spoken(text))
    return _Idea(tuple(stem for stem, _ in stems), is_negated, ending)


def _stems(text: str) -> list[tuple[str, str]]:
    """Return each content word after its base form."""
    stems = [(base_form(word), word) for word in _spoken(text) if word not in _FILLERS]
    return [(stem, word) for stem, word in stems if stem not in _NO_CONTENT]


def _spoken(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", spell_variables(text).lower().replace("n't", " not"))
