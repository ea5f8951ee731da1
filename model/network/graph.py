"""Writes an ONNX graph one operation at a time, and hands it to ONNX Runtime, which has int8 kernels for most CPUs."""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # ONNX Runtime reports to its maker, unless this is set before it starts

from typing import Any

import torch
from onnx import NodeProto, TensorProto, helper
from onnxruntime import InferenceSession, OrtValue, SessionOptions
from torch import Tensor

from model.network.int8 import LARGEST, Int8Matrix

Value = str  # the name of an input, or of an operation's result
_EXTENSIONS = "com.microsoft"
_EXTENDED = {"FastGelu", "MatMulIntegerToFloat", "MultiHeadAttention"}
_ZERO = torch.tensor(128, dtype=torch.uint8)  # the quick kernels want unsigned inputs


class Graph:
    def __init__(self, *inputs: Value) -> None:
        self._inputs = inputs
        self._nodes: list[NodeProto] = []
        self._constants: dict[Value, OrtValue] = {}

    def _named(self, value: Value | Tensor) -> Value:
        if isinstance(value, Value):
            return value
        name = f"constant {len(self._constants)}"
        self._constants[name] = OrtValue.ortvalue_from_numpy(value.detach().numpy().copy())
        return name

    def _add(self, kind: str, inputs: tuple[Value | Tensor, ...], count: int, **attributes: Any) -> list[Value]:
        outputs = [f"{kind} {len(self._nodes)}.{place}" for place in range(count)]
        domain = _EXTENSIONS if kind in _EXTENDED else ""
        self._nodes.append(helper.make_node(kind, [*map(self._named, inputs)], outputs, domain=domain, **attributes))
        return outputs

    def __call__(self, kind: str, *inputs: Value | Tensor, **attributes: Any) -> Value:
        return self._add(kind, inputs, 1, **attributes)[0]

    def split(self, vectors: Value, parts: int) -> list[Value]:
        return self._add("Split", (vectors,), parts, axis=-1, num_outputs=parts)

    def product(self, rows: Value, matrix: Int8Matrix) -> Value:
        """[..., inputs] → [..., outputs]"""
        evened = self("Mul", rows, matrix.before)
        peaks = self("Max", self("ReduceMax", self("Abs", evened), torch.tensor([-1])), torch.tensor(1e-20))
        step = torch.tensor(1 / LARGEST)
        integers = self("QuantizeLinear", self("Div", evened, peaks), step, _ZERO)
        outputs = self("Mul", self("MatMulIntegerToFloat", integers, matrix.integers, step, matrix.after, _ZERO), peaks)
        if len(matrix.kept):
            kept = self("Gather", rows, matrix.kept, axis=-1)
            outputs = self("Add", outputs, self("MatMul", kept, matrix.kept_weights))
        return outputs if matrix.bias is None else self("Add", outputs, matrix.bias)

    def session(self, output: Value, threads: int) -> InferenceSession:
        options = SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.force_spinning_stop", "1")  # the decoder needs the cores next
        # Inside the graph's bytes, which the session holds on to, the weights would take their memory twice.
        options.add_external_initializers([*self._constants], [*self._constants.values()])
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in self._inputs],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, None)],
            [_announced(name, constant) for name, constant in self._constants.items()],
        )
        versions = [helper.make_opsetid("", 20), helper.make_opsetid(_EXTENSIONS, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        return InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


def _announced(name: Value, value: OrtValue) -> TensorProto:
    """A constant's type and shape, without its numbers."""
    constant = TensorProto(name=name, dims=value.shape(), data_type=value.element_type())
    constant.data_location = TensorProto.EXTERNAL
    constant.external_data.add(key="location", value=name)
    return constant
