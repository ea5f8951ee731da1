"""Turns the beam's labelled trees into distinct readings of a problem, ranked by probability and by the checks."""

from collections.abc import Iterable
from dataclasses import dataclass

from model.symbolic.answer import as_asked
from model.symbolic.arithmetic import UndefinedValue, Value, evaluate
from model.symbolic.binding import pointings, with_given_pi
from model.symbolic.checks import quick_checks
from model.symbolic.measures import Measures
from model.symbolic.no_answer import NoAnswer
from model.symbolic.quantities import Problem
from model.symbolic.tree import Node, solution_key

FAILED_CHECK_WEIGHT = 0.05


@dataclass(frozen=True)
class Candidate:
    tree: Node
    value: Value
    probability: float  # of all the trees that have this value


def _best_pointing(tree: Node, problem: Problem) -> tuple[Node, int]:
    """The tree and its number of failed checks.

    Training cannot tell the 6 of "$6" from that of "6 pens", so between equal numbers the checks decide.
    """
    has_twins = len({quantity.value for quantity in problem.quantities}) < len(problem.quantities)
    options = (
        [with_given_pi(option, problem) for option in pointings(tree, problem)]
        if has_twins and tree.variant
        else [tree]
    )
    scored = [
        (option, sum(check.result == "failed" for check in quick_checks(Measures(option, problem))))
        for option in options
    ]
    return min(scored, key=lambda item: (item[1], -len({leaf.span for leaf in item[0].leaves()})))


def rank(beam: Iterable[tuple[Node | NoAnswer, float]], problem: Problem) -> list[Candidate]:
    """One candidate for each value, likeliest first. A tree with no value is dropped.

    The tree shown is the likeliest labelling of the likeliest solution, where trees that differ only in the order
    and grouping of + and × are one solution.
    """
    by_value: dict[str, dict[str, list[tuple[float, Node]]]] = {}
    for solution, probability in beam:
        if not (isinstance(solution, Node) and solution.children):
            continue
        tree = as_asked(solution, problem)
        try:
            value = evaluate(tree)
        except UndefinedValue:
            continue
        tree, failures = _best_pointing(tree, problem)
        labellings = by_value.setdefault(f"{float(value):.12g}", {}).setdefault(solution_key(tree), [])
        labellings.append((probability * FAILED_CHECK_WEIGHT**failures, tree))

    candidates = []
    for solutions in by_value.values():
        weights = {key: sum(weight for weight, _ in labellings) for key, labellings in solutions.items()}
        _, tree = max(solutions[max(weights, key=weights.__getitem__)], key=lambda labelling: labelling[0])
        candidates.append(Candidate(tree, evaluate(tree), min(1.0, sum(weights.values()))))
    return sorted(candidates, key=lambda candidate: -candidate.probability)
