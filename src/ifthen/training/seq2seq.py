"""Fine-tuning a Hugging Face generator as COMET is (Bosselut et al. 2019)."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from torch import Tensor

from ifthen.errors import InputError
from ifthen.knowledge import NONE, Triple
from ifthen.models.seq2seq.config import KIND, Seq2SeqConfig, prompt_of
from ifthen.models.seq2seq.prompts import PLAIN
from ifthen.models.seq2seq.shapes import load_network
from ifthen.text.tails import clean_tail
from ifthen.training.checkpoint import read_recipe
from ifthen.training.compact.examples import restore_none_counts
from ifthen.training.setup import Setup

DEFAULT_BASE = "google/flan-t5-small"

_TRIPLES_PER_BATCH = 32
_BATCHES_SORTED_TOGETHER = 50
_LONGEST_TAIL = 64  # pieces
# T5's weights are far larger than BART's, and need longer steps to move as much.
_T5_RATE, _OTHER_RATE = 5e-4, 3e-5

Batch = Sequence[Triple]


class Seq2SeqLearner:
    """Teaches the whole network to continue a prompt with its tail."""

    kind = KIND

    def __init__(self, setup: Setup) -> None:
        request, data, origin = setup.request, setup.data, setup.origin
        self.relations = setup.relations
        self.base = None if origin else request.base or DEFAULT_BASE
        source = origin.folder if origin else str(self.base)
        self._net = load_network(source, self.relations, _prompt(setup))
        self.network = self._net.network
        is_t5 = "t5" in self.network.config.model_type
        self._learning_rate = request.learning_rate or (_T5_RATE if is_t5 else _OTHER_RATE)
        self._batch_size = request.batch_size or _TRIPLES_PER_BATCH

        self._train = _cleaned(t for source in data.sources for t in restore_none_counts(source))
        self._dev = _cleaned(triple for triple in data.dev if triple.relation in self.relations)
        if not self._train:
            raise InputError("Every tail in the training data is empty.")
        tails = list({triple.tail for triple in (*self._train, *self._dev)})
        longest = min(_LONGEST_TAIL, self._net.longest_tail)
        # A long tail is cut, not dropped: its first words are what beam search needs.
        self._pieces = {t: p[:longest] for t, p in zip(tails, self._net.pieces(tails), strict=True)}
        old = Seq2SeqConfig(**origin.manifest.config) if origin else Seq2SeqConfig(says_none=False)
        self._config = Seq2SeqConfig(
            length=max(old.length, *(len(self._pieces[triple.tail]) for triple in self._train)),
            says_none=old.says_none or any(triple.tail == NONE for triple in self._train),
            prompt=self._net.template.text,
        )

    def parameter_groups(self) -> list[dict[str, Any]]:
        return [{"params": list(self.network.parameters()), "lr": self._learning_rate}]

    def train_batches(self, rng: Random) -> list[Batch]:
        """Sort each stretch of the shuffled triples by length, so that little is padding."""
        shuffled = rng.sample(self._train, len(self._train))
        stretches = _cut(shuffled, self._batch_size * _BATCHES_SORTED_TOGETHER)
        batches = [batch for stretch in stretches for batch in self._by_length(stretch)]
        rng.shuffle(batches)
        return batches

    def dev_batches(self) -> list[Batch]:
        return self._by_length(self._dev)

    def loss(self, batch: Batch) -> tuple[Tensor, float]:
        tails = [self._pieces[triple.tail] for triple in batch]
        log_probs = self._net.log_probs([(t.event, t.relation) for t in batch], tails)
        counts = [triple.count for triple in batch]
        pieces = sum(count * len(tail) for count, tail in zip(counts, tails, strict=True))
        return -(log_probs * log_probs.new_tensor(counts)).sum(), pieces

    def export(self, folder: Path) -> dict[str, Any]:
        self._net.save(folder)
        return self._config.to_dict()

    def _by_length(self, triples: Batch) -> list[Batch]:
        return _cut(sorted(triples, key=lambda t: len(self._pieces[t.tail])), self._batch_size)


def _prompt(setup: Setup) -> str | None:
    """Return None where the base's tokenizer decides. Release 0.1 knew only the plain prompt."""
    request = setup.request
    if setup.origin:
        return prompt_of(setup.origin.manifest)
    begun = read_recipe(request.checkpoint) if request.resume else {}
    return PLAIN if begun and "prompt" not in begun else request.prompt


def _cleaned(triples: Iterable[Triple]) -> list[Triple]:
    """Give tails one spelling, and add up those that then agree."""
    clean = cache(clean_tail)
    counts: Counter[tuple[str, str, str]] = Counter()
    for triple in triples:
        if tail := clean(triple.tail, triple.relation):
            counts[triple.event, triple.relation, tail] += triple.count
    return [Triple(*key, count) for key, count in sorted(counts.items())]


def _cut(triples: Batch, size: int) -> list[Batch]:
    return [triples[start : start + size] for start in range(0, len(triples), size)]
