"""Follow causes backward and effects forward, with each tail as the next event."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ifthen.errors import InputError
from ifthen.knowledge import GROUPS, Tail, Triple
from ifthen.models.decoding import Beam
from ifthen.reasoning.causality import LEAST_LINK, cause_and_effect, combined, weigh_claims
from ifthen.reasoning.chain.results import Chain, Route, Step
from ifthen.reasoning.checks import check_text
from ifthen.reasoning.infer.generation import Answerer
from ifthen.reasoning.plausibility import Judge
from ifthen.reasoning.views import warnings_for
from ifthen.text.people import Binding, bind_together
from ifthen.text.tails.gist import Gist, gist_of
from ifthen.text.tails.sequels import sequel

_FEELINGS = {"xReact", "oReact"}
_SPARE_TAILS = 3
_LEAST_SCORE = 0.3
_SEARCH_WIDTH = 6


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

    def __init__(self, judge: Judge, relations: Sequence[str], *, unfiltered: bool) -> None:
        self._judge = judge
        self._unfiltered = unfiltered
        self._causes = [name for name in relations if name in GROUPS["causes"]]
        self._effects = [name for name in relations if name in GROUPS["effects"]]
        self._seen: list[Gist] = []
        if not (self._causes or self._effects):
            raise InputError(
                f"A chain cannot follow {', '.join(relations)}. It needs one of: "
                f"{', '.join(GROUPS['causes'] + GROUPS['effects'])}."
            )

    def trees(self, start: Binding, depth: int, k: int) -> Chain:
        """Return the causes and the effects, with up to `k` branches at each step."""
        self._seen = [gist_of(start)]
        before, after = _Node(start), _Node(start)
        causes, effects = [before], [after]
        for _ in range(depth):
            causes = self._grow(causes, self._causes, k)
            effects = self._grow(effects, self._effects, k)
        return replace(self._chain(start), causes=_steps(before), effects=_steps(after))

    def paths(self, start: Binding, to: str, depth: int, k: int) -> Chain:
        """Search from both ends for the `k` best paths with up to `depth` events between."""
        check_text(to, "event to reach")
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
        best = sorted(self._joined(pairs), key=lambda route: -route.score)[:k]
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
        claims = [cause_and_effect(early.binding, late.binding) for early, late in pairs]
        for (early, late), reasons in zip(pairs, weigh_claims(self._judge, claims), strict=True):
            if (bridge := combined(reason.score for reason in reasons)) < LEAST_LINK:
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
        for node, answers in zip(level, answerer.answer([n.binding for n in level]), strict=True):
            # What a feeling makes one feel is mostly the same feeling in other words.
            useful = [name for name in relations if not {name, node.relation} <= _FEELINGS]
            offers = [(name, tail) for name in useful for tail in answers[name].tails]
            candidates = self._candidates(node, offers)
            for candidate in candidates:
                applies = answers[candidate.relation].applies
                candidate.score *= 1 if applies is None else applies
            self._adopt(node, [c for c in candidates if c.score >= _LEAST_SCORE], k)
        return [child for node in level for child in node.children]

    def _candidates(self, parent: _Node, offers: Sequence[tuple[str, Tail]]) -> list[_Node]:
        events = [(name, t, sequel(parent.binding, name, t.template)) for name, t in offers]
        usable = [(name, tail, event) for name, tail, event in events if event]
        triples = [Triple(parent.binding.prompt, name, t.template) for name, t, _ in usable]
        return [
            _Node(event, parent, name, tail.text, self._judge.strength(name, support))
            for (name, tail, event), support in zip(usable, self._judge.weigh(triples), strict=True)
        ]

    def _adopt(self, parent: _Node, candidates: list[_Node], k: int) -> None:
        """Take the best new events, using each relation once before any twice."""
        before = gist_of(parent.binding)
        while candidates and len(parent.children) < k:
            used = [child.relation for child in parent.children]
            best = min(candidates, key=lambda node: (used.count(node.relation), -node.score))
            candidates.remove(best)
            gist = gist_of(best.binding)
            # The model often rewords an event: "calls the police", and then "calls the cops".
            if not (gist.does_again(before) or any(map(gist.repeats, self._seen))):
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
