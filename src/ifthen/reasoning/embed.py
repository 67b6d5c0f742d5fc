"""A vector for each text and relation: the state from which the model would begin its tails."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifthen.errors import ModelError
from ifthen.models.protocol import Model, RelationEmbedder
from ifthen.reasoning.rows import Errors, Failure, bound_batches, raising
from ifthen.reasoning.views import View, model_input, warnings_for

logger = logging.getLogger(__name__)

Vectors = NDArray[np.float32]


class Embedding(NamedTuple):
    """One text's vectors, of shape (relations, width)."""

    vectors: Vectors
    warnings: tuple[str, ...]


def embed_rows(
    model: Model, relations: Sequence[str], rows: Iterable[tuple[str, View]]
) -> Iterator[Embedding | Failure]:
    embedder = _embedder(model)
    for batch in bound_batches(rows, model):
        events = [model_input(b, model) for b in batch.values() if not isinstance(b, Failure)]
        vectors = iter(embedder.embed_relations(events, relations) if events else ())
        for bound in batch.values():
            if isinstance(bound, Failure):
                yield bound
            else:
                yield Embedding(next(vectors), warnings_for(bound, model))


def embed_all(
    model: Model, relations: Sequence[str], rows: Iterable[tuple[str, View]], errors: Errors
) -> Vectors:
    """Return an array of shape (texts, relations, width), logging what an array cannot say."""
    blank = blank_row(model, relations)
    results = embed_rows(model, relations, rows)

    def vectors() -> Iterator[Vectors]:
        for row, result in enumerate(raising(results) if errors == "raise" else results, 1):
            if isinstance(result, Failure):
                logger.warning("Row %d is left as NaN. %s", row, result.error)
                yield blank
                continue
            for warning in result.warnings:
                logger.warning("Row %d: %s", row, warning)
            yield result.vectors

    return np.fromiter(vectors(), np.dtype((np.float32, blank.shape)))


def blank_row(model: Model, relations: Sequence[str]) -> Vectors:
    """Return what stands in for a text that fails: NaN, which no mean can hide."""
    (example,) = _embedder(model).embed_relations(["PersonX waits"], relations)
    return np.full(example.shape, np.nan, np.float32)


def _embedder(model: Model) -> RelationEmbedder:
    if not isinstance(model, RelationEmbedder):
        raise ModelError(
            f"{model.manifest.label} has no vectors for relations. "
            "Use the bundled model, or one adapted from it."
        )
    return model
