"""The two formula guides. Each scores every variant, and a last, empty formula that stands for a leaf."""

import torch
from torch import Tensor, nn

from model.network.config import Config
from model.network.layers import IMPOSSIBLE, NamedVectors
from model.symbolic.catalogue import Variant
from model.symbolic.quantities import SPELT_OUT

_ATTENTION_WIDTH = 32
_SCORER_WIDTH = 64


class InterSolverGuide(nn.Module):
    """Section 4.3 of the InterMWP paper: the node's view of the problem attends to the formulas' texts."""

    def __init__(self, config: Config, variants: list[Variant], encoder_width: int) -> None:
        super().__init__()

        def description(variant: Variant) -> str:
            text = f"{variant.formula.names[config.language]}: {variant.wording(config.language)}".lower()
            return text.translate(SPELT_OUT) if config.language == "en" else text

        self.formulas = NamedVectors({item.id: description(item) for item in variants}, encoder_width, config.width)
        self.empty = nn.Parameter(torch.randn(1, config.width))
        self.query = nn.Linear(config.width, config.width)

    def forward(self, state: Tensor, formulas: Tensor) -> tuple[Tensor, Tensor]:
        """Equation 2: the logic-injected node q′ [nodes, width], and formula logits [nodes, variants + 1]."""
        formulas = torch.cat([formulas, self.empty])
        logits = self.query(state) @ formulas.T / state.shape[-1] ** 0.5
        return state + logits.softmax(-1) @ formulas, logits


class _AdditiveAttention(nn.Module):
    """FOMAS's equation 7."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, _ATTENTION_WIDTH)
        self.key = nn.Linear(width, _ATTENTION_WIDTH, bias=False)
        self.score = nn.Linear(_ATTENTION_WIDTH, 1, bias=False)

    def forward(self, queries: Tensor, keys: Tensor, mask: Tensor) -> Tensor:
        """queries [batch, n, width] and keys, already through `key`, → weights [batch, n, tokens]"""
        scores = self.score((self.query(queries)[:, :, None] + keys[:, None]).tanh_())[..., 0]
        return scores.masked_fill(~mask[:, None], IMPOSSIBLE).softmax(-1)

    def text_by_text(self, queries: Tensor, keys: Tensor, mask: Tensor) -> Tensor:
        """For many queries [n, width] that all texts share: a whole batch's sums would overflow the cache."""
        queries = self.query(queries)[:, None]
        scores = torch.stack([(queries + text).tanh_() @ self.score.weight[0] for text in keys])
        return scores.masked_fill(~mask[:, None], IMPOSSIBLE).softmax(-1)


class FomasGuide(nn.Module):
    """FOMAS's reasoning system (section 4.2.2): selected, inherited and direct prediction."""

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.empty = nn.Parameter(torch.randn(1, config.width))
        self.formula_attention = _AdditiveAttention(config.width)
        self.goal_attention = _AdditiveAttention(config.width)
        self.hidden = nn.Linear(config.width, _SCORER_WIDTH)
        self.own_part = nn.Linear(config.width, _SCORER_WIDTH, bias=False)
        self.score = nn.Linear(_SCORER_WIDTH, 1, bias=False)
        self.inherit = nn.Sequential(
            nn.Linear(2 * config.width, config.width), nn.Tanh(), nn.Linear(config.width, config.width)
        )

    def read(self, formulas: Tensor, words: Tensor, mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """What selection needs of a batch of problems, whatever the goal."""
        formulas = torch.cat([formulas, self.empty])
        values = self.hidden(words)  # equation 8's inner layer is linear, so it can come before the attention
        attention = self.formula_attention.text_by_text(formulas, self.formula_attention.key(words), mask)
        return attention @ values + self.own_part(formulas), self.goal_attention.key(words), values

    def select(self, state: Tensor, seen: tuple[Tensor, Tensor, Tensor], mask: Tensor, problems: Tensor) -> Tensor:
        """Equation 8: formula logits [nodes, variants + 1]."""
        formula_views, keys, values = (part.index_select(0, problems) for part in seen)
        goal_view = self.goal_attention(state[:, None], keys, mask.index_select(0, problems)) @ values
        return self.score(formula_views.add_(goal_view, alpha=self.config.goal_attention_weight).tanh_())[..., 0]

    def match(self, state: Tensor, formulas: Tensor) -> Tensor:
        """Logits to add to `select`'s, where the goal counts only through what it attends to, and is learnt slowly."""
        return state @ torch.cat([formulas, self.empty]).T / state.shape[-1] ** 0.5

    def mechanisms(self, selected: Tensor, inherited_confidence: Tensor) -> Tensor:
        """The weights [nodes, 3] that `mix` gives to selected, inherited and direct prediction."""
        weights = [selected.sum(-1) * self.config.selection, inherited_confidence * self.config.inheritance]
        return nn.functional.normalize(torch.stack([*weights, torch.ones_like(inherited_confidence)], -1), p=1)

    def mix(self, direct: Tensor, selected: Tensor, inherited: Tensor, inherited_confidence: Tensor) -> Tensor:
        """Equation 13, over symbols. `selected` sums to the probability that any formula is selected."""
        selected = selected * self.config.selection
        weight = inherited_confidence[:, None] * self.config.inheritance
        return (selected + weight * inherited + direct) / (selected.sum(-1, keepdim=True) + weight + 1)
