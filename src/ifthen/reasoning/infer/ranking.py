"""Rerank a beam by how much of its wording people can be expected to share.

The beam stands in for people's answers. A tail whose pairs of words recur in it is a safer guess
than an equally likely one that stands alone.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ifthen.models.protocol import Candidate

_LEADERS = 3  # the likeliest few keep their places
_WEIGHT = 0.5
_HALF_AGREED = 0.4  # the share of the beam at which a pair of words counts half
_FLOOR = 0.1


def by_agreement(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Reorder candidates that come likeliest first."""
    if len(candidates) <= _LEADERS:
        return list(candidates)
    pairs = {template: list(pairwise(template.split())) for template, _ in candidates}
    weights = [math.exp(log_prob - candidates[0].log_prob) for _, log_prob in candidates]
    mass: defaultdict[tuple[str, str], float] = defaultdict(float)
    for (template, _), weight in zip(candidates, weights, strict=True):
        for pair in pairs[template]:
            mass[pair] += weight
    half = _HALF_AGREED * sum(weights)

    def merit(candidate: Candidate) -> float:
        own = pairs[candidate.template]
        agreed = sum([mass[pair] / (mass[pair] + half) for pair in own]) / (len(own) or 1)
        return candidate.log_prob + _WEIGHT * math.log(agreed + _FLOOR)

    return [*candidates[:_LEADERS], *sorted(candidates[_LEADERS:], key=merit, reverse=True)]
