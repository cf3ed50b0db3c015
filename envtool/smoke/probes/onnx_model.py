"""Writes the suites' ONNX models. The numbers are the field numbers of onnx.proto."""

from __future__ import annotations

import struct
from typing import Iterable, Mapping, NamedTuple, Sequence

from . import reference
from .protobuf import field
from .reference import Case, Tensor

# The pair that every ONNX Runtime from 1.8.1 on reads.
_IR_VERSION = 7
_OPSET = 13
FLOAT, INT64 = 1, 7
_OPERATORS = {"add": "Add", "matmul": "MatMul", "conv": "Conv"}


class Network(NamedTuple):
    """A model with one input, `input`, and one output, `output`."""

    model: bytes
    input: Tensor
    expected: Tensor


def side_by_side(cases: Mapping[str, Case]) -> bytes:
    """Each case is a node with an input `NAME_input`, a constant, and an output `NAME`."""
    return model(
        [node(_OPERATORS[name], [f"{name}_input", f"{name}_constant"], name) for name in cases],
        [_floats(f"{name}_constant", case.inputs[1]) for name, case in cases.items()],
        [value(f"{name}_input", case.inputs[0].shape) for name, case in cases.items()],
        [value(name, case.expected.shape) for name, case in cases.items()],
    )


def network() -> Network:
    """A convolution, an addition and a matrix product in a row."""
    tensor = reference.generator(1)
    image, kernels, offsets, matrix = tensor(1, 3, 12, 10), tensor(8, 3, 3, 3), tensor(1, 8, 10, 8), tensor(8, 6)
    summed = reference.add(reference.convolve(image, kernels), offsets)
    expected = Tensor((1, 8, 10, 6), reference.matmul(Tensor((80, 8), summed.values), matrix).values)
    nodes = [
        node(
            "Conv",
            ["input", "kernels"],
            "features",
            kernel_shape=[3, 3],
            strides=[1, 1],
            dilations=[1, 1],
            pads=[0] * 4,
        ),
        node("Add", ["features", "offsets"], "summed"),
        node("MatMul", ["summed", "matrix"], "output"),
    ]
    constants = [_floats("kernels", kernels), _floats("offsets", offsets), _floats("matrix", matrix)]
    return _network(nodes, constants, image, expected)


def window_partition() -> Network:
    """As SAM's encoder does it: an NHWC map is padded to whole windows, and then cut into them."""
    image, window = reference.generator(2)(1, 16, 16, 32), 7
    nodes = [
        node("Pad", ["input", "pads"], "padded"),
        node("Reshape", ["padded", "grid"], "gridded"),
        node("Transpose", ["gridded"], "ordered", perm=[0, 1, 3, 2, 4, 5]),
        node("Reshape", ["ordered", "windows"], "output"),
    ]
    constants = [
        integers("pads", [0, 0, 0, 0, 0, 5, 5, 0]),
        integers("grid", [1, 3, window, 3, window, 32]),
        integers("windows", [9, window, window, 32]),
    ]
    return _network(nodes, constants, image, reference.windows(image, window))


def model(
    nodes: Iterable[bytes], constants: Iterable[bytes], inputs: Iterable[bytes], outputs: Iterable[bytes]
) -> bytes:
    return field(1, _IR_VERSION) + field(7, graph(nodes, constants, inputs, outputs)) + field(8, field(2, _OPSET))


def graph(*parts: Iterable[bytes | memoryview]) -> bytes:
    """Of its nodes, its constants, its inputs and its outputs."""
    return field(2, "envtool") + b"".join(field(key, each) for key, part in zip((1, 5, 11, 12), parts) for each in part)


def node(operator: str, inputs: Sequence[str], output: str, **lists: Sequence[int]) -> bytes:
    attributes = [field(1, name) + b"".join(field(8, n) for n in each) + field(20, 7) for name, each in lists.items()]
    head = b"".join(field(1, name) for name in inputs) + field(2, output) + field(3, output) + field(4, operator)
    return head + b"".join(field(5, attribute) for attribute in attributes)


def value(name: str, shape: Sequence[int], kind: int = FLOAT) -> bytes:
    dimensions = b"".join(field(1, field(1, size)) for size in shape)
    return field(1, name) + field(2, field(1, field(1, kind) + field(2, dimensions)))


def constant(name: str, shape: Sequence[int], kind: int, data: bytes) -> bytes:
    return b"".join(field(1, size) for size in shape) + field(2, kind) + field(8, name) + field(9, data)


def integers(name: str, values: Sequence[int]) -> bytes:
    return constant(name, [len(values)], INT64, struct.pack(f"<{len(values)}q", *values))


def _floats(name: str, tensor: Tensor) -> bytes:
    return constant(name, tensor.shape, FLOAT, struct.pack(f"<{len(tensor.values)}f", *tensor.values))


def _network(nodes: list[bytes], constants: list[bytes], fed: Tensor, expected: Tensor) -> Network:
    return Network(
        model(nodes, constants, [value("input", fed.shape)], [value("output", expected.shape)]), fed, expected
    )
