"""A block like those of a YOLO detector. Its weights are fused on the device, which is where missing kernels show."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

from . import reference
from .reference import Tensor

_EPSILON = 1e-3
_CHANNELS = ((3, 8, 3), (8, 8, 3), (16, 6, 1))
"""The inputs, the outputs and the kernel's size of the stem, the bottleneck and the head."""


class _Weights(NamedTuple):
    kernels: Tensor
    weight: Tensor
    bias: Tensor
    running_mean: Tensor
    running_var: Tensor


def _weights() -> list[_Weights]:
    tensor, layers = reference.generator(3), []
    for inputs, outputs, size in _CHANNELS:
        kernels, weight, bias, mean = tensor(outputs, inputs, size, size), *(tensor(outputs) for _ in range(3))
        variance = Tensor((outputs,), [(2 + value) * inputs for value in tensor(outputs).values])
        layers.append(_Weights(kernels, weight, bias, mean, variance))
    return layers


def build(torch: Any) -> Any:
    block = torch.nn.ModuleList()
    for (inputs, outputs, size), weights in zip(_CHANNELS, _weights()):
        conv = torch.nn.Conv2d(inputs, outputs, size, padding=size // 2, bias=False)
        norm = torch.nn.BatchNorm2d(outputs, _EPSILON)
        for target, values in zip((conv.weight, *(getattr(norm, name) for name in _Weights._fields[1:])), weights):
            target.copy_(torch.tensor(values.values).reshape(values.shape))
        block.append(torch.nn.Sequential(conv, norm))
    return block.eval()


def fuse(block: Any) -> list[Any]:
    """Fold each batch norm into its convolution, and return the new weights."""
    for conv, norm in block:
        scale = norm.weight / (norm.running_var + norm.eps).sqrt()
        conv.bias = type(conv.weight)(norm.bias - norm.running_mean * scale)
        conv.weight = type(conv.weight)(conv.weight * scale.reshape(-1, 1, 1, 1))
    return [conv.weight for conv, _ in block]


def forward(torch: Any, block: Any, image: Any) -> Any:
    stem, bottleneck, head = (conv for conv, _ in block)
    features = torch.nn.functional.silu(stem(image))
    refined = features + torch.nn.functional.silu(bottleneck(features))
    return torch.sigmoid(head(torch.cat([features, refined], 1)))


def case() -> tuple[Tensor, Tensor]:
    """An image, and what the block gives for it with its batch norms not fused."""
    image, (stem, bottleneck, head) = reference.generator(4)(1, 3, 8, 8), _weights()
    features = _layer(image, stem, gated=True)
    refined = reference.add(features, _layer(features, bottleneck, gated=True))
    return image, _layer(Tensor((1, 16, 8, 8), features.values + refined.values), head, gated=False)


def _layer(image: Tensor, weights: _Weights, *, gated: bool) -> Tensor:
    """A convolution and a batch norm, then SiLU or else a sigmoid."""
    result = reference.convolve(reference.framed(image, weights.kernels.shape[-1] // 2), weights.kernels)
    values = []
    for index, value in enumerate(result.values):
        weight, bias, mean, variance = (
            each.values[index * result.shape[1] // len(result.values)] for each in weights[1:]
        )
        normal = (value - mean) / math.sqrt(variance + _EPSILON) * weight + bias
        values.append((normal if gated else 1) / (1 + math.exp(-normal)))
    return Tensor(result.shape, values)
