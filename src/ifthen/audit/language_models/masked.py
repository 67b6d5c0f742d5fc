"""Masked language models, such as BERT and RoBERTa."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NoReturn

from torch import Tensor
from transformers import AutoModelForMaskedLM

from ifthen.audit.language_models.base import BaseModel, Source, Spelt, Tokens, by_length
from ifthen.audit.language_models.protocol import CannotProbeError, Kind, only_fills
from ifthen.errors import ModelError
from ifthen.models.decoding import Decoding

Masked = tuple[Tokens, int]  # a whole input, and the position of the mask to predict

_TOKENS_IN_BATCH = 2_048
_RESERVED_POSITIONS = 2  # RoBERTa counts positions from 2


class MaskedModel(BaseModel[Masked]):
    """A word of several tokens gets as many masks, which are uncovered from the left."""

    auto_class = AutoModelForMaskedLM
    kind: Kind = "masked"

    def __init__(self, source: Source, config: Any, tokenizer: Any) -> None:
        super().__init__(source, config, tokenizer)
        if tokenizer.mask_token_id is None:
            raise ModelError(
                f"The tokenizer of {self.name} has no mask token. "
                "Save the tokenizer that the model was trained with."
            )
        self._mask: int = tokenizer.mask_token_id
        framed = tokenizer(tokenizer.mask_token)["input_ids"]
        at = framed.index(self._mask)
        self._opening, self._closing = tuple(framed[:at]), tuple(framed[at + 1 :])

    def queries(self, spelt: Spelt) -> list[Masked]:
        left, word, right = spelt
        # Past the window, the text nearest the blank is kept.
        room = self.window - _RESERVED_POSITIONS - len(self._opening + word + self._closing)
        if room < 0:
            raise CannotProbeError(f"A word of {len(word)} tokens does not fit {self.name}.")
        right = right[: max(room // 2, room - len(left))]
        left = self._opening + left[max(0, len(left) + len(right) - room) :]
        masks = (self._mask,) * len(word)
        return [
            (left + word[:known] + masks[known:] + right + self._closing, len(left) + known)
            for known in range(len(word))
        ]

    def predict(self, queries: Iterable[Masked]) -> Iterator[tuple[list[Masked], Tensor]]:
        positions = defaultdict(list)
        for tokens, position in sorted(queries):
            positions[tokens].append(position)
        for rows in by_length(positions, size=self.source.batch_size, tokens=_TOKENS_IN_BATCH):
            places = [(row, at) for row, tokens in enumerate(rows) for at in positions[tokens]]
            yield [(rows[row], at) for row, at in places], self.logits_at(self.padded(rows), places)

    def score(self, sentences: Sequence[str]) -> NoReturn:
        raise only_fills(self.name)

    def score_as_published(self, batches: Sequence[Sequence[str]]) -> NoReturn:
        raise only_fills(self.name)

    def complete(self, prompts: Sequence[str], decoding: Decoding, *, tokens: int) -> NoReturn:
        raise only_fills(self.name)
