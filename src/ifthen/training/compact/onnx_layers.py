"""The layers of `models/layers.py` as ONNX operators."""

from typing import NamedTuple, Protocol

from ifthen.training.compact.onnx_builder import GraphBuilder


class DecoderShape(Protocol):
    """The sizes of a decoder."""

    @property
    def layers(self) -> int: ...
    @property
    def width(self) -> int: ...
    @property
    def heads(self) -> int: ...
    @property
    def head_size(self) -> int: ...


class Slots(NamedTuple):
    """An event's rows are gathered into its slots, so that they share its keys and values."""

    row_of_slot: str
    slot_of_row: str

    @classmethod
    def of(cls, g: GraphBuilder) -> "Slots":
        return cls(
            g.input("row_of_slot", "I64", ["events", "slots"]),
            g.input("slot_of_row", "I64", ["rows"]),
        )


def encoder_layer(
    g: GraphBuilder, index: int, x: str, heads: int, epsilon: float, attention_bias: str = ""
) -> str:
    layer = f"encoder.layers.{index}"

    def add_and_norm(norm: str, x: str, linear: str, hidden: str) -> str:
        # The runtime's fused SkipLayerNormalization takes five times as long.
        return g.norm(norm, g.op("Add", g.integer_linear(linear, hidden), x), epsilon)

    projected = g.split(g.integer_product(f"{layer}.attention.query_key_value", x), 3)
    bias = g.weight(f"{layer}.attention.query_key_value.bias")
    mixed = g.op("MultiHeadAttention", *projected, bias, "", attention_bias, num_heads=heads)
    x = add_and_norm(f"{layer}.attention_norm", x, f"{layer}.attention.output", mixed)
    hidden = g.op("BiasGelu", g.integer_product(f"{layer}.up", x), g.weight(f"{layer}.up.bias"))
    return add_and_norm(f"{layer}.output_norm", x, f"{layer}.down", hidden)


def decoder_memory(
    g: GraphBuilder, x: str, config: DecoderShape, *, in_integers: bool
) -> dict[str, str]:
    """Turn the encoder's states into each decoder layer's keys and values."""
    linear = g.integer_linear if in_integers else g.linear
    outputs = {}
    for index in range(config.layers):
        projected = g.split(linear(f"decoder.layers.{index}.cross.key_value", x), 2)
        keys, values = (g.reshape(part, 0, 0, config.heads, -1) for part in projected)
        keys = g.op("Mul", keys, g.constant(config.head_size**-0.5, "float32"))
        outputs[f"event_keys.{index}"] = g.op("Transpose", keys, perm=[0, 2, 3, 1])
        outputs[f"event_values.{index}"] = g.op("Transpose", values, perm=[0, 2, 1, 3])
    return outputs


def decoder_layers(
    g: GraphBuilder,
    x: str,
    parents: str,
    slots: Slots,
    config: DecoderShape,
    *,
    in_integers: bool,
) -> tuple[str, dict[str, str]]:
    """Take each row one word further, and return its state and the cache."""
    linear, after_norm = (g.integer_linear, g.bounded_linear) if in_integers else (g.linear,) * 2
    padding = g.input("padding", "F32", ["events", 1, 1, "length"])

    cache: dict[str, str] = {}
    for index in range(config.layers):
        layer = f"decoder.layers.{index}"
        normed = g.norm(f"{layer}.attention_norm", x)
        projected = after_norm(f"{layer}.attention.query_key_value", normed)
        mixed, layer_cache = _attend_to_past(g, projected, parents, index, config)
        cache |= layer_cache
        x = g.op("Add", x, linear(f"{layer}.attention.output", mixed))

        queries = after_norm(f"{layer}.cross.query", g.norm(f"{layer}.cross_norm", x))
        mixed = _attend_to_event(
            g, g.op("Gather", queries, slots.row_of_slot), padding, index, config
        )
        mixed = g.op("Gather", mixed, slots.slot_of_row)
        x = g.op("Add", x, linear(f"{layer}.cross.output", mixed))

        hidden = g.op("Relu", after_norm(f"{layer}.up", g.norm(f"{layer}.up_norm", x)))
        x = g.op("Add", x, linear(f"{layer}.down", hidden))
    return x, cache


def _attend_to_event(
    g: GraphBuilder, queries: str, padding: str, index: int, config: DecoderShape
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
    g: GraphBuilder, projected: str, parents: str, index: int, config: DecoderShape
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
