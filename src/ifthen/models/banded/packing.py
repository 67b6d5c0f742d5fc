"""Many tails of many events as flat tensors, so that no work is spent twice or on padding.

An event's tails form a tree: "to go home" and "to go out" share the nodes for the start, "to"
and "go". Each node attends to its ancestors alone, and predicts all the words that follow it.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ifthen.models.layers import Groups
from ifthen.models.search import END


class EncodedTail(NamedTuple):
    """A tail's word ids with its end, and how much it counts in the loss."""

    relation: int
    words: Sequence[int]
    weight: float


@dataclass(frozen=True)
class PackedEvents:
    """The word pieces of all events, end to end."""

    pieces: Tensor  # (pieces,)
    groups: Groups


@dataclass(frozen=True)
class PackedTails:
    """The trees' nodes, and one target for each distinct word that follows a node."""

    words: Tensor  # (nodes,)
    relations: Tensor  # (nodes,)
    depths: Tensor  # (nodes,)
    groups: Groups
    visible: Tensor  # (events, longest, longest): a node sees itself and its ancestors
    target_nodes: Tensor  # (targets,)
    target_words: Tensor  # (targets,)
    target_weights: Tensor  # (targets,)
    tail_targets: Tensor  # (words of all tails,): the target of each, tail after tail
    tail_lengths: Tensor  # (tails,)

    def sum_by_tail(self, log_probs: Tensor) -> Tensor:
        """Turn the log-probabilities of the targets into those of whole tails, in their order."""
        owners = torch.repeat_interleave(self.tail_lengths)
        totals = log_probs.new_zeros(len(self.tail_lengths))
        return totals.index_add(0, owners, log_probs[self.tail_targets])


def pack_events(events: Sequence[Sequence[int]], device: torch.device) -> PackedEvents:
    pieces = torch.tensor([piece for event in events for piece in event], device=device)
    return PackedEvents(pieces, Groups.of_sizes([len(event) for event in events], device))


def pack_tails(tails: Sequence[Iterable[EncodedTail]], device: torch.device) -> PackedTails:
    """Pack the tails of each event, in the order of `pack_events`."""
    trees = [_Tree(of_event) for of_event in tails]
    groups = Groups.of_sizes([len(tree.nodes) for tree in trees], device)
    visible = np.tile(np.eye(groups.present.shape[1], dtype=bool), (len(trees), 1, 1))
    nodes: list[tuple[int, int, int]] = []
    targets: list[tuple[int, int]] = []
    routes: list[list[int]] = []
    for event, tree in enumerate(trees):
        places = {target: place for place, target in enumerate(tree.targets, len(targets))}
        routes += [[places[target] for target in route] for route in tree.routes]
        targets += [(len(nodes) + node, word) for node, word in tree.targets]
        for path, node in tree.nodes.items():
            depth = len(path) - 1
            nodes.append((path[-1] if depth else END, path[0], depth))
            if depth:
                visible[event, node] |= visible[event, tree.nodes[path[:-1]]]
    words, relations, depths = torch.tensor(nodes, device=device).unbind(1)
    target_nodes, target_words = torch.tensor(targets, device=device).unbind(1)
    weights = [weight for tree in trees for weight in tree.targets.values()]
    return PackedTails(
        words=words,
        relations=relations,
        depths=depths,
        groups=groups,
        visible=torch.from_numpy(visible).to(device),
        target_nodes=target_nodes,
        target_words=target_words,
        target_weights=torch.tensor(weights, dtype=torch.float32, device=device),
        tail_targets=torch.tensor([place for route in routes for place in route], device=device),
        tail_lengths=torch.tensor([len(route) for route in routes], device=device),
    )


class _Tree:
    """One event's tails. A node is named by its path: a relation, then the words so far."""

    def __init__(self, tails: Iterable[EncodedTail]) -> None:
        self.nodes: dict[tuple[int, ...], int] = {}
        self.targets: dict[tuple[int, int], float] = defaultdict(float)
        self.routes: list[list[tuple[int, int]]] = []
        for relation, words, weight in tails:
            path: tuple[int, ...] = (relation,)
            self.routes.append([])
            for word in words:
                node = self.nodes.setdefault(path, len(self.nodes))
                self.targets[node, word] += weight
                self.routes[-1].append((node, word))
                path = (*path, word)
