"""Multiplies by the encoder's frozen matrices in 8-bit integers.

Plain int8 ruins these encoders, because a few input features are far larger than the rest. So the largest stay in
float32 (Dettmers et al. 2022), and the others are evened out against the weights (Xiao et al. 2023). Each token has
its own scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn

INT8_SAMPLES = 16  # texts, on which the sizes of the features are measured
LARGEST = 127
_IN_FLOAT_WHEN_TRAINING = 16
_NEVER_ZERO = torch.tensor(1e-20)


def feature_sizes(inputs: Tensor) -> Tensor:
    """How large each feature tends to be within its token. The fourth power gives weight to rare peaks."""
    rows = inputs.flatten(0, -2)
    return nn.functional.rms_norm(rows, rows.shape[1:]).square_().square_().mean(0) ** 0.25


def _rounded(rows: Tensor, in_pairs: bool = False) -> tuple[Tensor, Tensor]:
    """Each row as integers, and its scale [rows, 1]. Overwrites `rows`."""
    to_fit = torch.cat([rows, rows[:, :-1:2] + rows[:, 1::2]], 1) if in_pairs else rows
    scales = torch.add(_NEVER_ZERO, to_fit.abs().amax(1, keepdim=True), alpha=1 / LARGEST)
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


@dataclass(frozen=True)
class Int8Matrix:
    """Stands for: (rows × before) @ integers × after + rows[:, kept] @ kept_weights + bias"""

    before: Tensor
    integers: Tensor
    after: Tensor
    kept: Tensor
    kept_weights: Tensor
    bias: Tensor | None

    @staticmethod
    @torch.no_grad()
    def of(layers: Sequence[LoraLayer], sizes: Tensor, in_float: int, in_pairs: bool = False) -> "Int8Matrix":
        """The layers side by side. Of their input features, the `in_float` with the largest `sizes` stay in float32.

        Without VNNI, x86 adds each two neighbouring products in 16 bits, and clips the sum silently. With `in_pairs`
        two neighbouring weights add up to at most 128, so that inputs of up to 255 always fit.
        """
        weight = torch.cat([layer.weight for layer in layers])
        bias = None if layers[0].bias is None else torch.cat([layer.bias for layer in layers])
        sizes = sizes.clamp(min=sizes.median() / 2 + 1e-12)
        kept = sizes.topk(min(in_float, len(sizes) // 2)).indices
        kept_weights = weight.index_select(1, kept).T.contiguous()
        evening = (sizes / weight.square().mean(0).sqrt().clamp(min=1e-12)).sqrt()
        integers, scales = _rounded(weight.mul_(evening.index_fill(0, kept, 0)), in_pairs)
        return Int8Matrix((1 / evening).index_fill(0, kept, 0), integers.T, scales[:, 0], kept, kept_weights, bias)


class Int8WithAdapter(nn.Module):
    """For training: the adapter stays in float32, and the gradient passes back through the matrix in int8."""

    def __init__(self, layer: LoraLayer, sizes: Tensor) -> None:
        super().__init__()
        self.matrix = Int8Matrix.of([layer], sizes, _IN_FLOAT_WHEN_TRAINING)
        self.weight = self.matrix.integers  # T5 looks at its type
        self.lora_A, self.lora_B = layer.lora_A, layer.lora_B  # peft's names, so that saved weights match
        self.scale, self.picks = layer.scaling["default"], nn.functional.one_hot(self.matrix.kept, len(sizes)).float()

    def forward(self, inputs: Tensor) -> Tensor:
        rows, matrix = inputs.flatten(0, -2), self.matrix
        # One thin product serves both the adapter and the kept features.
        down = torch.cat([self.lora_A["default"].weight * self.scale, self.picks])
        up = torch.cat([self.lora_B["default"].weight.T, matrix.kept_weights])
        outputs = _Product.apply(rows, matrix.before, matrix.integers, matrix.after).addmm_(rows @ down.T, up)
        return (outputs if matrix.bias is None else outputs.add_(matrix.bias)).view(*inputs.shape[:-1], -1)
