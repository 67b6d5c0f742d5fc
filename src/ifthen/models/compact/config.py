"""The shape of a compact network, and the files of its folder."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Self

ENCODER_FILE = "encoder.onnx"
DECODER_FILE = "decoder.onnx"
ENDING_FILE = "ending.onnx"
TOKENIZER_FILE = "tokenizer.json"
VOCABULARY_FILE = "vocabulary.txt"

FARTHEST = 128
"""Pieces that are further apart than this share one attention bias."""

QUERY_LIMIT = 8.0
"""The bound on a decoder's query, which lets one fixed scale turn it into integers."""


class Mark(IntEnum):
    """What a piece is part of. The encoder is told, so that it can follow the variable."""

    TEXT = 0
    PERSON_X = 1
    CONTEXT = 2
    TAIL = 3


@dataclass(frozen=True, slots=True, kw_only=True)
class CompactConfig:
    """The shape of a compact network.

    Attributes:
        pieces: Word pieces that the encoder knows.
        window: Word pieces that it reads, at most, with those of a tail that is criticised.
        marked_layer: The first layer that sees the marks, and that training changes.
        words: Whole words that the decoder knows.
        infinitives: The relations whose tails open with a "to" that the decoder need not write.
        positions: The most words that it writes. Later words of a scored tail share the last place.
        strictness: The powers to which the chances from its two checks of a tail are raised.
        bits: Of each stored weight, from 6 to 8. The decoder keeps at least 7.
    """

    pieces: int
    window: int
    encoder_width: int
    encoder_layers: int
    encoder_heads: int
    encoder_hidden: int
    encoder_epsilon: float
    marked_layer: int

    relations: int
    words: int
    infinitives: tuple[str, ...]
    positions: int = 14
    width: int = 256
    layers: int = 2
    heads: int = 4
    hidden: int = 768
    strictness: tuple[float, ...] = (0.5, 0.0)
    bits: int = 8

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        lists = {name: tuple(fields[name]) for name in ("infinitives", "strictness")}
        return cls(**{**fields, **lists})

    @property
    def head_size(self) -> int:
        return self.width // self.heads

    @property
    def word_scale(self) -> float:
        """Brings a word's unit vector to the size of the decoder's other inputs."""
        return math.sqrt(self.width) / 2
