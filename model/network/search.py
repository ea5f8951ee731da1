"""Beam search over labelled trees, every hypothesis of every problem in one batch.

With a target, only actions that spell it are allowed. That one procedure trains the network, sums over the formulas
that fit an unlabelled tree, and names the formulas of a teacher's expression.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor

from model.network.actions import Solution
from model.network.decoder import Context, Nodes, Scores, TreeDecoder
from model.symbolic.quantities import Problem
from model.symbolic.tree import Node

MAX_ACTIONS = 28
NEGLIGIBLE = math.log(1e-7)


class _Frame(NamedTuple):
    """A formula that is still waiting for inputs. `state` and `summary` are rows of the search's memory."""

    variant: int
    filled: int
    state: int
    summary: int  # the formula with the subtrees that it has so far
    confidence: float


@dataclass(frozen=True)
class Hypothesis:
    problem: int
    log_probability: float = 0.0
    actions: tuple[int, ...] = ()
    stack: tuple[_Frame, ...] = ()
    pending: tuple[Solution, ...] = ()  # what is left of the target, next first
    other_numbers: tuple[Node, ...] = ()


class Move(NamedTuple):
    log_probability: float
    parent: int
    action: int
    subtrees: tuple[Solution, ...] = ()


def _rows(table: Tensor, numbers: list[int]) -> Tensor:
    return table.index_select(0, torch.tensor(numbers, device=table.device))


class Search:
    """One run of the beam. `finished` then holds the complete trees, and with targets `objectives` is for training."""

    def __init__(
        self,
        decoder: TreeDecoder,
        context: Context,
        problems: Sequence[Problem],
        width: int,
        floor: float = NEGLIGIBLE,
        gap: float = math.inf,
    ) -> None:
        """A free search drops log-probabilities that are below `floor`, or more than `gap` below the best."""
        self.decoder, self.context, self.problems, self.width = decoder, context, problems, width
        self.actions, self.floor, self.gap = decoder.actions, floor, gap
        tables, quantities = context.tables, context.reading.quantities
        # Hypotheses hold row numbers, so that a step is a few batched operations however many there are.
        self.memory = torch.cat([tables.variants, tables.leaves, quantities.flatten(0, 1)])
        self.finished: list[Hypothesis] = []
        self.objectives = self.memory.new_zeros(0)

    def run(self, targets: Sequence[Solution] | None = None) -> "Search":
        live = [Hypothesis(row, pending=(targets[row],) if targets else ()) for row in range(len(self.problems))]
        objectives = self.memory.new_zeros(len(live))
        while live and (targets or len(live[0].actions) < MAX_ACTIONS):
            scores = self.decoder(self._open_nodes(live), self.context)
            log_probabilities = scores.log_probabilities.detach().cpu()
            moves = (
                self._allowed_moves(live, log_probabilities) if targets else self._free_moves(live, log_probabilities)
            )
            if not moves:
                break
            grown = self._advance(live, moves, scores)
            if targets:
                objectives = self._add_objectives(objectives, moves, scores, grown)
            self.finished += [hypothesis for hypothesis in grown if not hypothesis.stack]
            live = [hypothesis for hypothesis in grown if hypothesis.stack]
        return self

    def _add_objectives(self, so_far: Tensor, moves: list[Move], scores: Scores, grown: list[Hypothesis]) -> Tensor:
        """Keeps those of the finished trees, and returns the others'."""
        parents, is_open = [move.parent for move in moves], [bool(hypothesis.stack) for hypothesis in grown]
        objectives = so_far[parents] + scores.objective[parents, [move.action for move in moves]]
        self.objectives = torch.cat([self.objectives, objectives[[not flag for flag in is_open]]])
        return objectives[is_open]

    def solutions(self, row: int) -> list[tuple[Solution, float]]:
        """One problem's finished trees with their probabilities, likeliest first."""
        found = sorted((item for item in self.finished if item.problem == row), key=lambda item: -item.log_probability)
        return [
            (self.actions.build(item.actions, self.problems[row], item.other_numbers), math.exp(item.log_probability))
            for item in found
        ]

    def losses(self, sure_from: float = 1.0) -> Tensor:
        """For each problem, the loss of each way to spell its target, weighted by that way's share of the probability.

        This has the gradient of the negative log of their sum. A way whose share is above `sure_from` is taken as the
        label: the network has then labelled that tree itself.
        """
        owners = self.memory.new_tensor([item.problem for item in self.finished])
        is_own = torch.arange(len(self.problems), device=owners.device)[:, None] == owners
        log_probabilities = self.memory.new_tensor([item.log_probability for item in self.finished])
        shares = log_probabilities.where(is_own, -torch.inf).softmax(-1)
        is_sure = shares > sure_from
        return -torch.where(is_sure.any(-1, keepdim=True), is_sure.to(shares), shares) @ self.objectives

    def _open_nodes(self, live: list[Hypothesis]) -> Nodes:
        reading = self.context.reading
        problems = torch.tensor([hypothesis.problem for hypothesis in live], device=self.memory.device)
        numbers = range(self.actions.first_quantity, self.actions.first_quantity + reading.quantities.shape[1])
        used = self.memory.new_tensor([[action in item.actions for action in numbers] for item in live])
        inputs = self.actions.input_counts
        waiting = used.new_tensor([1 + sum(inputs[at.variant] - at.filled - 1 for at in item.stack) for item in live])
        if not live[0].actions:
            goals = reading.root_goals
            return Nodes(problems, goals, torch.zeros_like(goals), torch.zeros_like(waiting), used, waiting, True)
        frames = [hypothesis.stack[-1] for hypothesis in live]
        concepts = _rows(self.context.tables.slots, [self.decoder.first_slots[at.variant] + at.filled for at in frames])
        states, summaries = _rows(self.memory, [at.state for at in frames] + [at.summary for at in frames]).chunk(2)
        goals = self.decoder.sub_goal(concepts, states, summaries)
        confidence = self.memory.new_tensor([frame.confidence for frame in frames])
        return Nodes(problems, goals, concepts, confidence, used, waiting, is_root=False)

    def _free_moves(self, live: list[Hypothesis], log_probabilities: Tensor) -> list[Move]:
        totals = log_probabilities + torch.tensor([hypothesis.log_probability for hypothesis in live])[:, None]
        totals[:, self.actions.other_number] = -torch.inf
        moves = []
        for problem, group in groupby(range(len(live)), key=lambda row: live[row].problem):
            rows = list(group)
            candidates = totals[rows[0] : rows[-1] + 1].flatten()
            best = candidates.topk(min(self.width, len(candidates)))
            values = best.values.tolist()
            leaders = [values[0], *(item.log_probability for item in self.finished if item.problem == problem)]
            floor = max(self.floor, max(leaders) - self.gap)
            for total, place in zip(values, best.indices.tolist(), strict=True):
                row, action = divmod(place, totals.shape[1])
                is_no_answer = self.actions.first_no_answer <= action < self.actions.first_quantity
                if total > (NEGLIGIBLE if is_no_answer else floor):  # confidence weighs even a faint "no answer"
                    moves.append(Move(total, rows[row], action))
        return moves

    def _allowed_moves(self, live: list[Hypothesis], log_probabilities: Tensor) -> list[Move]:
        table = log_probabilities.numpy()
        moves = []
        for problem, rows in groupby(range(len(live)), key=lambda row: live[row].problem):
            allowed = [
                Move(live[row].log_probability + float(table[row, action]), row, action, subtrees)
                for row in rows
                for action, subtrees in self.actions.ways(live[row].pending[0], self.problems[problem])
            ]
            moves += sorted(allowed, key=lambda move: -move.log_probability)[: self.width]
        return moves

    def _remember(self, vectors: Tensor) -> int:
        """Add rows to the memory, and return the number of the first."""
        self.memory = torch.cat([self.memory, vectors])
        return len(self.memory) - len(vectors)

    def _advance(self, live: list[Hypothesis], moves: list[Move], scores: Scores) -> list[Hypothesis]:
        first_state = self._remember(scores.states)
        grown: list[Hypothesis] = []
        complete: dict[int, int] = {}  # a place in `grown` → the memory row of the subtree that it has just completed
        for move in moves:
            parent = live[move.parent]
            stack, others = parent.stack, parent.other_numbers
            if move.action < self.actions.first_constant:
                confidence = math.exp(move.log_probability - parent.log_probability)
                stack = (*stack, _Frame(move.action, 0, first_state + move.parent, move.action, confidence))
            elif stack:
                is_quantity = move.action >= self.actions.first_quantity
                complete[len(grown)] = (
                    move.action + is_quantity * parent.problem * self.context.reading.quantities.shape[1]
                )
            if move.action == self.actions.other_number and isinstance(parent.pending[0], Node):
                others = (*others, parent.pending[0])
            pending = move.subtrees + parent.pending[1:]
            grown.append(
                Hypothesis(parent.problem, move.log_probability, (*parent.actions, move.action), stack, pending, others)
            )
        while complete:
            complete = self._fold(grown, complete)
        return grown

    def _fold(self, grown: list[Hypothesis], complete: dict[int, int]) -> dict[int, int]:
        """Merge each completed subtree into the formula above it. Returns the formulas that this completes in turn."""
        summaries = [grown[place].stack[-1].summary for place in complete]
        first = self._remember(self.decoder.merge(*_rows(self.memory, [*summaries, *complete.values()]).chunk(2)))
        completed_in_turn = {}
        for row, place in enumerate(complete, first):
            *stack, frame = grown[place].stack
            if frame.filled + 1 < self.actions.input_counts[frame.variant]:
                stack.append(frame._replace(filled=frame.filled + 1, summary=row))
            elif stack:
                completed_in_turn[place] = row
            grown[place] = replace(grown[place], stack=tuple(stack))
        return completed_in_turn
