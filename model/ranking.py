"""Turns the beam's labelled trees into distinct readings of a problem, one for each value."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from model.symbolic.answer import as_asked
from model.symbolic.arithmetic import UndefinedValue, Value, evaluate
from model.symbolic.binding import pointings, with_given_pi
from model.symbolic.checks import quick_checks
from model.symbolic.measures import Measures
from model.symbolic.no_answer import NoAnswer
from model.symbolic.quantities import Problem
from model.symbolic.tree import Node, solution_key

if TYPE_CHECKING:
    from model.network.roles import RoleOdds

FAILED_CHECK_WEIGHT = 0.05  # in choosing among trees of one value
_LABELLINGS_CHECKED = 6


@dataclass(frozen=True)
class Beam:
    """What the network makes of a problem."""

    solutions: list[tuple[Node | NoAnswer, float]]  # with their probabilities, likeliest first
    roles: RoleOdds | None = None


@dataclass(frozen=True)
class Candidate:
    tree: Node
    value: Value
    probability: float  # of all the trees that have this value
    failed_checks: tuple[str, ...] = ()


def valued_trees(beam: Beam, problem: Problem) -> list[Candidate]:
    """The beam's trees that work something out, and have a value."""
    found = []
    for solution, probability in beam.solutions:
        if isinstance(solution, Node) and solution.children:
            tree = as_asked(solution, problem)
            try:
                found.append(Candidate(tree, evaluate(tree), probability))
            except UndefinedValue:
                continue
    return found


def _checked(candidate: Candidate, problem: Problem) -> Candidate:
    """Training cannot tell the 6 of "$6" from that of "6 pens", so between equal numbers the checks decide."""
    has_twins = len({quantity.value for quantity in problem.quantities}) < len(problem.quantities)
    trees = pointings(candidate.tree, problem) if has_twins and candidate.tree.variant else [candidate.tree]
    options = []
    for tree in (with_given_pi(tree, problem) for tree in trees):
        failed = tuple(check.name for check in quick_checks(Measures(tree, problem)) if check.result == "failed")
        options.append(Candidate(tree, candidate.value, candidate.probability, failed))
    return min(options, key=lambda item: (len(item.failed_checks), -len({leaf.span for leaf in item.tree.leaves()})))


def _merged(alike: list[Candidate], problem: Problem) -> Candidate:
    """The likeliest labelling of the likeliest solution stands for all the trees of one value.

    Trees that differ only in the order and grouping of + and × are one solution.
    """

    def weight(candidate: Candidate) -> float:
        return candidate.probability * FAILED_CHECK_WEIGHT ** len(candidate.failed_checks)

    solutions: dict[str, list[Candidate]] = {}
    likeliest = sorted(alike, key=weight, reverse=True)[:_LABELLINGS_CHECKED]
    for candidate in likeliest:
        solutions.setdefault(solution_key(candidate.tree), []).append(checked := _checked(candidate, problem))
        if weight(checked) > sum(item.probability for item in likeliest) - candidate.probability:
            break  # it outweighs all the others, whatever their checks say
    best = max(max(solutions.values(), key=lambda labellings: sum(map(weight, labellings))), key=weight)
    return Candidate(best.tree, best.value, min(1.0, sum(item.probability for item in alike)), best.failed_checks)


def rank(trees: Iterable[Candidate], problem: Problem, most: int = 12) -> list[Candidate]:
    """One checked candidate for each of the `most` likeliest values, with the network's own probability."""
    by_value: dict[str, list[Candidate]] = {}
    for candidate in trees:
        by_value.setdefault(f"{float(candidate.value):.12g}", []).append(candidate)
    likeliest = sorted(by_value.values(), key=lambda alike: -sum(item.probability for item in alike))
    return [_merged(alike, problem) for alike in likeliest[:most]]
