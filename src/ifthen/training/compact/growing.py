"""How a trained network takes on new words and relations."""

import torch
from torch import Tensor
from torch.nn.functional import normalize

FEWEST_BATCHES = 32  # or a small graph would get too few steps to learn from
SMALL_GRAPH = 25_000  # tails. Its unknown words are its jargon; a larger one's are mostly slips.
REHEARSED_TAILS = 3_600  # at most, of the relations that a graph lacks
ANCHORS = slice(-2_000, None)  # the rare words, which new ones will be like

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
