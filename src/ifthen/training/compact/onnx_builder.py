"""Writes ONNX graphs whose weights stay in the model's safetensors files."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from ifthen.models.compact.config import QUERY_LIMIT
from ifthen.models.compact.weights import ZERO_POINT

_TYPES = {
    "F32": TensorProto.FLOAT,
    "U8": TensorProto.UINT8,
    "I8": TensorProto.INT8,
    "I64": TensorProto.INT64,
}
_RUNTIME_OPS = ("BiasGelu", "MatMulIntegerToFloat", "MultiHeadAttention")

Attribute = int | float | str | Sequence[int] | TensorProto


def external(name: str, dtype: str, shape: Sequence[int], **place: str | int) -> TensorProto:
    """Describe a weight that the graph does not hold: its `location`, `offset` and `length`."""
    tensor = TensorProto(name=name, data_type=_TYPES[dtype], dims=shape)
    tensor.data_location = TensorProto.EXTERNAL
    for key, value in place.items():
        tensor.external_data.add(key=key, value=str(value))
    return tensor


class GraphBuilder:
    """Adds operators one at a time. Values are passed around by name."""

    def __init__(self, weights: Mapping[str, TensorProto]) -> None:
        self._weights = weights
        self._nodes: list[NodeProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._shapes: list[ValueInfoProto] = []
        self._initializers: dict[str, TensorProto] = {}

    def input(self, name: str, kind: str, shape: Sequence[str | int]) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, _TYPES[kind], shape))
        return name

    def shaped(self, x: str, *shape: str | int) -> str:
        """State a shape that the runtime cannot infer, so that it can work in place."""
        self._shapes.append(helper.make_tensor_value_info(x, TensorProto.FLOAT, shape))
        return x

    def op(self, kind: str, *inputs: str, **attributes: Attribute) -> str:
        return self._add(kind, inputs, 1, attributes)[0]

    def split(self, x: str, parts: int) -> list[str]:
        return self._add("Split", [x], parts, {"axis": -1, "num_outputs": parts})

    def top(self, x: str, k: str) -> list[str]:
        """Return the `k` greatest of each row in any order, and their columns."""
        return self._add("TopK", [x, k], 2, {"sorted": 0})

    def reshape(self, x: str, *shape: int) -> str:
        return self.op("Reshape", x, self.constant(shape))

    def rows(self, x: str, span: range) -> str:
        return self.op("Slice", x, self.constant([span.start]), self.constant([span.stop]))

    def constant(self, value: ArrayLike, dtype: str = "int64") -> str:
        name = f"{dtype}:{value!s}"
        self._initializers[name] = numpy_helper.from_array(np.array(value, dtype), name)
        return name

    def weight(self, name: str) -> str:
        self._initializers[name] = self._weights[name]
        return name

    def dequantize(self, integers: str, scales: str, *, axis: int) -> str:
        """Return a matrix in floats. The runtime works it out once, on loading."""
        zero = numpy_helper.from_array(np.array([ZERO_POINT], np.uint8))
        zeros = self.op("ConstantOfShape", self.op("Shape", scales), value=zero)
        return self.op("DequantizeLinear", integers, scales, zeros, axis=axis)

    def embed(self, table: str, ids: str) -> str:
        integers = self.op("Gather", self.weight(f"{table}.weight"), ids)
        scales = self.op("Gather", self.weight(f"{table}.weight.scale"), ids)
        floats = self.op("Cast", integers, to=TensorProto.FLOAT)
        centred = self.op("Sub", floats, self.constant(ZERO_POINT, "float32"))
        return self.op("Mul", centred, self.op("Unsqueeze", scales, self.constant([-1])))

    def norm(self, name: str, x: str, epsilon: float = 1e-5) -> str:
        gain, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", x, gain, bias, epsilon=epsilon)

    def linear(self, name: str, x: str) -> str:
        """Apply a layer in floats."""
        integers, scales = self.weight(f"{name}.weight"), self.weight(f"{name}.weight.scale")
        product = self.op("MatMul", x, self.dequantize(integers, scales, axis=1))
        return self.op("Add", product, self.weight(f"{name}.bias"))

    def integer_product(self, name: str, x: str) -> str:
        """Multiply by a layer's weights in integers, leaving out its bias.

        Each row gets a scale of its own. The runtime's dynamic quantisation takes one scale for
        the whole batch, which would make a result depend on its neighbours.
        """
        largest = self.op("ReduceMax", self.op("Abs", x), self.constant([-1]))
        rounded = self.rounded(self.op("Div", x, largest), limit=1)
        return self.op("Mul", self._multiply(rounded, 1, self.integers(name)), largest)

    def integer_linear(self, name: str, x: str) -> str:
        return self.op("Add", self.integer_product(name, x), self.weight(f"{name}.bias"))

    def rounded(self, x: str, limit: float = QUERY_LIMIT) -> str:
        """Round numbers that stay within `limit`, such as a norm's, by one fixed scale."""
        return self.op("QuantizeLinear", x, *self._scale(limit))

    def rounded_linear(self, name: str, rounded: str) -> str:
        """Apply a layer to what `rounded` gave."""
        bias = self.weight(f"{name}.bias")
        return self._multiply(rounded, QUERY_LIMIT, self.integers(name), bias)

    def logits(self, table: str, rounded: str, bias: str) -> str:
        """Multiply what `rounded` gave by each vector of a table."""
        vectors, *scaling = self.integers(table)
        matrix = self.op("Transpose", vectors), *scaling
        return self._multiply(rounded, QUERY_LIMIT, matrix, self.weight(bias))

    def bounded_linear(self, name: str, x: str) -> str:
        return self.rounded_linear(name, self.rounded(x))

    def integers(self, name: str) -> tuple[str, str, str]:
        """Return a layer's matrix, its scales and its zero point, signed if it can be."""
        scales = self.weight(f"{name}.weight.scale")
        if f"{name}.weight.signed" not in self._weights:
            return self.weight(f"{name}.weight"), scales, self.constant(ZERO_POINT, "u1")
        doubled = self.op("Add", scales, scales)
        return self.weight(f"{name}.weight.signed"), doubled, self.constant(0, "i1")

    def save(self, path: Path, outputs: Mapping[str, str]) -> None:
        for name, value in outputs.items():
            self._nodes.append(helper.make_node("Identity", [value], [name]))
        results = [ValueInfoProto(name=name) for name in outputs]
        initializers = list(self._initializers.values())
        graph = helper.make_graph(self._nodes, path.stem, self._inputs, results, initializers)
        graph.value_info.extend(self._shapes)
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, ir_version=9, opset_imports=opsets)
        path.write_bytes(model.SerializeToString())

    def _scale(self, limit: float) -> tuple[str, str]:
        return self.constant(limit / (ZERO_POINT - 1), "float32"), self.constant(ZERO_POINT, "u1")

    def _multiply(self, rounded: str, limit: float, integers: Sequence[str], *bias: str) -> str:
        (step, zero), (matrix, scales, centre) = self._scale(limit), integers
        return self.op("MatMulIntegerToFloat", rounded, matrix, step, scales, zero, centre, *bias)

    def _add(
        self, kind: str, inputs: Sequence[str], count: int, attributes: Mapping[str, Attribute]
    ) -> list[str]:
        outputs = [f"{kind}{len(self._nodes)}.{index}" for index in range(count)]
        node = helper.make_node(kind, inputs, outputs)
        node.domain = "com.microsoft" if kind in _RUNTIME_OPS else ""
        node.attribute.extend(helper.make_attribute(*item) for item in attributes.items())
        self._nodes.append(node)
        return outputs
