"""One network for all four systems: bidirectional GRU encoders, and a GRU decoder a relation."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from ifthen.models.banded.tokens import UNKNOWN
from ifthen.models.gru.config import GruConfig
from ifthen.models.gru.recurrence import Forest, Recurrence
from ifthen.models.search import END

PADDING = -1

_DROPOUT = 0.2
_WORD_DROPOUT = 0.05  # teaches learned embeddings what to do with an unknown word


class Events(NamedTuple):
    """The words of several events, end to end."""

    words: Tensor  # (words,)
    features: Tensor  # (words, feature width)
    lengths: Sequence[int]


class _Chains(NamedTuple):
    """Events as a forest in which each is a single branch."""

    forest: Forest
    reads: tuple[Tensor, Tensor]  # each node's word, going forwards and going backwards
    ends: Tensor  # (events,) the last node of each

    @classmethod
    def of(cls, lengths: Tensor) -> "_Chains":
        present = torch.arange(int(lengths.max()), device=lengths.device)[:, None] < lengths
        depth, event = present.nonzero(as_tuple=True)
        nodes = present.flatten().cumsum(0).view_as(present) - 1  # (depth, events)
        parents = torch.where(depth > 0, nodes[depth - 1, event] + len(lengths), event)
        stops = lengths.cumsum(0)[event]
        reads = stops - lengths[event] + depth, stops - 1 - depth
        ends = nodes.gather(0, lengths[None] - 1)[0]
        return cls(Forest(parents, present.sum(1).tolist()), reads, ends)


class Encoder(nn.Module):
    """Reads an event in both directions, and joins the two last states."""

    def __init__(self, config: GruConfig) -> None:
        super().__init__()
        learned = config.hidden if config.event_words else 0
        self.words = _embedding(config.event_words, learned) if learned else None
        width, self._hidden = config.feature_width + learned, config.hidden // 2
        self.directions = nn.ModuleList(Recurrence(width, self._hidden) for _ in range(2))

    def forward(self, chains: _Chains, words: Tensor, features: Tensor) -> Tensor:
        if self.words is not None:
            features = torch.cat([features, self.words(words)], dim=1)
        roots = features.new_zeros(len(chains.ends), self._hidden)
        last = [
            direction(features, reads, roots, chains.forest).index_select(0, chains.ends)
            for direction, reads in zip(self.directions, chains.reads, strict=True)
        ]
        return dropout(torch.cat(last, dim=1), _DROPOUT, self.training)


class Decoder(nn.Module):
    """Writes one relation's tails. Rare words lie in bands, computed only where one is asked."""

    def __init__(self, words: int, config: GruConfig) -> None:
        super().__init__()
        edges = (0, *(cutoff for cutoff in config.cutoffs if cutoff < words), words)
        self.common, *self.bands = (range(start, stop) for start, stop in pairwise(edges))
        self.words = _embedding(words, config.hidden)
        self.gru = Recurrence(config.hidden, config.hidden)
        self.head = nn.Linear(config.hidden, len(self.common) + len(self.bands))
        widths = [config.hidden // 2**rarity for rarity in range(1, len(self.bands) + 1)]
        self.narrow = nn.ModuleList(nn.Linear(config.hidden, width, bias=False) for width in widths)
        self.within = nn.ModuleList(map(nn.Linear, widths, map(len, self.bands)))

    def advance(self, roots: Tensor, words: Tensor, forest: Forest) -> Tensor:
        """Return the state of each node of a forest, after it has read its word."""
        distinct, reads = words.unique(return_inverse=True)
        states: Tensor = self.gru(self.words(distinct), reads, roots, forest)
        return states

    def head_log_probs(self, states: Tensor) -> Tensor:
        """Return a column for each common word, then one for each band as a whole."""
        log_probs: Tensor = self.head(states).log_softmax(1, dtype=torch.float32)
        return log_probs

    def band_log_probs(self, band: int, states: Tensor) -> Tensor:
        """Return the log-probability of each word of a band, given that band."""
        logits: Tensor = self.within[band](self.narrow[band](states))
        return logits.log_softmax(1, dtype=torch.float32)

    def forward(self, encoded: Tensor, owners: Tensor, tails: Tensor) -> Tensor:
        """Return the log-probability of each word of `tails`, in row order without the padding.

        `tails` is (tails, length), and tail i is about the event `encoded[owners[i]]`.
        """
        states, nodes = self._unroll(encoded, owners, tails)
        nodes, words = nodes[tails != PADDING], tails[tails != PADDING]
        columns, inside = words.clone(), torch.zeros(len(words), device=words.device)
        for index, band in enumerate(self.bands):
            (asking,) = ((words >= band.start) & (words < band.stop)).nonzero(as_tuple=True)
            rows, row = nodes[asking].unique(return_inverse=True)
            within = self.band_log_probs(index, states.index_select(0, rows))
            inside = inside.index_put((asking,), within[row, words[asking] - band.start])
            columns[asking] = len(self.common) + index
        return self.head_log_probs(states)[nodes, columns] + inside

    def _unroll(self, encoded: Tensor, owners: Tensor, tails: Tensor) -> tuple[Tensor, Tensor]:
        """Return one state for each distinct prefix, and the state that predicts each word.

        Tails of one event that begin alike, as "to go home" and "to go out" do, share states.
        """
        size, count = self.words.num_embeddings, len(encoded)
        nodes, reached = torch.empty_like(tails), owners.clone()
        levels = []
        for depth in range(tails.shape[1]):
            (live,) = (tails[:, depth] != PADDING).nonzero(as_tuple=True)
            if not len(live):
                break
            before = tails[live, depth - 1] if depth else END
            prefixes, places = (reached[live] * size + before).unique(return_inverse=True)
            reached[live] = places + count
            nodes[:, depth], count = reached - len(encoded), count + len(prefixes)
            levels.append(prefixes)
        prefixes = torch.cat(levels)
        forest = Forest(prefixes // size, [len(level) for level in levels])
        return self.advance(encoded, prefixes % size, forest), nodes


class GruNetwork(nn.Module):
    """The systems differ only in which decoders share an encoder."""

    def __init__(self, config: GruConfig) -> None:
        super().__init__()
        self.config = config
        names = list(dict.fromkeys(config.encoders))
        self.encoder_of = [names.index(name) for name in config.encoders]
        self.encoders = nn.ModuleList(Encoder(config) for _ in names)
        self.decoders = nn.ModuleList(Decoder(words, config) for words in config.tail_words)

    def decoder(self, relation: int) -> Decoder:
        decoder: Decoder = self.decoders[relation]  # type: ignore[assignment]
        return decoder

    def encode(self, events: Events, relations: Sequence[int]) -> dict[int, Tensor]:
        """Return the events' (events, hidden) states for each relation. No encoder runs twice."""
        words, features, lengths = events
        if self.training:
            features = dropout(features, _DROPOUT)
            words = words.masked_fill(
                torch.rand(len(words)).to(words.device) < _WORD_DROPOUT, UNKNOWN
            )
        needed = sorted({self.encoder_of[relation] for relation in relations})
        chains = _Chains.of(torch.tensor(lengths, device=words.device))
        states = {index: self.encoders[index](chains, words, features) for index in needed}
        return {relation: states[self.encoder_of[relation]] for relation in relations}


def _embedding(words: int, width: int) -> nn.Embedding:
    table = nn.Embedding(words, width)
    nn.init.normal_(table.weight, std=0.2)
    return table
