"""Left-to-right language models: GPT-2, Llama and their like, and also GPT and XLNet."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM

from ifthen.audit.language_models import prefix_tree
from ifthen.audit.language_models.base import BaseModel, Place, Source, Spelt, Tokens, by_length
from ifthen.audit.language_models.generating import generate
from ifthen.audit.language_models.protocol import CannotProbeError, Kind, SentenceScore
from ifthen.errors import ModelError
from ifthen.models.decoding import Decoding

# Enough rows for a matrix product to reach full speed, yet few for attention, which is quadratic.
_NODES_IN_TREE = 384
_TOKENS_IN_BATCH = 512
_LOCAL_ATTENTION = ("sliding_window", "window_size", "attention_chunk_size")
_DOCUMENT_SEPARATOR = "<|endoftext|>"

# XLNet was trained on long texts alone, so it is usual to put another document before a short one.
_XLNET_PREAMBLE = (
    "The library stands on the corner of the square, between the post office and the station. It "
    "opens at nine on weekdays, and an hour later at weekends. The reading room is on the second "
    "floor, and its windows look out over the river."
)


class LeftToRightModel(BaseModel[Tokens]):
    """A query is the tokens so far. Every text follows `start`, so that all of it is scored."""

    auto_class = AutoModelForCausalLM
    kind: Kind = "left-to-right"

    def __init__(self, source: Source, config: Any, tokenizer: Any) -> None:
        super().__init__(source, config, tokenizer)
        self._is_xlnet = config.model_type == "xlnet"
        vocabulary = tokenizer.get_vocab()
        self._own_start: Tokens = ()
        if self._is_xlnet:
            end_of_document = (vocabulary["<eod>"],) if "<eod>" in vocabulary else ()
            self._own_start = self.encode([_XLNET_PREAMBLE])[0] + end_of_document
        elif len(framed := tokenizer("a")["input_ids"]) > 1 and framed[0] == tokenizer.bos_token_id:
            self._own_start = (framed[0],)
        # A chat model's BOS may open a turn, while plain text follows the separator. GPT has none.
        separator = vocabulary.get(_DOCUMENT_SEPARATOR, tokenizer.bos_token_id)
        self.start: Tokens = self._own_start or (() if separator is None else (separator,))

    def queries(self, spelt: Spelt) -> list[Tokens]:
        if not spelt.left:
            raise CannotProbeError(
                f"{self.name} reads left to right, so a template needs words before its blank."
            )
        context = self.start + spelt.left
        self._check_length(context + spelt.word)
        return [context + spelt.word[:known] for known in range(len(spelt.word))]

    def score(self, sentences: Sequence[str]) -> list[SentenceScore]:
        return self._score(self.encode(sentences), self.start)

    def score_as_published(self, batches: Sequence[Sequence[str]]) -> list[list[SentenceScore]]:
        padded = [
            tuple(row)
            for batch in batches
            for row in self.padded(self.encode(batch))["input_ids"].tolist()
        ]
        scores = iter(self._score(padded, self._own_start))
        return [list(islice(scores, len(batch))) for batch in batches]

    def complete(self, prompts: Sequence[str], decoding: Decoding, *, tokens: int) -> list[str]:
        encoded = [self.start + prompt for prompt in self.encode(prompts)]
        for prompt in encoded:
            self._check_length(prompt, room=tokens)
        return generate(self, encoded, decoding, tokens=tokens, may_pad=self.shares_prefixes)

    def predict(self, queries: Iterable[Tokens]) -> Iterator[tuple[list[Tokens], Tensor]]:
        pending = set(queries)
        leaves, size = prefix_tree.leaves(pending), self.source.batch_size
        if self.shares_prefixes:
            spans = (getattr(self.config, name, None) for name in _LOCAL_ATTENTION)
            nodes = min(_NODES_IN_TREE, self.window, *filter(None, spans))
            batches = prefix_tree.split_into_trees(leaves, size=size, nodes=nodes)
        else:
            batches = by_length(leaves, size=size, tokens=_TOKENS_IN_BATCH)
        for batch in batches:
            as_tree = self.shares_prefixes and len(batch) > 1
            inputs, places = prefix_tree.as_one_row(batch) if as_tree else self._as_rows(batch)
            wanted = [context for context in places if context in pending]
            pending.difference_update(wanted)
            yield wanted, self.logits_at(inputs, [places[context] for context in wanted])

    @cached_property
    @torch.inference_mode()
    def shares_prefixes(self) -> bool:
        """Try whether a tree gives what separate rows do.

        It does not where a network ignores positions or masks that it is given: GPT, XLNet,
        those with ALiBi, and recurrent ones. They read padded rows of like length instead.
        """
        a, b, c, d = (self.config.get_text_config().vocab_size * n // 5 for n in range(1, 5))
        tree = [(a, b, c, d), (a, c, b)]
        inputs, places = self._as_rows(tree)
        expected = self.logits_at(inputs, [places[leaf] for leaf in tree])
        inputs, places = prefix_tree.as_one_row(tree)
        try:
            found = self.logits_at(inputs, [places[leaf] for leaf in tree])
        except ModelError:
            return False
        # Relative, so that a large model's rounding passes and a tiny one's fault fails.
        return bool((found - expected).abs().max() <= 1e-5 * expected.abs().max())

    def _score(self, sentences: Sequence[Tokens], start: Tokens) -> list[SentenceScore]:
        steps = []
        for sentence in sentences:
            tokens = start + sentence
            self._check_length(tokens)
            steps.append([(tokens[:n], tokens[n]) for n in range(len(start) or 1, len(tokens))])
        log_probs, _ = self.read(step for sentence in steps for step in sentence)
        return [SentenceScore(sum(map(log_probs.__getitem__, own)), len(own)) for own in steps]

    def _as_rows(self, rows: Sequence[Tokens]) -> tuple[dict[str, Any], dict[Tokens, Place]]:
        places = {
            prefix: (row, len(prefix) - 1)
            for row, tokens in enumerate(rows)
            for prefix in prefix_tree.prefixes(tokens)
        }
        if not self._is_xlnet:
            return {**self.padded(rows), "use_cache": False}, places
        # XLNet reads in any order, and predicts at a position from those that it may see. So each
        # position is hidden from itself and all before it, and output n stands for position n + 1.
        tokens = self.padded([(*row, self.pad) for row in rows])["input_ids"]
        count, width = tokens.shape
        inputs = {
            "input_ids": tokens,
            "perm_mask": torch.ones(width, width).triu().expand(count, -1, -1),
            "target_mapping": torch.eye(width)[1:].expand(count, -1, -1),
            "use_mems": False,
        }
        return inputs, places

    def _check_length(self, tokens: Tokens, room: int = 0) -> None:
        if len(tokens) + room > self.window:
            beginning = self.tokenizer.decode(tokens[len(self.start) :][:12])
            raise CannotProbeError(
                f"{self.name} reads at most {self.window:,} tokens, but {len(tokens) + room:,} are "
                f"needed for the text that begins {beginning!r}. Shorten it."
            )
