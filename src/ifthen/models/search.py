"""Beam search and sampling for many prompts at once, with no loop over beams or words.

A row is one unfinished tail. Rows of all prompts share a batch, and leave it when they finish
or can no longer reach their prompt's list.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ifthen.models.decoding import Sample

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

END = 0
"""The word that ends a tail, and as an input, starts one."""

# What a frugal search assumes.
_FRUGAL_ODDS = 60  # times the width: a row that is this much less likely than the best is lost
_LIKELIEST_SEQUEL = 0.3  # the chance of the best way to go on with a tail
_LIKELIEST_OF_BAND = 0.6  # the share of a band that its best word has


@dataclass(frozen=True)
class NextWords:
    """Each row's log-probabilities for its next word. Rare words are computed only on request.

    Attributes:
        common: (rows, words), for the words before the first band.
        band_totals: (rows, bands), which no single word of a band can exceed.
        bands: The word ids of each band.
        expand: Takes the rows to compute for each band, and returns (rows, band's words) for each.
    """

    common: Floats
    band_totals: Floats
    bands: Sequence[range]
    expand: Callable[[Sequence[Ints]], Sequence[Floats]]

    def in_full(self) -> Floats:
        everyone = np.arange(len(self.common))
        return np.concatenate([self.common, *self.expand([everyone] * len(self.bands))], axis=1)

    def of(self, words: Ints) -> Floats:
        """Return the log-probability of one word for each row."""
        clipped = words.clip(max=self.common.shape[1] - 1)
        log_probs: Floats = self.common[np.arange(len(words)), clipped]
        asking = [np.flatnonzero((words >= b.start) & (words < b.stop)) for b in self.bands]
        for band, rows, inside in zip(self.bands, asking, self.expand(asking), strict=True):
            log_probs[rows] = inside[np.arange(len(rows)), words[rows] - band.start]
        return log_probs


class Stepper(Protocol):
    """A decoder with its cache. It starts with one row for each prompt."""

    def __call__(self, parents: Ints, words: Ints) -> NextWords:
        """Replace the rows: row i becomes old row `parents[i]` followed by `words[i]`."""
        ...


class Found(NamedTuple):
    """Tails, ordered by prompt and then best first. `words` is padded with `END`."""

    prompts: Ints
    words: Ints
    log_probs: Floats


class _Moves(NamedTuple):
    rows: Ints
    words: Ints
    scores: Floats


_Table = TypeVar("_Table", Found, _Moves)


def beam_search(
    step: Stepper,
    first: NextWords,
    *,
    k: int,
    width: int,
    length: int,
    banned: Sequence[int],
    endings: Floats | None = None,
) -> Found:
    """Find each prompt's `k` likeliest tails of fewer than `length` words, none `banned`.

    Given `endings`, which is how often each word ends a tail, the search is frugal: it ranks rows
    by how well they are likely to finish, drops those far behind, and lets finished tails keep
    their places in the beam. It may then find fewer than `k`.
    """
    count = len(first.common)
    beams = Found(np.arange(count), np.full((count, length), END), np.zeros(count, np.float32))
    finished = take(beams, np.arange(0))
    bounds = np.full(count, -np.inf, np.float32)  # the score to beat, once a list is full
    outlook = None if endings is None else np.log(endings + _LIKELIEST_SEQUEL).clip(max=0)
    if outlook is not None:
        outlook[END] = 0
    following = first
    for depth in range(length):
        if outlook is not None:
            following = _charged(following, beams.words[:, max(0, depth - 1)], outlook)
        if depth:
            ended = beams._replace(log_probs=beams.log_probs + following.common[:, END])
            finished = join([finished, ended])
            kept, bounds = best_of_each(finished.prompts, finished.log_probs, k, bounds)
            finished = take(finished, kept)
        if depth == length - 1:
            break
        rivals = None if outlook is None else finished
        moves = _best_moves(beams, following, width, bounds, [END, *banned], rivals)
        if not len(moves.rows):
            break
        beams = Found(beams.prompts[moves.rows], beams.words[moves.rows], moves.scores)
        beams.words[:, depth] = moves.words
        following = step(moves.rows, moves.words)
    return finished


def sample(
    step: Stepper, first: NextWords, *, draws: Floats, how: Sample, banned: Sequence[int]
) -> Found:
    """Sample tails with the uniform numbers in `draws`, which is (prompts, tails, length).

    A tail that has not ended when its numbers run out is left out.
    """
    count, k, length = draws.shape
    tails = Found(
        np.arange(count).repeat(k), np.full((count * k, length), END), np.zeros(count * k, "f4")
    )
    live, parents = np.arange(count * k), tails.prompts
    log_probs = first.in_full()[parents]
    for depth, uniform in enumerate(draws.reshape(-1, length).T):
        log_probs[:, [*banned] if depth else [END, *banned]] = -np.inf
        words = draw(log_probs, uniform[live], how)
        tails.words[live, depth] = words
        tails.log_probs[live] += log_probs[np.arange(len(live)), words]
        live, parents, words = (column[words != END] for column in (live, parents, words))
        if not len(live) or depth == length - 1:
            break
        log_probs, parents = step(parents, words).in_full(), np.arange(len(live))
    order = np.lexsort((-tails.log_probs, tails.prompts))
    return take(tails, order[~np.isin(order, live)])


def follow(step: Stepper, tails: Sequence[Sequence[int]]) -> NDArray[np.float64]:
    """Return the log-probability of one given tail, its end included, for each prompt."""
    lengths = np.array([len(tail) for tail in tails])
    words = np.full((len(tails), lengths.max() + 1), END)
    words[:, 1:][np.arange(lengths.max()) < lengths[:, None]] = np.concatenate(tails)
    totals = np.zeros(len(tails))
    live = np.arange(len(tails))
    for depth in range(lengths.max()):
        parents = np.flatnonzero(lengths[live] > depth)
        live = live[parents]
        totals[live] += step(parents, words[live, depth]).of(words[live, depth + 1])
    return totals


def _charged(following: NextWords, last_words: Ints, outlook: Floats) -> NextWords:
    """Charge each next word for the words that it will still need, and refund the last charge.

    As in A* search, "to the" is then behind an equally likely "to sleep". A finished tail has its
    true log-probability.
    """
    refund = -outlook[last_words, None]

    def expand(asking: Sequence[Ints]) -> list[Floats]:
        parts = zip(following.expand(asking), asking, following.bands, strict=True)
        return [x + refund[rows] + outlook[band.start : band.stop] for x, rows, band in parts]

    common = following.common + refund + outlook[: following.common.shape[1]]
    totals = following.band_totals + refund + math.log(_LIKELIEST_OF_BAND)
    return NextWords(common, totals, following.bands, expand)


def _best_moves(
    beams: Found,
    following: NextWords,
    width: int,
    bounds: Floats,
    banned: Sequence[int],
    rivals: Found | None,
) -> _Moves:
    """Choose each prompt's `width` best continuations among those that beat its bound.

    `rivals` are the finished tails that compete for those places in a frugal search.
    """

    def best_of(moves: _Moves, floors: Floats) -> tuple[_Moves, Floats]:
        prompts, scores = beams.prompts[moves.rows], moves.scores
        if rivals is not None:
            prompts, scores = (
                np.append(prompts, rivals.prompts),
                np.append(scores, rivals.log_probs),
            )
        kept, floors = best_of_each(prompts, scores, width, floors)
        return take(moves, kept[kept < len(moves.rows)]), floors

    scores = following.common + beams.log_probs[:, None]
    scores[:, [word for word in banned if word < scores.shape[1]]] = -np.inf
    floors = bounds.copy()
    if width < scores.shape[1]:
        # A prompt's best beam offers `width` moves by itself, which rules out most of the others.
        prompts, leaders = np.unique(beams.prompts, return_index=True)
        runner_up = np.partition(scores[leaders], -width - 1, axis=1)[:, -width - 1]
        if rivals is not None:
            far_behind = scores[leaders].max(1) - math.log(_FRUGAL_ODDS * width)
            runner_up = np.maximum(runner_up, far_behind)
        floors[prompts] = np.maximum(floors[prompts], runner_up)
    moves = _above(scores, np.arange(len(scores)), floors[beams.prompts], first_word=0)
    moves, floors = best_of(moves, floors)
    options = [moves]

    promising = following.band_totals + beams.log_probs[:, None] > floors[beams.prompts, None]
    if not promising.any():
        return options[0]
    asking = [np.flatnonzero(column) for column in promising.T]
    for band, rows, inside in zip(following.bands, asking, following.expand(asking), strict=True):
        scores = inside + beams.log_probs[rows, None]
        scores[:, [word - band.start for word in banned if word in band]] = -np.inf
        options.append(_above(scores, rows, floors[beams.prompts[rows]], first_word=band.start))
    return best_of(join(options), floors)[0]


def _above(scores: Floats, rows: Ints, floors: Floats, *, first_word: int) -> _Moves:
    cells = np.flatnonzero(scores > floors[:, None])
    row, column = np.divmod(cells, scores.shape[1])
    return _Moves(rows[row], column + first_word, scores[row, column])


def best_of_each(prompts: Ints, scores: Floats, n: int, floors: Floats) -> tuple[Ints, Floats]:
    """Return the places of each prompt's `n` best scores, and its floor raised to the n-th."""
    order = np.lexsort((-scores, prompts))
    ordered = prompts[order]
    ranks = np.arange(len(order)) - np.searchsorted(ordered, ordered)
    last, floors = order[ranks == n - 1], floors.copy()
    floors[prompts[last]] = scores[last]
    return order[ranks < n], floors


def draw(log_probs: Floats, uniform: Floats, how: Sample) -> Ints:
    weights = np.exp((log_probs - log_probs.max(1, keepdims=True)) / how.temperature)
    if how.top_k or how.top_p:
        descending = np.sort(weights, axis=1)[:, ::-1][:, : how.top_k]
        mass = descending.cumsum(1)
        last = (mass < (how.top_p or 1.0) * mass[:, -1:]).sum(1)
        weights[weights < descending[np.arange(len(last)), last, None]] = 0
    mass = weights.cumsum(1, dtype=np.float64)
    words: Ints = (mass <= uniform[:, None] * mass[:, -1:]).sum(1)
    return words


def take(table: _Table, index: Ints) -> _Table:
    columns: list[NDArray[Any]] = [column[index] for column in table]
    return type(table)(*columns)


def join(tables: Sequence[_Table]) -> _Table:
    return type(tables[0])(*(np.concatenate(parts) for parts in zip(*tables, strict=True)))
