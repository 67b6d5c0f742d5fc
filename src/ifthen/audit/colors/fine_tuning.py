"""Fine-tune a masked model to predict the colour, with the loss on the colour's tokens alone."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from ifthen.audit.colors.mining import ColorSentence
from ifthen.audit.language_models.base import Spelt
from ifthen.audit.language_models.masked import Masked, MaskedModel
from ifthen.audit.language_models.protocol import CannotProbeError
from ifthen.audit.session import Options
from ifthen.progress import Report
from ifthen.training.checkpoint import Checkpoint
from ifthen.training.loop import Schedule, fit, new_accelerator
from ifthen.training.observer import Observer

Batch = Sequence[tuple[Masked, int]]  # each query with the token that answers it

LEARNING_RATE = 3e-5
_BATCH_SIZE = 16
_TOKENS_IN_BATCH = 512  # in bert-base, each keeps about 1 MB for the backward pass


def fine_tune(
    model: MaskedModel,
    sentences: Sequence[ColorSentence],
    options: Options,
    *,
    checkpoint: Path,
    report: Report,
) -> None:
    """Change the model's weights in memory, until its `release`. An interrupted run resumes."""
    device = torch.device(model.source.device)
    fit(
        _ColorLearner(model, sentences, options.train_window),
        Schedule(epochs=options.epochs, patience=0, seed=options.seed),
        accelerator=new_accelerator(device, "fp32"),
        checkpoint=Checkpoint(checkpoint, {}),  # its name is a hash of the recipe
        observer=Observer(on_step=report),
    )
    model.network.to(device)


class _ColorLearner:
    def __init__(
        self, model: MaskedModel, sentences: Sequence[ColorSentence], window: int | None
    ) -> None:
        self._model = model
        self.network = model.network
        # The word table is a third of the weights, and the optimiser would triple it.
        self.network.get_input_embeddings().requires_grad_(False)
        self._examples: list[tuple[Masked, int]] = []
        for sentence in sentences:
            ((left, word, right),) = model.spell_in(sentence.blank, [sentence.color])
            spelt = Spelt(left[-window:] if window else left, word, right[:window])
            if model.can_spell(spelt):
                self._examples += zip(model.queries(spelt), word, strict=True)
        if not self._examples:
            raise CannotProbeError("The vocabulary lacks the colour of every train sentence.")

    def parameter_groups(self) -> list[dict[str, Any]]:
        trained = [weight for weight in self.network.parameters() if weight.requires_grad]
        return [{"params": trained, "lr": LEARNING_RATE}]

    def train_batches(self, rng: Random) -> list[Batch]:
        examples = rng.sample(self._examples, len(self._examples))
        examples.sort(key=lambda example: len(example[0][0]))  # like lengths need little padding
        batches: list[list[tuple[Masked, int]]] = []
        for example in examples:
            room = min(_BATCH_SIZE, _TOKENS_IN_BATCH // len(example[0][0]))
            if not batches or len(batches[-1]) >= room:
                batches.append([])
            batches[-1].append(example)
        return list(rng.sample(batches, len(batches)))

    def dev_batches(self) -> list[Batch]:
        return []

    def loss(self, batch: Batch) -> tuple[Tensor, float]:
        inputs = self._model.padded([tokens for (tokens, _), _ in batch])
        places = [(row, position) for row, ((_, position), _) in enumerate(batch)]
        logits = self._model.logits_at(inputs, places)
        targets = torch.tensor([token for _, token in batch], device=logits.device)
        return cross_entropy(logits, targets, reduction="sum"), len(batch)
