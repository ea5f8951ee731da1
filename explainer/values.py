"""How the value of a part of the tree is written in steps and in the picture."""

from dataclasses import replace

from model.symbolic import amounts
from model.symbolic.answer import exact_digits, is_percent
from model.symbolic.arithmetic import evaluate
from model.symbolic.measures import Measures
from model.symbolic.tree import Node


def _approximately(node: Node) -> str:
    return f"≈ {amounts.decimal(amounts.approximate(evaluate(node)))}"


def digits_of(node: Node, measures: Measures) -> str:
    """Exactly where it can be written so, otherwise after "≈"."""
    return exact_digits(node, measures.of(node)) or amounts.grouped(_approximately(node), measures.of(node))


def amount_of(node: Node, measures: Measures, with_per: bool = True) -> str:
    """With its unit or noun. Without `with_per`, $4 per kg is $4."""
    digits, measure = digits_of(node, measures), measures.of(node)
    if amounts.currency_sign(measure) and ("/" in digits or "π" in digits):
        digits = _approximately(node)
    about, digits = "≈ " * digits.startswith("≈"), digits.removeprefix("≈ ")
    if digits.endswith("%") or is_percent(node, measures.problem):
        return f"{about}{digits.removesuffix('%')}%"
    if not with_per:
        measure = replace(measure, unit=measure.unit and measure.unit.top, per=None)
    return about + amounts.with_measure(digits, measure)
