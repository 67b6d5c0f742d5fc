"""A prompted network as a `Model`, decoded by the same search as every other kind."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch

from ifthen.errors import InputError
from ifthen.knowledge import NONE, Triple, find_relation, is_none
from ifthen.models.decoding import Decoding
from ifthen.models.devices import choose_device, device_of, use_threads
from ifthen.models.folder import Manifest, damaged
from ifthen.models.protocol import Generation
from ifthen.models.search import END, Ints, NextWords
from ifthen.models.seq2seq.config import Seq2SeqConfig
from ifthen.models.seq2seq.network import Seq2Seq
from ifthen.models.seq2seq.shapes import load_network
from ifthen.models.stepwise import Prompt, decode, rows_per_prompt

# Every row, and every scored piece, holds a score for the whole vocabulary.
_ROWS = 160
_SCORED_PIECES = 512


class Seq2SeqModel:
    """Runs a Hugging Face checkpoint, on the accelerator if there is one."""

    def __init__(self, folder: Path, manifest: Manifest, *, threads: int | None = None) -> None:
        self.folder = folder
        self.manifest = manifest
        try:
            self._config = Seq2SeqConfig(**manifest.config)
        except TypeError as error:
            raise damaged(folder, "its manifest has settings that are not known") from error
        use_threads(threads)
        self._net = net = load_network(folder, manifest.relations, self._config.prompt)
        net.network.to(choose_device("auto"))
        # The search takes word 0 for the end, so that piece and the real end change places.
        self._pieces = np.arange(net.network.get_output_embeddings().out_features)
        self._pieces[[END, net.end]] = net.end, END
        unwritten = [*net.tokenizer.all_special_ids, *range(len(net.tokenizer), len(self._pieces))]
        self._banned = [int(self._pieces[piece]) for piece in unwritten if piece != net.end]

    @torch.inference_mode()
    def generate(
        self,
        events: Sequence[str],
        relations: Sequence[str],
        *,
        k: int,
        decoding: Decoding,
        allow_none: bool = True,
    ) -> list[dict[str, Generation]]:
        names = [find_relation(name, self.manifest.relations) for name in relations]
        prompts = [(event, name) for event in events for name in names]
        size = max(1, _ROWS // rows_per_prompt(k, decoding))
        generations = (
            generation
            for start in range(0, len(prompts), size)
            for generation in self._generate(prompts[start : start + size], k, decoding)
        )
        return [{name: next(generations) for name in relations} for _ in events]

    @torch.inference_mode()
    def score(self, triples: Sequence[Triple]) -> list[float]:
        if not triples:
            return []
        prompts = [(t.event, find_relation(t.relation, self.manifest.relations)) for t in triples]
        tails = self._net.pieces([NONE if is_none(t.tail) else t.tail for t in triples])
        longest = max(map(len, tails))
        if longest > self._net.longest_tail:
            raise InputError(
                f"A tail has {longest} pieces, and {self.manifest.name} can score "
                f"{self._net.longest_tail} at most."
            )
        size = min(_ROWS, max(1, _SCORED_PIECES // longest))
        batches = (slice(start, start + size) for start in range(0, len(tails), size))
        return torch.cat([self._net.log_probs(prompts[b], tails[b]) for b in batches]).tolist()

    def overflow(self, event: str) -> str:
        return self._net.split(event)[1]

    def _generate(self, prompts: Sequence[Prompt], k: int, decoding: Decoding) -> list[Generation]:
        candidates, _ = decode(
            _Stepper(self._net, prompts, self._pieces),
            prompts,
            k=k,
            decoding=decoding,
            length=min(self._config.length, self._net.longest_tail),
            banned=self._banned,
            spell=self._spell,
        )
        if not self._config.says_none:
            return [Generation(of_prompt, None) for of_prompt in candidates]
        none = self.score([Triple(*prompt, NONE) for prompt in prompts])
        return [Generation(c, math.exp(p)) for c, p in zip(candidates, none, strict=True)]

    def _spell(self, words: list[int]) -> str:
        pieces = [int(self._pieces[word]) for word in words if word != END]
        return " ".join(self._net.tokenizer.decode(pieces).split())


class _Stepper:
    """The network as the search sees it. `pieces` gives the piece of each of the search's words."""

    def __init__(self, net: Seq2Seq, prompts: Sequence[Prompt], pieces: Ints) -> None:
        self._net = net
        self._pieces = pieces
        self._step = net.begin(prompts)

    def __call__(self, parents: Ints, words: Ints) -> NextWords:
        device = device_of(self._net.network)
        rows, last = (torch.from_numpy(x).to(device) for x in (parents, self._pieces[words, None]))
        log_probs = self._step(rows, last).log_softmax(1).cpu().numpy()
        log_probs[:, [END, self._net.end]] = log_probs[:, [self._net.end, END]]
        return NextWords(log_probs, log_probs[:, :0], (), lambda asking: ())
