"""The compact network's batches, losses and learning rates."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from ifthen.models.compact.config import TOKENIZER_FILE, VOCABULARY_FILE
from ifthen.models.compact.network import CompactNetwork, Encoded
from ifthen.models.compact.packing import EncodedTail, pack_tails, pack_texts
from ifthen.models.compact.pieces import PieceTokenizer
from ifthen.models.compact.vocabulary import Vocabulary
from ifthen.models.folder import COMPACT
from ifthen.training.compact.epochs import draw_epoch
from ifthen.training.compact.graphs import write_graphs
from ifthen.training.compact.lessons import Lesson

LESSONS_PER_BATCH = 32
LEARNING_RATE = 1.2e-3

# What one of each counts for, beside one word of a tail.
_GENUINE_WEIGHT = 1.0
_VERDICT_WEIGHT = 2.0
_CRITIC_WEIGHT = 6.0

_STRICTNESS_WITH_VERDICTS = (0.25, 1.5)

Batch = Sequence[Lesson]


class Parts(NamedTuple):
    """A network with what it needs to read and write."""

    network: CompactNetwork
    tokenizer: PieceTokenizer
    vocabulary: Vocabulary


class CompactLearner:
    """Teaches the decoder, its checks and the critic at once, from one pass of the encoder."""

    kind = COMPACT

    def __init__(
        self,
        parts: Parts,
        relations: Sequence[str],
        *,
        base: str,
        train: Sequence[Lesson],
        dev: Sequence[Lesson],
        learning_rate: float,
        batch_size: int,
        contrast: float | None = None,
    ) -> None:
        self.network, self.tokenizer, self.vocabulary = parts
        self.relations = relations
        self.base = base
        self._learning_rate = learning_rate
        self._batch_size = batch_size
        self._contrast = _GENUINE_WEIGHT if contrast is None else contrast
        self._has_verdicts = any(lesson.verdicts for lesson in train)
        if self._has_verdicts:
            self.network.config = replace(self.network.config, strictness=_STRICTNESS_WITH_VERDICTS)
        self._train = train
        known = [{a: n for a, n in lesson.tails.items() if a[0] in relations} for lesson in dev]
        self._dev = [
            Lesson(one.reading, tails) for one, tails in zip(dev, known, strict=True) if tails
        ]

    def parameter_groups(self) -> list[dict[str, Any]]:
        """The encoder's lowest layers stay as they were, which spares their backward pass."""
        encoder, decoder, rate = self.network.encoder, self.network.decoder, self._learning_rate
        encoder.requires_grad_(False)
        tuned = encoder.layers[encoder.marked_layer :].requires_grad_(True)
        tables = [decoder.words.weight, decoder.ending_bias]
        rest = [w for w in decoder.parameters() if not any(w is table for table in tables)]
        encoder.marks.requires_grad_(True)
        rest += [encoder.marks, *self.network.critic.parameters()]
        return [
            {"params": list(tuned.parameters()), "lr": rate / 14},
            {"params": rest, "lr": rate},
            # A rare word is seen seldom. A long memory keeps it from drifting in between.
            {"params": tables, "lr": rate * 0.6, "betas": (0.9, 0.999)},
        ]

    def train_batches(self, rng: Random) -> list[Batch]:
        return self._batches(draw_epoch(self._train, rng))

    def dev_batches(self) -> list[Batch]:
        return self._batches(self._dev)

    def loss(self, batch: Batch) -> tuple[Tensor, float]:
        device = self.network.decoder.word_bias.device
        readings = [self.tokenizer.reading(lesson.reading) for lesson in batch]
        asked = [[self.tokenizer.tail(*a) for a in lesson.criticized] for lesson in batch]
        encoded, odds = self.network(pack_texts(readings, asked, device))
        loss, words = self._decoder_loss(batch, encoded)
        return loss + _CRITIC_WEIGHT * _critic_loss(batch, odds), max(words, 1)

    def export(self, folder: Path) -> dict[str, Any]:
        """Write the model's files, and return the configuration for its manifest."""
        write_graphs(self.network.config, self.network.save(folder), folder)
        self.tokenizer.save(folder / TOKENIZER_FILE)
        self.vocabulary.save(folder / VOCABULARY_FILE)
        return asdict(self.network.config)

    def _decoder_loss(self, batch: Batch, encoded: Encoded) -> tuple[Tensor, float]:
        decoder, device = self.network.decoder, encoded.states.device
        longest = self.network.config.positions
        lists: list[list[EncodedTail]] = []
        targets = []
        for lesson in batch:
            answers = lesson.tails.keys() | lesson.genuine.keys() | lesson.verdicts.keys()
            lists.append([])
            # With no judge, a check that one taught earlier must still learn to pass the new tails.
            judged = lesson.verdicts if self._has_verdicts else lesson.genuine
            for answer in sorted(answers):
                words = self.vocabulary.encode(*answer)
                lists[-1].append((self.relations.index(answer[0]), words[:longest]))
                weight = lesson.tails.get(answer, 0)
                # A long tail is cut, not dropped: its first words are what a search needs.
                ends = len(words) <= longest
                marks = [_sign(of.get(answer)) * ends for of in (lesson.genuine, judged)]
                targets.append([weight, weight * ends, *marks])
        tails = pack_tails(lists, device)
        weights, end_weights, genuine, verdicts = (
            torch.tensor(targets, device=device).float().unbind(1)
        )
        states, queries = decoder(tails, encoded)

        taken = weights.new_zeros(len(tails.step_nodes))
        ended = taken.index_add(0, tails.last_steps, end_weights)
        taken = taken.index_add(0, tails.routes, weights.repeat_interleave(tails.lengths))
        written = taken > 0  # the nodes of wrong tails alone need no softmax
        nodes, rows = tails.step_nodes[written].unique(return_inverse=True)
        following = decoder.next_words(
            states[nodes], queries[nodes], tails.groups.owner[nodes], encoded
        )
        log_prob = (following[rows, tails.step_words[written]] * taken[written]).sum()

        odds = decoder.ending(states[tails.step_nodes], queries[tails.step_nodes], tails.step_words)
        log_prob += (
            logsigmoid(odds[:, 0]) * ended + logsigmoid(-odds[:, 0]) * (taken - ended)
        ).sum()
        checks = odds[tails.last_steps]
        loss = (
            self._contrast * _binary_loss(checks[:, 1], genuine)
            + _VERDICT_WEIGHT * _binary_loss(checks[:, 2], verdicts)
            - log_prob
        )
        return loss, float(taken.sum() + ended.sum())

    def _batches(self, lessons: Sequence[Lesson]) -> list[Batch]:
        size = self._batch_size
        return [lessons[start : start + size] for start in range(0, len(lessons), size)]


def _critic_loss(batch: Batch, odds: Tensor) -> Tensor:
    """Judge each tail by itself, and each right one against the wrong ones of its question."""
    marked = [
        ((text, relation), right)
        for text, lesson in enumerate(batch)
        for (relation, _), right in lesson.criticized.items()
    ]
    pairs = [
        (better, worse)
        for better, (question, right) in enumerate(marked)
        for worse, other in enumerate(marked)
        if right and other == (question, False)
    ]
    better, worse = torch.tensor(pairs, dtype=torch.int64).view(-1, 2).to(odds.device).unbind(1)
    signs = odds.new_tensor([_sign(right) for _, right in marked])
    return _binary_loss(odds, signs) - logsigmoid(odds[better] - odds[worse]).sum()


def _binary_loss(odds: Tensor, signs: Tensor) -> Tensor:
    return -(logsigmoid(odds * signs) * signs.abs()).sum()


def _sign(right: bool | None) -> int:
    return 0 if right is None else 1 if right else -1
