"""The compact network in torch: what is trained, and what the ONNX graphs are tested against."""

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu, linear, relu, scaled_dot_product_attention

from ifthen.models.banded.config import BandedConfig
from ifthen.models.banded.packing import Groups, PackedEvents, PackedTails

BERT_EPSILON = 1e-12


def attend(queries: Tensor, keys: Tensor, values: Tensor, visible: Tensor, heads: int) -> Tensor:
    """Attend within each event. Shapes are (events, rows, width); `visible` is (events, q, k)."""
    split = [x.unflatten(2, (heads, -1)).transpose(1, 2) for x in (queries, keys, values)]
    mixed = scaled_dot_product_attention(split[0], split[1], split[2], visible[:, None])
    return mixed.transpose(1, 2).flatten(2)


class SelfAttention(nn.Module):
    """Multi-head attention among the rows of each event."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)

    def forward(self, rows: Tensor, groups: Groups, visible: Tensor) -> Tensor:
        queries, keys, values = groups.pad(self.query_key_value(rows)).chunk(3, dim=2)
        mixed: Tensor = self.output(
            groups.unpad(attend(queries, keys, values, visible, self.heads))
        )
        return mixed


class CrossAttention(nn.Module):
    """Multi-head attention from the words of tails to the pieces of their event."""

    def __init__(self, width: int, encoder_width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(encoder_width, 2 * width)
        self.output = nn.Linear(width, width)

    def forward(self, rows: Tensor, groups: Groups, states: Tensor, pieces: Groups) -> Tensor:
        keys, values = pieces.pad(self.key_value(states)).chunk(2, dim=2)
        queries = groups.pad(self.query(rows))
        mixed = attend(queries, keys, values, pieces.present[:, None], self.heads)
        output: Tensor = self.output(groups.unpad(mixed))
        return output


class EncoderLayer(nn.Module):
    """One post-norm layer of BERT."""

    def __init__(self, config: BandedConfig) -> None:
        super().__init__()
        width = config.encoder_width
        self.attention = SelfAttention(width, config.encoder_heads)
        self.attention_norm = nn.LayerNorm(width, BERT_EPSILON)
        self.up = nn.Linear(width, config.encoder_hidden)
        self.down = nn.Linear(config.encoder_hidden, width)
        self.output_norm = nn.LayerNorm(width, BERT_EPSILON)

    def forward(self, rows: Tensor, groups: Groups) -> Tensor:
        rows = self.attention_norm(rows + self.attention(rows, groups, groups.present[:, None]))
        output: Tensor = self.output_norm(rows + self.down(gelu(self.up(rows))))
        return output


class Encoder(nn.Module):
    """BERT, on events packed end to end."""

    def __init__(self, config: BandedConfig) -> None:
        super().__init__()
        self.pieces = nn.Embedding(config.pieces, config.encoder_width)
        self.positions = nn.Embedding(config.window, config.encoder_width)
        self.norm = nn.LayerNorm(config.encoder_width, BERT_EPSILON)
        self.layers = nn.ModuleList(EncoderLayer(config) for _ in range(config.encoder_layers))

    def forward(self, events: PackedEvents) -> Tensor:
        rows: Tensor = self.norm(self.pieces(events.pieces) + self.positions(events.groups.place))
        for layer in self.layers:
            rows = layer(rows, events.groups)
        return rows


class DecoderLayer(nn.Module):
    """One pre-norm layer: attend to the tail so far, attend to the event, then think."""

    def __init__(self, config: BandedConfig) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(config.width)
        self.attention = SelfAttention(config.width, config.heads)
        self.cross_norm = nn.LayerNorm(config.width)
        self.cross = CrossAttention(config.width, config.encoder_width, config.heads)
        self.up_norm = nn.LayerNorm(config.width)
        self.up = nn.Linear(config.width, config.hidden)
        self.down = nn.Linear(config.hidden, config.width)

    def forward(self, rows: Tensor, tails: PackedTails, states: Tensor, pieces: Groups) -> Tensor:
        rows = rows + self.attention(self.attention_norm(rows), tails.groups, tails.visible)
        rows = rows + self.cross(self.cross_norm(rows), tails.groups, states, pieces)
        output: Tensor = rows + self.down(relu(self.up(self.up_norm(rows))))
        return output


class Decoder(nn.Module):
    """Predicts a tail's next word. The word table serves both as input and as output."""

    def __init__(self, config: BandedConfig) -> None:
        super().__init__()
        self.config = config
        self.words = nn.Embedding(config.words, config.width)
        self.relations = nn.Embedding(config.relations, config.width)
        self.positions = nn.Embedding(config.positions, config.width)
        self.gist = nn.Linear(config.encoder_width, config.width)
        self.layers = nn.ModuleList(DecoderLayer(config) for _ in range(config.layers))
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
            rows = layer(rows, tails, states, pieces)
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
