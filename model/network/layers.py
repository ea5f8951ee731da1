"""Small layers that the decoder and its guides share."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

IMPOSSIBLE = -1e4  # a logit with no probability that, unlike -inf, keeps gradients finite
Reader = Callable[[Sequence[str]], Tensor]


class Gate(nn.Module):
    """σ(W₁x) ⊙ tanh(W₂x), the cell of the goal-driven decoder and of FOMAS's equations 1 and 14."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs * width, 2 * width)
        self.norm = nn.LayerNorm(width)

    def forward(self, *inputs: Tensor) -> Tensor:
        gate, content = self.linear(torch.cat(inputs, -1)).chunk(2, -1)
        return self.norm(gate.sigmoid() * content.tanh())


class NamedVectors(nn.Module):
    """A vector for each named thing: the encoder's reading of its description, plus a learnt offset.

    A checkpoint's rows are matched by key, so adding a formula or a constant keeps every weight.
    """

    readings: Tensor
    centre: Tensor

    def __init__(self, descriptions: dict[str, str], encoder_width: int, width: int) -> None:
        super().__init__()
        self.descriptions = descriptions
        self.register_buffer("readings", torch.zeros(len(descriptions), encoder_width))
        self.register_buffer("centre", torch.zeros(encoder_width))
        self.offsets = nn.Parameter(torch.zeros(len(descriptions), width))
        self.projection = nn.Linear(encoder_width, width)

    def read_all(self, read: Reader) -> None:
        self.readings = read(list(self.descriptions.values()))
        self.centre = self.readings.mean(0)

    def aligned(self, keys: list[str], readings: Tensor, offsets: Tensor, read: Reader) -> tuple[Tensor, Tensor]:
        """Saved readings and offsets in today's order, with a fresh row for each new key."""
        if new := [key for key in self.descriptions if key not in keys]:
            readings = torch.cat([readings, read([self.descriptions[key] for key in new]).to(readings)])
            offsets = torch.cat([offsets, offsets.new_zeros(len(new), offsets.shape[1])])
        row_of = {key: row for row, key in enumerate(keys + new)}
        rows = [row_of[key] for key in self.descriptions]
        return readings[rows], offsets[rows]

    def forward(self) -> Tensor:
        standardised = functional.layer_norm(self.readings - self.centre, self.centre.shape)
        return self.projection(standardised) + self.offsets
