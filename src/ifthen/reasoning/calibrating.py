"""Fit a model's plausibility and `applies` on half of some held-out events; measure on the rest."""

import logging
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ifthen.datasets.answers import Answers
from ifthen.errors import InputError
from ifthen.knowledge import NONE, Triple, is_none
from ifthen.models.calibration import FEATURES, Calibration, Line, logit
from ifthen.models.folder import event_digest, read_training_events
from ifthen.models.protocol import Critic, Model
from ifthen.progress import Report
from ifthen.reasoning.checks import MAX_TEXT_LENGTH
from ifthen.reasoning.plausibility import Judge, Support
from ifthen.reasoning.views import model_input
from ifthen.text.people import bind
from ifthen.text.tails.rendering import to_template

logger = logging.getLogger(__name__)

PAIRS = 4_000
MIN_PAIRS = 20
NEGATIVES = "a tail that people gave for another event of the same half, under the same relation"

_BINS = 10
_TRIPLES_PER_BATCH = 512
_NEWTON_STEPS = 25

Floats = NDArray[np.float64]
Result = TypeVar("Result")


class _Question(NamedTuple):
    """An event and relation that several workers answered, and the share who had a tail for it."""

    relation: str
    none_prob: float
    share: float


def calibrate(
    model: Model,
    answers: Iterable[Answers],
    *,
    pairs: int = PAIRS,
    seed: int = 0,
    report: Report | None = None,
) -> Calibration:
    """Fit on up to `pairs` tails of half of the events, and report on as many of the others.

    Each tail is also given to another event as a negative, so its length and commonness tell
    nothing, and a plausibility of 0.5 means that the event makes no difference. A critic has learnt
    from harder negatives than those, so its plausibility is only measured.
    """
    rng, relations = Random(seed), model.manifest.relations
    halves = _halves(model, answers, rng)
    fitted, held_out = (_with_negatives(half, relations, pairs, rng) for half in halves)
    if (fewest := min(len(fitted), len(held_out)) // 2) < MIN_PAIRS:
        raise InputError(
            f"Calibrating needs at least {MIN_PAIRS} tails in each half of the events, under "
            f"relations of the model that several events share, and one half has {fewest}."
        )
    judge = Judge(model)
    questions = [_questions(model, half) for half in halves]
    figures: dict[str, Any] = {}
    calibration = Calibration(
        weights=dict.fromkeys(FEATURES, 0.0),
        biases=dict.fromkeys(relations, 0.0),
        applies_lines=_fit_applies(questions[0]),
        report=figures,
    )
    if isinstance(model, Critic):
        scored = _ask(model, partial(judge.score, plausibility=True), held_out, report)
    else:
        supports = _ask(model, judge.weigh, [*fitted, *held_out], report)
        calibration = _with_plausibility(calibration, fitted, supports)
        scored = {
            t: (support.log_prob, calibration.plausibility(t.relation, support.features))
            for t, support in supports.items()
        }
    figures |= _measure_plausibility(np.array([scored[triple] for triple in held_out]))
    figures |= _measure_applies(calibration, questions[1])
    figures |= {"fitted_pairs": len(fitted) // 2, "negatives": NEGATIVES, "seed": seed}
    return calibration


def area_under_curve(positives: Floats, negatives: Floats) -> float:
    """Return the chance that a positive scores above a negative, a tie counting half."""
    ordered = np.sort(negatives)
    below = np.searchsorted(ordered, positives) + np.searchsorted(ordered, positives, "right")
    return float(below.mean() / 2 / len(negatives))


def calibration_error(predicted: Floats, observed: ArrayLike) -> float:
    """Return the mean gap between what was predicted and observed, in ten equal bins."""
    bins = np.minimum(predicted * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, predicted - np.asarray(observed))).sum() / len(bins))


def _halves(model: Model, answers: Iterable[Answers], rng: Random) -> list[list[Answers]]:
    by_event = defaultdict(list)
    for row in answers:
        if _is_readable(row.event):
            by_event[event_digest(row.event)].append(row)
    if seen := len(by_event.keys() & read_training_events(model.folder)):
        logger.warning(
            "The model was trained on %d of these %d events, which flatters the figures and "
            "skews the plausibility of new events.",
            seen,
            len(by_event),
        )
    events = rng.sample(sorted(by_event), len(by_event))
    return [[row for event in events[start::2] for row in by_event[event]] for start in (0, 1)]


def _with_negatives(
    half: Sequence[Answers], relations: Sequence[str], size: int, rng: Random
) -> list[Triple]:
    """Return people's triples, each followed by the same tail for another event."""
    usable = {
        (row.event, relation, tail)
        for row in half
        for relation, tail, _ in row.tails
        if relation in relations and _is_readable(tail) and not is_none(tail)
    }
    by_relation = defaultdict(list)
    for event, relation, tail in rng.sample(sorted(usable), min(size, len(usable))):
        by_relation[relation].append((event, tail))
    return [
        Triple(asked, relation, tail)
        for relation, drawn in by_relation.items()
        for (event, tail), (other, _) in zip(drawn, [*drawn[1:], drawn[0]], strict=True)
        if event != other
        for asked in (event, other)
    ]


def _questions(model: Model, half: Sequence[Answers]) -> list[_Question]:
    """Find the questions whose workers the data keeps apart."""
    votes = defaultdict(list)
    for row in filter(lambda row: row.grouped, half):
        for relation in {relation for relation, _, _ in row.tails} & {*model.manifest.relations}:
            tails = (tail for asked, tail, _ in row.tails if asked == relation)
            votes[Triple(row.event, relation, NONE)].append(not all(map(is_none, tails)))
    shares = {triple: float(np.mean(cast)) for triple, cast in votes.items() if len(cast) > 1}
    log_probs = _ask(model, model.score, list(shares), None)
    return [_Question(t.relation, math.exp(log_probs[t]), shares[t]) for t in log_probs]


def _ask(
    model: Model,
    score: Callable[[Sequence[Triple]], Sequence[Result]],
    triples: Sequence[Triple],
    report: Report | None,
) -> dict[Triple, Result]:
    """Score triples as `Reasoner.score` reads them, in an order that encodes each event once."""
    asked = sorted(set(triples), key=repr)
    results: dict[Triple, Result] = {}
    for start in range(0, len(asked), _TRIPLES_PER_BATCH):
        batch = asked[start : start + _TRIPLES_PER_BATCH]
        bindings = {event: bind(event) for event in {triple.event for triple in batch}}
        read = [
            Triple(
                model_input(bindings[t.event], model),
                t.relation,
                to_template(t.tail, bindings[t.event]),
            )
            for t in batch
        ]
        results |= zip(batch, score(read), strict=True)
        if report:
            report(len(results), len(asked))
    return results


def _fit_applies(questions: Sequence[_Question]) -> dict[str, Line]:
    by_relation = defaultdict(list)
    for relation, none_prob, share in questions:
        by_relation[relation].append((logit(1 - none_prob), 1, share))
    tables = {relation: np.array(rows) for relation, rows in by_relation.items()}
    return {
        relation: Line(*_logistic_regression(table[:, :2], table[:, 2]))
        for relation, table in tables.items()
        if len(table) >= MIN_PAIRS
    }


def _logistic_regression(rows: ArrayLike, labels: ArrayLike) -> list[float]:
    """Fit by Newton's method. A small ridge keeps small samples finite, and unused biases at 0."""
    inputs = np.asarray(rows, np.float64)
    weights, ridge = np.zeros(inputs.shape[1]), 0.1 * np.eye(inputs.shape[1])
    for _ in range(_NEWTON_STEPS):
        predicted = (1 + np.tanh(inputs @ weights / 2)) / 2
        curvature = (inputs.T * predicted * (1 - predicted)) @ inputs + ridge
        slope = inputs.T @ (predicted - np.asarray(labels)) + ridge @ weights
        weights -= np.linalg.solve(curvature, slope)
    return [round(float(weight), 5) for weight in weights]


def _with_plausibility(
    calibration: Calibration, triples: Sequence[Triple], supports: Mapping[Triple, Support]
) -> Calibration:
    relations = list(calibration.biases)
    rows = [
        [*(supports[t].features[name] for name in FEATURES), *(t.relation == r for r in relations)]
        for t in triples
    ]
    weights = _logistic_regression(rows, np.tile([1, 0], len(triples) // 2))
    return replace(
        calibration,
        weights=dict(zip(FEATURES, weights, strict=False)),
        biases=dict(zip(relations, weights[len(FEATURES) :], strict=True)),
    )


def _measure_plausibility(scored: Floats) -> dict[str, float]:
    """Measure rows of a log-probability and a plausibility, true and false ones in turn."""
    log_probs, scores = scored.T
    labels = np.tile([1, 0], len(scored) // 2)
    return {
        "auc": round(area_under_curve(scores[::2], scores[1::2]), 4),
        "calibration_error": round(calibration_error(scores, labels), 4),
        "log_prob_auc": round(area_under_curve(log_probs[::2], log_probs[1::2]), 4),
        "held_out_pairs": len(scored) // 2,
    }


def _measure_applies(calibration: Calibration, questions: Sequence[_Question]) -> dict[str, float]:
    if not questions:
        return {}
    fitted = np.array([calibration.applies(q.relation, q.none_prob) for q in questions])
    unfitted = np.array([1 - question.none_prob for question in questions])
    shares = [question.share for question in questions]
    return {
        "applies_error": round(calibration_error(fitted, shares), 4),
        "applies_error_unfitted": round(calibration_error(unfitted, shares), 4),
        "held_out_questions": len(questions),
    }


def _is_readable(text: str) -> bool:
    return 0 < len(text.strip()) <= MAX_TEXT_LENGTH
