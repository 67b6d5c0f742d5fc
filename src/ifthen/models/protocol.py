"""What every kind of model offers, so that any of them serves every command."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ifthen.knowledge import Triple
from ifthen.models.decoding import Decoding
from ifthen.models.folder import Manifest


class Candidate(NamedTuple):
    """A tail as the decoder wrote it, with variables for people."""

    template: str
    log_prob: float


@dataclass(frozen=True, slots=True)
class Generation:
    """A model's answer for one event and relation.

    `candidates` come best first and may include "none". `none_prob` is the probability of that
    tail, or None for a model that never says it.
    """

    candidates: Sequence[Candidate]
    none_prob: float | None


class Model(Protocol):
    """Generates and scores tails. No result may depend on the other members of its batch."""

    @property
    def manifest(self) -> Manifest: ...

    @property
    def folder(self) -> Path: ...

    def generate(
        self,
        events: Sequence[str],
        relations: Sequence[str],
        *,
        k: int,
        decoding: Decoding,
        allow_none: bool = True,
    ) -> list[dict[str, Generation]]:
        """Return, for each event, up to `k` candidates for each relation.

        Without `allow_none` the caller will discard "none", so a model should spend no candidate
        on it if it can help that.
        """
        ...

    def score(self, triples: Sequence[Triple]) -> list[float]:
        """Return each tail's natural log-probability, summed over its tokens and its end."""
        ...

    def overflow(self, event: str) -> str:
        """Return the end of an event that lies past the model's window: "" when all is read."""
        ...


@runtime_checkable
class Embedder(Protocol):
    """A model that can also place events by their meaning."""

    def embed(self, events: Sequence[str]) -> NDArray[np.float32]:
        """Return one unit vector for each event."""
        ...


@runtime_checkable
class RelationEmbedder(Protocol):
    """A model that has a hidden state for each relation of an event."""

    def embed_relations(
        self, events: Sequence[str], relations: Sequence[str]
    ) -> NDArray[np.float32]:
        """Return the states from which it would begin its tails, as (events, relations, width)."""
        ...


@runtime_checkable
class Critic(Protocol):
    """A model that can also read a whole triple, and say whether it is true."""

    def criticize(self, triples: Sequence[Triple]) -> list[float]:
        """Return the log-odds that a reader accepts each triple."""
        ...
