"""Ask a model whether one event leads to another, by saying each as a tail of the other."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from ifthen.documents import Document
from ifthen.errors import ModelError
from ifthen.knowledge import VARIABLES, Triple
from ifthen.models.calibration import logit, sigmoid
from ifthen.models.protocol import Critic, Model
from ifthen.reasoning.phrasing.predicates import predicate_of
from ifthen.reasoning.plausibility import Judge, Support
from ifthen.text.people import Binding
from ifthen.text.people.variables import rename
from ifthen.text.tails import clean_tail
from ifthen.text.tails.rendering import to_template

Reading = list[Triple]
"""One claim, under each relation that could express it."""

EARLIER, LATER = "isAfter", "isBefore"
"""The relations whose tails happen earlier and later than their event."""

LONGEST_TAIL = 400
"""A choice or an event is scored by this many of its first characters."""

_OWN_EFFECTS = ("xEffect", "xWant", "xReact")
_OTHERS_EFFECTS = ("oEffect", "oWant", "oReact")
_OWN_CAUSES = ("xNeed", "xIntent", "xAttr")
# A calibration is fitted on short tails like the crowd's. For other people's sentences, the
# decoder's lift is far noisier than the rest of the evidence, so only a part of it counts.
_SHARE_OF_LIFT = 0.25


@dataclass(frozen=True, slots=True)
class Reason(Document):
    """A triple that was scored for a choice. Above 0.5, the event speaks for the tail."""

    event: str
    relation: str
    tail: str
    score: float
    log_prob: float


def knows_sentences(model: Model) -> bool:
    """Tell whether a model can be asked about whole sentences as tails, in order of time."""
    return model.manifest.reads_context and {EARLIER, LATER} <= set(model.manifest.relations)


def least_link(model: Model) -> float:
    """Return the score from which two events are linked: higher where it measures only topic."""
    return 0.6 if isinstance(model, Critic) else 0.7


def cause_and_effect(cause: Binding, effect: Binding, model: Model) -> list[Reading]:
    """Return the effect as a tail of the cause, and the cause as a tail of the effect.

    People who are called the same in both are taken to be the same.
    """
    if knows_sentences(model):
        return [
            [Triple(_last_line(cause), LATER, as_sentence(effect, cause))],
            [Triple(_last_line(effect), EARLIER, as_sentence(cause, effect))],
        ]
    return [
        _as_tail(effect, cause, own=_OWN_EFFECTS, others=_OTHERS_EFFECTS, things="xEffect"),
        _as_tail(cause, effect, own=_OWN_CAUSES, others=(), things="xNeed"),
    ]


def as_sentence(told: Binding, given: Binding) -> str:
    """Write one event whole as a tail of another, with that one's variables for its people."""
    variables = {_key(given, variable): variable for variable in given.cast}
    free = (variable for variable in VARIABLES if variable not in given.cast)
    words = {
        variable: variables.get(_key(told, variable))
        or (person.called if person.kind == "role" else next(free, "someone"))
        for variable, person in told.cast.items()
        if variable in told.event
    }
    return clean_tail(to_template(rename(told.event, words), given), LATER) or told.event


def weigh_claims(judge: Judge, claims: Sequence[Sequence[Reading]]) -> list[tuple[Reason, ...]]:
    """Give each claim a reason for each of its readings that the model has a relation for."""
    known = judge.model.manifest.relations
    usable = [[[_cut(t) for t in r if t.relation in known] for r in of] for of in claims]
    if not all(map(any, usable)):
        lacking = next(of for of, kept in zip(claims, usable, strict=True) if not any(kept))
        raise ModelError(
            f"This needs the relation {lacking[0][0].relation}, and the model has only: "
            f"{', '.join(known)}."
        )
    triples = list(dict.fromkeys(t for of in usable for reading in of for t in reading))
    if isinstance(judge.model, Critic):
        criticized = dict(zip(triples, _criticized(judge, triples), strict=True))
        return [
            tuple(max(map(criticized.__getitem__, r), key=lambda one: one.score) for r in of if r)
            for of in usable
        ]
    supports = dict(zip(triples, judge.weigh(triples), strict=True))
    return [tuple(_reason(judge, r, supports) for r in of if r) for of in usable]


def combined(plausibilities: Iterable[float]) -> float:
    """Average plausibilities as log-odds, where each weighs as much as it is sure."""
    return sigmoid(fmean(map(logit, plausibilities)))


def _criticized(judge: Judge, triples: Sequence[Triple]) -> list[Reason]:
    scores = zip(triples, judge.score(triples, plausibility=True), strict=True)
    return [
        Reason(t.event, t.relation, t.tail, score or 0.0, log_prob)
        for t, (log_prob, score) in scores
    ]


def _last_line(binding: Binding) -> str:
    """Leave the context out, for it may hold the very event that is asked about."""
    return binding.reading.rpartition("\n")[2]


def _cut(triple: Triple) -> Triple:
    """Keep the start of a long tail: each token costs a decoder step, under every relation."""
    return Triple(triple.event, triple.relation, triple.tail[:LONGEST_TAIL])


def _reason(judge: Judge, reading: Reading, supports: dict[Triple, Support]) -> Reason:
    """Show the phrasing that people would likeliest use, with the score of them all."""
    likeliest = max(reading, key=lambda triple: supports[triple].log_prob)
    score = combined(_strength(judge, triple.relation, supports[triple]) for triple in reading)
    return Reason(
        likeliest.event, likeliest.relation, likeliest.tail, score, supports[likeliest].log_prob
    )


def _strength(judge: Judge, relation: str, support: Support) -> float:
    if judge.calibration:
        support = support._replace(log_prob=support.base_rate + _SHARE_OF_LIFT * support.lift)
    return judge.strength(relation, support)


def _as_tail(
    told: Binding, given: Binding, *, own: Sequence[str], others: Sequence[str], things: str
) -> Reading:
    present = [_key(given, variable) for variable in given.cast if variable in given.event]
    cast = list(dict.fromkeys([*present, *(_key(told, variable) for variable in told.cast)]))
    variables = {v: VARIABLES[min(cast.index(_key(told, v)), 2)] for v in told.cast}
    predicate = predicate_of(told.prompt)
    relations = own if variables.get("PersonX") == "PersonX" else others
    if predicate and relations:
        predicate = predicate._replace(rest=predicate.rest.replace("PersonX's", "their"))
        tails = {name: predicate.as_tail(name) for name in relations}
    else:
        tails = {things: told.prompt}
    return [
        Triple(given.prompt, name, clean_tail(rename(tail, variables), name) or tail)
        for name, tail in tails.items()
        if tail
    ]


def _key(binding: Binding, variable: str) -> str:
    return binding.cast[variable].called.casefold()
