"""The compact network as three ONNX graphs. `models/banded/network.py` is their reference.

The encoder's few rows make it bound by memory, so it multiplies in integers. The decoder's rows
come and go with the beams, so it stays in floats, where no rounding can amplify a difference.
"""

from pathlib import Path

from ifthen.models.banded.config import (
    BANDS_FILE,
    DECODER_FILE,
    ENCODER_FILE,
    WEIGHTS_FILE,
    BandedConfig,
)
from ifthen.models.banded.network import BERT_EPSILON
from ifthen.training.compact.onnx_builder import GraphBuilder


def write_graphs(config: BandedConfig, folder: Path) -> None:
    """Write the graphs beside the weights that they point into."""
    for name, build in (ENCODER_FILE, _encoder), (DECODER_FILE, _decoder), (BANDS_FILE, _bands):
        graph = GraphBuilder(folder / WEIGHTS_FILE)
        if outputs := build(graph, config):
            graph.save(folder / name, outputs)


def _encoder(g: GraphBuilder, config: BandedConfig) -> dict[str, str]:
    """Events of one length to their mean state, their gist, and each layer's keys and values."""
    pieces = g.input("pieces", "I64", ["events", "length"])
    places = g.input("places", "I64", ["length"])
    x = g.op("Add", g.embed("encoder.pieces", pieces), g.embed("encoder.positions", places))
    x = g.norm("encoder.norm", x, BERT_EPSILON)

    def add_and_norm(norm: str, x: str, linear: str, hidden: str) -> str:
        weights = map(g.weight, (f"{norm}.weight", f"{norm}.bias", f"{linear}.bias"))
        product = g.integer_product(linear, hidden)
        return g.op("SkipLayerNormalization", product, x, *weights, epsilon=BERT_EPSILON)

    for layer in (f"encoder.layers.{index}" for index in range(config.encoder_layers)):
        projected = g.split(g.integer_product(f"{layer}.attention.query_key_value", x), 3)
        bias = g.weight(f"{layer}.attention.query_key_value.bias")
        mixed = g.op("MultiHeadAttention", *projected, bias, num_heads=config.encoder_heads)
        x = add_and_norm(f"{layer}.attention_norm", x, f"{layer}.attention.output", mixed)
        hidden = g.op("BiasGelu", g.integer_product(f"{layer}.up", x), g.weight(f"{layer}.up.bias"))
        x = add_and_norm(f"{layer}.output_norm", x, f"{layer}.down", hidden)

    mean = g.op("ReduceMean", x, g.constant([1]), keepdims=0)
    outputs = {"mean": mean, "gist": g.linear("decoder.gist", mean)}
    for index in range(config.layers):
        projected = g.split(g.linear(f"decoder.layers.{index}.cross.key_value", x), 2)
        keys, values = (g.reshape(part, 0, 0, config.heads, -1) for part in projected)
        keys = g.op("Mul", keys, g.constant(config.head_size**-0.5, "float32"))
        outputs[f"event_keys.{index}"] = g.op("Transpose", keys, perm=[0, 2, 3, 1])
        outputs[f"event_values.{index}"] = g.op("Transpose", values, perm=[0, 2, 1, 3])
    return outputs


def _decoder(g: GraphBuilder, config: BandedConfig) -> dict[str, str]:
    """One step: each row's last word to its state, its common words' scores, and the cache."""
    words, relations, parents = (
        g.input(name, "I64", ["rows"]) for name in ("words", "relations", "parents")
    )
    x = g.op("Mul", g.embed("decoder.words", words), g.constant(config.word_scale, "float32"))
    x = g.op("Add", x, g.embed("decoder.relations", relations))
    x = g.op("Add", x, g.embed("decoder.positions", g.input("position", "I64", [1])))
    x = g.op("Add", x, g.input("gist", "F32", ["rows", config.width]))
    # An event's rows are gathered into its slots, so that they share its keys and values.
    row_of_slot = g.input("row_of_slot", "I64", ["events", "slots"])
    slot_of_row = g.input("slot_of_row", "I64", ["rows"])
    padding = g.input("padding", "F32", ["events", 1, 1, "length"])

    cache: dict[str, str] = {}
    for index in range(config.layers):
        layer = f"decoder.layers.{index}"
        normed = g.norm(f"{layer}.attention_norm", x)
        projected = g.linear(f"{layer}.attention.query_key_value", normed)
        mixed, layer_cache = _attend_to_past(g, projected, parents, index, config)
        cache |= layer_cache
        x = g.op("Add", x, g.linear(f"{layer}.attention.output", mixed))

        queries = g.linear(f"{layer}.cross.query", g.norm(f"{layer}.cross_norm", x))
        mixed = _attend_to_event(g, g.op("Gather", queries, row_of_slot), padding, index, config)
        mixed = g.op("Gather", mixed, slot_of_row)
        x = g.op("Add", x, g.linear(f"{layer}.cross.output", mixed))

        hidden = g.op("Relu", g.linear(f"{layer}.up", g.norm(f"{layer}.up_norm", x)))
        x = g.op("Add", x, g.linear(f"{layer}.down", hidden))

    state = g.linear("decoder.output", g.norm("decoder.norm", x))
    matrix, bias = _band_weights(g, config.bands[0])
    if config.cutoffs:
        matrix = g.op("Concat", matrix, g.weight("decoder.band_weight"), axis=0)
        bias = g.op("Concat", bias, g.weight("decoder.band_bias"), axis=0)
    head = g.op("LogSoftmax", g.op("Gemm", state, matrix, bias, transB=1))
    return {"head": head, "state": state, **cache}


def _bands(g: GraphBuilder, config: BandedConfig) -> dict[str, str]:
    """States to log-probabilities within each band of rare words."""
    outputs = {}
    for index, band in enumerate(config.bands[1:]):
        state = g.input(f"state.{index}", "F32", [f"rows.{index}", config.width])
        logits = g.op("Gemm", state, *_band_weights(g, band), transB=1)
        outputs[f"band.{index}"] = g.op("LogSoftmax", logits)
    return outputs


def _band_weights(g: GraphBuilder, band: range) -> tuple[str, str]:
    integers = g.rows(g.weight("decoder.words.weight"), band)
    scales = g.rows(g.weight("decoder.words.weight.scale"), band)
    return g.dequantize(integers, scales, axis=0), g.rows(g.weight("decoder.word_bias"), band)


def _attend_to_event(
    g: GraphBuilder, queries: str, padding: str, index: int, config: BandedConfig
) -> str:
    """Turn queries of (events, slots, width) into (events * slots, width)."""
    heads, size = config.heads, config.head_size
    keys = g.input(f"event_keys.{index}", "F32", ["events", heads, size, "length"])
    values = g.input(f"event_values.{index}", "F32", ["events", heads, "length", size])
    queries = g.op("Transpose", g.reshape(queries, 0, 0, heads, size), perm=[0, 2, 1, 3])
    weights = g.op("Softmax", g.op("Add", g.op("MatMul", queries, keys), padding))
    mixed = g.op("Transpose", g.op("MatMul", weights, values), perm=[0, 2, 1, 3])
    return g.reshape(mixed, -1, config.width)


def _attend_to_past(
    g: GraphBuilder, projected: str, parents: str, index: int, config: BandedConfig
) -> tuple[str, dict[str, str]]:
    """Attend to a row's own few words by sums, which beat hundreds of tiny matrix products."""
    heads, size = config.heads, config.head_size
    query, *newest = (g.reshape(x, 1, -1, heads, size) for x in g.split(projected, 3))
    cache = {}
    for part, new in zip(("keys", "values"), newest, strict=True):
        past = g.input(f"past_{part}.{index}", "F32", ["depth", "old_rows", heads, size])
        cache[f"{part}.{index}"] = g.op(
            "Concat", g.op("Gather", past, parents, axis=1), new, axis=0
        )
    keys, values = cache.values()
    scores = g.op("ReduceSum", g.op("Mul", keys, query), g.constant([3]))  # (depth, rows, heads, 1)
    weights = g.op("Softmax", g.op("Mul", scores, g.constant(size**-0.5, "float32")), axis=0)
    mixed = g.op("ReduceSum", g.op("Mul", values, weights), g.constant([0]))
    return g.reshape(mixed, -1, config.width), cache
