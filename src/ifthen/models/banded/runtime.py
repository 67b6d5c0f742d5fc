"""The compact network on ONNX Runtime: events encoded once, then decoded a step at a time."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from ifthen.models.banded.config import (
    BANDS_FILE,
    DECODER_FILE,
    ENCODER_FILE,
    WEIGHTS_FILE,
    BandedConfig,
)
from ifthen.models.onnx_session import Session
from ifthen.models.search import Floats, Ints, NextWords

_WORDS_IN_VIEW = 32  # of its tail so far, or a pasted paragraph would take minutes to score


class Runtime:
    """The three graphs of a model folder. It keeps no state, so threads may share it."""

    def __init__(self, folder: Path, config: BandedConfig, threads: int | None) -> None:
        self.config = config
        weights = load_file(folder / WEIGHTS_FILE)
        self.encoder = Session(folder / ENCODER_FILE, weights, threads)
        self.decoder = Session(folder / DECODER_FILE, weights, threads)
        self.bands = Session(folder / BANDS_FILE, weights, threads) if config.cutoffs else None

    def encode(self, events: Sequence[Sequence[int]]) -> dict[str, Floats]:
        """Return the encoder's outputs, padded to the longest event, and the `padding` mask.

        Only events of one length share a pass, so that not a bit of one depends on another.
        """
        lengths = [len(event) for event in events]
        encoded: dict[str, Floats] = {}
        longest_first = sorted(range(len(events)), key=lambda index: -lengths[index])
        for length, group in groupby(longest_first, key=lengths.__getitem__):
            members = list(group)
            pieces = np.array([events[index] for index in members])
            for name, part in self.encoder({"pieces": pieces, "places": np.arange(length)}).items():
                if name not in encoded:
                    encoded[name] = np.zeros((len(events), *part.shape[1:]), np.float32)
                corner: tuple[Any, ...] = (members, *map(slice, part.shape[1:]))
                encoded[name][corner] = part
        absent = np.arange(max(lengths)) >= np.array(lengths)[:, None, None, None]
        return encoded | {"padding": np.where(absent, -np.inf, 0).astype(np.float32)}


class CachedDecoder:
    """A `Stepper` over prompts: pairs of an encoded event and a relation, ordered by event."""

    def __init__(
        self, runtime: Runtime, encoded: dict[str, Floats], events: Ints, relations: Ints
    ) -> None:
        config = runtime.config
        self._runtime = runtime
        self._events, self._relations = events, relations
        self._gists = encoded["gist"]
        self._memory = {name: x for name, x in encoded.items() if name not in ("gist", "mean")}
        self._depth = 0
        empty = np.zeros((0, len(events), config.heads, config.head_size), np.float32)
        self._past = {
            f"past_{part}.{layer}": empty
            for layer in range(config.layers)
            for part in ("keys", "values")
        }

    def __call__(self, parents: Ints, words: Ints) -> NextWords:
        config = self._runtime.config
        self._events, self._relations = self._events[parents], self._relations[parents]
        rows = np.arange(len(words))
        slots = rows - np.searchsorted(self._events, self._events)
        row_of_slot = np.zeros((len(self._gists), slots.max() + 1), np.int64)
        row_of_slot[self._events, slots] = rows
        outputs = self._runtime.decoder(
            {
                "words": words,
                "relations": self._relations,
                "parents": parents,
                "position": np.array([min(self._depth, config.positions - 1)]),
                "gist": self._gists[self._events],
                "row_of_slot": row_of_slot,
                "slot_of_row": self._events * row_of_slot.shape[1] + slots,
                **self._memory,
                **self._past,
            }
        )
        self._past = {
            name: outputs[name.removeprefix("past_")][-_WORDS_IN_VIEW:] for name in self._past
        }
        self._depth += 1
        return self._next_words(outputs["head"], outputs["state"])

    def _next_words(self, head: Floats, state: Floats) -> NextWords:
        common, *rare = self._runtime.config.bands
        totals, bands = head[:, len(common) :], self._runtime.bands

        def expand(asking: Sequence[Ints]) -> list[Floats]:
            if bands is None:
                return []
            inside = bands({f"state.{band}": state[rows] for band, rows in enumerate(asking)})
            return [
                inside[f"band.{band}"] + totals[rows, band, None]
                for band, rows in enumerate(asking)
            ]

        return NextWords(head[:, : len(common)], totals, rare, expand)
