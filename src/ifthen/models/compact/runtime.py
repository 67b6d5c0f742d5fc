"""The compact network on ONNX Runtime: texts encoded once, then decoded a step at a time.

Rounding to integers would amplify the least difference between two ways of adding floats. So a
text shares a pass only with texts of its own shape, and not a bit of it depends on its neighbours.
"""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ifthen.models.compact.config import (
    DECODER_FILE,
    ENCODER_FILE,
    ENDING_FILE,
    CompactConfig,
    Mark,
)
from ifthen.models.compact.pieces import Pieces
from ifthen.models.compact.vocabulary import NOTHING
from ifthen.models.compact.weights import Weights, with_signed
from ifthen.models.onnx_session import Arrays, Session
from ifthen.models.search import Floats, Ints

_LENGTH_STEP = 16  # pieces. The decoder sees a text padded to a multiple of this.
_WORDS_IN_VIEW = 32  # of its tail so far, or a pasted paragraph would take minutes to score
_HIDDEN = np.float32(-1e4)

# The marks whose states are averaged: for the text, for PersonX and for a tail.
_POOLED = np.array([[1, 1, 0, 0], [0, 1, 0, 0], [0, 0, 0, 1]], np.float32)


class Endings(NamedTuple):
    """Log-probabilities that a tail stops after a word and passes its checks, or goes on."""

    stop: Floats
    go_on: Floats


def padded_length(text: Pieces) -> int:
    return -(-len(text.ids) // _LENGTH_STEP) * _LENGTH_STEP


class Runtime:
    """The three graphs of a model folder."""

    def __init__(
        self, folder: Path, config: CompactConfig, weights: Weights, threads: int | None
    ) -> None:
        self.config = config
        weights = with_signed(weights) if config.bits < 8 else weights
        self.encoder = Session(folder / ENCODER_FILE, weights, threads)
        self.decoder = Session(folder / DECODER_FILE, weights, threads)
        self.ending = Session(folder / ENDING_FILE, weights, 1)

    def encode(self, texts: Sequence[Pieces]) -> Arrays:
        """Return the encoder's outputs for texts of one `padded_length`, and their `padding`."""
        lengths, longest = [len(text.ids) for text in texts], padded_length(texts[0])
        encoded: Arrays = {}
        for length, group in groupby(np.argsort(lengths), key=lengths.__getitem__):
            members = list(group)
            for name, part in self.read([texts[member] for member in members]).items():
                if name not in encoded:
                    shape = [len(texts), *part.shape[1:]]
                    if axis := _length_axis(name):
                        shape[axis] += longest - length
                    encoded[name] = np.zeros(shape, part.dtype)
                corner: tuple[Any, ...] = (members, *map(slice, part.shape[1:]))
                encoded[name][corner] = part
        absent = np.arange(longest) >= np.array(lengths)[:, None, None, None]
        return encoded | {"padding": absent * _HIDDEN}

    def read(self, texts: Sequence[Pieces]) -> Arrays:
        """Run the encoder on texts of one length."""
        marks = np.array([text.marks for text in texts])
        pooled = _POOLED[:, marks].transpose(1, 0, 2)
        in_tail = marks == Mark.TAIL
        return self.encoder(
            {
                "pieces": np.array([text.ids for text in texts]),
                "marks": marks,
                "places": np.arange(marks.shape[1]),
                "mask": (in_tail[:, None, None] > in_tail[:, None, :, None]) * _HIDDEN,
                "pooling": pooled / pooled.sum(2, keepdims=True).clip(min=1),
            }
        )


class CachedDecoder:
    """Advances rows, which start as one for each prompt: an encoded text and a relation.

    Prompts are ordered by text. `state` is that of each row's last word.
    """

    def __init__(self, runtime: Runtime, encoded: Arrays, texts: Ints, relations: Ints) -> None:
        config = runtime.config
        self._runtime = runtime
        self._texts, self._relations = texts, relations
        self._memory = {name: x for name, x in encoded.items() if name not in ("mean", "critic")}
        self._strictness = np.array(config.strictness, np.float32)
        self._depth = 0
        empty = np.zeros((0, len(texts), config.heads, config.head_size), np.float32)
        self._past = {
            f"past_{part}.{layer}": empty
            for layer in range(config.layers)
            for part in ("keys", "values")
        }

    def advance(self, parents: Ints, words: Ints) -> Floats:
        """Make row i old row `parents[i]` followed by `words[i]`, and return (rows, next words)."""
        self._texts, self._relations = self._texts[parents], self._relations[parents]
        rows = np.arange(len(words))
        slots = rows - np.searchsorted(self._texts, self._texts)
        # A product with a single row would be added up in another order.
        row_of_slot = np.zeros((len(self._memory["gist"]), max(2, slots.max() + 1)), np.int64)
        row_of_slot[self._texts, slots] = rows
        outputs = self._runtime.decoder(
            {
                "words": words,
                "relations": self._relations,
                "parents": parents,
                "events": self._texts,
                "position": np.array([min(self._depth, self._runtime.config.positions - 1)]),
                "row_of_slot": row_of_slot,
                "slot_of_row": self._texts * row_of_slot.shape[1] + slots,
                **self._memory,
                **self._past,
            }
        )
        self._past = {
            name: outputs[name.removeprefix("past_")][-_WORDS_IN_VIEW:] for name in self._past
        }
        self.state, self._query = outputs["state"], outputs["query"]
        self._depth += 1
        return outputs["log_probs"]

    def endings(self, rows: Ints, words: Ints) -> Endings:
        """Say how each of some words would leave the tail in its row."""
        inputs = {"rows": rows, "words": words, "state": self.state, "query": self._query}
        odds = self._runtime.ending(inputs)["odds"]
        chances = -np.logaddexp(0, -odds)
        checks = (chances[:, 1:] * self._strictness).sum(1) * (words != NOTHING)
        return Endings(chances[:, 0] + checks, chances[:, 0] - odds[:, 0])


def _length_axis(output: str) -> int:
    """Return which axis of one of the encoder's outputs runs over pieces, or 0 for none."""
    return -2 if "values" in output else -1 if "keys" in output or "words" in output else 0
