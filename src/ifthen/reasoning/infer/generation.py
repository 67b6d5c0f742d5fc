"""Asks a model for more candidates than are wanted, and again until each list is full."""

from collections import defaultdict
from collections.abc import Sequence

from ifthen.knowledge import Tail
from ifthen.models.decoding import Beam, Decoding, FrugalBeam, Greedy
from ifthen.models.protocol import Candidate, Critic, Generation
from ifthen.reasoning.infer.ranking import by_agreement
from ifthen.reasoning.infer.results import Answer
from ifthen.reasoning.infer.selection import Chooser
from ifthen.reasoning.plausibility import Judge
from ifthen.reasoning.views import model_input
from ifthen.text.people import Binding
from ifthen.text.tails.rendering import render
from ifthen.text.tails.suitability import screen, screen_self_harm

_WIDENINGS = (1, 4)
_REMEMBERED_EVENTS = 256
_FEELING = "xReact"
_DESPAIR = ("hopeless", "suicidal", "worthless", "despairing")


class Answerer:
    """Answers batches of texts under one set of options. A recent event is not computed again."""

    def __init__(
        self,
        judge: Judge,
        relations: Sequence[str],
        k: int,
        decoding: Decoding,
        *,
        raw: bool,
        unfiltered: bool,
    ) -> None:
        self._judge = judge
        self._relations = relations
        self._k = k
        self._decoding = decoding
        self._raw = raw
        self._unfiltered = unfiltered
        # About a third of a beam's tails are paraphrases, echoes or fragments.
        # A model that checks its own tails has fewer, and its finished ones take no row.
        self._checks = isinstance(judge.model, Critic)
        asked, width = (
            (3 * k // 2 + 4, k // 2 + 3) if self._checks else (5 * k // 2 + 2, 7 * k // 4 + 3)
        )
        has_feelings = self._checks and _FEELING in judge.model.manifest.relations
        self._reads_mood = has_feelings and not unfiltered
        self._decoded = list(dict.fromkeys([*relations, *[_FEELING] * self._reads_mood]))
        self._asked = k if raw else asked
        self._first_try = FrugalBeam(width) if decoding == Beam() and not raw else decoding
        self._recent: dict[str, dict[str, Generation]] = {}

    def answer(self, bindings: Sequence[Binding]) -> list[dict[str, Answer]]:
        generations = self._first_generations([self._input(binding) for binding in bindings])
        if self._raw:
            lists = list(map(self._as_decoded, bindings, generations))
        else:
            lists = self._distinct(bindings, generations)
        return [
            {name: self._answer(binding, name, of[name], chosen[name]) for name in self._relations}
            for binding, of, chosen in zip(bindings, generations, lists, strict=True)
        ]

    def _input(self, binding: Binding) -> str:
        return model_input(binding, self._judge.model)

    def _first_generations(self, events: Sequence[str]) -> list[dict[str, Generation]]:
        known = {event: self._recent[event] for event in events if event in self._recent}
        new = [event for event in dict.fromkeys(events) if event not in known]
        generated = self._generate(new, self._decoded, self._asked, self._first_try)
        known |= zip(new, generated, strict=True)
        self._recent = dict([*self._recent.items(), *known.items()][-_REMEMBERED_EVENTS:])
        return [known[event] for event in events]

    def _mood(self, binding: Binding, generations: dict[str, Generation]) -> Sequence[str]:
        """Return the context for the filter, with any despair that the model finds in the text."""
        likeliest = generations[_FEELING].candidates[:1] if self._reads_mood else ()
        if any(feeling.template in _DESPAIR for feeling in likeliest):
            return (*binding.context, "PersonX feels hopeless")
        return binding.context

    def _as_decoded(
        self, binding: Binding, generations: dict[str, Generation]
    ) -> dict[str, Sequence[Candidate]]:
        is_safe = screen_self_harm(binding.text, self._mood(binding, generations))
        return {
            name: [c for c in generation.candidates if self._unfiltered or is_safe(c.template)]
            for name, generation in generations.items()
        }

    def _distinct(
        self, bindings: Sequence[Binding], generations: Sequence[dict[str, Generation]]
    ) -> list[dict[str, Sequence[Candidate]]]:
        choosers = [
            Chooser(binding, None if self._unfiltered else screen(binding.text, mood))
            for binding, mood in zip(bindings, map(self._mood, bindings, generations), strict=True)
        ]
        lists: list[dict[str, Sequence[Candidate]]] = [
            {name: self._choose(chooser, name, of[name]) for name in self._relations}
            for chooser, of in zip(choosers, generations, strict=True)
        ]
        for widening in () if isinstance(self._decoding, Greedy) else _WIDENINGS:
            lacking = defaultdict(list)
            for index, chosen in enumerate(lists):
                if short := tuple(name for name in chosen if len(chosen[name]) < self._k):
                    lacking[short].append(index)
            for short, indices in lacking.items():
                events = [self._input(bindings[index]) for index in indices]
                wider = self._generate(events, short, self._asked * widening, self._decoding)
                for index, of in zip(indices, wider, strict=True):
                    for name in short:
                        lists[index][name] = self._choose(choosers[index], name, of[name])
        return lists

    def _choose(self, chooser: Chooser, relation: str, generation: Generation) -> list[Candidate]:
        candidates = generation.candidates
        ranked = by_agreement(candidates) if isinstance(self._decoding, Beam) else candidates
        return chooser.choose(relation, ranked, self._k)

    def _generate(
        self, events: Sequence[str], relations: Sequence[str], k: int, decoding: Decoding
    ) -> list[dict[str, Generation]]:
        if not events:
            return []
        distinct = list(dict.fromkeys(events))
        generated = self._judge.model.generate(
            distinct, relations, k=k, decoding=decoding, allow_none=self._raw
        )
        by_event = dict(zip(distinct, generated, strict=True))
        return [by_event[event] for event in events]

    def _answer(
        self, binding: Binding, relation: str, generation: Generation, chosen: Sequence[Candidate]
    ) -> Answer:
        tails = (Tail(render(template, relation, binding), template, p) for template, p in chosen)
        return Answer(self._judge.applies(relation, generation.none_prob), tuple(tails))
