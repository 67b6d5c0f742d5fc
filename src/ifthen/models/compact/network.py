"""The compact network in torch: what is trained, and what the ONNX graphs are tested against."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, linear, relu

from ifthen.models.compact.config import FARTHEST, QUERY_LIMIT, CompactConfig, Mark
from ifthen.models.compact.packing import PackedTails, PackedTexts
from ifthen.models.compact.weights import ZERO_POINT, Weights, quantize, read_weights, write_weights
from ifthen.models.layers import DecoderLayer, EncoderLayer, Groups

_DROPOUT = 0.1
POINTER_WIDTH = 64
PRODUCT_SCALE = 4
GIST_SCALE = 0.25
_ENDING_WIDTH = 192


class Encoded(NamedTuple):
    """What the decoder is given of some readings."""

    states: Tensor  # (pieces, encoder_width)
    ids: Tensor  # (pieces,)
    groups: Groups
    mean: Tensor  # (texts, encoder_width), of the text without its context
    person_x: Tensor  # the same for PersonX's mentions


class Encoder(nn.Module):
    """BERT or MPNet. A reading never sees a tail, so decoder and critic share its states."""

    distance_bias: Tensor  # (2 * FARTHEST + 1, heads). BERT's is zero.

    def __init__(self, config: CompactConfig) -> None:
        super().__init__()
        width, heads, epsilon = config.encoder_width, config.encoder_heads, config.encoder_epsilon
        self.marked_layer = config.marked_layer
        self.pieces = nn.Embedding(config.pieces, width)
        self.positions = nn.Embedding(config.window, width)
        self.marks = nn.Parameter(torch.zeros(len(Mark), width))
        self.norm = nn.LayerNorm(width, epsilon)
        self.layers = nn.ModuleList(
            EncoderLayer(width, heads, config.encoder_hidden, epsilon)
            for _ in range(config.encoder_layers)
        )
        self.register_buffer("distance_bias", torch.zeros(2 * FARTHEST + 1, heads))

    def forward(self, texts: PackedTexts) -> Tensor:
        groups = texts.shelves
        described = torch.stack([texts.places, texts.owners + 1, texts.tails], 1)  # padding is 0
        places, owners, tails = groups.pad(described)[:, None].unbind(3)  # (shelves, 1, keys)
        distances = (places - places.mT).clamp(-FARTHEST, FARTHEST)
        visible = (owners == owners.mT) & ((tails == 0) | (tails == tails.mT))
        bias = self.distance_bias.T[:, distances + FARTHEST].masked_fill(~visible, -torch.inf)
        bias = bias.transpose(0, 1).contiguous()  # (shelves, heads, queries, keys)
        rows: Tensor = self.norm(self.pieces(texts.ids) + self.positions(texts.places))
        for index, layer in enumerate(self.layers):
            if index == self.marked_layer:
                rows = rows + self.marks[texts.marks]
            rows = layer(rows, groups, bias)
        return rows


class Decoder(nn.Module):
    """Predicts a tail's next word, and with it whether the tail ends there and is right.

    The word table serves both as input and as output. Words that stand in the text get a bonus
    from a pointer, so that a tail can mention the printer without having learnt about printers.
    """

    word_of_piece: Tensor

    def __init__(self, config: CompactConfig) -> None:
        super().__init__()
        self.config = config
        width = config.width
        self.words = nn.Embedding(config.words, width)
        self.relations = nn.Parameter(0.3 * torch.randn(config.relations, width))
        self.positions = nn.Parameter(0.3 * torch.randn(config.positions, width))
        self.memory_norm = nn.LayerNorm(config.encoder_width)
        self.gist = nn.Linear(2 * config.encoder_width, width)
        self.relation_gists = nn.Linear(config.encoder_width, config.relations * width)
        self.layers = nn.ModuleList(
            DecoderLayer(width, config.encoder_width, config.heads, config.hidden)
            for _ in range(config.layers)
        )
        self.norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, width)
        self.word_bias = nn.Parameter(torch.zeros(config.words))
        self.pointer_query = nn.Linear(width, POINTER_WIDTH)
        self.pointer_key = nn.Linear(config.encoder_width, POINTER_WIDTH)
        self.ending_up = nn.Linear(3 * width, _ENDING_WIDTH)
        self.ending_down = nn.Linear(_ENDING_WIDTH, 3)
        self.ending_bias = nn.Parameter(torch.zeros(config.words, 3))
        self.register_buffer("word_of_piece", torch.zeros(config.pieces, dtype=torch.int64))
        for weight in (self.pointer_query.weight, *self.relation_gists.parameters()):
            nn.init.zeros_(weight)

    def forward(self, tails: PackedTails, encoded: Encoded) -> tuple[Tensor, Tensor]:
        """Return each node's state, and the query that it puts to the words."""
        gist = self.gist(torch.cat([encoded.mean, encoded.person_x], 1))
        # Each relation also reads the text in its own way, or both people get the same answers.
        own = self.relation_gists((encoded.mean + encoded.person_x) * GIST_SCALE)
        gists = gist[:, None] + own.unflatten(1, (-1, self.config.width))
        rows = (
            self.words(tails.words) * self.config.word_scale
            + self.relations[tails.relations]
            + self.positions[tails.depths.clamp(max=self.config.positions - 1)]
            + gists[tails.groups.owner, tails.relations]
        )
        rows = dropout(rows, _DROPOUT, self.training)
        for layer in self.layers:
            rows = layer(rows, tails.groups, tails.visible, encoded.states, encoded.groups)
        states = self.norm(rows)
        return states, QUERY_LIMIT * torch.tanh(self.output(states) / QUERY_LIMIT)

    def next_words(self, states: Tensor, queries: Tensor, owners: Tensor, of: Encoded) -> Tensor:
        """Return log-probabilities as (nodes, words), for nodes of the texts `owners`."""
        keys = of.groups.pad(self.pointer_key(of.states))[owners]
        words = of.groups.pad(self.word_of_piece[of.ids, None])[owners, :, 0]
        bonuses = (keys * self.pointer_query(states)[:, None]).sum(2) / POINTER_WIDTH**0.5
        logits = linear(queries, self.words.weight, self.word_bias).float()
        return logits.scatter_add_(1, words, bonuses.float()).log_softmax(1)

    def ending(self, states: Tensor, queries: Tensor, words: Tensor) -> Tensor:
        """Return three log-odds for each word after a node.

        They are that the tail ends with it; that such a tail was written for this question, not
        made up from another; and that a judge would mark it right.
        """
        vectors = self.words(words)
        features = torch.cat(
            [states, vectors * self.config.word_scale, queries * vectors * PRODUCT_SCALE], 1
        )
        hidden = dropout(relu(self.ending_up(features)), _DROPOUT, self.training)
        odds: Tensor = self.ending_down(hidden).float() + self.ending_bias[words]
        return odds


class CompactNetwork(nn.Module):
    """A text is encoded once, whatever the number of its tails."""

    def __init__(self, config: CompactConfig) -> None:
        super().__init__()
        self.config = config
        self.encoder = Encoder(config)
        self.decoder = Decoder(config)
        self.critic = nn.Linear(config.encoder_width, 1)

    def forward(self, texts: PackedTexts) -> tuple[Encoded, Tensor]:
        """Return the encoded readings, and the critic's log-odds for each of their tails."""
        rows = dropout(self.decoder.memory_norm(self.encoder(texts)), _DROPOUT, self.training)
        read = texts.tails == 0
        states, marks, owners = rows[read], texts.marks[read], texts.readings.owner
        count = len(texts.readings.present)
        encoded = Encoded(
            states,
            texts.ids[read],
            texts.readings,
            mean=_means(states, owners, marks != Mark.CONTEXT, count),
            person_x=_means(states, owners, marks == Mark.PERSON_X, count),
        )
        tails = _means(rows, texts.tails, ~read, int(texts.tails.max()) + 1)[1:]
        return encoded, self.critic(tails)[:, 0].float()

    def save(self, folder: Path) -> Weights:
        weights = {name: x.detach().cpu().numpy() for name, x in self.state_dict().items()}
        for name, transposed in self._matrices().items():
            bits = max(self.config.bits, 6 if name.startswith("encoder.") else 7)
            integers, weights[f"{name}.scale"] = quantize(weights[name], bits)
            weights[name] = integers.T if transposed else integers
        write_weights(weights, folder)
        return weights

    def load(self, folder: Path, files: Mapping[str, str]) -> "CompactNetwork":
        weights = {name: torch.from_numpy(x) for name, x in read_weights(folder, files).items()}
        for name, transposed in self._matrices().items():
            integers = weights[name].T if transposed else weights[name]
            weights[name] = (integers.float() - ZERO_POINT) * weights.pop(f"{name}.scale")[:, None]
        self.load_state_dict(weights)
        return self.eval()

    def _matrices(self) -> dict[str, bool]:
        """Name the quantised weights. Those of linear layers are transposed, as ONNX wants."""
        return {
            f"{name}.weight": isinstance(module, nn.Linear)
            for name, module in self.named_modules()
            if isinstance(module, nn.Linear | nn.Embedding)
        }


def _means(rows: Tensor, owners: Tensor, chosen: Tensor, count: int) -> Tensor:
    """Average the chosen rows of each owner. One without any gets zeros."""
    sums = rows.new_zeros(count, rows.shape[1]).index_add(0, owners[chosen], rows[chosen])
    return sums / torch.bincount(owners[chosen], minlength=count).clamp(min=1)[:, None]
