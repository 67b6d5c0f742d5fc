"""Follow causes backward and effects forward, with each tail as the next event."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from ifthen.errors import InputError
from ifthen.knowledge import Tail, Triple
from ifthen.models.decoding import Beam
from ifthen.models.protocol import Critic
from ifthen.progress import Report
from ifthen.reasoning.causality import (
    cause_and_effect,
    combined,
    least_link,
    weigh_claims,
)
from ifthen.reasoning.chain.results import Chain, Route, Step
from ifthen.reasoning.chain.steps import BACKWARD, FORWARD, next_event
from ifthen.reasoning.checks import check_text
from ifthen.reasoning.infer.generation import Answerer
from ifthen.reasoning.infer.results import Answer
from ifthen.reasoning.phrasing.gist import Gist, gist_of
from ifthen.reasoning.plausibility import Judge
from ifthen.reasoning.rows import batches
from ifthen.reasoning.views import model_input, warnings_for
from ifthen.text.people import Binding, bind_together
from ifthen.text.tails.suitability import screen

_FEELINGS = {"xReact", "oReact"}
_SPARE_TAILS = 3
_LEAST_SCORE = 0.3
_LEAST_PLAUSIBILITY = 0.5
_SEARCH_WIDTH = 6
_NODES_PER_BATCH = 4
_PAIRS_PER_BATCH = 12


@dataclass(slots=True, eq=False)
class _Node:
    binding: Binding
    parent: "_Node | None" = None
    relation: str = ""
    tail: str = ""
    score: float = 1.0
    children: list["_Node"] = field(default_factory=list)

    @property
    def path_score(self) -> float:
        return self.score * (self.parent.path_score if self.parent else 1)

    @property
    def path(self) -> list["_Node"]:
        """The nodes from the start to this one."""
        return [*(self.parent.path if self.parent else ()), self]


class Chainer:
    """Builds one chain. No event comes into it twice, which also cuts every loop."""

    def __init__(
        self,
        judge: Judge,
        start: Binding,
        relations: Sequence[str],
        *,
        unfiltered: bool,
        report: Report | None,
    ) -> None:
        self._judge, self._start = judge, start
        self._unfiltered = unfiltered
        # However far a chain strays, it is still an answer to the text that it started from.
        self._suits = (lambda _: True) if unfiltered else screen(start.text, start.context)
        self._has_critic = isinstance(judge.model, Critic)
        self._report, self._done = report, 0
        self._causes = [name for name in relations if name in BACKWARD]
        self._effects = [name for name in relations if name in FORWARD]
        self._seen: list[Gist] = []
        if not (self._causes or self._effects):
            raise InputError(
                f"A chain cannot follow {', '.join(relations)}. It needs one of: "
                f"{', '.join(BACKWARD + FORWARD)}."
            )

    def trees(self, depth: int, k: int) -> Chain:
        """Return the causes and the effects, with up to `k` branches at each step."""
        start = self._start
        self._seen = [gist_of(start)]
        before, after = _Node(start), _Node(start)
        causes, effects = [before], [after]
        for _ in range(depth):
            causes = self._grow(causes, self._causes, k)
            effects = self._grow(effects, self._effects, k)
        return replace(self._chain(start), causes=_steps(before), effects=_steps(after))

    def paths(self, to: str, depth: int, k: int) -> Chain:
        """Search from both ends for the `k` best paths with up to `depth` events between."""
        check_text(to, "event to reach")
        start = self._start
        goal = bind_together(start, to)
        self._seen = [gist_of(start), gist_of(goal)]
        if start.prompt == goal.prompt and start.cast == goal.cast:
            raise InputError("The event to reach is the one to start from. Give a later one.")
        ahead, behind = [[_Node(start)]], [[_Node(goal)]]
        for _ in range(depth):
            for levels, relations in ((ahead, self._effects), (behind, self._causes)):
                grown = self._grow(levels[-1], relations, _SEARCH_WIDTH)
                levels.append(sorted(grown, key=lambda node: -node.path_score)[:_SEARCH_WIDTH])
        pairs = [
            (early, late)
            for steps, level in enumerate(ahead)
            for early in level
            for others in behind[: depth - steps + 1]
            for late in others
        ]
        routes = (r for batch in batches(pairs, _PAIRS_PER_BATCH) for r in self._joined(batch))
        best = sorted(routes, key=lambda route: -route.score)[:k]
        return replace(self._chain(start, goal), to=to, paths=tuple(best))

    def _chain(self, start: Binding, *others: Binding) -> Chain:
        model = self._judge.model
        warnings = (w for binding in (start, *others) for w in warnings_for(binding, model))
        return Chain(
            text=start.text,
            event=start.event,
            people=start.people,
            model=model.manifest.label,
            warnings=tuple(dict.fromkeys(warnings)),
            binding=start,
        )

    def _joined(self, pairs: Sequence[tuple[_Node, _Node]]) -> Iterator[Route]:
        self._advance()
        model = self._judge.model
        claims = [cause_and_effect(early.binding, late.binding, model) for early, late in pairs]
        for (early, late), reasons in zip(pairs, weigh_claims(self._judge, claims), strict=True):
            if (bridge := combined(reason.score for reason in reasons)) < least_link(model):
                continue
            first, last = early.path, late.path[::-1]
            yield Route(
                events=tuple(node.binding.text for node in (*first, *last)),
                relations=(
                    *(node.relation for node in first[1:]),
                    max(reasons, key=lambda reason: reason.score).relation,
                    *(node.relation for node in last[:-1]),
                ),
                score=early.path_score * bridge * late.path_score,
            )

    def _grow(self, level: Sequence[_Node], relations: Sequence[str], k: int) -> list[_Node]:
        """Give each node its children. Likelier paths have the first pick of events."""
        level = sorted(level, key=lambda node: -node.path_score) if relations else []
        asked = k + _SPARE_TAILS
        answerer = Answerer(
            self._judge, relations, asked, Beam(), raw=False, unfiltered=self._unfiltered
        )
        for batch in batches(level, _NODES_PER_BATCH):
            answered = answerer.answer([node.binding for node in batch])
            for node, answers in zip(batch, answered, strict=True):
                self._adopt(node, self._candidates(node, answers, k), k)
                self._advance()
        return [child for node in level for child in node.children]

    def _candidates(self, parent: _Node, answers: Mapping[str, Answer], k: int) -> list[_Node]:
        """Score the events that could follow. A critic is slow, so it gets `k` of each relation."""
        offers = []
        for name, answer in answers.items():
            applies = 1 if answer.applies is None else answer.applies
            # What a feeling makes one feel is mostly the same feeling in other words.
            if applies >= _LEAST_SCORE and not {name, parent.relation} <= _FEELINGS:
                found = islice(self._sequels(parent, name, answer), k if self._has_critic else None)
                offers += [(name, applies, tail, event) for tail, event in found]
        read = model_input(parent.binding, self._judge.model)
        strengths = self._judge.strengths([Triple(read, r, t.template) for r, _, t, _ in offers])
        least = _LEAST_PLAUSIBILITY if self._has_critic else 0
        return [
            _Node(event, parent, name, tail.text, strength * applies)
            for (name, applies, tail, event), strength in zip(offers, strengths, strict=True)
            if strength >= least and strength * applies >= _LEAST_SCORE
        ]

    def _sequels(self, parent: _Node, name: str, answer: Answer) -> Iterator[tuple[Tail, Binding]]:
        for tail in answer.tails:
            event = self._suits(tail.template) and next_event(parent.binding, name, tail.template)
            if event and self._is_new(gist_of(event), parent):
                yield tail, event

    def _is_new(self, gist: Gist, parent: _Node) -> bool:
        """The model often rewords an event: "calls the police", and then "calls the cops"."""
        return not (gist.does_again(gist_of(parent.binding)) or any(map(gist.repeats, self._seen)))

    def _advance(self) -> None:
        self._done += 1
        if self._report:
            self._report(self._done, None)

    def _adopt(self, parent: _Node, candidates: list[_Node], k: int) -> None:
        """Take the best new events, using each relation once before any twice."""
        while candidates and len(parent.children) < k:
            used = [child.relation for child in parent.children]
            best = min(candidates, key=lambda node: (used.count(node.relation), -node.score))
            candidates.remove(best)
            if self._is_new(gist := gist_of(best.binding), parent):
                self._seen.append(gist)
                parent.children.append(best)


def _steps(parent: _Node) -> tuple[Step, ...]:
    return tuple(
        Step(
            text=node.binding.text,
            event=node.binding.event,
            people=node.binding.people,
            relation=node.relation,
            tail=node.tail,
            score=node.score,
            path_score=node.path_score,
            steps=_steps(node),
            binding=node.binding,
        )
        for node in sorted(parent.children, key=lambda node: -node.score)
    )
