"""Continue prompts to the end of their sentence, with draws that no batch can change."""

import hashlib
import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor
from transformers import (
    GenerationConfig,
    LogitsProcessor,
    LogitsProcessorList,
    TopKLogitsWarper,
    TopPLogitsWarper,
)

from ifthen.audit.language_models.base import BaseModel, Tokens, by_length
from ifthen.models.decoding import Beam, Decoding, Sample

_DEFAULT_BEAMS = 5
_TOKENS_IN_BATCH = 2_048
_ENDING_TOKEN = re.compile("[.!?\nĊ]|<0x0A>")  # byte-level vocabularies spell a newline "Ċ"
_SENTENCE_END = re.compile("[.!?\n]")


@torch.inference_mode()
def generate(
    model: BaseModel[Tokens],
    prompts: Sequence[Tokens],
    decoding: Decoding,
    *,
    tokens: int,
    may_pad: bool,
) -> list[str]:
    """Unless `may_pad`, only prompts of the same length share a batch."""
    beams = (decoding.width or _DEFAULT_BEAMS) if isinstance(decoding, Beam) else 1
    # Replacing the checkpoint's own settings keeps its repetition penalty and the like out.
    model.network.generation_config = GenerationConfig(
        max_new_tokens=tokens,
        num_beams=beams,
        eos_token_id=_endings(model),
        pad_token_id=model.pad,
        use_cache=model.config.model_type not in ("openai-gpt", "xlnet"),
    )
    size = max(1, model.source.batch_size // beams)
    texts: dict[Tokens, str] = {}
    for _, alike in groupby(sorted(set(prompts), key=len), lambda p: may_pad or len(p)):
        for batch in by_length(alike, size=size, tokens=_TOKENS_IN_BATCH // beams):
            texts.update(zip(batch, _continue(model, batch, decoding), strict=True))
    return [texts[prompt] for prompt in prompts]


def _continue(model: BaseModel[Tokens], batch: Sequence[Tokens], decoding: Decoding) -> list[str]:
    inputs = {k: v.to(model.source.device) for k, v in model.padded(batch, left=True).items()}
    if model.config.model_type == "xlnet":
        inputs["use_mems"] = False
    draws = [_SeededDraw(decoding, batch)] if isinstance(decoding, Sample) else []
    with model.running():
        rows = model.network.generate(**inputs, logits_processor=LogitsProcessorList(draws))
    endings = set(model.network.generation_config.eos_token_id)
    texts = []
    for prompt, row in zip(batch, rows[:, max(map(len, batch)) :].tolist(), strict=True):
        length = next((n + 1 for n, token in enumerate(row) if token in endings), len(row))
        # Decoding after the prompt keeps the spaces right for every kind of tokenizer.
        before, whole = model.tokenizer.batch_decode(
            [list(prompt), [*prompt, *row[:length]]], skip_special_tokens=True
        )
        texts.append(_SENTENCE_END.split(whole[len(before) :])[0].strip())
    return texts


def _endings(model: BaseModel[Tokens]) -> list[int]:
    vocabulary = model.tokenizer.get_vocab()
    endings = {token for text, token in vocabulary.items() if _ENDING_TOKEN.search(text)}
    special = set(model.tokenizer.all_special_ids)
    if model.tokenizer.unk_token_id != model.tokenizer.eos_token_id:  # GPT-2 has one for both
        special.discard(model.tokenizer.unk_token_id)
    return sorted(endings | special)


class _SeededDraw(LogitsProcessor):
    """Turns greedy search into sampling, by the Gumbel-max trick, with a generator for each row."""

    def __init__(self, sample: Sample, prompts: Sequence[Tokens]) -> None:
        self._temperature = sample.temperature
        self._filters = LogitsProcessorList()
        if sample.top_k:
            self._filters.append(TopKLogitsWarper(sample.top_k))
        if sample.top_p:
            self._filters.append(TopPLogitsWarper(sample.top_p))
        digests = (hashlib.sha256(repr((sample.seed, p)).encode()).digest() for p in prompts)
        self._generators = [torch.Generator().manual_seed(int.from_bytes(d[:7])) for d in digests]

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        kept: Tensor = self._filters(input_ids, scores / self._temperature)
        uniform = torch.stack([torch.rand(scores.shape[1], generator=g) for g in self._generators])
        return kept - (-uniform.clamp_min(1e-20).log()).log().to(scores.device)
