"""What masked and left-to-right models share: weights, spelling, and scoring whole words."""

import gc
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers.activations import NewGELUActivation

from ifthen.audit.language_models.protocol import Blank, Filled, Word
from ifthen.errors import ModelError
from ifthen.models.pretrained import Pretrained, explain_failure

Tokens = tuple[int, ...]
Place = tuple[int, int]  # a row of a batch, and a column
Query = TypeVar("Query", bound=Hashable)  # all that decides one distribution over the vocabulary

_LONGEST_WINDOW = 2_048


@dataclass(frozen=True, slots=True, kw_only=True)
class Source:
    """A model's files, and how to run it. `revision` is the hub's commit or a folder's checksum."""

    files: Pretrained
    revision: str
    device: str
    batch_size: int


class Spelt(NamedTuple):
    """A filled blank as tokens."""

    left: Tokens
    word: Tokens
    right: Tokens


class BaseModel(ABC, Generic[Query]):
    """A Hugging Face model, in 32-bit floats whatever it was saved in."""

    auto_class: ClassVar[Any]

    def __init__(self, source: Source, config: Any, tokenizer: Any) -> None:
        self.source, self.config, self.tokenizer = source, config, tokenizer
        self.name, self.revision = source.files.name, source.revision
        self.pad: int = tokenizer.pad_token_id or 0
        positions = getattr(config, "max_position_embeddings", None) or -1  # XLNet's is -1
        self.window: int = min(positions, _LONGEST_WINDOW) if positions > 0 else _LONGEST_WINDOW

    @abstractmethod
    def queries(self, spelt: Spelt) -> list[Query]:
        """Return what predicts each token of the word, given the ones before it."""

    @abstractmethod
    def predict(self, queries: Iterable[Query]) -> Iterator[tuple[list[Query], Tensor]]:
        """Yield each query once, in batches, with logits of shape (queries, vocabulary)."""

    @cached_property
    @torch.inference_mode(False)  # or weights that a probe first asked for could not be fine-tuned
    def network(self) -> Any:
        network = self.source.files.network(
            self.auto_class, self.tokenizer, head="language-model head"
        )
        with explain_failure(self.name, remedy="Try another `device=`."):
            network.to(self.source.device)
        _fuse_activations(network)
        return network

    def running(self) -> AbstractContextManager[None]:
        """Explain a failure of the network inside the block."""
        return explain_failure(self.name, "run", "Try a smaller `batch_size=`.")

    def release(self) -> None:
        if self.__dict__.pop("network", None) is not None:
            gc.collect()

    def encode(self, texts: Sequence[str]) -> list[Tokens]:
        encoded = self.tokenizer(list(texts), add_special_tokens=False, verbose=False)
        return [tuple(tokens) for tokens in encoded["input_ids"]]

    def spell(self, token: int) -> str:
        if token >= len(self.tokenizer) or token in self.tokenizer.all_special_ids:
            return ""
        anchor = self.encode(["a"])[0]
        added: str = self.tokenizer.decode([*anchor, token])[len(self.tokenizer.decode(anchor)) :]
        return added.strip() if added.startswith(" ") else ""

    def spell_in(self, blank: Blank, words: Sequence[str]) -> list[Spelt]:
        """Tokenise each word in its context, where it takes the space before it."""
        texts = [blank.before + word for word in words]
        context, whole, *filled = self.encode(
            [blank.before.removesuffix(" "), texts[0] + blank.after, *texts]
        )
        right = whole[_shared(whole, filled[0]) :]
        cuts = [_shared(context, tokens) for tokens in filled]
        return [Spelt(t[:cut], t[cut:], right) for t, cut in zip(filled, cuts, strict=True)]

    def can_spell(self, spelt: Spelt) -> bool:
        return bool(spelt.word) and self.tokenizer.unk_token_id not in spelt.word

    def fill(self, blanks: Sequence[Blank], words: Sequence[str]) -> list[Filled]:
        spellings = [self.spell_in(blank, words) for blank in blanks]
        steps = {
            spelt: list(zip(self.queries(spelt), spelt.word, strict=True))
            for of_blank in spellings
            for spelt in filter(self.can_spell, of_blank)
        }
        one_token = [self.queries(first._replace(word=(self.pad,)))[0] for first, *_ in spellings]
        log_probs, logits = self.read((s for word in steps.values() for s in word), one_token)
        scored = {
            spelt: Word(spelt.word, sum(log_probs[step] for step in word))
            for spelt, word in steps.items()
        }
        return [
            Filled([scored.get(spelt) for spelt in of_blank], logits[query])
            for of_blank, query in zip(spellings, one_token, strict=True)
        ]

    @torch.inference_mode()
    def read(
        self, steps: Iterable[tuple[Query, int]], whole: Iterable[Query] = ()
    ) -> tuple[dict[tuple[Query, int], float], dict[Query, NDArray[np.float32]]]:
        """Return the log-probability of each step's token, and all logits of `whole` queries."""
        targets: defaultdict[Query, set[int]] = defaultdict(set)
        for query, token in steps:
            targets[query].add(token)
        kept = set(whole)
        log_probs: dict[tuple[Query, int], float] = {}
        vocabularies = {}
        for queries, logits in self.predict(kept.union(targets)):
            cells = [(row, token) for row, query in enumerate(queries) for token in targets[query]]
            values = logits.log_softmax(-1)[[row for row, _ in cells], [t for _, t in cells]]
            if not values.isfinite().all():
                raise ModelError(
                    f"{self.name} gives scores that are not finite. Check its weights."
                )
            for (row, token), value in zip(cells, values.tolist(), strict=True):
                log_probs[queries[row], token] = value
            for row, query in enumerate(queries):
                if query in kept:
                    vocabularies[query] = logits[row].cpu().numpy().copy()
        return log_probs, vocabularies

    def logits_at(self, inputs: Mapping[str, Any], places: Sequence[Place]) -> Tensor:
        """Run the network, with its head at `places` alone. Returns (places, vocabulary)."""
        rows, columns = map(list, zip(*places, strict=True))
        selected = False

        def select(_module: nn.Module, _inputs: object, output: Any) -> None:
            nonlocal selected
            if getattr(output, "last_hidden_state", None) is not None:
                output.last_hidden_state = output.last_hidden_state[rows, columns][None]
                selected = True

        on_device = {
            name: value.to(self.source.device) if isinstance(value, Tensor) else value
            for name, value in inputs.items()
        }
        with (
            self.network.base_model.register_forward_hook(select),
            self.running(),
        ):
            logits: Tensor = self.network(**on_device).logits
        return logits[0] if selected else logits[rows, columns]

    def padded(self, rows: Sequence[Tokens], *, left: bool = False) -> dict[str, Any]:
        width = max(map(len, rows))
        tokens = torch.full((len(rows), width), self.pad)
        present = torch.zeros_like(tokens)
        for index, row in enumerate(rows):
            span = slice(width - len(row), None) if left else slice(len(row))
            tokens[index, span], present[index, span] = torch.tensor(row), 1
        return {"input_ids": tokens, "attention_mask": present}


def by_length(rows: Iterable[Tokens], *, size: int, tokens: int) -> Iterator[list[Tokens]]:
    """Batch rows of like length: at most `size` of them, and `tokens` tokens once padded."""
    batch: list[Tokens] = []
    for row in sorted(rows, key=lambda row: (len(row), row)):
        if batch and (len(batch) == size or (len(batch) + 1) * len(row) > tokens):
            yield batch
            batch = []
        batch.append(row)
    if batch:
        yield batch


def _shared(first: Tokens, second: Tokens) -> int:
    differences = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))


def _fuse_activations(network: nn.Module) -> None:
    """GPT-2 computes its GELU in eight passes over memory. Torch has the same formula in one."""
    for module in list(network.modules()):
        for name, child in module.named_children():
            if isinstance(child, NewGELUActivation):
                setattr(module, name, nn.GELU(approximate="tanh"))
