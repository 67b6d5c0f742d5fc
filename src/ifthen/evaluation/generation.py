"""Have a model answer the gold pairs, and score their references."""

import shlex
from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ifthen.errors import UnknownRelationError
from ifthen.evaluation.gold import Gold, Pair
from ifthen.evaluation.predictions import TAILS_SCORED, Predictions
from ifthen.knowledge import Triple
from ifthen.models.folder import read_training_events
from ifthen.progress import Report

if TYPE_CHECKING:
    from ifthen.reasoning.reasoner import Reasoner


def check_relations(reasoner: "Reasoner", gold: Gold) -> None:
    """Refuse a model that lacks a gold relation, whose average would not be comparable."""
    manifest = reasoner.model.manifest
    lacking = [name for name in gold.relations if name not in manifest.relations]
    if lacking:
        shared = [name for name in gold.relations if name in manifest.relations]
        rest = shlex.quote(",".join(shared))
        remedy = f" To evaluate the rest, pass `relations=` {rest}" if shared else ""
        raise UnknownRelationError(
            f"{manifest.label} lacks {', '.join(lacking)}, which the gold data has. "
            f"It has: {', '.join(manifest.relations)}.{remedy}"
        )


def predict(
    reasoner: "Reasoner",
    gold: Gold,
    *,
    raw: bool = False,
    report: Report | None = None,
) -> Predictions:
    """Generate ten tails for each gold pair: distinct ones, or the decoder's beams if `raw`.

    `report(done, total)` counts each pair twice: when answered, and when its references are scored.
    """
    check_relations(reasoner, gold)
    total = 2 * len(gold.references)
    tails: dict[Pair, list[str]] = {}
    for pair, templates in _generate(reasoner, gold, raw):
        tails[pair] = templates
        if report:
            report(len(tails), total)

    log_probs: dict[Pair, dict[str, float]] = {}
    triples = (Triple(*pair, tail) for pair, of_pair in gold.references.items() for tail in of_pair)
    scores = iter(reasoner.score_many(triples, plausibility=False))
    for pair, references in gold.references.items():
        log_probs[pair] = {tail: next(scores).log_prob for tail in references}
        if report:
            report(len(tails) + len(log_probs), total)

    return Predictions(
        name=reasoner.name,
        tails=tails,
        decoding="raw-beams" if raw else "distinct-beams",
        log_probs=log_probs,
        training_events=read_training_events(reasoner.model.folder) or None,
    )


def _generate(reasoner: "Reasoner", gold: Gold, raw: bool) -> Iterator[tuple[Pair, list[str]]]:
    """Ask only for the pairs that the protocol kept, batching events that need the same ones."""
    events_needing = defaultdict(list)
    for event in gold.events:
        needed = tuple(name for name in gold.relations if (event, name) in gold.references)
        events_needing[needed].append(event)
    for relations, events in events_needing.items():
        inferences = reasoner.infer_many(events, relations=relations, k=TAILS_SCORED, raw=raw)
        for event, inference in zip(events, inferences, strict=True):
            for name in relations:
                yield Pair(event, name), [t.template for t in inference.relations[name].tails]
