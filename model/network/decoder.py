"""The goal-driven tree decoder (Xie and Sun 2019): scores a node's actions, and makes its sub-goals."""

from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor, nn
from torch.nn import functional

from model.network.actions import OPERATORS, Actions
from model.network.config import Config
from model.network.guides import FomasGuide, InterSolverGuide
from model.network.knowledge import KnowledgeSystem
from model.network.layers import IMPOSSIBLE, Gate, NamedVectors
from model.network.roles import Planner, RoleOdds

MAX_INPUTS = 8


@dataclass(frozen=True)
class Reading:
    """A batch of problems, encoded."""

    words: Tensor  # [batch, tokens, width]
    word_mask: Tensor  # [batch, tokens]
    quantities: Tensor  # [batch, readings, width]
    quantity_mask: Tensor  # [batch, readings]
    root_goals: Tensor  # [batch, width]
    needed: Tensor  # [batch, readings], the chance that a solution uses the number
    roles: list[RoleOdds]  # empty where the network does not predict them


@dataclass(frozen=True)
class Tables:
    """The vectors that depend on the weights alone."""

    variants: Tensor  # [variants, width]
    slots: Tensor  # [inputs of all variants, width]
    leaves: Tensor  # [constants and reasons for no answer, width]
    formula_texts: Tensor | None  # InterSolver's [variants, width]
    formula_trees: Tensor | None  # FOMAS's [variants, width]


@dataclass(frozen=True)
class Context:
    """What every node of a batch looks at."""

    reading: Reading
    tables: Tables
    keys: Tensor  # [batch, heads, tokens, width / heads]
    values: Tensor
    fomas: tuple[Tensor, Tensor, Tensor] | None


@dataclass(frozen=True)
class Nodes:
    """The open node of each hypothesis."""

    problems: Tensor  # [nodes], rows of the batch
    goals: Tensor  # [nodes, width]
    concepts: Tensor  # [nodes, width], inherited from the formula above
    confidence: Tensor  # [nodes], with which that formula was selected
    used: Tensor  # [nodes, readings], 1 for a number that the tree already holds
    waiting: Tensor  # [nodes], the goals that are open, this one among them
    is_root: bool

    def own(self, by_problem: Tensor) -> Tensor:
        """Each node's row."""
        return by_problem.index_select(0, self.problems)


@dataclass(frozen=True)
class Scores:
    states: Tensor  # [nodes, width], each goal after it has read the problem
    log_probabilities: Tensor  # [nodes, actions], normalised over formula and operator together
    objective: Tensor  # [nodes, actions], the symbol's log-probability plus the weighted formula's
    attention: Tensor | None = None  # [nodes, tokens], the mean of the heads
    mechanisms: Tensor | None = None  # [nodes, 3], FOMAS's weights on selected, inherited and direct prediction


class TreeDecoder(nn.Module):
    variant_operators: Tensor
    slot_variants: Tensor
    slot_positions: Tensor

    def __init__(self, config: Config, actions: Actions, encoder_width: int) -> None:
        super().__init__()
        width, variants = config.width, actions.variants
        self.config, self.actions = config, actions
        self.first_slots = [0, *accumulate(actions.input_counts)]
        slots = torch.tensor([(row, place) for row, count in enumerate(actions.input_counts) for place in range(count)])
        operators = torch.tensor([OPERATORS.index(variant.shape.op) for variant in variants])
        self.register_buffer("variant_operators", operators, persistent=False)
        self.register_buffer("slot_variants", slots[:, 0], persistent=False)
        self.register_buffer("slot_positions", slots[:, 1], persistent=False)

        self.operators = nn.Embedding(len(OPERATORS), width)
        self.positions = nn.Embedding(len(OPERATORS) * MAX_INPUTS, width)
        self.leaves = NamedVectors(actions.leaf_meanings(), encoder_width, width)
        self.query, self.key_value = nn.Linear(width, width), nn.Linear(width, 2 * width)
        self.think = nn.Sequential(nn.Linear(2 * width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))
        self.norm, self.dropout = nn.LayerNorm(width), nn.Dropout(config.dropout)
        self.direct = nn.Linear(width, width)
        self.used_marker = nn.Parameter(torch.zeros(width))
        self.sub_goal, self.merge = Gate(3, width), Gate(2, width)
        self.planner = Planner(width) if config.roles else None

        self.intersolver = InterSolverGuide(config, variants, encoder_width) if config.uses_intersolver else None
        self.knowledge = KnowledgeSystem(config, variants, encoder_width) if config.uses_fomas else None
        self.fomas = FomasGuide(config) if config.uses_fomas else None

    def tables(self) -> Tables:
        variants = self.operators(self.variant_operators)
        slots = self.positions(self.variant_operators[self.slot_variants] * MAX_INPUTS + self.slot_positions)
        texts = trees = None
        if self.intersolver:
            texts = self.intersolver.formulas()
            variants = variants + texts
        if self.knowledge:
            trees, concepts = self.knowledge()
            if self.config.guided_goals:
                variants, slots = variants + trees, slots + concepts
        return Tables(variants * 0.5, slots * 0.5, self.leaves(), texts, trees)

    def context(self, reading: Reading, tables: Tables) -> Context:
        by_head = self.key_value(reading.words).unflatten(-1, (2, self.config.heads, -1))
        keys, values = by_head.permute(2, 0, 3, 1, 4).contiguous()
        seen = None
        if self.fomas and tables.formula_trees is not None:
            seen = self.fomas.read(tables.formula_trees, reading.words, reading.word_mask)
        return Context(reading, tables, keys, values, seen)

    def _attend(self, nodes: Nodes, context: Context, quantities: Tensor) -> tuple[Tensor, Tensor]:
        goals, reading = nodes.goals, context.reading
        if self.planner:
            goals = self.planner(goals, quantities, nodes.own(reading.needed), nodes.used, nodes.waiting)
        queries = self.query(goals).unflatten(-1, (self.config.heads, 1, -1))
        mask = nodes.own(reading.word_mask)[:, None, None]
        keys, values = nodes.own(context.keys), nodes.own(context.values)
        weights = (queries @ keys.mT / keys.shape[-1] ** 0.5).masked_fill(~mask, IMPOSSIBLE).softmax(-1)
        seen = (weights @ values).flatten(1)
        return self.norm(goals + seen + self.think(self.dropout(torch.cat([goals, seen], -1)))), weights.mean(1)[:, 0]

    def _symbol_logits(self, queries: Tensor, nodes: Nodes, context: Context, quantities: Tensor) -> Tensor:
        """Operators, constants, reasons for no answer, then the problem's numbers: [nodes, queries, symbols]."""
        queries = queries / queries.shape[-1] ** 0.5
        fixed = queries @ torch.cat([self.operators.weight, context.tables.leaves]).T
        if not nodes.is_root:
            fixed[..., self.actions.first_no_answer - self.actions.first_quantity :] = IMPOSSIBLE
        stated = queries @ quantities.addcmul(nodes.used[..., None], self.used_marker).mT
        return torch.cat([fixed, stated.where(nodes.own(context.reading.quantity_mask)[:, None], IMPOSSIBLE)], -1)

    def _summed_by_operator(self, formulas: Tensor) -> Tensor:
        """Log-probabilities [nodes, variants] → [nodes, operators]"""
        owners = self.variant_operators.expand_as(formulas)
        peaks = formulas.new_full((len(formulas), len(OPERATORS)), IMPOSSIBLE)
        peaks.scatter_reduce_(1, owners, formulas.detach(), "amax")
        shares = (formulas - peaks.gather(1, owners)).exp()
        return peaks + torch.full_like(peaks, 1e-30).scatter_add(1, owners, shares).log()

    def forward(self, nodes: Nodes, context: Context) -> Scores:
        quantities = nodes.own(context.reading.quantities)
        (states, attention), mechanisms = self._attend(nodes, context, quantities), None
        formula_logits = states.new_zeros(len(states), len(self.actions.variants) + 1)
        if self.intersolver:
            states, formula_logits = self.intersolver(states, context.tables.formula_texts)
        if self.fomas and context.fomas:
            formula_logits = formula_logits + self.fomas.select(
                states, context.fomas, context.reading.word_mask, nodes.problems
            )
        if self.fomas and self.config.goal_match and context.tables.formula_trees is not None:
            formula_logits = formula_logits + self.fomas.match(states, context.tables.formula_trees)
        formulas = formula_logits.log_softmax(-1)
        operator_mass = self._summed_by_operator(formulas[:, :-1])

        queries = [self.direct(self.dropout(states))]
        if self.fomas:
            queries.append(self.fomas.inherit(torch.cat([nodes.concepts, states], -1)))
        predictions = self._symbol_logits(torch.stack(queries, 1), nodes, context, quantities).log_softmax(-1)
        symbols = predictions[:, 0]
        if self.fomas:
            direct, inherited = predictions.exp().unbind(1)
            selected = functional.pad(operator_mass.exp(), (0, symbols.shape[1] - len(OPERATORS)))
            mixed = self.fomas.mix(direct, selected, inherited, nodes.confidence)
            mechanisms = self.fomas.mechanisms(selected, nodes.confidence)
            symbols = torch.where(symbols > IMPOSSIBLE / 2, (mixed + 1e-30).log(), symbols)

        # P(variant) = P(its operator) × P(variant | operator), so a formula cannot contradict its subtree.
        owners = self.variant_operators.expand(len(states), -1)
        operators, leaves = symbols.gather(1, owners), symbols[:, len(OPERATORS) :]
        joint = torch.cat([operators + formulas[:, :-1] - operator_mass.gather(1, owners), leaves], -1)
        weight = self.config.formula_loss_weight
        leaf_weight = weight * self.config.uses_fomas  # InterSolver's formula loss is on operators alone
        objective = torch.cat([operators + weight * formulas[:, :-1], leaves + leaf_weight * formulas[:, -1:]], -1)
        return Scores(states, joint, objective, attention, mechanisms)
