"""From a decoder that writes a word at a time to the candidates that a `Model` returns."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np

from ifthen.models.decoding import Beam, Decoding, FrugalBeam, Greedy, Sample
from ifthen.models.protocol import Candidate
from ifthen.models.search import END, Floats, NextWords, Stepper, beam_search, sample
from ifthen.text.tails import neutral_pronouns, spell_variables

Prompt = tuple[str, str]
"""An event and a relation."""


def rows_per_prompt(k: int, decoding: Decoding) -> int:
    """Return how many unfinished tails a prompt can have at once, which bounds its memory."""
    if isinstance(decoding, Beam):
        return decoding.width or k
    return 1 if isinstance(decoding, Greedy) else k


def decode(
    step: Stepper,
    prompts: Sequence[Prompt],
    *,
    k: int,
    decoding: Decoding,
    length: int,
    banned: Sequence[int],
    spell: Callable[[list[int]], str],
    endings: Floats | None = None,
) -> tuple[list[list[Candidate]], NextWords]:
    """Return each prompt's candidates, best first, and the distribution of its first word.

    A beam can be frugal only with `endings`: how often each word ends a tail.
    """
    if isinstance(decoding, Greedy):
        k, decoding = 1, Sample(top_k=1)
    first = step(np.arange(len(prompts)), np.full(len(prompts), END))
    if isinstance(decoding, Beam):
        width, guide = decoding.width or k, endings if isinstance(decoding, FrugalBeam) else None
        found = beam_search(
            step, first, k=k, width=width, length=length, banned=banned, endings=guide
        )
    else:
        seeds = [f"{decoding.seed} {event} {relation}" for event, relation in prompts]
        draws = np.stack([uniform_numbers(seed, k, length) for seed in seeds])
        found = sample(step, first, draws=draws, how=decoding, banned=banned)
    candidates: list[list[Candidate]] = [[] for _ in prompts]
    for prompt, words, log_prob in zip(*(column.tolist() for column in found), strict=True):
        if template := spell(words):
            candidates[prompt].append(Candidate(template, log_prob))
    return candidates, first


def as_trained(tail: str) -> str:
    """Spell a tail that is to be scored as training spells its own, without rewording it."""
    return neutral_pronouns(spell_variables(tail.lower().replace("’", "'").strip(" .!")))


def uniform_numbers(seed: str, tails: int, length: int) -> Floats:
    digest = hashlib.sha256(seed.encode(errors="replace")).digest()
    return np.random.default_rng(int.from_bytes(digest)).random((tails, length), np.float32)
