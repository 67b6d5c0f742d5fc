"""The two shapes of COMET: an encoder with a decoder, as BART, and a decoder alone, as GPT-2."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM, AutoModelForSeq2SeqLM

from ifthen.errors import ModelError
from ifthen.models.pretrained import Pretrained
from ifthen.models.seq2seq.config import is_generator
from ifthen.models.seq2seq.network import Seq2Seq, Step
from ifthen.models.stepwise import Prompt


def load_network(name: str | Path, relations: Sequence[str], prompt: str | None) -> Seq2Seq:
    files = Pretrained.find(name)
    if files.config().is_encoder_decoder:
        return EncoderDecoder(files, relations, prompt)
    if is_generator(files.folder):
        return DecoderOnly(files, relations, prompt)
    raise ModelError(
        f"{name} is neither an encoder-decoder, such as BART or T5, nor a left-to-right model, "
        "such as GPT-2."
    )


class EncoderDecoder(Seq2Seq):
    """Encodes each prompt once, however many tails follow it."""

    auto_class = AutoModelForSeq2SeqLM

    def _prepare(self, window: int, bare: int) -> tuple[int, int]:
        start = self.network.generation_config.decoder_start_token_id
        if start is None:
            raise ModelError(f"{self.network.name_or_path} does not say how its decoder starts.")
        frame = self.tokenizer(text_target="").input_ids  # BART reads <s> after its start
        self._opening: list[int] = [start, *(piece for piece in frame if piece != self.end)]
        return window - bare, window - len(self._opening)

    def _tail_logits(self, prompts: Sequence[Prompt], tails: Sequence[Sequence[int]]) -> Tensor:
        rows = {prompt: row for row, prompt in enumerate(dict.fromkeys(prompts))}
        states, mask = (x[[rows[prompt] for prompt in prompts]] for x in self._encode(list(rows)))
        inputs = self._padded([[*self._opening, *tail[:-1]] for tail in tails], self.end)
        return self._decode(states, mask, inputs, None)[0][:, len(self._opening) - 1 :]

    def begin(self, prompts: Sequence[Prompt]) -> Step:
        states, mask = self._encode(prompts)
        cache: Any = None

        def step(rows: Tensor, pieces: Tensor) -> Tensor:
            nonlocal states, mask, cache
            states, mask = states[rows], mask[rows]
            if cache is None:
                pieces = pieces.new_tensor(self._opening).repeat(len(rows), 1)
            else:
                cache.reorder_cache(rows)
            logits, cache = self._decode(states, mask, pieces, cache)
            return logits[:, -1]

        return step

    def _encode(self, prompts: Sequence[Prompt]) -> tuple[Tensor, Tensor]:
        """Return the encoder's (prompts, pieces, width) states, and the mask of their padding."""
        ids, mask = self._prompt_pieces(prompts, "right")
        encoded = self.network.get_encoder()(input_ids=ids, attention_mask=mask)
        return encoded.last_hidden_state, mask

    def _decode(self, states: Tensor, mask: Tensor, ids: Tensor, cache: Any) -> tuple[Tensor, Any]:
        return self._forward(
            cache, encoder_outputs=(states,), attention_mask=mask, decoder_input_ids=ids
        )


class DecoderOnly(Seq2Seq):
    """Continues the prompt itself. Prompts are padded on the left, so that all tails line up."""

    auto_class = AutoModelForCausalLM

    def _prepare(self, window: int, bare: int) -> tuple[int, int]:
        self.end = self._added.get("[EOS]", self.end)
        half = (window - bare) // 2
        return half, half

    def _tail_logits(self, prompts: Sequence[Prompt], tails: Sequence[Sequence[int]]) -> Tensor:
        ids, mask = self._prompt_pieces(prompts, "left")
        read = self._padded([tail[:-1] for tail in tails], self.end)
        ids, mask = torch.cat([ids, read], 1), torch.cat([mask, torch.ones_like(read)], 1)
        return self._continue(ids, mask, None, keep=read.shape[1] + 1)[0]

    def begin(self, prompts: Sequence[Prompt]) -> Step:
        ids, mask = self._prompt_pieces(prompts, "left")
        cache: Any = None

        def step(rows: Tensor, pieces: Tensor) -> Tensor:
            nonlocal mask, cache
            if cache is None:
                pieces, mask = ids[rows], mask[rows]
            else:
                mask = torch.cat([mask[rows], torch.ones_like(pieces)], 1)
                cache.reorder_cache(rows)
            logits, cache = self._continue(pieces, mask, cache, keep=1)
            return logits[:, -1]

        return step

    def _continue(self, ids: Tensor, mask: Tensor, cache: Any, keep: int) -> tuple[Tensor, Any]:
        """Give logits at the last `keep` places. `mask` covers the cache as well as `ids`."""
        positions = (mask.cumsum(1) - 1).clamp(min=0)[:, -ids.shape[1] :]
        logits, cache = self._forward(
            cache, input_ids=ids, attention_mask=mask, position_ids=positions, logits_to_keep=keep
        )
        return logits[:, -keep:], cache
