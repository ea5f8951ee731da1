"""Checks on a labelled tree. They show that the arithmetic holds, not that the story was understood."""

import re
from dataclasses import dataclass
from typing import Literal

import sympy

from model.symbolic.arithmetic import evaluate, same_value, to_sympy
from model.symbolic.catalogue import variant_of
from model.symbolic.measures import Measures
from model.symbolic.nouns import is_indivisible
from model.symbolic.question import read_question
from model.symbolic.tree import Node
from model.symbolic.units import Unit

_PHYSICAL = ("money", "length", "area", "volume", "mass", "time", "speed", "angle")
_OTHER_SENSE = {"pounds": "money", "ounces": "volume"}
_NEVER_NEGATIVE = ("length", "area", "volume", "mass", "count", "angle")
_SIGNED_STORY = re.compile(
    r"°[cf]|degrees|temperature|below|sea level|elevation|negative|integer|\bowe[sd]?\b|debt|overdra|balance|\bnet\b|"
    r"\bchange in\b|\bscore\b|\bnumber\b(?! of)|温|海拔|负|亏|欠"
)


@dataclass(frozen=True)
class Check:
    name: str
    result: Literal["passed", "failed", "skipped"]
    detail: str


def check_arithmetic(tree: Node) -> Check:
    exact = to_sympy(tree)
    if same_value(float(exact), evaluate(tree)):
        return Check("arithmetic", "passed", "Worked out a second time, exactly, with the same result.")
    return Check("arithmetic", "failed", "Working it out a second time gave another result.")


def _follows_its_formula(step: Node) -> bool:
    variant, arguments = variant_of(step), step.arguments()
    if set(arguments) != set(variant.inputs):
        return False
    pi = next((to_sympy(leaf) for leaf in step.leaves() if leaf.op == "pi"), sympy.pi)
    filled = variant.shape.map_leaves(lambda leaf: arguments.get(str(leaf.concept), leaf))
    expected = to_sympy(filled).subs(sympy.pi, pi)
    return bool(expected == to_sympy(step) or sympy.simplify(expected - to_sympy(step)) == 0)


def check_formulas(tree: Node) -> Check:
    """Each step's value must be what its formula gives for its arguments."""
    if not (steps := tree.steps()):
        return Check("formulas", "skipped", "No formula is used.")
    for step in steps:
        if not _follows_its_formula(step):
            return Check("formulas", "failed", f"A step does not follow “{variant_of(step).wording()}”.")
    return Check("formulas", "passed", "Each step follows its formula.")


def _is_one_volume(first: Unit, second: Unit) -> bool:
    """A litre is a cubic decimetre."""
    return first.top.dimension == "volume" and first.top.size == second.top.size


def _unit_fault(measures: Measures) -> str | None:
    steps = measures.tree.steps()
    converted = {inner for step in steps if variant_of(step).formula.id == "conversion" for inner in step.steps()}
    for clash in measures.clashes:
        if clash.first.dimension != clash.second.dimension:
            return f"It treats {clash.first.text()} and {clash.second.text()} as the same kind of amount."
        if not _is_one_volume(clash.first, clash.second) and (clash.step not in converted or clash.step.op in "+-"):
            return f"It mixes {clash.first.text()} and {clash.second.text()} without converting."
    for step in steps:
        variant = variant_of(step)
        for key, argument in step.arguments().items():
            unit, dimension = (
                measures.of(argument).unit,
                variant.formula.concepts[key].dimension.replace("price", "money"),
            )
            if unit and dimension == "ratio" and unit.dimension == "money" and not argument.children:
                return f"It uses an amount of money as the {variant.name_of(key)}."
            if unit and dimension in _PHYSICAL and dimension not in (unit.dimension, unit.top.dimension):
                is_loose_speed = dimension == "speed" and unit.dimension == "length"  # "each hour it goes 60 km"
                if _OTHER_SENSE.get(unit.top.text()) != dimension and not is_loose_speed:
                    return f"It uses {unit.text()} as the {variant.name_of(key)}."
    asked, found = read_question(measures.problem).unit, measures.worked_out.unit
    if asked and found and asked.top != found.top and asked.top.dimension == found.top.dimension:
        if _is_one_volume(asked, found):
            return None
        return f"The question asks for {asked.text()}, but this works out {found.text()}."
    return None


def check_units(measures: Measures) -> Check:
    if fault := _unit_fault(measures):
        return Check("units", "failed", fault)
    if measures.worked_out.unit and measures.tree.children:
        return Check("units", "passed", "The units that are stated go together.")
    return Check("units", "skipped", "The problem states too few units to check.")


def check_sense(measures: Measures) -> Check:
    tree, problem = measures.tree, measures.problem
    signed = _SIGNED_STORY.search(problem.clean_text) or any(item.value < 0 for item in problem.quantities)
    for step in tree.steps():
        variant = variant_of(step)
        dimension = variant.formula.concepts[variant.unknown].dimension
        is_bare_number = not any(item.unit or item.noun for item in map(measures.of, [tree, *tree.leaves()]))
        if evaluate(step) < 0 and (dimension in _NEVER_NEGATIVE or not (signed or is_bare_number)):
            return Check("sense", "failed", f"The {variant.name_of(variant.unknown)} comes out negative.")
    noun, question = measures.of(tree).noun, read_question(problem)
    may_be_fractional = (
        question.rounding or question.form or re.search(r"average|mean|\bper\b|expect|rate|平均|约", question.text)
    )
    if noun and is_indivisible(noun) and evaluate(tree) % 1 and not may_be_fractional:
        return Check("sense", "failed", f"The number of {noun} is not a whole number.")
    return Check("sense", "passed", "No impossible amount, such as a negative length or part of a person.")


def quick_checks(measures: Measures) -> list[Check]:
    """The checks that need no sympy, which rank every tree of the beam."""
    return [check_units(measures), check_sense(measures)]


def all_checks(measures: Measures) -> list[Check]:
    return [check_arithmetic(measures.tree), check_formulas(measures.tree), *quick_checks(measures)]
