"""Reads and writes a solution as formulas applied: `cost.total(price=1.25, quantity=6)`."""

from dataclasses import replace

from model.errors import InputError
from model.symbolic.catalogue import variant_named, variant_of
from model.symbolic.parser import MAX_OPERATORS, Tokens
from model.symbolic.printing import decimal_text, leaf_text
from model.symbolic.tree import Node

_MAX_CHARACTERS = 4000  # room for the longest typed expression, with its formulas


def _argument(tokens: Tokens) -> Node:
    if tokens.accept("-"):
        leaf = tokens.literal()
        return replace(leaf, value=-leaf.value)
    if not tokens.peek()[:1].isalpha() or tokens.peek() == "pi":
        return tokens.literal()
    if not (variant := variant_named(tokens.peek())):
        tokens.fail("expected a formula and its unknown")
    tokens.take()
    tokens.expect("(")
    arguments: dict[str, Node] = {}
    while missing := [concept for concept in variant.inputs if concept not in arguments]:
        if arguments:
            tokens.expect(",")
        if tokens.peek() not in missing:
            tokens.fail(f"{variant.id} needs {' and '.join(missing)}")
        concept = tokens.take()
        tokens.expect("=")
        arguments[concept] = _argument(tokens)
    tokens.expect(")")
    tree = variant.apply(arguments)
    if len(tree.leaves()) > 2 * MAX_OPERATORS:
        raise InputError(f"The solution has more than {2 * MAX_OPERATORS} numbers.")
    return tree


def parse_solution(text: str) -> Node:
    tokens = Tokens(text, _MAX_CHARACTERS)
    tree = _argument(tokens)
    tokens.expect("")
    return tree


def solution_text(tree: Node) -> str:
    """What `parse_solution` reads back to the same tree."""
    if tree.children:
        arguments = tree.arguments()
        filled = ", ".join(f"{concept}={solution_text(arguments[concept])}" for concept in variant_of(tree).inputs)
        return f"{tree.variant}({filled})"
    if tree.form == "percent" and decimal_text(tree.value) is None:
        return f"[{tree.value * 100}]%"
    text = leaf_text(tree).replace("π", "pi").replace("−", "-")
    return f"[{text.strip('()').replace(' + ', ' ')}]" if "/" in text else text
