"""The GRU systems' batches and loss."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor

from ifthen.models.devices import device_of
from ifthen.models.gru.config import KIND
from ifthen.models.gru.network import PADDING, Events
from ifthen.models.gru.parts import GruParts
from ifthen.progress import Report
from ifthen.training.compact.examples import Example
from ifthen.training.gru.frozen import frozen_features
from ifthen.training.gru.instances import InstanceTable, pool_by_event, spans

LEARNING_RATE = 7e-3

_TAILS_PER_BATCH = 2_700
_FEWEST_BATCHES = 32  # or a small graph would get too few steps to learn from
_ENCODER_SHARE = 0.5  # of the learning rate: its inputs are several times as wide as a decoder's

Batch = tuple[InstanceTable, Tensor]


class GruLearner:
    """Teaches all decoders at once, with the loss averaged over their relations."""

    kind = KIND

    def __init__(
        self,
        parts: GruParts,
        *,
        base: str | None,
        train: Sequence[Example],
        dev: Sequence[Example],
        learning_rate: float | None,
        batch_size: int | None,
        report: Report,
    ) -> None:
        self.network = parts.network
        self.relations = tuple(parts.tails)
        self.base = base
        self._parts = parts
        self._learning_rate = learning_rate or LEARNING_RATE

        events = sorted({instance.event for instance in (*train, *dev)})
        sentences = [parts.words_of(event) for event in events]
        self._word_starts = torch.tensor([0, *map(len, sentences)]).cumsum(0)
        self._word_ids = parts.word_ids(sentences)
        self._features = frozen_features(parts.features, sentences, report)
        parts.features.cpu()

        numbers = {event: index for index, event in enumerate(events)}
        length = parts.network.config.length
        self._train = InstanceTable(train, numbers, parts.tails, length)
        self._dev = InstanceTable(pool_by_event(dev), numbers, parts.tails, length)
        batches = max(_FEWEST_BATCHES, sum(self._train.sizes) / _TAILS_PER_BATCH)
        self._batch_size = batch_size or math.ceil(len(train) / batches)

    def parameter_groups(self) -> list[dict[str, Any]]:
        encoders, decoders = self.network.encoders, self.network.decoders
        return [
            {"params": list(encoders.parameters()), "lr": self._learning_rate * _ENCODER_SHARE},
            {"params": list(decoders.parameters()), "lr": self._learning_rate},
        ]

    def train_batches(self, rng: Random) -> list[Batch]:
        return self._batches(self._train, rng)

    def dev_batches(self) -> list[Batch]:
        return self._batches(self._dev, Random(0))  # mixed, so that each holds every relation

    def loss(self, batch: Batch) -> tuple[Tensor, float]:
        """Return the sum over relations of their mean loss for a word, and their number."""
        table, members = batch
        device = device_of(self.network)
        events, tasks = table.select(members)
        rows, lengths = spans(self._word_starts, events)
        words, features = self._word_ids[rows].to(device), self._features[rows].to(device).float()
        encoded = self.network.encode(Events(words, features, lengths.tolist()), list(tasks))
        losses = []
        for relation, task in tasks.items():
            owners, tails, weights = (column.to(device) for column in task)
            log_probs = self.network.decoder(relation)(encoded[relation], owners, tails)
            weights = weights.repeat_interleave((tails != PADDING).sum(1))
            losses.append(-(log_probs * weights).sum() / weights.sum())
        return torch.stack(losses).sum(), len(losses)

    def export(self, folder: Path) -> dict[str, Any]:
        self._parts.save(folder)
        return asdict(self.network.config)

    def _batches(self, table: InstanceTable, rng: Random) -> list[Batch]:
        order = rng.sample(range(len(table.sizes)), len(table.sizes))
        parts = math.ceil(len(order) / self._batch_size)
        return [(table, torch.tensor(order[part::parts])) for part in range(parts)]
