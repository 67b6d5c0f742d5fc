"""Lay sentences out as one tree, so that a left-to-right model reads a shared prefix once."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch

from ifthen.audit.language_models.base import Place, Tokens


def prefixes(tokens: Tokens) -> Iterator[Tokens]:
    return (tokens[:length] for length in range(1, len(tokens) + 1))


def leaves(contexts: Iterable[Tokens]) -> list[Tokens]:
    """Return the contexts that no other one continues, in an order that keeps kin together."""
    ordered = sorted(contexts)
    following = [*ordered[1:], ()]
    return [a for a, b in zip(ordered, following, strict=False) if b[: len(a)] != a]


def split_into_trees(ordered: Sequence[Tokens], *, size: int, nodes: int) -> Iterator[list[Tokens]]:
    """Cut ordered leaves into trees of at most `size` leaves and, unless it has one, `nodes`."""
    tree: list[Tokens] = []
    seen: set[Tokens] = set()
    for leaf in ordered:
        seen.update(prefixes(leaf))
        if tree and (len(tree) == size or len(seen) > nodes):
            yield tree
            tree, seen = [], set(prefixes(leaf))
        tree.append(leaf)
    if tree:
        yield tree


def as_one_row(tree: Sequence[Tokens]) -> tuple[dict[str, Any], dict[Tokens, Place]]:
    """Return a network's inputs, and where in them each prefix ends.

    Each distinct prefix is one token of the row. It has its position in its own sentence, and
    attends to its ancestors alone.
    """
    nodes = list(dict.fromkeys(prefix for leaf in tree for prefix in prefixes(leaf)))
    columns = {prefix: column for column, prefix in enumerate(nodes)}
    sees = torch.eye(len(nodes), dtype=torch.bool)
    for prefix, column in columns.items():
        if len(prefix) > 1:
            sees[column] |= sees[columns[prefix[:-1]]]
    mask = torch.where(sees, 0.0, torch.finfo(torch.float32).min)
    inputs = {
        "input_ids": torch.tensor([[prefix[-1] for prefix in nodes]]),
        "position_ids": torch.tensor([[len(prefix) - 1 for prefix in nodes]]),
        "attention_mask": mask[None, None],  # (rows, heads, nodes, nodes)
        "use_cache": False,
    }
    return inputs, {prefix: (0, column) for prefix, column in columns.items()}
