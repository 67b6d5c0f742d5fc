"""How a trained network takes on new words and relations, without forgetting its old ones."""

import math
from collections import Counter
from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import normalize

from ifthen.models.decoding import Sample
from ifthen.models.protocol import Model

FEWEST_BATCHES = 32  # or a small graph would get too few steps to learn from
SMALL_GRAPH = 25_000  # tails. Its unknown words are its jargon; a larger one's are mostly slips.
ANCHORS = slice(-2_000, None)  # the rare words, which new ones will be like

_REHEARSED_TAILS = 3_600
_RIDGE = 0.3


def scattered(known: Tensor, total: int) -> Tensor:
    """Return more relations, as far apart as the known ones: a short run cannot part equal ones."""
    generator = torch.Generator().manual_seed(0)
    offsets = torch.randn(total - len(known), known.shape[1], generator=generator)
    spread = known.std(0).mean() if len(known) > 1 else known.std()
    return known.mean(0) + spread * offsets


def by_analogy(meanings: Tensor, vectors: Tensor, new_meanings: Tensor) -> Tensor:
    """Predict words' decoder vectors from what they mean to the encoder, by ridge regression."""
    centre = meanings.mean(0)
    inputs = meanings - centre
    spread = inputs.T @ inputs + _RIDGE * torch.eye(len(centre))
    mapping = torch.linalg.solve(spread, inputs.T @ vectors)
    predicted = (new_meanings - centre) @ mapping + vectors.mean(0)
    size: Tensor = vectors.norm(dim=1).mean()
    return normalize(predicted) * size  # regression shrinks them


def rehearse(
    model: Model, events: Sequence[str], relations: Sequence[str], *, tails: int, seed: int
) -> dict[str, Counter[tuple[str, str]]]:
    """Draw the model's own answers for relations that some data lacks, in step with its size."""
    each = math.ceil(min(_REHEARSED_TAILS, 2 * tails) / len(relations))
    asked = Random(seed).sample(events, min(each, len(events)))
    answers = model.generate(asked, relations, k=each // len(asked), decoding=Sample(seed=seed))
    return {
        event: Counter((name, tail) for name in relations for tail, _ in of[name].candidates)
        for event, of in zip(asked, answers, strict=True)
    }
