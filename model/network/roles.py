"""A second view of a problem: what each number does, and how each two meet (after Roy and Roth 2015).

A goal-driven decoder sees only the path to its node, so it tends to close a tree with numbers left over. These
predictions tell it what remains to be used, and later speak for or against each finished tree.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from model.network.encoder import masked_mean
from model.symbolic.roles import EFFECTS, RELATIONS, UNKNOWN, Roles

_COUNTS = range(-3, 9)


@dataclass(frozen=True)
class RoleOdds:
    """One problem's log-probabilities."""

    effects: Tensor  # [readings, EFFECTS]
    relations: Tensor  # [readings, readings, RELATIONS]

    def surprise(self, roles: Roles) -> tuple[Tensor, Tensor]:
        """The negative log-probability of the effects, and of the relations with each number's averaged."""
        count = len(roles.effects)
        effects, relations = (
            functional.nll_loss(
                odds.flatten(0, -2),
                odds.new_tensor(labels, dtype=torch.long).flatten(),
                ignore_index=UNKNOWN,
                reduction="sum",
            )
            for odds, labels in ((self.effects, roles.effects), (self.relations, roles.relations))
        )
        return effects, relations / max(1, count - 1) / 2


def _starting_at_zero(layer: nn.Linear) -> nn.Linear:
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


class RoleReader(nn.Module):
    def __init__(self, encoder_width: int, width: int) -> None:
        super().__init__()
        self.views = nn.Linear(encoder_width, 3 * width)
        self.effect = nn.Sequential(nn.GELU(), nn.Linear(width, len(EFFECTS)))
        self.relation = nn.Sequential(nn.Linear(2 * width, width), nn.GELU(), nn.Linear(width, len(RELATIONS)))
        self.marker = _starting_at_zero(nn.Linear(len(EFFECTS) + len(RELATIONS), width))

    def forward(
        self, spans: Tensor, features: Tensor, mask: Tensor, counts: Sequence[int]
    ) -> tuple[list[RoleOdds], Tensor, Tensor]:
        """Each problem's odds, each number's chance of being needed, and a vector that tells the decoder its role."""
        own, first, second = (view + features for view in self.views(spans).chunk(3, -1))
        first, second = first[:, :, None], second[:, None]
        effects = self.effect(own).log_softmax(-1)
        relations = self.relation(torch.cat([first + second, first * second], -1)).log_softmax(-1)
        others = mask[:, None] & ~torch.eye(mask.shape[1], dtype=torch.bool, device=mask.device)
        likeliest_relations = (relations.exp() * others[..., None]).amax(2)
        marker = self.marker(torch.cat([effects.exp(), likeliest_relations], -1).detach())
        odds = [RoleOdds(effects[row, :count], relations[row, :count, :count]) for row, count in enumerate(counts)]
        return odds, (1 - effects[..., 0].detach().exp()) * mask, marker


class Planner(nn.Module):
    """Tells a goal which needed numbers are still unused, and how many goals wait to share them."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.read = nn.Linear(3 * width, 2 * width)
        self.count = nn.Linear(3 * len(_COUNTS), 2 * width)
        nn.init.normal_(self.count.weight, std=0.4)
        self.write = _starting_at_zero(nn.Linear(2 * width, width))

    def forward(self, goals: Tensor, quantities: Tensor, needed: Tensor, used: Tensor, waiting: Tensor) -> Tensor:
        remaining = needed * (1 - used)
        seen = masked_mean(quantities, torch.stack([remaining, used], 1))
        seen = functional.layer_norm(seen, seen.shape[-1:], eps=0.1).flatten(1)
        counts = torch.stack([remaining.sum(-1), remaining.sum(-1) - waiting, waiting], -1)
        nearness = 1 - (counts.clamp(_COUNTS[0], _COUNTS[-1])[..., None] - goals.new_tensor(_COUNTS)).abs()
        hidden = self.read(torch.cat([goals, seen], -1)) + self.count(nearness.relu().flatten(1))
        return goals + self.write(functional.gelu(hidden))
