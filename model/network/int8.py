"""Multiplies by the encoder's frozen matrices in 8-bit integers.

Plain int8 ruins these encoders, because a few input features are far larger than the rest. So the largest stay in
float32 (Dettmers et al. 2022), and the others are evened out against the weights (Xiao et al. 2023). Each token has
its own scale, so a text's vectors do not depend on its batch.
"""

from collections.abc import Sequence
from typing import Any

import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn

INT8_SAMPLES = 16  # texts, on which the sizes of the features are measured
_LARGEST = 127
_KEPT_IN_FLOAT = 16
_NEVER_ZERO = torch.tensor(1e-20)


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Each row as integers, and its scale [rows, 1]. Overwrites `rows`."""
    scales = torch.add(_NEVER_ZERO, rows.abs().amax(1, keepdim=True), alpha=1 / _LARGEST)
    return rows.div_(scales).round_().to(torch.int8), scales


def _product(rows: Tensor, before: Tensor, matrix: Tensor, after: Tensor) -> Tensor:
    """(rows × before) @ matrix × after, where `matrix` is int8."""
    integers, scales = _rounded(rows * before)
    return torch._int_mm(integers, matrix).float().mul_(scales).mul_(after)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, before: Tensor, matrix: Tensor, after: Tensor) -> Tensor:
        context.transposed = after, matrix.T, before
        return _product(rows, before, matrix, after)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None, None]:
        return _product(gradient, *context.transposed), None, None, None


class _Int8Layer(nn.Module):
    """`peaks` is the largest size of each input feature on some ordinary texts."""

    @torch.no_grad()
    def __init__(self, layers: Sequence[LoraLayer], peaks: Tensor) -> None:
        super().__init__()
        weight = torch.cat([layer.weight for layer in layers])
        self.bias = None if layers[0].bias is None else torch.cat([layer.bias for layer in layers])
        peaks = peaks.clamp(min=peaks.median() / 2 + 1e-12)
        self.kept = peaks.topk(min(_KEPT_IN_FLOAT, len(peaks) // 2)).indices
        self.kept_weights = weight.index_select(1, self.kept).T.contiguous()
        evening = (peaks / weight.abs().amax(0).clamp(min=1e-12)).sqrt()
        self.before = (1 / evening).index_fill(0, self.kept, 0)
        integers, scales = _rounded(weight.mul_(evening.index_fill(0, self.kept, 0)))
        self.weight, self.after = integers.T, scales[:, 0]  # T5 looks at the type of `weight`

    def _shaped(self, outputs: Tensor, inputs: Tensor) -> Tensor:
        return (outputs if self.bias is None else outputs.add_(self.bias)).view(*inputs.shape[:-1], -1)


class Int8WithAdapter(_Int8Layer):
    """For training: the adapter stays in float32, and the gradient passes back through the matrix in int8."""

    def __init__(self, layer: LoraLayer, peaks: Tensor) -> None:
        super().__init__([layer], peaks)
        self.lora_A, self.lora_B = layer.lora_A, layer.lora_B  # peft's names, so that saved weights match
        self.scale, self.picks = layer.scaling["default"], nn.functional.one_hot(self.kept, len(peaks)).float()

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        # One thin product serves both the adapter and the kept features.
        down = torch.cat([self.lora_A["default"].weight * self.scale, self.picks])
        up = torch.cat([self.lora_B["default"].weight.T, self.kept_weights])
        outputs = _Product.apply(rows, self.before, self.weight, self.after)
        return self._shaped(outputs.addmm_(rows @ down.T, up), inputs)


class Int8Merged(_Int8Layer):
    """For solving. Layers that read one input, such as query, key and value, are one product.

    This stands in for the first of them, and `followers` hand on the others' shares.
    """

    def __init__(self, layers: Sequence[LoraLayer], peaks: Tensor) -> None:
        super().__init__(layers, peaks)
        self.widths = [len(layer.weight) for layer in layers]
        self.shares: list[Tensor] = []
        self.followers = [_Follower(self.shares) for _ in layers[1:]]

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        outputs = _product(rows, self.before, self.weight, self.after)
        outputs.addmm_(rows.index_select(1, self.kept), self.kept_weights)
        first, *self.shares[:] = self._shaped(outputs, inputs).split_with_sizes(self.widths, -1)
        return first


class _Follower(nn.Module):
    def __init__(self, shares: list[Tensor]) -> None:
        super().__init__()
        self.shares = shares

    def forward(self, inputs: Tensor) -> Tensor:
        return self.shares.pop(0)
