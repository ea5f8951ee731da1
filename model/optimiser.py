"""Muon (Jordan et al. 2024) for the weight matrices, and AdamW for the rest."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

_MOMENTUM = 0.95
_ADAM_STEP_SIZE = 0.2  # the root mean square of AdamW's usual update, so that both can share one learning rate
_WEIGHT_DECAY = 0.01


def orthogonalised(matrix: Tensor) -> Tensor:
    """The matrix, or each of a stack, with its singular values near 1, by five Newton-Schulz steps."""
    is_tall = matrix.shape[-2] > matrix.shape[-1]
    wide = (matrix.mT if is_tall else matrix) / (matrix.norm(dim=(-2, -1), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = wide @ wide.mT
        polynomial = (gram @ gram).mul_(2.0315).sub_(gram, alpha=4.775)
        polynomial.diagonal(dim1=-2, dim2=-1).add_(3.4445)
        wide = polynomial @ wide
    return wide.mT if is_tall else wide


class Muon(torch.optim.Optimizer):
    """torch's own Muon works in bfloat16, which most CPUs only emulate."""

    def __init__(self, matrices: Iterable[Tensor], learning_rate: float) -> None:
        super().__init__(matrices, {"lr": learning_rate})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        by_shape: dict[torch.Size, dict[Tensor, Tensor]] = defaultdict(dict)  # many small adapters, as one stack
        for matrix in group["params"]:
            if matrix.grad is None:
                continue
            if not (state := self.state[matrix]):
                state["momentum"] = torch.zeros_like(matrix)
            momentum = state["momentum"].lerp_(matrix.grad, 1 - _MOMENTUM)
            by_shape[matrix.shape][matrix] = matrix.grad.lerp(momentum, _MOMENTUM)
        for shape, directions in by_shape.items():
            for matrix, update in zip(directions, orthogonalised(torch.stack([*directions.values()])), strict=True):
                matrix.mul_(1 - group["lr"] * _WEIGHT_DECAY)
                matrix.add_(update, alpha=-group["lr"] * _ADAM_STEP_SIZE * max(shape) ** 0.5)


def optimisers_for(network: nn.Module, learning_rate: float) -> list[torch.optim.Optimizer]:
    weights = (module.weight for module in network.modules() if isinstance(module, nn.Linear))
    matrices = dict.fromkeys(weight for weight in weights if weight.requires_grad and min(weight.shape) > 1)
    others = [parameter for parameter in network.parameters() if parameter.requires_grad and parameter not in matrices]
    adam = torch.optim.AdamW(others, learning_rate, betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True)
    return [Muon(list(matrices), learning_rate), adam]
