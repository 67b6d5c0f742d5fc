"""A pretrained network with its tokenizer: how it is prompted, and how likely it finds a tail."""

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ClassVar

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from ifthen.errors import ModelError
from ifthen.models.devices import device_of
from ifthen.models.pretrained import Pretrained, save_pretrained
from ifthen.models.seq2seq.prompts import PLAIN, Template, comet_prompt
from ifthen.models.stepwise import Prompt

_WINDOW = 512
_IGNORED = -100

Step = Callable[[Tensor, Tensor], Tensor]
"""From the rows that go on and their (rows, 1) last pieces, to the logits of the next piece.

Its first call is given every prompt's row, and reads no pieces.
"""


class Seq2Seq(ABC):
    """A network that is asked about `relations`. Without a `prompt`, its tokenizer tells which.

    Attributes:
        longest_tail: The most pieces, with the end, for which the network has positions.
    """

    auto_class: ClassVar[Any]

    def __init__(self, files: Pretrained, relations: Sequence[str], prompt: str | None) -> None:
        self.tokenizer = files.tokenizer()
        self.network = files.network(self.auto_class, self.tokenizer, head="language-model head")
        self._added: dict[str, int] = self.tokenizer.get_added_vocab()
        config = self.network.config
        if prompt is None:
            prompt = comet_prompt(self._added, has_encoder=config.is_encoder_decoder) or PLAIN
        self.template = Template(prompt)
        self.end: int = self.tokenizer.eos_token_id
        if self.end is None:
            raise ModelError(f"{files.name} does not say how it ends a text.")
        window = min(_WINDOW, getattr(config, "max_position_embeddings", _WINDOW))
        bare = self.tokenizer([self.template.fill("", name, self._added) for name in relations])
        self._room, self.longest_tail = self._prepare(window, max(map(len, bare.input_ids)))
        if min(self._room, self.longest_tail) < 1:
            raise ModelError(f"The prompt fills all {window} positions of {files.name}.")
        # transformers is renaming this argument.
        takes = inspect.signature(self.network.forward).parameters
        self._cache_name = "cache" if "cache" in takes else "past_key_values"
        self._markup = re.compile("|".join(map(re.escape, self.tokenizer.all_special_tokens)))

    @abstractmethod
    def _prepare(self, window: int, bare: int) -> tuple[int, int]:
        """Return the room for an event and for a tail, where the prompt takes `bare` pieces."""

    @abstractmethod
    def _tail_logits(self, prompts: Sequence[Prompt], tails: Sequence[Sequence[int]]) -> Tensor:
        """Return the (tails, pieces, vocabulary) logits that predict each piece of each tail."""

    @abstractmethod
    def begin(self, prompts: Sequence[Prompt]) -> Step:
        """Start to write a tail after each prompt."""

    def save(self, folder: Path) -> None:
        save_pretrained(self.network, self.tokenizer, folder)

    def split(self, event: str) -> tuple[str, str]:
        """Return the start of an event that leaves room for the relation, and the rest."""
        event = self.template.before_event + self._as_text(event)
        spans = self.tokenizer(
            event, add_special_tokens=False, return_offsets_mapping=True, verbose=False
        ).offset_mapping
        cut = spans[self._room][0] if len(spans) > self._room else len(event)
        return event[:cut].strip(), event[cut:].strip()

    def pieces(self, tails: Sequence[str]) -> list[list[int]]:
        """Return each tail's pieces and its end."""
        spaced = [self.template.before_tail + self._as_text(tail) for tail in tails]
        encoded = self.tokenizer(text_target=spaced, add_special_tokens=False, verbose=False)
        return [[*ids, self.end] for ids in encoded.input_ids]

    def log_probs(self, prompts: Sequence[Prompt], tails: Sequence[Sequence[int]]) -> Tensor:
        """Return the log-probability of each tail's pieces after its prompt."""
        logits, targets = self._tail_logits(prompts, tails), self._padded(tails, _IGNORED)
        losses = cross_entropy(logits.flatten(0, 1).float(), targets.flatten(), reduction="none")
        return -losses.view_as(targets).sum(1)

    def _prompt_pieces(self, prompts: Sequence[Prompt], side: str) -> tuple[Tensor, Tensor]:
        """Return the (prompts, pieces) that are padded on one `side`, and their mask."""
        texts = [self.template.fill(self.split(e)[0], name, self._added) for e, name in prompts]
        ids = self._padded(self.tokenizer(texts).input_ids, _IGNORED, side)
        return ids.clamp(min=0), (ids != _IGNORED).long()

    def _forward(self, cache: Any, **inputs: Any) -> tuple[Tensor, Any]:
        """Return the logits for the pieces that follow those in `cache`, and the new cache."""
        output = self.network(
            use_cache=not self.network.training, **{self._cache_name: cache}, **inputs
        )
        return output.logits, getattr(output, self._cache_name)

    def _as_text(self, text: str) -> str:
        return self._markup.sub(" ", text)  # or a user's "</s>" would end the prompt

    def _padded(self, rows: Sequence[Sequence[int]], padding: int, side: str = "right") -> Tensor:
        tensors = [torch.tensor(row, dtype=torch.long) for row in rows]
        padded = pad_sequence(tensors, batch_first=True, padding_value=padding, padding_side=side)
        return padded.to(device_of(self.network))
