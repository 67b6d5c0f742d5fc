"""Beam search, sampling and scoring with a decoder that predicts a tail's end with its last word.

A row is one unfinished tail. The rows of all prompts share a batch, and a finished tail never
takes one: nine one-word answers cost nine rows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ifthen.models.compact.runtime import CachedDecoder
from ifthen.models.compact.vocabulary import BARE, NOTHING, START
from ifthen.models.decoding import Sample
from ifthen.models.search import Floats, Found, Ints, best_of_each, draw, join, take

_COLUMNS = 256  # for each row's short list: see `_likeliest`


class Effort(NamedTuple):
    """How hard a beam search tries.

    Attributes:
        width: The most rows that a prompt may have.
        handicap: What finishing is assumed to cost a row. With 0, no row is dropped that could
            still reach its prompt's list.
    """

    width: int
    handicap: float = 0.0


def beam_search(
    decoder: CachedDecoder, first: Floats, *, k: int, effort: Effort, length: int
) -> Found:
    """Find each prompt's `k` likeliest tails, given the log-probabilities of its first word."""
    count = len(first)
    beams = Found(np.arange(count), np.full((count, length), START), np.zeros(count, np.float32))
    finished = take(beams, np.arange(0))
    bounds = np.full(count, -np.inf, np.float32)  # the score to beat, once a list is full
    following = first
    for depth in range(length):
        rows, words, scores = _likeliest(following, beams, bounds, k + effort.width)
        if not len(rows):
            break
        stop, go_on = decoder.endings(rows, words)
        longer = Found(beams.prompts[rows], beams.words[rows], scores + stop)
        longer.words[:, depth] = words
        longer.log_probs[words == BARE] = -np.inf
        finished = join([finished, longer])
        kept, bounds = best_of_each(finished.prompts, finished.log_probs, k, bounds)
        finished = take(finished, kept)

        scores += go_on
        alive = np.flatnonzero(
            (scores - effort.handicap > bounds[longer.prompts]) & (words != NOTHING)
        )
        kept = alive[best_of_each(longer.prompts[alive], scores[alive], effort.width, bounds)[0]]
        if not len(kept) or depth == length - 1:
            break
        beams = Found(longer.prompts[kept], longer.words[kept], scores[kept])
        following = _words_only(decoder.advance(rows[kept], words[kept]))
    return take(finished, np.flatnonzero(np.isfinite(finished.log_probs)))


def sample(decoder: CachedDecoder, first: Floats, *, draws: Floats, how: Sample) -> Found:
    """Sample with the uniform numbers in `draws`, which is (prompts, tails, length, 2).

    The checks lower a tail's log-probability, but have no say in which is drawn.
    """
    count, k, length, _ = draws.shape
    tails = Found(
        np.arange(count).repeat(k), np.full((count * k, length), START), np.zeros(count * k, "f4")
    )
    live, rows, log_probs = np.arange(count * k), tails.prompts, first[tails.prompts]
    for depth, (for_word, for_end) in enumerate(draws.reshape(-1, length, 2).transpose(1, 2, 0)):
        words = draw(log_probs, for_word[live], how)
        stop, go_on = decoder.endings(rows, words)
        either = np.stack([np.log(-np.expm1(go_on.clip(max=-1e-30))), go_on], axis=1)
        goes = draw(either, for_end[live], how) == 1
        goes = (goes | (words == BARE)) & (words != NOTHING) & (depth < length - 1)
        tails.words[live, depth] = words
        tails.log_probs[live] += log_probs[np.arange(len(live)), words] + np.where(
            goes, go_on, stop
        )
        if not goes.any():
            break
        log_probs = _words_only(decoder.advance(rows[goes], words[goes]))
        live, rows = live[goes], np.arange(goes.sum())
    order = np.lexsort((-tails.log_probs, tails.prompts))
    return take(tails, order)


def follow(decoder: CachedDecoder, tails: Sequence[Sequence[int]]) -> NDArray[np.float64]:
    """Return the log-probability of one given tail, its end included, for each prompt."""
    lengths = np.array([len(tail) for tail in tails])
    words = np.full((len(tails), lengths.max() + 1), START)
    words[:, 1:][np.arange(lengths.max()) < lengths[:, None]] = np.concatenate(tails)
    totals, live = np.zeros(len(tails)), np.arange(len(tails))
    for depth in range(lengths.max()):
        parents = np.flatnonzero(lengths[live] > depth)
        live, rows = live[parents], np.arange(len(parents))
        following = words[live, depth + 1]
        totals[live] += decoder.advance(parents, words[live, depth])[rows, following]
        stop, go_on = decoder.endings(rows, following)
        totals[live] += np.where(lengths[live] == depth + 1, stop, go_on)
    return totals


def _words_only(log_probs: Floats) -> Floats:
    log_probs[:, : NOTHING + 1] = -np.inf
    return log_probs


def _likeliest(
    following: Floats, beams: Found, bounds: Floats, n: int
) -> tuple[Ints, Ints, Floats]:
    """Return the rows, words and scores of each prompt's `n` best moves that beat its bound.

    Words are numbered commonest first, so the n-th best move among the first few words is a floor
    that leaves only a handful of the other thousands to be sorted.
    """
    floors = bounds
    if n < min(_COLUMNS, following.shape[1]):
        prompts, leaders = np.unique(beams.prompts, return_index=True)
        nth = np.partition(following[leaders, :_COLUMNS], -n - 1, axis=1)[:, -n - 1]
        floors = bounds.copy()
        floors[prompts] = np.maximum(bounds[prompts], nth + beams.log_probs[leaders])
    cells = np.flatnonzero(following > (floors[beams.prompts] - beams.log_probs)[:, None])
    rows, words = np.divmod(cells, following.shape[1])
    scores = following[rows, words] + beams.log_probs[rows]
    kept = best_of_each(beams.prompts[rows], scores, n, bounds)[0]
    return rows[kept], words[kept], scores[kept]
