"""The compact network as three ONNX graphs. `models/compact/network.py` is their reference."""

from pathlib import Path

from ifthen.models.compact.config import (
    DECODER_FILE,
    ENCODER_FILE,
    ENDING_FILE,
    FARTHEST,
    QUERY_LIMIT,
    CompactConfig,
)
from ifthen.models.compact.network import GIST_SCALE, POINTER_WIDTH, PRODUCT_SCALE
from ifthen.models.compact.weights import Weights, with_signed
from ifthen.training.compact.onnx_builder import GraphBuilder, external
from ifthen.training.compact.onnx_layers import Slots, decoder_layers, decoder_memory, encoder_layer

_TYPES = {"float32": "F32", "uint8": "U8", "int8": "I8", "int64": "I64"}


def write_graphs(config: CompactConfig, weights: Weights, folder: Path) -> None:
    """Write graphs that name their weights, which the runtime unpacks and hands over."""
    weights = with_signed(weights) if config.bits < 8 else weights
    described = {
        name: external(name, _TYPES[x.dtype.name], x.shape, location=name, length=x.nbytes)
        for name, x in weights.items()
    }
    for name, build in (ENCODER_FILE, _encoder), (DECODER_FILE, _decoder), (ENDING_FILE, _ending):
        graph = GraphBuilder(described)
        graph.save(folder / name, build(graph, config))


def _encoder(g: GraphBuilder, config: CompactConfig) -> dict[str, str]:
    """Texts of one length to what the decoder needs of them, and the critic's log-odds."""
    pieces, marks = (g.input(name, "I64", ["events", "length"]) for name in ("pieces", "marks"))
    places = g.input("places", "I64", ["length"])
    distances = g.op("Sub", places, g.op("Unsqueeze", places, g.constant([1])))
    distances = g.op("Clip", distances, g.constant(-FARTHEST), g.constant(FARTHEST))
    distances = g.op("Add", distances, g.constant(FARTHEST))
    bias = g.op("Gather", g.op("Transpose", g.weight("encoder.distance_bias")), distances, axis=1)
    bias = g.op("Add", bias, g.input("mask", "F32", ["events", 1, "length", "length"]))

    x = g.op("Add", g.embed("encoder.pieces", pieces), g.embed("encoder.positions", places))
    x = g.norm("encoder.norm", x, config.encoder_epsilon)
    for index in range(config.encoder_layers):
        if index == config.marked_layer:
            x = g.op("Add", x, g.op("Gather", g.weight("encoder.marks"), marks))
        x = encoder_layer(g, index, x, config.encoder_heads, config.encoder_epsilon, bias)
    x = g.norm("decoder.memory_norm", x)

    means = g.op("MatMul", g.input("pooling", "F32", ["events", 3, "length"]), x)
    text, person_x, tail = g.split(g.reshape(means, 0, -1), 3)
    keys = g.op("Mul", g.linear("decoder.pointer_key", x), _number(g, POINTER_WIDTH**-0.5))
    gist = g.integer_linear("decoder.gist", g.op("Concat", text, person_x, axis=1))
    both = g.op("Mul", g.op("Add", text, person_x), _number(g, GIST_SCALE))
    own = g.reshape(g.integer_linear("decoder.relation_gists", both), 0, -1, config.width)
    return {
        "mean": text,
        "critic": g.linear("critic", tail),
        "gist": g.op("Add", own, g.reshape(gist, 0, 1, -1)),
        "pointer_keys": g.op("Transpose", keys, perm=[0, 2, 1]),
        "pointer_words": g.op("Gather", g.weight("decoder.word_of_piece"), pieces),
        **decoder_memory(g, x, config, in_integers=True),
    }


def _decoder(g: GraphBuilder, config: CompactConfig) -> dict[str, str]:
    """One step: each row's last word to its state, the next word's chances, and the cache."""
    words, relations, parents, events = (
        g.input(name, "I64", ["rows"]) for name in ("words", "relations", "parents", "events")
    )
    x = g.op("Mul", g.embed("decoder.words", words), _number(g, config.word_scale))
    gists = g.input("gist", "F32", ["events", config.relations, config.width])
    first_gists = g.op("Mul", events, g.constant(config.relations))
    for table, index in (
        (g.weight("decoder.relations"), relations),
        (g.weight("decoder.positions"), g.input("position", "I64", [1])),
        (g.reshape(gists, -1, config.width), g.op("Add", first_gists, relations)),
    ):
        x = g.op("Add", x, g.op("Gather", table, index))
    slots = Slots.of(g)
    x, cache = decoder_layers(g, x, parents, slots, config, in_integers=True)
    state, limit = g.norm("decoder.norm", x), _number(g, QUERY_LIMIT)
    rounded = g.rounded(state)
    query = g.op("Tanh", g.op("Div", g.rounded_linear("decoder.output", rounded), limit))
    query = g.op("Mul", query, limit)
    logits = g.logits("decoder.words", g.rounded(query), "decoder.word_bias")
    logits = g.shaped(logits, "rows", config.words)

    pointers = g.rounded_linear("decoder.pointer_query", rounded)
    pointers = g.op("Gather", pointers, slots.row_of_slot)
    keys = g.input("pointer_keys", "F32", ["events", POINTER_WIDTH, "length"])
    bonuses = g.op("Flatten", g.op("MatMul", pointers, keys), axis=2)
    pointed = g.op("Gather", g.input("pointer_words", "I64", ["events", "length"]), events)
    bonuses = g.op("Gather", bonuses, slots.slot_of_row)
    logits = g.op("ScatterElements", logits, pointed, bonuses, axis=1, reduction="add")
    log_probs = g.op("LogSoftmax", g.shaped(logits, "rows", config.words))
    return {"log_probs": log_probs, "state": state, "query": query, **cache}


def _ending(g: GraphBuilder, config: CompactConfig) -> dict[str, str]:
    """Some words, each after one of a step's rows, to the log-odds of `Decoder.ending`."""
    rows, words = (g.input(name, "I64", ["moves"]) for name in ("rows", "words"))
    state, query = (g.input(name, "F32", ["rows", config.width]) for name in ("state", "query"))
    vectors = g.embed("decoder.words", words)
    query = g.op("Gather", g.op("Mul", query, _number(g, PRODUCT_SCALE)), rows)
    features = (
        g.op("Gather", g.rounded(state), rows),
        g.rounded(g.op("Mul", vectors, _number(g, config.word_scale))),
        g.rounded(g.op("Mul", query, vectors)),
    )
    hidden = g.rounded_linear("decoder.ending_up", g.op("Concat", *features, axis=1))
    odds = g.linear("decoder.ending_down", g.op("Relu", hidden))
    return {"odds": g.op("Add", odds, g.op("Gather", g.weight("decoder.ending_bias"), words))}


def _number(g: GraphBuilder, value: float) -> str:
    return g.constant(value, "float32")
