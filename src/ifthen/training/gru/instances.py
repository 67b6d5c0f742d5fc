"""The paper's training instances as tensors, so that a batch takes no loop over tails."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor

from ifthen.datasets.answers import Answers
from ifthen.knowledge import Triple
from ifthen.models.banded.tokens import Vocabulary
from ifthen.models.gru.network import PADDING
from ifthen.text.tails import clean_tail
from ifthen.training.compact.examples import Example, restore_none_counts


def make_instances(
    sources: Iterable[Iterable[Answers]], relations: Collection[str]
) -> list[Example]:
    """Return each worker's answers about an event, or all of them where workers are not kept."""
    clean = cache(clean_tail)
    instances = []
    for source in sources:
        by_worker: defaultdict[object, list[Triple]] = defaultdict(list)
        pooled: list[Triple] = []
        for row, answers in enumerate(source):
            worker = (answers.event, answers.worker or row)
            (by_worker[worker] if answers.grouped else pooled).extend(answers.triples())
        for triple in restore_none_counts(pooled):
            by_worker[triple.event].append(triple)
        for triples in by_worker.values():
            tails: Counter[tuple[str, str]] = Counter()
            for triple in triples:
                if triple.relation in relations and (tail := clean(triple.tail, triple.relation)):
                    tails[triple.relation, tail] += triple.count
            if tails:
                instances.append(Example(triples[0].event, tails))
    return instances


def pool_by_event(instances: Iterable[Example]) -> list[Example]:
    """Join the workers of each event, which is then encoded once."""
    pooled: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for instance in instances:
        pooled[instance.event].update(instance.tails)
    return [Example(event, tails) for event, tails in pooled.items()]


class Task(NamedTuple):
    """One relation's tails."""

    owners: Tensor  # (tails,) the event of each
    words: Tensor  # (tails, length), padded
    weights: Tensor  # (tails,)


class InstanceTable:
    """Instances, with their events numbered by `events` and their words by `vocabularies`."""

    def __init__(
        self,
        instances: Sequence[Example],
        events: Mapping[str, int],
        vocabularies: Mapping[str, Vocabulary],
        length: int,
    ) -> None:
        self.sizes = [len(instance.tails) for instance in instances]
        self._events = torch.tensor([events[each.event] for each in instances], dtype=torch.int64)
        self._starts = torch.tensor([0, *self.sizes]).cumsum(0)
        relation_ids = {name: index for index, name in enumerate(vocabularies)}
        distinct: dict[tuple[str, str], int] = {}
        rows = [
            (distinct.setdefault(pair, len(distinct)), relation_ids[pair[0]], weight)
            for instance in instances
            for pair, weight in instance.tails.items()
        ]
        self._tails, self._relations, self._weights = torch.tensor(rows).view(-1, 3).unbind(1)
        # A long tail is cut, not dropped: its first words are what beam search needs.
        padding = [PADDING] * length
        self._words = torch.tensor(
            [(vocabularies[name].encode(tail) + padding)[:length] for name, tail in distinct]
        )

    def select(self, members: Tensor) -> tuple[Tensor, dict[int, Task]]:
        """Return the distinct events of some instances, and their tails by relation."""
        events, owners = self._events[members].unique(return_inverse=True)
        rows, sizes = spans(self._starts, members)
        owners, relations = owners.repeat_interleave(sizes), self._relations[rows]
        tasks = {}
        for relation in relations.unique().tolist():
            chosen = relations == relation
            words = self._words[self._tails[rows[chosen]]]
            tasks[relation] = Task(owners[chosen], words, self._weights[rows[chosen]].float())
        return events, tasks


def spans(starts: Tensor, members: Tensor) -> tuple[Tensor, Tensor]:
    """Return the rows from `starts[m]` to `starts[m + 1]` of each member, and how many each has."""
    sizes = starts[members + 1] - starts[members]
    shifts = starts[members] - (sizes.cumsum(0) - sizes)
    return torch.arange(int(sizes.sum())) + shifts.repeat_interleave(sizes), sizes
