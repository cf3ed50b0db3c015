"""Inputs, and the right answers in plain Python's float64: no framework or BLAS can be wrong in the same way."""

from __future__ import annotations

import itertools
import math
import random
import struct
from typing import Callable, NamedTuple, Sequence

from .events import CheckFailed

TOLERANCE = 0.01
"""Of the largest output. Devices compute fp32 convolutions in HF32 or TF32, which have fp16's precision."""


class Tensor(NamedTuple):
    shape: tuple[int, ...]
    values: list[float]


class Case(NamedTuple):
    inputs: tuple[Tensor, Tensor]
    expected: Tensor


def generator(seed: int) -> Callable[..., Tensor]:
    """Takes a shape, and gives values between -1 and 1 that fp32 holds exactly."""
    source = random.Random(seed)

    def tensor(*shape: int) -> Tensor:
        values = (source.uniform(-1, 1) for _ in itertools.product(*map(range, shape)))
        return Tensor(shape, [struct.unpack("f", struct.pack("f", value))[0] for value in values])

    return tensor


def cases() -> dict[str, Case]:
    tensor = generator(0)
    operators = {
        "add": (add, tensor(16, 32), tensor(16, 32)),
        "matmul": (matmul, tensor(16, 32), tensor(32, 24)),
        "conv": (convolve, tensor(1, 3, 12, 10), tensor(8, 3, 3, 3)),
    }
    return {name: Case((left, right), compute(left, right)) for name, (compute, left, right) in operators.items()}


def add(left: Tensor, right: Tensor) -> Tensor:
    return Tensor(left.shape, [a + b for a, b in zip(left.values, right.values)])


def matmul(left: Tensor, right: Tensor) -> Tensor:
    (rows, inner), columns = left.shape, right.shape[1]
    values = [
        math.fsum(left.values[row * inner + k] * right.values[k * columns + column] for k in range(inner))
        for row, column in itertools.product(range(rows), range(columns))
    ]
    return Tensor((rows, columns), values)


def convolve(image: Tensor, weights: Tensor) -> Tensor:
    """One NCHW image, stride 1, no padding."""
    (_, channels, height, width), (filters, _, size, _) = image.shape, weights.shape
    shape = (1, filters, height - size + 1, width - size + 1)
    window = list(itertools.product(range(channels), range(size), range(size)))
    values = [
        math.fsum(
            image.values[(c * height + y + i) * width + x + j] * weights.values[f * len(window) + offset]
            for offset, (c, i, j) in enumerate(window)
        )
        for f, y, x in itertools.product(*map(range, shape[1:]))
    ]
    return Tensor(shape, values)


def framed(image: Tensor, width: int) -> Tensor:
    """One NCHW image with zeros around it."""
    _, channels, rows, columns = image.shape
    values = [
        image.values[(c * rows + y) * columns + x] if 0 <= y < rows and 0 <= x < columns else 0.0
        for c, y, x in itertools.product(range(channels), range(-width, rows + width), range(-width, columns + width))
    ]
    return Tensor((1, channels, rows + 2 * width, columns + 2 * width), values)


def windows(image: Tensor, size: int) -> Tensor:
    """One square NHWC map, cut into windows, of which the last ones are filled up with zeros."""
    _, side, _, channels = image.shape
    starts = range(0, side, size)
    values = [
        image.values[((top + y) * side + left + x) * channels + c] if top + y < side and left + x < side else 0.0
        for top, left, y, x, c in itertools.product(starts, starts, range(size), range(size), range(channels))
    ]
    return Tensor((len(starts) ** 2, size, size, channels), values)


def compare(shape: Sequence[int], values: Sequence[float], expected: Tensor) -> str:
    """Raise unless the values are right, and else say how near they are."""
    if tuple(shape) != expected.shape:
        raise CheckFailed(f"the result has the shape {tuple(shape)}, not {expected.shape}", "wrong-values")
    if not all(map(math.isfinite, values)):
        raise CheckFailed("the result holds NaN or infinity", "wrong-values")
    error = max(abs(a - b) for a, b in zip(values, expected.values)) / max(map(abs, expected.values))
    if error > TOLERANCE:
        raise CheckFailed(f"the result is off by {error:.1%}, and {TOLERANCE:.0%} is allowed", "wrong-values")
    return f"error {error:.0e}"
