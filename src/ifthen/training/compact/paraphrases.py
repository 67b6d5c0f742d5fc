"""Answers to ATOMIC's relations, reworded as answers to those of ATOMIC-2020 that ask the same.

What PersonX needed first is what happened before, and its lack is what would have hindered it.
"""

import re
from collections.abc import Container, Mapping
from random import Random

from ifthen.text.words.verbs import past_tense, third_person
from ifthen.training.compact.lessons import Answer

_INFINITIVE = re.compile(r"to (?!not\b|be\b)([a-z]+)( .+)")
_OWNING = ("have", "know", "own", "like", "want")
_OBTAINING = ("get", "buy", "find", "have", "own")
_MOST = 4


def paraphrases(
    tails: Mapping[Answer, float], relations: Container[str], rng: Random
) -> dict[Answer, float]:
    """Return a few, for those of `relations` that the tails do not answer already."""
    answered = {relation for relation, _ in tails}
    found = [
        answer
        for relation, tail in tails
        if (phrase := _INFINITIVE.fullmatch(tail))
        for answer in _reworded(relation, phrase[1], phrase[2], rng)
        if answer[0] in relations and answer[0] not in answered
    ]
    return dict.fromkeys(rng.sample(found, min(_MOST, len(found))), 1)


def _reworded(relation: str, verb: str, rest: str, rng: Random) -> list[Answer]:
    if relation == "xIntent":
        return [("xReason", f"PersonX wanted to {verb}{rest}")] * (rng.random() < 0.4)
    if relation == "xWant":
        return [("isBefore", f"PersonX {third_person(verb)}{rest}")] * (verb not in _OWNING)
    if relation != "xNeed":
        return []
    done = third_person(verb) if rng.random() < 0.7 else past_tense(verb)
    if verb in _OBTAINING and rest.split()[0] in ("a", "an", "the", "some"):
        lack = "doesn't have" if verb != "find" else "can't find"
    else:
        lack = f"doesn't {verb}" if verb in _OWNING else f"can't {verb}"
    hindrance = [("HinderedBy", f"PersonX {lack}{rest}")] * (rng.random() < 0.5)
    return hindrance + [("isAfter", f"PersonX {done}{rest}")] * (verb not in _OWNING)
