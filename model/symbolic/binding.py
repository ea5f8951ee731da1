"""Connects an expression's numbers to the quantities of its problem."""

import tomllib
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import islice, product

from model.paths import ASSETS
from model.symbolic.catalogue import variant_of
from model.symbolic.parser import parse
from model.symbolic.quantities import Problem
from model.symbolic.tree import Node, operation

MAX_POINTINGS = 16
_SCHOOL_PI = Fraction("3.14")


@cache
def constants() -> dict[Node, str]:
    """The numbers that a solution may use unstated, and what each means."""
    table = tomllib.loads((ASSETS / "constants.toml").read_text("utf-8"))
    return {parse(written): meaning for written, meaning in table.items()}


def same_number(a: Node, b: Node) -> bool:
    return a.op == b.op and (a.op == "pi" or a.value == b.value)


def readings_of(leaf: Node, problem: Problem) -> list[Node]:
    """The problem's quantities that have this leaf's value, those written like it first."""
    found = [reading for quantity in problem.quantities for reading in quantity.readings if same_number(reading, leaf)]
    return sorted(found, key=lambda reading: reading.form != leaf.form)


def _with_school_pi(leaf: Node) -> Node:
    is_pi = leaf.op == "pi" or (leaf.value == _SCHOOL_PI and leaf.span is None)
    return replace(leaf, op="pi", value=_SCHOOL_PI) if is_pi else leaf


def with_given_pi(tree: Node, problem: Problem) -> Node:
    """The tree with π at the value that the problem gives it, if it gives one. In Chinese it is otherwise 3.14."""
    given = problem.given_pi
    if given is None:
        return tree.map_leaves(_with_school_pi) if problem.language == "zh" else tree

    def valued(leaf: Node) -> Node:
        if leaf.op != "pi" and (leaf.span != given.span or leaf.value.denominator == 1):
            return leaf
        return replace(given.leaf, op="pi", concept=leaf.concept)

    return tree.map_leaves(valued)


def _is_whole(node: Node) -> bool:
    return node.op == "number" and node.form == "decimal" and node.value.denominator == 1


def _as_written_fraction(top: Node, bottom: Node, problem: Problem, whole: Node | None = None) -> Node | None:
    """The quantity that `top / bottom` or `whole + top / bottom` spells."""
    if not (_is_whole(top) and _is_whole(bottom) and bottom.value and (whole is None or _is_whole(whole))):
        return None
    if bottom.value != 100 and readings_of(top, problem) and readings_of(bottom, problem):
        return None
    value = top.value / bottom.value + (whole.value if whole else 0)
    forms = ("fraction", "percent") if bottom.value == 100 else ("fraction",)
    return next((item.leaf for item in problem.quantities if item.value == value and item.form in forms), None)


def _join_fractions(node: Node, problem: Problem) -> Node:
    match node:
        case Node("+", (whole, Node("/", (top, bottom)))) if leaf := _as_written_fraction(top, bottom, problem, whole):
            return leaf
        case Node("/", (top, bottom)) if leaf := _as_written_fraction(top, bottom, problem):
            return leaf
        case Node("/", (Node("*", (other, top)), bottom)) if leaf := _as_written_fraction(top, bottom, problem):
            return operation("*", _join_fractions(other, problem), leaf)  # 48*3/4
    return replace(node, children=tuple(_join_fractions(child, problem) for child in node.children))


def bind(tree: Node, problem: Problem) -> Node:
    """Give each number the span of a quantity with its value. Any other number stays a constant."""

    def located(leaf: Node) -> Node:
        is_formulas_own = tree.variant and not leaf.concept
        found = [] if is_formulas_own else readings_of(leaf, problem)
        return replace(found[0], concept=leaf.concept) if found else leaf

    joined = tree if tree.variant else _join_fractions(tree, problem)
    return with_given_pi(joined.map_leaves(located), problem)


def pointings(tree: Node, problem: Problem) -> Iterator[Node]:
    """A labelled tree, then the same with its numbers taken from other quantities of equal value."""
    if not tree.children:
        yield tree
        others = readings_of(tree, problem) if tree.span else []
        yield from (replace(other, concept=tree.concept) for other in others if other.span != tree.span)
        return
    arguments = tree.arguments()
    for choice in islice(product(*(pointings(argument, problem) for argument in arguments.values())), MAX_POINTINGS):
        yield variant_of(tree).apply(dict(zip(arguments, choice, strict=True)))


def unexplained_numbers(tree: Node) -> list[Node]:
    """The leaves of a bound tree that are neither in the text, nor a known constant, nor a formula's own."""
    return [
        leaf
        for leaf in tree.leaves()
        if leaf.span is None
        and (leaf.concept or not tree.variant)
        and not any(same_number(leaf, constant) for constant in constants())
    ]
