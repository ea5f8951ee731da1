"""The whole network: the encoder, what turns its tokens into the decoder's inputs, and the decoder."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from model.network.actions import Actions, readings
from model.network.config import Config
from model.network.decoder import Reading, TreeDecoder
from model.network.encoder import Encoder, masked_mean, span_masks
from model.network.layers import NamedVectors
from model.network.roles import RoleOdds, RoleReader
from model.symbolic.quantities import Problem
from model.symbolic.tree import Node

_KINDS = ("whole", "decimal", "below one", "fraction", "percent", "percent without its sign", "negative")
_RANKS = 6


def _features(leaf: Node, problem: Problem) -> tuple[int, int, int]:
    """What the encoder reads poorly in digits: the kind of number, and how many others are smaller and larger."""
    quantity = problem.quantity_at(leaf)
    kind: str
    if quantity and quantity.form != "decimal":
        kind = quantity.form if leaf.value == quantity.value else "percent without its sign"
    elif leaf.value < 1:
        kind = "negative" if leaf.value < 0 else "below one"
    else:
        kind = "whole" if leaf.value.denominator == 1 else "decimal"
    smaller = sum(other.value < leaf.value for other in problem.quantities)
    larger = sum(other.value > leaf.value for other in problem.quantities)
    return _KINDS.index(kind), len(_KINDS) + min(smaller, _RANKS - 1), len(_KINDS) + _RANKS + min(larger, _RANKS - 1)


class Network(nn.Module):
    def __init__(self, config: Config, encoder_folder: Path) -> None:
        super().__init__()
        self.config = config
        self.actions = Actions(config.guide != "none", config.own_formulas, config.language, config.formulas)
        self.encoder = Encoder(encoder_folder, config.adapter_rank)
        wide, width = self.encoder.width, config.width
        self.norm = nn.Sequential(nn.LayerNorm(wide), nn.Dropout(config.dropout))
        self.word, self.root = nn.Linear(wide, width), nn.Linear(wide, width)
        self.quantity = nn.Sequential(nn.Linear(wide, 2 * width), nn.GELU(), nn.Linear(2 * width, width))
        self.features = nn.Embedding(len(_KINDS) + 2 * _RANKS, width)
        nn.init.normal_(self.features.weight, std=0.1)
        self.roles = RoleReader(wide, width) if config.roles else None
        self.decoder = TreeDecoder(config, self.actions, wide)

    def named_vectors(self) -> dict[str, NamedVectors]:
        return {name: module for name, module in self.named_modules() if isinstance(module, NamedVectors)}

    def study_formulas(self) -> None:
        """Prepare a new network: read the names of formulas, concepts and constants, then pretrain FOMAS."""
        for vectors in self.named_vectors().values():
            vectors.read_all(self.encoder.read)
        if self.decoder.knowledge:
            self.decoder.knowledge.pretrain()

    def forward(self, problems: Sequence[Problem]) -> Reading:
        tokens, mask, offsets = self.encoder([problem.encoder_text for problem in problems])
        tokens = self.norm(tokens)
        spans = [[item.encoder_span for item in problem.quantities for _ in item.readings] for problem in problems]
        covered = span_masks(spans, offsets)  # [batch, readings, tokens]
        features: Tensor = offsets.new_tensor(
            [
                [_features(leaf, problem) for leaf in readings(problem)] + [(0, 0, 0)] * (covered.shape[1] - len(row))
                for problem, row in zip(problems, spans, strict=True)
            ]
        )
        words, features = masked_mean(tokens, covered), self.features(features).sum(2)
        quantities, counts = self.quantity(words) + features, [len(row) for row in spans]
        quantity_mask = torch.arange(covered.shape[1], device=mask.device) < offsets.new_tensor(counts)[:, None]
        roles: list[RoleOdds] = []
        needed = quantity_mask.float()
        if self.roles:
            roles, needed, markers = self.roles(words, features, quantity_mask, counts)
            quantities = quantities + markers
        root_goals = self.root(masked_mean(tokens, mask[:, None])[:, 0])
        return Reading(self.word(tokens), mask, quantities, quantity_mask, root_goals, needed, roles)
