"""Writes a small ONNX model without the onnx package. The numbers are the field numbers of onnx.proto."""

from __future__ import annotations

import struct
from typing import Mapping, Sequence

from .reference import Case, Tensor

# The pair that every ONNX Runtime from 1.8.1 on reads.
_IR_VERSION = 7
_OPSET = 13
_FLOAT = 1
_OPERATORS = {"add": "Add", "matmul": "MatMul", "conv": "Conv"}


def model(cases: Mapping[str, Case]) -> bytes:
    """Each case is a node with an input `NAME_input`, a constant, and an output `NAME`."""
    graph = _field(2, "smoke")
    for name, case in cases.items():
        fed, constant = f"{name}_input", f"{name}_constant"
        node = _field(1, fed) + _field(1, constant) + _field(2, name) + _field(3, name) + _field(4, _OPERATORS[name])
        graph += _field(1, node) + _field(5, _tensor(constant, case.inputs[1]))
        graph += _field(11, _value(fed, case.inputs[0].shape)) + _field(12, _value(name, case.expected.shape))
    return _field(1, _IR_VERSION) + _field(7, graph) + _field(8, _field(2, _OPSET))


def _tensor(name: str, tensor: Tensor) -> bytes:
    data = struct.pack(f"<{len(tensor.values)}f", *tensor.values)
    return b"".join(_field(1, size) for size in tensor.shape) + _field(2, _FLOAT) + _field(8, name) + _field(9, data)


def _value(name: str, shape: Sequence[int]) -> bytes:
    dimensions = b"".join(_field(1, _field(1, size)) for size in shape)
    return _field(1, name) + _field(2, _field(1, _field(1, _FLOAT) + _field(2, dimensions)))


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + _varint(number >> 7)
