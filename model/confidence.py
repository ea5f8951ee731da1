"""How likely each reading is to be right: the network's probability, reweighed by what else speaks for or against it.

Each reading, and "none of them", gets a score that is linear in its evidence. Their softmax is the confidence.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from model.network.actions import readings
from model.ranking import Beam, Candidate
from model.symbolic.amounts import is_short_decimal
from model.symbolic.arithmetic import evaluate
from model.symbolic.no_answer import NoAnswer
from model.symbolic.quantities import Problem, Quantity
from model.symbolic.question import read_question
from model.symbolic.roles import roles_in
from model.symbolic.tree import Node

Evidence = dict[str, float]

# Before `python -m model.calibrate`: the network's own probabilities, cut by a failed check.
UNCALIBRATED: Evidence = {"log_probability": 1, "units_failed": -3, "sense_failed": -3, "none_log_probability": 1}
_SMALLEST = 1e-5


def unused_quantities(tree: Node, problem: Problem) -> list[Quantity]:
    """Less a repeat of a used number, and "one", which is seldom an amount."""
    used = {quantity.value for leaf in tree.leaves() if (quantity := problem.quantity_at(leaf))}
    return [item for item in problem.quantities if item.value not in used | {1} and item != problem.given_pi]


def _evidence_for(candidate: Candidate, problem: Problem) -> Evidence:
    tree, value = candidate.tree, candidate.value
    steps, leaves = tree.steps(), tree.leaves()
    arguments = [item for step in steps for item in step.arguments().values() if not item.children]
    stated = Counter(item.value for item in problem.quantities)
    used = Counter(item.value for leaf in arguments if (item := problem.quantity_at(leaf)))
    from_whole_numbers = all(leaf.op == "number" and leaf.value.denominator == 1 for leaf in leaves)
    question = read_question(problem)
    may_be_untidy = (
        question.rounding
        or question.form not in (None, "percent")
        or any(leaf.op == "pi" or leaf.form == "fraction" for leaf in leaves)
        or tree.variant in ("probability.probability", "both_events.both")
    )
    return {
        "log_probability": math.log(candidate.probability),
        "certainty": -math.log(1 - candidate.probability + _SMALLEST),
        "units_failed": "units" in candidate.failed_checks,
        "sense_failed": "sense" in candidate.failed_checks,
        "unused_quantities": min(3, len(unused_quantities(tree, problem))),
        "repeated_quantities": min(2, (used - stated).total()),
        "constants": sum(leaf.span is None for leaf in arguments),
        "steps": len(steps),
        "endless_decimal": not may_be_untidy and not is_short_decimal(value, 3),
        "not_whole": not may_be_untidy and from_whole_numbers and value % 1 != 0,
        "whole_division": any(node.op == "/" and evaluate(node) % 1 == 0 for node in tree.walk()),
        "zero_step": any(evaluate(step) == 0 for step in steps),
        "already_stated": value in stated,
    }


def _role_evidence(candidate: Candidate, beam: Beam, problem: Problem) -> Evidence:
    if beam.roles is None:
        return {}
    effects, relations = beam.roles.surprise(roles_in(candidate.tree, readings(problem)))
    return {"effect_surprise": float(effects), "relation_surprise": float(relations)}


def evidence(candidates: Sequence[Candidate], beam: Beam, problem: Problem) -> list[Evidence]:
    """For each candidate, and last for none of them."""
    no_answer = sum(probability for solution, probability in beam.solutions if isinstance(solution, NoAnswer))
    elsewhere = max(0, 1 - sum(candidate.probability for candidate in candidates))
    none = {
        "none": 1,
        "none_log_probability": math.log(elsewhere + _SMALLEST),
        "none_log_no_answer": math.log(no_answer + _SMALLEST),
        "none_quantities": min(8, len(problem.quantities)),
    }
    return [*(_evidence_for(item, problem) | _role_evidence(item, beam, problem) for item in candidates), none]


def score(row: Evidence, weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0) * amount for name, amount in row.items())


def chances(rows: Sequence[Evidence], weights: Mapping[str, float]) -> list[float]:
    scores = [score(row, weights) for row in rows]
    odds = [math.exp(item - max(scores)) for item in scores]
    return [odd / sum(odds) for odd in odds]


def calibrated(
    candidates: Sequence[Candidate], beam: Beam, problem: Problem, weights: Mapping[str, float]
) -> list[Candidate]:
    """The candidates with their chance of being right as their probability, likeliest first."""
    odds = chances(evidence(candidates, beam, problem), weights)
    weighed = [replace(item, probability=odd) for item, odd in zip(candidates, odds, strict=False)]
    return sorted(weighed, key=lambda candidate: -candidate.probability)
