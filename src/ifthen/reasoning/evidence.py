"""Stored events that mean much the same as a text, and what people wrote for them."""

import logging
import threading
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ifthen.errors import ModelError
from ifthen.graph.database import reading
from ifthen.graph.lookup import StoredTail, Tails, checked_query, stored_tails, tails_to_dict
from ifthen.graph.search import NEAREST_EVENTS, check_page
from ifthen.graph.selection import Names, relation_names
from ifthen.graph.store import Graph
from ifthen.graph.vectors import EventVectors, Vectors
from ifthen.graph.words import fold
from ifthen.models.loading import load_model
from ifthen.models.protocol import Embedder, Model
from ifthen.progress import Report
from ifthen.reasoning.reasoner import Reasoner
from ifthen.reasoning.views import model_input
from ifthen.text.people import bind
from ifthen.text.tails.suitability import screen_self_harm

logger = logging.getLogger(__name__)

EVIDENCE_EVENTS = 3

People = Mapping[str, str] | Sequence[str] | None


@dataclass(frozen=True, slots=True)
class SimilarEvent:
    """A stored event, its cosine similarity to the text, and people's tails for it.

    The variables in the tails are those of this event, which need not be the text's.
    """

    event: str
    similarity: float
    relations: Tails

    def to_dict(self) -> dict[str, Any]:
        relations = tails_to_dict(self.relations)
        return {"event": self.event, "similarity": self.similarity, "relations": relations}


class MeaningSearch:
    """Searches a graph's events by meaning, from any number of threads.

    Making one reads a vector for every event, so keep it. It follows changes to the graph.

    Args:
        graph: The events to search.
        model: A reasoner, or its model, to place them. The bundled model stands in for None and,
            with a warning, for one that cannot.
        report: Told how many events have their vectors, and how many there are.
    """

    def __init__(
        self,
        graph: Graph,
        model: Reasoner | Model | None = None,
        *,
        report: Report | None = None,
    ) -> None:
        self._graph, self._lock = graph, threading.Lock()
        self._version, events = self._current_version(), graph.events()
        model = model.model if isinstance(model, Reasoner) else model
        if model and not isinstance(model, Embedder):
            label = model.manifest.label
            logger.warning("%s cannot place events by meaning, so the bundled model does.", label)
        if not isinstance(model, Embedder):
            model = load_model(None)
        if not isinstance(model, Embedder):
            raise ModelError(f"{model.manifest.label} cannot place events by their meaning.")
        self.label, self._model = model.manifest.label, model
        self._vectors = EventVectors(events, self._embed, label=self.label, report=report)

    def search(
        self,
        text: str,
        *,
        relations: Names = None,
        limit: int = 20,
        offset: int = 0,
        k: int | None = None,
        people: People = None,
    ) -> tuple[SimilarEvent, ...]:
        """Return the nearest events that have any of the relations, with `k` tails for each."""
        check_page(limit, offset)
        (vector,) = self._embed([checked_query(text)], people)
        ranked = self._current_vectors().by_similarity(vector)
        with reading(self._graph.path) as connection:
            chosen = relation_names(connection, relations)
            # Spellings of one event share their tails, so only the nearest of them is wanted.
            seen: set[str] = set()
            found: list[SimilarEvent] = []
            for event, similarity in ranked:
                if fold(event) not in seen and (tails := stored_tails(connection, event, chosen)):
                    first = {name: given[:k] for name, given in tails.items()}
                    found.append(SimilarEvent(event, round(similarity, 4), first))
                    if len(found) == offset + limit:
                        break
                seen.add(fold(event))
        return tuple(islice(found, offset, None))

    def nearest(self, text: str) -> list[str]:
        """Return the few closest events. `Graph.search` can fall back on this for a question."""
        return [found.event for found in self.search(text, limit=NEAREST_EVENTS, k=0)]

    def evidence(
        self,
        text: str,
        *,
        relations: Collection[str] | None = None,
        k: int = 5,
        people: People = None,
        context: Sequence[str] = (),
        unfiltered: bool = False,
    ) -> tuple[SimilarEvent, ...]:
        """Return the few events to show beside an inference. The graph may lack its relations.

        Unless `unfiltered`, tails of self-harm are left out, as they are of the inference.
        """
        shared = relations and [name for name in self._graph.relations() if name in relations]
        found = self.search(text, relations=shared or None, limit=EVIDENCE_EVENTS, people=people)
        is_safe = screen_self_harm(text, context)

        def shown(tails: Sequence[StoredTail]) -> tuple[StoredTail, ...]:
            return tuple(tail for tail in tails if unfiltered or is_safe(tail.text))[:k]

        return tuple(
            replace(event, relations={name: shown(of) for name, of in event.relations.items()})
            for event in found
        )

    def _embed(self, texts: Sequence[str], people: People = None) -> Vectors:
        """Bind stored events as queries are bound: a user's own may have names in them."""
        return self._model.embed([model_input(bind(text, people), self._model) for text in texts])

    def _current_vectors(self) -> EventVectors:
        with self._lock:
            if (version := self._current_version()) != self._version:
                self._vectors = EventVectors(self._graph.events(), self._embed, label=self.label)
                self._version = version
            return self._vectors

    def _current_version(self) -> tuple[int, int, int] | None:
        status = self._graph.path.stat() if self._graph.path.exists() else None
        return status and (status.st_ino, status.st_mtime_ns, status.st_size)
