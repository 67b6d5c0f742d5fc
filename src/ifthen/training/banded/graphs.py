"""The compact network as three ONNX graphs. `models/banded/network.py` is their reference.

The encoder's few rows make it bound by memory, so it multiplies in integers. The decoder's rows
come and go with the beams, so it stays in floats, where no rounding can amplify a difference.
"""

import json
from pathlib import Path

from onnx import TensorProto

from ifthen.models.banded.config import (
    BANDS_FILE,
    DECODER_FILE,
    ENCODER_FILE,
    WEIGHTS_FILE,
    BandedConfig,
)
from ifthen.models.banded.network import BERT_EPSILON
from ifthen.training.compact.onnx_builder import GraphBuilder, external
from ifthen.training.compact.onnx_layers import Slots, decoder_layers, decoder_memory, encoder_layer


def write_graphs(config: BandedConfig, folder: Path) -> None:
    """Write the graphs beside the weights that they point into."""
    for name, build in (ENCODER_FILE, _encoder), (DECODER_FILE, _decoder), (BANDS_FILE, _bands):
        graph = GraphBuilder(_weights_in(folder / WEIGHTS_FILE))
        if outputs := build(graph, config):
            graph.save(folder / name, outputs)


def _weights_in(path: Path) -> dict[str, TensorProto]:
    with path.open("rb") as file:
        size = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(size))
    weights = {}
    for name, entry in header.items():
        start, stop = entry["data_offsets"]
        place = {"location": path.name, "offset": 8 + size + start, "length": stop - start}
        weights[name] = external(name, entry["dtype"], entry["shape"], **place)
    return weights


def _encoder(g: GraphBuilder, config: BandedConfig) -> dict[str, str]:
    """Events of one length to their mean state, their gist, and each layer's keys and values."""
    pieces = g.input("pieces", "I64", ["events", "length"])
    places = g.input("places", "I64", ["length"])
    x = g.op("Add", g.embed("encoder.pieces", pieces), g.embed("encoder.positions", places))
    x = g.norm("encoder.norm", x, BERT_EPSILON)

    for index in range(config.encoder_layers):
        x = encoder_layer(g, index, x, config.encoder_heads, BERT_EPSILON)
    mean = g.op("ReduceMean", x, g.constant([1]), keepdims=0)
    outputs = {"mean": mean, "gist": g.linear("decoder.gist", mean)}
    return outputs | decoder_memory(g, x, config, in_integers=False)


def _decoder(g: GraphBuilder, config: BandedConfig) -> dict[str, str]:
    """One step: each row's last word to its state, its common words' scores, and the cache."""
    words, relations, parents = (
        g.input(name, "I64", ["rows"]) for name in ("words", "relations", "parents")
    )
    x = g.op("Mul", g.embed("decoder.words", words), g.constant(config.word_scale, "float32"))
    x = g.op("Add", x, g.embed("decoder.relations", relations))
    x = g.op("Add", x, g.embed("decoder.positions", g.input("position", "I64", [1])))
    x = g.op("Add", x, g.input("gist", "F32", ["rows", config.width]))
    x, cache = decoder_layers(g, x, parents, Slots.of(g), config, in_integers=False)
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
