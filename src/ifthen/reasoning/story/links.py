"""Which events of a story lead to which: as its words say, or else as the model judges."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ifthen.knowledge import Triple
from ifthen.models.protocol import Critic
from ifthen.reasoning.causality import (
    LATER,
    as_sentence,
    cause_and_effect,
    combined,
    knows_sentences,
    least_link,
    weigh_claims,
)
from ifthen.reasoning.phrasing.gist import gist_of
from ifthen.reasoning.plausibility import Judge
from ifthen.reasoning.story.results import Link
from ifthen.text.people import Binding
from ifthen.text.people.stories import Scene
from ifthen.text.tails.rendering import render

Pair = tuple[int, int]
"""Two steps, counted from 1, of which the first comes first in time."""

_REACH = 5
_LINKS_PER_EVENT = 2
_EARLIER_CLAUSES = ("because", "since", "as", "after", "once", "when")
_LATER_CLAUSES = ("before", "until")
_THAT_IS = r"(?:this|that|it)(?:['’]s| is| was)(?: all| just)?"
_POINTS_BACK = re.compile(_THAT_IS, re.IGNORECASE)
_EXPLAINS = re.compile(rf"(?:{_THAT_IS} )?because (?!of )", re.IGNORECASE)


class Linker:
    """Links each event to its likeliest causes, never against the order that the text gives."""

    def __init__(self, judge: Judge, scenes: Sequence[Scene], bindings: Sequence[Binding]) -> None:
        self._judge, self._bindings = judge, bindings
        self._has_critic = isinstance(judge.model, Critic) and knows_sentences(judge.model)
        self._words = [gist_of(binding).words for binding in bindings]
        told = list(_told_order(scenes))
        self._ordered = {pair for pair, _ in told}
        self._stated = {pair for pair, is_cause in told if is_cause}

    def links_to(self, steps: range) -> list[Link]:
        """Return the links to a few steps, best first for each."""
        pairs = [(cause, effect) for effect in steps for cause in self._candidates(effect)]
        links = []
        for (cause, effect), (said, score) in zip(pairs, self._weigh(pairs), strict=True):
            score = 1.0 if (cause, effect) in self._stated else score
            if score >= least_link(self._judge.model):
                tail = self._shown(said, self._bindings[cause - 1], self._bindings[effect - 1])
                links.append(
                    Link(cause=cause, effect=effect, relation=said.relation, tail=tail, score=score)
                )
        links.sort(key=lambda link: (link.effect, -link.score))
        by_effect = groupby(links, key=lambda link: link.effect)
        return [link for _, of_step in by_effect for link in list(of_step)[:_LINKS_PER_EVENT]]

    def _shown(self, said: Triple, cause: Binding, effect: Binding) -> str:
        if said.relation == LATER:  # the cause has no names for people whom the effect brings in
            return render(as_sentence(effect, effect), LATER, effect)
        return render(said.tail, said.relation, cause)

    def _candidates(self, effect: int) -> list[int]:
        """Return the steps that are worth asking about as causes of one.

        A critic reads each pair anew, so it gets only the latest step, and the one before that
        which shares most words with the effect.
        """
        near = range(max(1, effect - _REACH), effect)
        causes = [cause for cause in near if (effect, cause) not in self._ordered]
        if self._has_critic and causes:
            *older, latest = causes
            words = self._words[effect - 1]
            shared = [(len(words & self._words[cause - 1]), cause) for cause in older]
            count, likest = max(shared, default=(0, 0))
            causes = [likest, latest] if count else [latest]
        return sorted({*causes, *(cause for cause, of in self._stated if of == effect)})

    def _weigh(self, pairs: Sequence[Pair]) -> list[tuple[Triple, float]]:
        """Return each effect as a tail of its cause, and how well it follows."""
        bound = [(self._bindings[cause - 1], self._bindings[effect - 1]) for cause, effect in pairs]
        claims = [cause_and_effect(cause, effect, self._judge.model) for cause, effect in bound]
        if self._has_critic:
            forward = [triple for (triple,), _ in claims]
            return list(zip(forward, self._judge.strengths(forward), strict=True))
        return [
            (Triple(of[0].event, of[0].relation, of[0].tail), combined(r.score for r in of))
            for of in weigh_claims(self._judge, claims)
        ]


def _told_order(scenes: Sequence[Scene]) -> Iterator[tuple[Pair, bool]]:
    """Yield the pairs of steps that a conjunction puts in order, and whether it gives a cause."""
    steps = dict(enumerate(scenes, 1))

    def joined(step: int, *joiners: str) -> bool:
        """Tell whether one of these ties a step to the one before it, in one sentence."""
        if step not in steps or step - 1 not in steps:
            return False
        return steps[step].line == steps[step - 1].line and steps[step].joiner in joiners

    for step, scene in steps.items():
        joiner = "because" if _EXPLAINS.match(scene.text) else scene.joiner
        if joiner == "so" and joined(step, "so"):
            yield (step - 1, step), True
        if joiner not in (*_EARLIER_CLAUSES, *_LATER_CLAUSES):
            continue
        end = step + 1
        while joined(end, "and"):  # "because it rained and she was tired"
            end += 1
        is_fronted = joined(end, ",", "") or (joined(end, "then") and not joined(step, joiner))
        main = end if is_fronted else step - 1
        if main in steps and _POINTS_BACK.fullmatch(steps[main].text):
            main -= 1
        for part in range(step, end) if main in steps else ():
            pair = (main, part) if joiner in _LATER_CLAUSES else (part, main)
            yield pair, joiner == "because" and (part == step or is_fronted)
