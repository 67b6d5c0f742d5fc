"""The sizes of a compact network, and the files of its folder."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

KIND = "compact"

WEIGHTS_FILE = "weights.safetensors"
ENCODER_FILE = "encoder.onnx"
DECODER_FILE = "decoder.onnx"
BANDS_FILE = "bands.onnx"
TOKENIZER_FILE = "tokenizer.json"
VOCABULARY_FILE = "vocabulary.txt"


@dataclass(frozen=True, slots=True, kw_only=True)
class BandedConfig:
    """The shape of a compact network.

    Attributes:
        pieces: Word pieces that the encoder knows.
        window: Word pieces that the encoder reads, at most.
        words: Whole words that the decoder knows, commonest first.
        cutoffs: Where each band of rarer words begins. The decoder predicts a common word or a
            band, and looks inside a band only when it has to (Grave et al. 2017).
        positions: Places in a tail that have an embedding. Later words share the last.
    """

    pieces: int
    window: int
    encoder_width: int
    encoder_layers: int
    encoder_heads: int
    encoder_hidden: int

    relations: int
    words: int
    cutoffs: tuple[int, ...]
    positions: int = 8
    width: int = 256
    layers: int = 2
    heads: int = 4
    hidden: int = 768

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> Self:
        return cls(**{**fields, "cutoffs": tuple(fields["cutoffs"])})

    @property
    def bands(self) -> list[range]:
        """The word ids of each band, the common words first."""
        return [range(start, stop) for start, stop in pairwise((0, *self.cutoffs, self.words))]

    @property
    def head_size(self) -> int:
        return self.width // self.heads

    @property
    def word_scale(self) -> float:
        """Brings a word's unit vector to the size of the decoder's other inputs."""
        return math.sqrt(self.width) / 2
