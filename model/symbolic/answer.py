"""A tree's answer: its value, its unit, and its text in the form that the problem asks for."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

import sympy

from model.symbolic import amounts
from model.symbolic.arithmetic import Value, evaluate, to_sympy
from model.symbolic.catalogue import catalogue, variant_of
from model.symbolic.chinese.asking import in_tenths
from model.symbolic.measures import Measure, Measures
from model.symbolic.quantities import Problem
from model.symbolic.question import Rounding, read_question
from model.symbolic.tree import Node, operation

_TENTHS = {"discount": "折", "tenths": "成"}


@dataclass(frozen=True)
class LastStep:
    """Putting the result into the form that was asked for."""

    kind: str  # "rounding", "remainder", "ratio" or "form"
    wording: str  # "the nearest tenth", "a mixed number"
    before: str
    after: str
    is_exact: bool = True


@dataclass(frozen=True)
class Answer:
    value: Value  # rounded only if the problem asks for that
    exact: str
    unit: str | None
    text: str
    last_step: LastStep | None = None


def dimension_of(node: Node) -> str | None:
    return variant_of(node).formula.concepts[variant_of(node).unknown].dimension if node.is_step else None


def is_percent(node: Node, problem: Problem) -> bool:
    """Whether the value is a percentage without its sign: 35 for 35%."""
    if not node.children:
        quantity = problem.quantity_at(node)
        return bool(quantity and quantity.form == "percent" and node.form != "percent")
    added = node.op in "+-" and any(is_percent(argument, problem) for argument in node.arguments().values())
    return added or dimension_of(node) == "percent"


def as_asked(tree: Node, problem: Problem) -> Node:
    """For "what percent", a tree that stops at 0.35 gets the step that makes it 35."""
    is_rate = dimension_of(tree) == "ratio" or all(leaf.form == "percent" for leaf in tree.leaves())
    is_scaled = is_percent(tree, problem) or any(leaf.value == 100 and leaf.span is None for leaf in tree.leaves())
    if tree.variant and is_rate and not is_scaled and read_question(problem).form == "percent":
        return catalogue()["as_percent.percent"].apply({"fraction": tree})
    return tree


def _uses_fractions(node: Node) -> bool:
    numbers = [leaf for leaf in node.leaves() if leaf.span and leaf.op == "number" and leaf.value.denominator > 1]
    if numbers:
        return all(leaf.form == "fraction" for leaf in numbers)
    return any(
        step.variant in ("probability.probability", "fraction_of.fraction", "job_rate.rate") for step in node.steps()
    )


def exact_digits(node: Node, measure: Measure) -> str | None:
    """A subtree's value written exactly, as a fraction where its numbers are; None if that cannot be done."""
    digits = _exact_digits(node, measure)
    return digits and amounts.grouped(digits, measure)


def _exact_digits(node: Node, measure: Measure) -> str | None:
    value = evaluate(node)
    if not isinstance(value, Fraction):
        return amounts.symbolic(to_sympy(node))
    if (not node.children and node.form == "percent") or (
        node.op in "+-" and all(leaf.form == "percent" or leaf.value == 1 for leaf in node.leaves()) and value % 1
    ):
        return f"{amounts.decimal(value * 100) if amounts.is_short_decimal(value) else amounts.fraction(value * 100)}%"
    is_money = amounts.currency_sign(measure)
    as_fraction = node.form == "fraction" or (
        _uses_fractions(node) and not is_money and dimension_of(node) != "percent"
    )
    if amounts.is_short_decimal(value, amounts.MAX_PLACES if node.children else 40) and not (as_fraction and value % 1):
        is_year = node.concept in ("year", "birth_year") or node.variant in ("age.year", "age.birth_year")
        return amounts.decimal(value).replace(",", "") if is_year else amounts.decimal(value)
    return amounts.fraction(value) if value.denominator < 1000 or as_fraction else None


def _step_size(rounding: Rounding, measure: Measure) -> Fraction:
    if rounding.unit and rounding.unit.powers[0][0] in ("¢", "p") and not measure.unit:
        return rounding.step / 100
    if rounding.unit and measure.unit and rounding.unit.dimension == measure.unit.top.dimension:
        size = rounding.step * rounding.unit.size / measure.unit.top.size
        return size if amounts.is_short_decimal(size) else Fraction(0)  # minutes of an answer in hours: leave it
    return rounding.step


def division_of(tree: Node) -> tuple[Fraction, Fraction] | None:
    """What is divided by what, in a tree that ends with a division."""
    division = tree.children[0] if tree.op == "floor" else tree
    if division.op not in ("/", "mod"):
        return None
    top, bottom = map(evaluate, division.children)
    return (top, bottom) if isinstance(top, Fraction) and isinstance(bottom, Fraction) and top > 0 < bottom else None


def _form_step(tree: Node, value: Fraction, form: str | None, digits: str, language: str) -> LastStep | None:
    if form in _TENTHS and (tenths := in_tenths(value, _TENTHS[form])):
        return LastStep("form", f"{_TENTHS[form]}数", digits, tenths)
    if form in ("remainder", "ratio") and (division := division_of(tree)):
        top, bottom = (amounts.decimal(part) if amounts.is_short_decimal(part) else f"({part})" for part in division)
        if form == "ratio" and tree.op == "/":
            return LastStep("ratio", "a ratio", f"{top} : {bottom}", f"{value.numerator} : {value.denominator}")
        quotient, remainder = divmod(division[0], division[1])
        if form == "remainder" and remainder.denominator == 1:
            after = f"{quotient}……{remainder}" if language == "zh" else f"{quotient} remainder {remainder}"
            return LastStep("remainder", "a remainder", f"{top} ÷ {bottom}", after)
    if form in ("fraction", "mixed number", "improper fraction"):
        after = amounts.fraction(value, mixed=form != "improper fraction")
    elif form == "decimal" and amounts.is_short_decimal(value):
        after = amounts.decimal(value)
    else:
        return None
    article = "an" if form == "improper fraction" else "a"
    return LastStep("form", f"{article} {form}", digits, after) if after != digits and value % 1 else None


def answer_of(measures: Measures) -> Answer:
    tree, question = measures.tree, read_question(measures.problem)
    value, measure = evaluate(tree), measures.of(tree)
    percent = is_percent(tree, measures.problem) or (question.form == "percent" and not measure.unit)
    sign = amounts.currency_sign(measure)
    unit = "%" if percent else amounts.unit_text(measure)

    def written(digits: str) -> str:
        return f"{digits.removesuffix('%')}%" if percent else amounts.with_measure(digits, measure)

    digits, nearly = exact_digits(tree, measure), amounts.decimal(amounts.approximate(value))
    if question.rounding and (size := _step_size(question.rounding, measure)):
        way = question.rounding.direction
        rounded = way * math.ceil(way * Fraction(value) / size) * size if way else amounts.round_half_up(value, size)
        if rounded != value:
            after = amounts.decimal(rounded, places=len(amounts.decimal(size).partition(".")[2]))
            shown = amounts.decimal(Fraction(int(Fraction(value) * 1000 / size)) * size / 1000)
            before = shown if amounts.is_short_decimal(Fraction(value) * 1000 / size, 0) else f"{shown}…"
            step = LastStep(
                "rounding",
                question.rounding.wording,
                amounts.grouped(before, measure),
                amounts.grouped(after, measure),
                is_exact=False,
            )
            return Answer(rounded, str(rounded), unit, f"≈ {written(after)}", step)

    if question.form == "ratio" and tree.variant == "scale.scale" and measure.language == "zh" and value:
        tree = operation("/", *reversed(tree.children))  # 比例尺 is drawing : actual
        value = evaluate(tree)
    exact = str(value if isinstance(value, Fraction) else sympy.expand(to_sympy(tree)))
    if isinstance(value, Fraction) and (
        form := _form_step(tree, value, question.form, digits or exact, measure.language)
    ):
        return Answer(value, exact, unit, written(form.after) if form.kind == "form" else form.after, form)
    wants_fraction = _uses_fractions(tree) or question.form in ("fraction", "mixed number", "improper fraction")
    if sign and not amounts.is_short_decimal(value, 2):
        text = f"≈ {written(nearly)}"
    elif digits and "π" in digits:
        text = f"{digits} ≈ {written(nearly)}"
    elif digits and not (re.search("/", digits) and (question.form == "decimal" or not wants_fraction)):
        text = written(digits)
    else:
        text = f"≈ {written(nearly)}"
    return Answer(value, exact, unit, text)
