"""Any Hugging Face encoder, frozen, as a source of one vector for each word in its context."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel

from ifthen.errors import ModelError
from ifthen.models.devices import device_of
from ifthen.models.pretrained import Pretrained, save_pretrained

_WINDOW = 512
_PIECES_PER_BATCH = 1_024


class FrozenTransformer(nn.Module):
    """Gives a word the mean of its pieces' last states."""

    kind = "transformer"

    def __init__(self, network: Any, tokenizer: Any) -> None:
        super().__init__()
        self.network = network
        self.width: int = network.config.hidden_size
        self._tokenizer = tokenizer
        positions = getattr(network.config, "max_position_embeddings", _WINDOW)
        self._window = min(_WINDOW, tokenizer.model_max_length, positions)

    @classmethod
    def load(cls, name: str | Path) -> Self:
        files = Pretrained.find(name)
        tokenizer = files.tokenizer()
        if not tokenizer.is_fast:
            raise ModelError(f"The tokenizer of {name} cannot tell which pieces make up a word.")
        return cls(files.network(AutoModel, tokenizer), tokenizer)

    def save(self, folder: Path) -> None:
        save_pretrained(self.network, self._tokenizer, folder)

    def forward(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        encoded = self._tokenizer(
            [" ".join(words) for words in sentences],
            truncation=True,
            max_length=self._window,
            return_offsets_mapping=True,
        )
        states = self._states(encoded["input_ids"])
        return list(map(_pool, sentences, encoded["offset_mapping"], states))

    def _states(self, pieces: Sequence[Sequence[int]]) -> list[Tensor]:
        """Batch sentences of equal length, which need neither padding nor a token for it."""
        network = self.network
        encoder = network.get_encoder() if network.config.is_encoder_decoder else network
        by_length = defaultdict(list)
        for index, ids in enumerate(pieces):
            by_length[len(ids)].append(index)
        states: dict[int, Tensor] = {}
        for length, indices in by_length.items():
            size = _PIECES_PER_BATCH // length
            for start in range(0, len(indices), size):
                members = indices[start : start + size]
                batch = torch.tensor([pieces[i] for i in members], device=device_of(network))
                output = encoder(input_ids=batch, attention_mask=torch.ones_like(batch))
                states.update(zip(members, output.last_hidden_state, strict=True))
        return [states[index] for index in range(len(pieces))]


def _pool(words: Sequence[str], spans: Sequence[tuple[int, int]], states: Tensor) -> Tensor:
    ends = [stop - 1 for stop in accumulate(len(word) + 1 for word in words)]
    pieces = [piece for piece, (start, stop) in enumerate(spans) if stop > start]
    shares = states.new_zeros(len(words), len(states))
    shares[[bisect_left(ends, spans[piece][1]) for piece in pieces], pieces] = 1
    return shares @ states / shares.sum(1, keepdim=True).clamp(min=1)
