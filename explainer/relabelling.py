"""The formulas that fit a step, and the tree with one of them put in its place."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from model.symbolic.catalogue import Variant, variant_of
from model.symbolic.matching import Fit, fitting_among, fitting_variants
from model.symbolic.quantities import Problem
from model.symbolic.tree import Node, solution_key

if TYPE_CHECKING:
    from model.solver import Solver

_LABELLINGS_WEIGHED = 200


def fit_of(step: Node) -> Fit:
    variant, arguments = variant_of(step), step.arguments()
    return variant, tuple(arguments[concept] for concept in variant.inputs)


def fit_key(fit: Fit) -> str:
    """Equal for one formula with the same arguments in the same roles."""
    variant, arguments = fit
    roles = zip(map(variant.name_of, variant.inputs), map(solution_key, arguments), strict=True)
    return f"{variant.id} {sorted(roles)}"


def formula_choices(step: Node, tree: Node, problem: Problem, solver: Solver, own: Sequence[Variant]) -> list[Fit]:
    """The step's present formula, then the teacher's own, then the catalogue's as the network ranks them."""
    chances: Counter[str] = Counter()
    for labelled, chance in solver.labellings(problem, tree.bare(), _LABELLINGS_WEIGHED).solutions:
        for other in labelled.steps() if isinstance(labelled, Node) else []:
            chances.update({fit_key(fit_of(other)): chance})
    ranked = sorted(fitting_variants(step.bare(), problem.language), key=lambda fit: -chances[fit_key(fit)])
    return list({fit_key(fit): fit for fit in [fit_of(step), *fitting_among(own, step.bare()), *ranked]}.values())


def relabelled(tree: Node, steps: Sequence[Node], fit: Fit, problem: Problem, solver: Solver) -> Node:
    """An argument keeps its formulas. One that the new formula has regrouped gets the network's."""
    known = {solution_key(step): step for step in tree.steps()}

    def labelled(argument: Node) -> Node:
        if not argument.children:
            return argument
        if step := known.get(solution_key(argument)):
            return step
        solution, _ = solver.labellings(problem, argument.bare()).solutions[0]
        assert isinstance(solution, Node)
        return solution

    variant, arguments = fit
    new = variant.apply(dict(zip(variant.inputs, map(labelled, arguments), strict=True)))

    def rebuilt(node: Node) -> Node:
        if node in steps:
            return replace(new, concept=node.concept)
        return replace(node, children=tuple(map(rebuilt, node.children)))

    return rebuilt(tree)
