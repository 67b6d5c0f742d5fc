"""The compact network's batches, loss and learning rates."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

from torch import Tensor
from torch.nn.functional import softplus

from ifthen.errors import InputError
from ifthen.knowledge import NONE
from ifthen.models.banded.config import KIND, TOKENIZER_FILE, VOCABULARY_FILE
from ifthen.models.banded.network import BandedNetwork
from ifthen.models.banded.packing import EncodedTail, pack_events, pack_tails
from ifthen.models.banded.tokens import EventTokenizer, Vocabulary
from ifthen.models.banded.weights import save_weights
from ifthen.training.banded.graphs import write_graphs
from ifthen.training.banded.start import DEFAULT_BASE, count_words, new_network
from ifthen.training.compact.examples import Example, TailNormalizer, restore_none_counts
from ifthen.training.compact.rewriting import from_the_other_side, retell
from ifthen.training.compact.rivals import pair_rivals
from ifthen.training.data import TrainingSet
from ifthen.training.setup import Setup

EVENTS_PER_BATCH = 12
LEARNING_RATE = 1e-3
FROZEN_LAYERS = 2
"""The encoder's lowest layers stay as they were pretrained, which spares their backward pass."""

_CONTESTED_TAILS = 8
# Attention within an event is quadratic, so an event with very many tails is taken in parts.
_TAILS_PER_EXAMPLE = 128

Batch = Sequence[Example]


class BandedLearner:
    """Teaches a compact network all of an event's tails at once."""

    kind = KIND

    def __init__(
        self,
        network: BandedNetwork,
        tokenizer: EventTokenizer,
        vocabulary: Vocabulary,
        relations: Sequence[str],
        *,
        base: str,
        train: Sequence[Example],
        dev: Sequence[Example],
        learning_rate: float | None = None,
        batch_size: int | None = None,
        contrast: float | None = None,
    ) -> None:
        self.network = network
        self.tokenizer = tokenizer
        self.vocabulary = vocabulary
        self.relations = relations
        self.base = base
        self._pace = (learning_rate or LEARNING_RATE) / LEARNING_RATE
        self._batch_size = batch_size or EVENTS_PER_BATCH
        self._contrast = contrast
        mirrored = filter(None, map(from_the_other_side, train))
        self._train = self._usable([*train, *mirrored])
        self._dev = self._usable(dev)

    def parameter_groups(self) -> list[dict[str, Any]]:
        encoder, decoder = self.network.encoder, self.network.decoder
        tuned = encoder.layers[min(FROZEN_LAYERS, len(encoder.layers) - 1) :]
        encoder.requires_grad_(False)
        tuned.requires_grad_(True)
        rest = [weight for weight in decoder.parameters() if weight is not decoder.words.weight]
        return [
            {"params": list(tuned.parameters()), "lr": 1.2e-4 * self._pace},
            {"params": rest, "lr": LEARNING_RATE * self._pace},
            # A rare word is seen seldom. A long memory keeps it from drifting in between.
            {"params": [decoder.words.weight], "lr": 6e-4 * self._pace, "betas": (0.9, 0.999)},
        ]

    def train_batches(self, rng: Random) -> list[Batch]:
        examples = [Example(retell(example.event, rng), example.tails) for example in self._train]
        if self._contrast:
            order = pair_rivals([example.event for example in self._train], rng)
            examples = [_contest(examples[index], rng) for index in order]
        else:
            rng.shuffle(examples)
        return _batches(examples, self._batch_size)

    def dev_batches(self) -> list[Batch]:
        return _batches(self._dev, self._batch_size)

    def loss(self, batch: Batch) -> tuple[Tensor, float]:
        device = self.network.decoder.word_bias.device
        events = pack_events([self.tokenizer.encode(example.event) for example in batch], device)
        lists = [self._encode(example.tails) for example in batch]
        contests = []  # where a contested tail stands in its own event's list, then in the rival's
        for own, example in enumerate(batch[: len(batch) // 2 * 2]):
            for tail in self._encode(dict.fromkeys(example.contested, 0)):
                for event in (own, own ^ 1):
                    contests.append((event, len(lists[event])))
                    lists[event].append(tail)
        tails = pack_tails(lists, device)
        log_probs = self.network(events, tails)
        loss = -(log_probs * tails.target_weights).sum()
        if self._contrast and contests:
            starts = [0, *accumulate(map(len, lists))]
            totals = tails.sum_by_tail(log_probs)[[starts[e] + place for e, place in contests]]
            loss = loss + self._contrast * softplus(totals[1::2] - totals[::2]).sum()
        return loss, float(tails.target_weights.sum())

    def export(self, folder: Path) -> dict[str, Any]:
        """Write the model's files, and return the configuration for its manifest."""
        save_weights(self.network, folder)
        write_graphs(self.network.config, folder)
        self.tokenizer.save(folder / TOKENIZER_FILE)
        tails = Counter(tail for example in self._train for _, tail in example.tails)
        self.vocabulary.after_reading(tails).save(folder / VOCABULARY_FILE)
        return asdict(self.network.config)

    def _encode(self, tails: dict[tuple[str, str], int]) -> list[EncodedTail]:
        # A long tail is cut, not dropped: its first words are what beam search needs.
        longest = self.network.config.positions
        return [
            EncodedTail(self.relations.index(relation), self.vocabulary.encode(tail)[:longest], n)
            for (relation, tail), n in tails.items()
        ]

    def _usable(self, examples: Sequence[Example]) -> list[Example]:
        usable = []
        for example in examples:
            tails = [item for item in example.tails.items() if item[0][0] in self.relations]
            parts = -(-len(tails) // _TAILS_PER_EXAMPLE)
            usable += [Example(example.event, dict(tails[part::parts])) for part in range(parts)]
        return usable


def prepare_examples(
    data: TrainingSet,
) -> tuple[list[Example], list[Example], Callable[[str], bool]]:
    """Return the train and dev examples, and the test of which words a model may write."""
    triples = [triple for source in data.sources for triple in restore_none_counts(source)]
    normalizer = TailNormalizer(triples)
    if not (train := normalizer.examples(triples)):
        raise InputError("Every tail in the training data is empty.")
    return train, normalizer.examples(data.dev), normalizer.is_word


def new_banded_learner(setup: Setup) -> BandedLearner:
    """Prepare the examples, and a network that has only its pretrained encoder to go on."""
    request = setup.request
    train, dev, is_word = prepare_examples(setup.data)
    base, relations = request.base or DEFAULT_BASE, setup.relations
    parts = new_network(base, count_words(train, is_word), len(relations))
    return BandedLearner(
        *parts,
        relations,
        base=base,
        train=train,
        dev=dev,
        learning_rate=request.learning_rate,
        batch_size=request.batch_size,
        contrast=request.contrast,
    )


def _contest(example: Example, rng: Random) -> Example:
    said = [(relation, tail) for relation, tail in example.tails if tail != NONE]
    return Example(example.event, example.tails, rng.sample(said, min(_CONTESTED_TAILS, len(said))))


def _batches(examples: Sequence[Example], size: int) -> list[Batch]:
    return [examples[start : start + size] for start in range(0, len(examples), size)]
