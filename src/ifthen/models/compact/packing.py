"""Many tails of many texts as flat tensors, so that no work is spent twice or on padding.

For the decoder, a text's tails form a tree: "go home" and "go out" share the nodes for the start
and for "go". For the critic, they all follow the one copy of the text, each blind to the others.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ifthen.models.compact.config import Mark
from ifthen.models.compact.pieces import Pieces
from ifthen.models.compact.vocabulary import START
from ifthen.models.layers import Groups

EncodedTail = tuple[int, Sequence[int]]
"""A relation's index, and the ids of a tail's words."""


@dataclass(frozen=True)
class PackedTexts:
    """The word pieces of all texts, each followed by those of the tails that the critic reads."""

    ids: Tensor  # (pieces,)
    marks: Tensor
    places: Tensor
    owners: Tensor
    tails: Tensor  # which of the batch's tails a piece is in, from 1; 0 for a piece of a reading
    shelves: Groups  # short texts share one, or attention would be mostly padding
    readings: Groups  # of the pieces that are in no tail


@dataclass(frozen=True)
class PackedTails:
    """The trees' nodes, and their steps: each distinct word that follows a node."""

    words: Tensor  # (nodes,)
    relations: Tensor
    depths: Tensor
    groups: Groups
    visible: Tensor  # (texts, longest, longest): a node sees itself and its ancestors
    step_nodes: Tensor  # (steps,)
    step_words: Tensor
    routes: Tensor  # (words of all tails,): the step of each, tail after tail
    lengths: Tensor  # (tails,)

    @property
    def last_steps(self) -> Tensor:
        return self.routes[self.lengths.cumsum(0) - 1]


def pack_texts(
    readings: Sequence[Pieces], tails: Sequence[Sequence[Sequence[int]]], device: torch.device
) -> PackedTexts:
    """Pack readings with the pieces of each one's tails, of which there may be none."""
    rows: list[tuple[int, ...]] = []
    sizes, number = [], 0
    for text, ((ids, marks), of_reading) in enumerate(zip(readings, tails, strict=True)):
        rows += [(ids[place], marks[place], place, text, 0) for place in range(len(ids))]
        for tail in of_reading:
            number += 1
            places = enumerate(tail, len(ids))
            rows += [(piece, Mark.TAIL, place, text, number) for place, piece in places]
        sizes.append(len(ids) + sum(map(len, of_reading)))
    shelves, room = [0], max(sizes)
    for size in sizes:
        if shelves[-1] + size > room:
            shelves.append(0)
        shelves[-1] += size
    pieces, kinds, positions, owners, numbers = torch.tensor(rows, device=device).unbind(1)
    return PackedTexts(
        ids=pieces,
        marks=kinds,
        places=positions,
        owners=owners,
        tails=numbers,
        shelves=Groups.of_sizes(shelves, device),
        readings=Groups.of_sizes([len(reading.ids) for reading in readings], device),
    )


def pack_tails(tails: Sequence[Sequence[EncodedTail]], device: torch.device) -> PackedTails:
    """Pack the tails of each text, in the order of `pack_texts`."""
    nodes: dict[tuple[int, ...], int] = {}  # by path: a text, a relation, then the words so far
    steps: dict[tuple[int, int], int] = {}
    routes, starts = [], [0]
    for text, of_text in enumerate(tails):
        for relation, words in of_text:
            path: tuple[int, ...] = (text, relation)
            for word in words:
                node = nodes.setdefault(path, len(nodes))
                routes.append(steps.setdefault((node, word), len(steps)))
                path = (*path, word)
        starts.append(len(nodes))
    sizes = np.diff(starts).tolist()
    visible = np.tile(np.eye(max(sizes), dtype=bool), (len(tails), 1, 1))
    for path, node in nodes.items():
        if len(path) > 2:
            start = starts[path[0]]
            visible[path[0], node - start] |= visible[path[0], nodes[path[:-1]] - start]
    described = [(path[-1] if path[2:] else START, path[1], len(path) - 2) for path in nodes]
    last_words, relations, depths = torch.tensor(described, device=device).unbind(1)
    step_nodes, step_words = torch.tensor(list(steps), device=device).unbind(1)
    return PackedTails(
        words=last_words,
        relations=relations,
        depths=depths,
        groups=Groups.of_sizes(sizes, device),
        visible=torch.from_numpy(visible).to(device),
        step_nodes=step_nodes,
        step_words=step_words,
        routes=torch.tensor(routes, device=device),
        lengths=torch.tensor([len(w) for of_text in tails for _, w in of_text], device=device),
    )
