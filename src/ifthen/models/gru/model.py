"""A GRU system as a `Model`."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ifthen.knowledge import NONE, Triple, find_relation
from ifthen.models.banded.tokens import UNKNOWN
from ifthen.models.decoding import Decoding, Sample
from ifthen.models.devices import use_threads
from ifthen.models.folder import Manifest
from ifthen.models.gru.network import Decoder, Events
from ifthen.models.gru.parts import GruParts
from ifthen.models.gru.recurrence import Forest
from ifthen.models.protocol import Generation
from ifthen.models.search import Floats, Ints, NextWords, follow
from ifthen.models.stepwise import as_trained, decode, rows_per_prompt

_BEAM_ROWS = 4_096
_SAMPLED_ROWS = 512  # each needs the whole vocabulary at every step
_SCORED_ROWS = 512
_EVENTS_PER_BATCH = 128


class GruModel:
    """Runs a GRU system's folder in torch, on the CPU."""

    def __init__(self, folder: Path, manifest: Manifest, *, threads: int | None = None) -> None:
        self.folder = folder
        self.manifest = manifest
        self._parts = GruParts.load(folder, manifest)
        self._network = self._parts.network
        use_threads(threads)

    @torch.inference_mode()
    def generate(
        self,
        events: Sequence[str],
        relations: Sequence[str],
        *,
        k: int,
        decoding: Decoding,
        allow_none: bool = True,
    ) -> list[dict[str, Generation]]:
        rows = _SAMPLED_ROWS if isinstance(decoding, Sample) else _BEAM_ROWS
        size = min(_EVENTS_PER_BATCH, max(1, rows // rows_per_prompt(k, decoding)))
        ids = [self._relation_id(name) for name in relations]
        results = []
        for start in range(0, len(events), size):
            batch = events[start : start + size]
            encoded = self._encode(batch, ids)
            columns = [self._decode(batch, i, encoded[i], k, decoding, allow_none) for i in ids]
            results += [dict(zip(relations, r, strict=True)) for r in zip(*columns, strict=True)]
        return results

    @torch.inference_mode()
    def score(self, triples: Sequence[Triple]) -> list[float]:
        batches = (triples[i : i + _SCORED_ROWS] for i in range(0, len(triples), _SCORED_ROWS))
        return [score for batch in batches for score in self._score(batch)]

    def overflow(self, event: str) -> str:
        return self._parts.overflow(event)

    def _decode(
        self,
        events: Sequence[str],
        relation: int,
        encoded: Tensor,
        k: int,
        decoding: Decoding,
        allow_none: bool,
    ) -> list[Generation]:
        name = self.manifest.relations[relation]
        vocabulary = self._parts.tails[name]
        none = vocabulary.encode(NONE)[0]
        candidates, first = decode(
            _Stepper(self._network.decoder(relation), encoded),
            [(event, name) for event in events],
            k=k,
            decoding=decoding,
            length=self._network.config.length,
            banned=[UNKNOWN] if allow_none else [UNKNOWN, none],
            spell=vocabulary.decode,
        )
        if none == UNKNOWN:  # a decoder that was never taught "none" gives it no probability
            said = 0.0 if self._parts.says_none else None
            return [Generation(of_event, said) for of_event in candidates]
        # Nothing but the end follows "none", so its probability is that of the first word.
        log_probs = first.of(np.full(len(events), none)).tolist()
        return [Generation(c, math.exp(p)) for c, p in zip(candidates, log_probs, strict=True)]

    def _score(self, triples: Sequence[Triple]) -> list[float]:
        events = {event: row for row, event in enumerate(dict.fromkeys(t.event for t in triples))}
        asking = defaultdict(list)
        for index, triple in enumerate(triples):
            asking[self._relation_id(triple.relation)].append(index)
        encoded = self._encode(list(events), list(asking))
        scores = np.zeros(len(triples))
        for relation, indices in asking.items():
            vocabulary = self._parts.tails[self.manifest.relations[relation]]
            tails = [as_trained(triples[index].tail) for index in indices]
            states = encoded[relation][[events[triples[index].event] for index in indices]]
            step = _Stepper(self._network.decoder(relation), states)
            scores[indices] = follow(step, [vocabulary.encode(tail) for tail in tails])
            scores[indices] += [vocabulary.spelling_log_prob(tail) for tail in tails]
        return list(map(float, scores))

    def _encode(self, events: Sequence[str], relations: Sequence[int]) -> dict[int, Tensor]:
        sentences = [self._parts.words_of(event) for event in events]
        words, features = self._parts.word_ids(sentences), self._parts.features(sentences)
        return self._network.encode(Events(words, features, [*map(len, sentences)]), relations)

    def _relation_id(self, name: str) -> int:
        return self.manifest.relations.index(find_relation(name, self.manifest.relations))


class _Stepper:
    """A decoder with the state of each row."""

    def __init__(self, decoder: Decoder, states: Tensor) -> None:
        self._decoder = decoder
        self._states = states

    def __call__(self, parents: Ints, words: Ints) -> NextWords:
        decoder, level = self._decoder, Forest(torch.from_numpy(parents), [len(parents)])
        self._states = decoder.advance(self._states, torch.from_numpy(words), level)
        common, totals = np.hsplit(
            decoder.head_log_probs(self._states).numpy(), [len(decoder.common)]
        )
        return NextWords(common, totals, decoder.bands, partial(self._expand, self._states, totals))

    def _expand(self, states: Tensor, totals: Floats, asking: Sequence[Ints]) -> list[Floats]:
        return [
            self._decoder.band_log_probs(band, states[rows]).numpy() + totals[rows, band, None]
            for band, rows in enumerate(asking)
        ]
