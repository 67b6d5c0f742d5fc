"""The compact network in torch: what is trained, and what the ONNX graphs are tested against."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

from ifthen.models.banded.config import BandedConfig
from ifthen.models.banded.packing import PackedEvents, PackedTails
from ifthen.models.layers import DecoderLayer, EncoderLayer, Groups

BERT_EPSILON = 1e-12


class Encoder(nn.Module):
    """BERT, on events packed end to end."""

    def __init__(self, config: BandedConfig) -> None:
        super().__init__()
        self.pieces = nn.Embedding(config.pieces, config.encoder_width)
        self.positions = nn.Embedding(config.window, config.encoder_width)
        self.norm = nn.LayerNorm(config.encoder_width, BERT_EPSILON)
        self.layers = nn.ModuleList(
            EncoderLayer(
                config.encoder_width, config.encoder_heads, config.encoder_hidden, BERT_EPSILON
            )
            for _ in range(config.encoder_layers)
        )

    def forward(self, events: PackedEvents) -> Tensor:
        rows: Tensor = self.norm(self.pieces(events.pieces) + self.positions(events.groups.place))
        for layer in self.layers:
            rows = layer(rows, events.groups, events.groups.present[:, None])
        return rows


class Decoder(nn.Module):
    """Predicts a tail's next word. The word table serves both as input and as output."""

    def __init__(self, config: BandedConfig) -> None:
        super().__init__()
        self.config = config
        self.words = nn.Embedding(config.words, config.width)
        self.relations = nn.Embedding(config.relations, config.width)
        self.positions = nn.Embedding(config.positions, config.width)
        self.gist = nn.Linear(config.encoder_width, config.width)
        self.layers = nn.ModuleList(
            DecoderLayer(config.width, config.encoder_width, config.heads, config.hidden)
            for _ in range(config.layers)
        )
        self.norm = nn.LayerNorm(config.width)
        self.output = nn.Linear(config.width, config.width)
        self.word_bias = nn.Parameter(torch.zeros(config.words))
        self.band_weight = nn.Parameter(torch.zeros(len(config.cutoffs), config.width))
        self.band_bias = nn.Parameter(torch.zeros(len(config.cutoffs)))
        for table in (self.relations, self.positions):
            nn.init.normal_(table.weight, std=0.3)

    def forward(self, tails: PackedTails, states: Tensor, pieces: Groups) -> Tensor:
        """Return the state of each node, as (nodes, width)."""
        rows = (
            self.words(tails.words) * self.config.word_scale
            + self.relations(tails.relations)
            + self.positions(tails.depths.clamp(max=self.config.positions - 1))
            + self.gist(pieces.mean(states))[tails.groups.owner]
        )
        for layer in self.layers:
            rows = layer(rows, tails.groups, tails.visible, states, pieces)
        output: Tensor = self.output(self.norm(rows))
        return output

    def log_probs(self, rows: Tensor, nodes: Tensor, words: Tensor) -> Tensor:
        """Return log P(words[i] | rows[nodes[i]]). A band is computed only where it is asked."""
        common, *rare = self.config.bands
        sizes = [len(band) for band in self.config.bands]
        weights, biases = self.words.weight.split(sizes), self.word_bias.split(sizes)
        head = linear(
            rows, torch.cat([weights[0], self.band_weight]), torch.cat([biases[0], self.band_bias])
        ).log_softmax(1)
        columns, inside = words.clone(), torch.zeros_like(words, dtype=rows.dtype)
        for index, band in enumerate(rare):
            (targets,) = ((words >= band.start) & (words < band.stop)).nonzero(as_tuple=True)
            asking, row = nodes[targets].unique(return_inverse=True)
            within = linear(rows[asking], weights[index + 1], biases[index + 1]).log_softmax(1)
            inside = inside.index_put((targets,), within[row, words[targets] - band.start])
            columns[targets] = len(common) + index
        return head[nodes, columns] + inside


class BandedNetwork(nn.Module):
    """An event is encoded once, whatever the number of its tails."""

    def __init__(self, config: BandedConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(config)
        self.decoder = Decoder(config)

    def forward(self, events: PackedEvents, tails: PackedTails) -> Tensor:
        """Return the log-probability of each of `tails`' targets."""
        rows = self.decoder(tails, self.encoder(events), events.groups)
        return self.decoder.log_probs(rows, tails.target_nodes, tails.target_words)
