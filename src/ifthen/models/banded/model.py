"""The compact model: a `Model` and an `Embedder` that needs no torch."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ifthen.errors import ModelError
from ifthen.knowledge import NONE, Triple, find_relation
from ifthen.models.banded.config import TOKENIZER_FILE, VOCABULARY_FILE, BandedConfig
from ifthen.models.banded.runtime import CachedDecoder, Runtime
from ifthen.models.banded.tokens import UNKNOWN, EventTokenizer, Vocabulary
from ifthen.models.decoding import Beam, Decoding
from ifthen.models.folder import Manifest, damaged, unreadable
from ifthen.models.protocol import Generation
from ifthen.models.search import Floats, NextWords, follow
from ifthen.models.stepwise import as_trained, decode, rows_per_prompt

# Memory for one batch is bounded by its decoder rows and by its events' padded pieces.
_BEAM_ROWS = 1_200
_SAMPLED_ROWS = 300
_SCORED_ROWS = 256
_PIECES = 1_024


class BandedModel:
    """Runs the folder of a compact model of release 0.1 on ONNX Runtime."""

    def __init__(self, folder: Path, manifest: Manifest, *, threads: int | None = None) -> None:
        self.folder = folder
        self.manifest = manifest
        try:
            config = BandedConfig.from_dict(manifest.config)
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(folder, f"its manifest's settings cannot be read: {error}") from error
        try:
            self._tokenizer = EventTokenizer(folder / TOKENIZER_FILE, config.window)
            self._vocabulary = Vocabulary.load(folder / VOCABULARY_FILE)
            self._runtime = Runtime(folder, config, threads)
        except ModelError:
            raise
        except Exception as error:  # the tokenizer raises plain exceptions
            raise unreadable(folder, error) from error
        if (config.words, config.relations) != (
            len(self._vocabulary.words),
            len(manifest.relations),
        ):
            raise damaged(folder, "its manifest does not match its words or relations")
        self._none = self._vocabulary.encode(NONE)[0]

    def generate(
        self,
        events: Sequence[str],
        relations: Sequence[str],
        *,
        k: int,
        decoding: Decoding,
        allow_none: bool = True,
    ) -> list[dict[str, Generation]]:
        rows = _BEAM_ROWS if isinstance(decoding, Beam) else _SAMPLED_ROWS
        per_batch = rows // (len(relations) * rows_per_prompt(k, decoding))
        banned = [UNKNOWN] if allow_none else [UNKNOWN, self._none]
        relation_ids = [self._relation_id(relation) for relation in relations]
        results: list[dict[str, Generation]] = [{} for _ in events]
        for members, encoded in self._encode(events, per_batch):
            prompts = [(member, relation) for member in members for relation in relations]
            owners = np.arange(len(members)).repeat(len(relations))
            step = CachedDecoder(
                self._runtime, encoded, owners, np.tile(relation_ids, len(members))
            )
            lists, first = decode(
                step,
                [(events[member], relation) for member, relation in prompts],
                k=k,
                decoding=decoding,
                length=self._runtime.config.positions,
                banned=banned,
                spell=self._vocabulary.decode,
                endings=self._vocabulary.endings,
            )
            generations = map(Generation, lists, self._none_probs(first))
            for (member, relation), generation in zip(prompts, generations, strict=True):
                results[member][relation] = generation
        return results

    def score(self, triples: Sequence[Triple]) -> list[float]:
        by_event: dict[str, list[int]] = {}
        for index, triple in enumerate(triples):
            by_event.setdefault(triple.event, []).append(index)
        asked = list(by_event.values())
        tails = [as_trained(triple.tail) for triple in triples]
        scores = [self._vocabulary.spelling_log_prob(tail) for tail in tails]
        for members, encoded in self._encode(list(by_event), _SCORED_ROWS):
            rows = [(owner, row) for owner, member in enumerate(members) for row in asked[member]]
            for start in range(0, len(rows), _SCORED_ROWS):
                owners, indices = np.array(rows[start : start + _SCORED_ROWS]).T
                relations = np.array([self._relation_id(triples[i].relation) for i in indices])
                step = CachedDecoder(self._runtime, encoded, owners, relations)
                totals = follow(step, [self._vocabulary.encode(tails[i]) for i in indices])
                for index, total in zip(indices, totals.tolist(), strict=True):
                    scores[index] += total
        return scores

    def embed(self, events: Sequence[str]) -> Floats:
        vectors = np.empty((len(events), self._runtime.config.encoder_width), np.float32)
        for members, encoded in self._encode(events, _PIECES):
            vectors[members] = encoded["mean"]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def overflow(self, event: str) -> str:
        return self._tokenizer.overflow(event)

    def _encode(
        self, events: Sequence[str], per_batch: int
    ) -> Iterator[tuple[list[int], dict[str, Floats]]]:
        """Encode events in batches of similar length, yielding each batch with its indices."""
        pieces = [self._tokenizer.encode(event) for event in events]
        order = sorted(range(len(events)), key=lambda index: -len(pieces[index]))
        start = 0
        while start < len(order):
            size = max(1, min(per_batch, _PIECES // len(pieces[order[start]])))
            members, start = order[start : start + size], start + size
            yield members, self._runtime.encode([pieces[member] for member in members])

    def _none_probs(self, first: NextWords) -> Sequence[float | None]:
        count = len(first.common)
        if self._none == UNKNOWN:
            return [None] * count
        # Nothing but the end follows "none", so its probability is that of the first word.
        return [math.exp(log_prob) for log_prob in first.of(np.full(count, self._none)).tolist()]

    def _relation_id(self, name: str) -> int:
        return self.manifest.relations.index(find_relation(name, self.manifest.relations))
