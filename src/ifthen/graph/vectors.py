"""Finding the events nearest to a vector. Whose vectors they are is the caller's business."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ifthen.datasets.home import home
from ifthen.errors import StorageError
from ifthen.files.atomic import atomic_write
from ifthen.progress import Report

logger = logging.getLogger(__name__)

CACHE_VERSION = 1
_EVENTS_IN_A_BLOCK = 1024

Vectors = NDArray[np.float32]


class EventVectors:
    """A unit vector for each event, cached under `IFTHEN_HOME` and not in the graph.

    The cache holds blocks of events, each named by the model's `label` and its own texts. So it
    cannot go stale, an interrupted run resumes, and an import costs only its new events.
    """

    def __init__(
        self,
        events: Sequence[str],
        embed: Callable[[Sequence[str]], Vectors],
        *,
        label: str,
        report: Report | None = None,
    ) -> None:
        self._events, self._embed, self._label = events, embed, label
        self._can_save = True
        self._blocks = []
        for start in range(0, len(events), _EVENTS_IN_A_BLOCK):
            if report:
                report(start, len(events))
            self._blocks.append(self._block(events[start : start + _EVENTS_IN_A_BLOCK]))

    def by_similarity(self, vector: Vectors) -> Iterator[tuple[str, float]]:
        """Yield every event with its cosine similarity to `vector`, nearest first."""
        if self._blocks:
            similarities = np.concatenate([block @ vector for block in self._blocks])
            for at in np.argsort(-similarities, kind="stable"):
                yield self._events[at], float(similarities[at])

    def _block(self, events: Sequence[str]) -> Vectors:
        name = hashlib.sha256(json.dumps([self._label, *events]).encode()).hexdigest()[:32]
        path = home() / "cache" / f"vectors-{CACHE_VERSION}" / f"{name}.npy"
        try:
            cached: Vectors = np.load(path, allow_pickle=False)
            if cached.ndim == 2 and len(cached) == len(events):
                return cached
        except (OSError, ValueError, EOFError):
            logger.debug("No usable vectors in %s", path)
        vectors = np.asarray(self._embed(events), np.float32)
        if self._can_save:
            try:
                with atomic_write(path) as file:
                    np.save(file, vectors)
            except (StorageError, OSError) as error:
                self._can_save = False
                logger.warning("%s Event vectors will be worked out again next time.", error)
        return vectors
