"""A result as the JSON record that `explain()`, the API and `explainer solve --json` give."""

from dataclasses import asdict
from typing import Any

from explainer.steps import steps_of
from model.result import Result
from model.symbolic import amounts
from model.symbolic.answer import answer_of
from model.symbolic.arithmetic import evaluate
from model.symbolic.catalogue import variant_of
from model.symbolic.measures import Measure, Measures
from model.symbolic.printing import leaf_text, to_text
from model.symbolic.quantities import Problem, Quantity
from model.symbolic.tree import Node

Record = dict[str, Any]


def _quantity(quantity: Quantity, language: str) -> Record:
    unit = amounts.unit_text(Measure(quantity.unit, language=language))
    start, end = quantity.span
    return {
        "text": quantity.text,
        "start": start,
        "end": end,
        "value": str(quantity.value),
        "unit": "%" if quantity.form == "percent" else unit,
    }


def _answer(tree: Node, problem: Problem) -> Record:
    answer = answer_of(Measures(tree, problem))
    return {"value": float(answer.value), "exact": answer.exact, "unit": answer.unit, "text": answer.text}


def _tree(node: Node, problem: Problem) -> Record:
    shared = {"value": float(evaluate(node)), "concept": node.concept}
    if not node.children:
        quantity = problem.quantity_at(node)
        return {"text": leaf_text(node), **shared, "quantity": problem.quantities.index(quantity) if quantity else None}
    variant = variant_of(node) if node.variant else None
    return {
        "operator": node.op,
        **shared,
        "formula_id": variant and variant.formula.id,
        "formula": variant and variant.wording(problem.language),
        "unknown": variant and variant.unknown,
        "inherited": node.inherited,
        "children": [_tree(child, problem) for child in node.children],
    }


def to_record(result: Result) -> Record:
    problem, tree = result.problem, result.tree
    return {
        "text": problem.text,
        "language": result.language,
        "model": result.model,
        "status": result.status,
        "confidence": round(result.confidence, 4),
        "message": result.message,
        "source": result.source,
        "quantities": [_quantity(quantity, problem.language) for quantity in problem.quantities],
        "expression": tree and to_text(tree),
        "answer": tree and _answer(tree, problem),
        "steps": [
            {"formula_id": step.formula_id, "formula": step.formula, "work": step.work, "sentence": step.sentence}
            for step in (steps_of(Measures(tree, problem), result.sentences) if tree else [])
        ],
        "tree": tree and _tree(tree, problem),
        "checks": [asdict(check) for check in result.checks],
        "alternatives": [
            {
                "expression": to_text(other.tree),
                "answer": _answer(other.tree, problem),
                "confidence": round(other.probability, 4),
            }
            for other in result.alternatives
        ],
    }
