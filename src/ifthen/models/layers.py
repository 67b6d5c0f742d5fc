"""Transformer layers over rows that are packed end to end, with no work spent on padding."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, relu


@dataclass(frozen=True)
class Groups:
    """Says which event each row of a flat tensor belongs to. Only attention needs padding."""

    present: Tensor  # (events, longest)
    owner: Tensor  # (rows,)
    place: Tensor  # (rows,) within the event

    @classmethod
    def of_sizes(cls, sizes: Sequence[int], device: torch.device) -> "Groups":
        present = torch.arange(max(sizes)) < torch.tensor(sizes)[:, None]
        owner, place = present.to(device).nonzero(as_tuple=True)
        return cls(present.to(device), owner, place)

    def pad(self, rows: Tensor) -> Tensor:
        """Turn (rows, width) into (events, longest, width)."""
        padded = rows.new_zeros(self.present.numel(), rows.shape[1])
        return padded.index_copy_(0, self._slots, rows).view(*self.present.shape, rows.shape[1])

    def unpad(self, padded: Tensor) -> Tensor:
        return padded.flatten(0, 1).index_select(0, self._slots)

    def mean(self, rows: Tensor) -> Tensor:
        return self.pad(rows).sum(1) / self.present.sum(1, keepdim=True)

    @property
    def _slots(self) -> Tensor:
        return self.owner * self.present.shape[1] + self.place


def attend(queries: Tensor, keys: Tensor, values: Tensor, visible: Tensor, heads: int) -> Tensor:
    """Attend within each event. Shapes are (events, rows, width).

    `visible` is a mask of (events, queries, keys), or a bias of (events, heads, queries, keys).
    """
    queries, keys, values = (
        x.unflatten(2, (heads, -1)).transpose(1, 2) for x in (queries, keys, values)
    )
    # Spelt out, because the fused operator learns four times as slowly on a CPU in bf16.
    scores = (queries * queries.shape[3] ** -0.5) @ keys.mT
    if visible.ndim == 3:
        visible = scores.new_zeros(visible.shape).masked_fill(~visible, -torch.inf)[:, None]
    mixed: Tensor = (scores + visible.to(scores.dtype)).softmax(3) @ values
    return mixed.transpose(1, 2).flatten(2)


class SelfAttention(nn.Module):
    """Multi-head attention among the rows of each event."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)

    def forward(self, rows: Tensor, groups: Groups, visible: Tensor) -> Tensor:
        queries, keys, values = groups.pad(self.query_key_value(rows)).chunk(3, dim=2)
        mixed: Tensor = self.output(
            groups.unpad(attend(queries, keys, values, visible, self.heads))
        )
        return mixed


class CrossAttention(nn.Module):
    """Multi-head attention from the words of tails to the pieces of their event."""

    def __init__(self, width: int, encoder_width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(encoder_width, 2 * width)
        self.output = nn.Linear(width, width)

    def forward(self, rows: Tensor, groups: Groups, states: Tensor, pieces: Groups) -> Tensor:
        keys, values = pieces.pad(self.key_value(states)).chunk(2, dim=2)
        queries = groups.pad(self.query(rows))
        mixed = attend(queries, keys, values, pieces.present[:, None], self.heads)
        output: Tensor = self.output(groups.unpad(mixed))
        return output


class EncoderLayer(nn.Module):
    """One post-norm layer of BERT."""

    def __init__(self, width: int, heads: int, hidden: int, epsilon: float) -> None:
        super().__init__()
        self.attention = SelfAttention(width, heads)
        self.attention_norm = nn.LayerNorm(width, epsilon)
        self.up = nn.Linear(width, hidden)
        self.down = nn.Linear(hidden, width)
        self.output_norm = nn.LayerNorm(width, epsilon)

    def forward(self, rows: Tensor, groups: Groups, visible: Tensor) -> Tensor:
        rows = self.attention_norm(rows + self.attention(rows, groups, visible))
        output: Tensor = self.output_norm(rows + self.down(gelu(self.up(rows))))
        return output


class DecoderLayer(nn.Module):
    """One pre-norm layer: attend to the tail so far, attend to the event, then think."""

    def __init__(self, width: int, encoder_width: int, heads: int, hidden: int) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(width)
        self.attention = SelfAttention(width, heads)
        self.cross_norm = nn.LayerNorm(width)
        self.cross = CrossAttention(width, encoder_width, heads)
        self.up_norm = nn.LayerNorm(width)
        self.up = nn.Linear(width, hidden)
        self.down = nn.Linear(hidden, width)

    def forward(
        self, rows: Tensor, groups: Groups, visible: Tensor, states: Tensor, pieces: Groups
    ) -> Tensor:
        rows = rows + self.attention(self.attention_norm(rows), groups, visible)
        rows = rows + self.cross(self.cross_norm(rows), groups, states, pieces)
        output: Tensor = rows + self.down(relu(self.up(self.up_norm(rows))))
        return output
