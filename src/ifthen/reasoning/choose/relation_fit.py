"""Whether a tail is the kind of answer that a relation asks for, whatever the event.

"To buy a ticket" is something one does before, and "to go home" something one does after.
"""

from collections.abc import Sequence

import numpy as np

from ifthen.knowledge import Triple
from ifthen.models.protocol import Model
from ifthen.reasoning.phrasing.predicates import crowd_phrasing
from ifthen.reasoning.plausibility import NEUTRAL_EVENTS

# The relations whose tails people mistake for each one's.
_RIVALS: dict[str, tuple[str, ...]] = {
    "xIntent": ("xNeed", "xWant"),
    "xNeed": ("xIntent", "xWant"),
    "xAttr": ("xReact", "oReact"),
    "xEffect": ("xNeed", "xReact", "oEffect"),
    "xReact": ("xAttr", "oReact"),
    "xWant": ("xIntent", "xNeed", "xEffect", "oWant"),
    "oEffect": ("xEffect", "xWant", "oReact"),
    "oReact": ("xAttr", "xReact"),
    "oWant": ("xNeed", "xWant", "oEffect"),
}
# Asked what will happen to someone, people also say what that person will do.
_ALLIES: dict[str, tuple[str, ...]] = {"xEffect": ("xWant",), "oEffect": ("oWant",)}


def relation_fits(model: Model, tails: Sequence[tuple[str, str]]) -> list[float]:
    """Return, for each relation and tail, the log-probability of the relation among its rivals."""
    sides = [
        (
            [Triple(NEUTRAL_EVENTS[0], relation, tail), *_under(model, _ALLIES, relation, tail)],
            _under(model, _RIVALS, relation, tail),
        )
        for relation, tail in tails
    ]
    triples = list(dict.fromkeys(t for own, rivals in sides for t in (*own, *rivals)))
    log_probs = dict(zip(triples, model.score(triples), strict=True))

    def total(of: Sequence[Triple]) -> float:
        return float(np.logaddexp.reduce([log_probs[triple] for triple in of]))

    return [total(own) - total([*own, *rivals]) for own, rivals in sides]


def _under(
    model: Model, table: dict[str, tuple[str, ...]], relation: str, tail: str
) -> list[Triple]:
    names = (name for name in table.get(relation, ()) if name in model.manifest.relations)
    return [Triple(NEUTRAL_EVENTS[0], name, crowd_phrasing(tail, name)) for name in names]
