"""The one expression tree, used from the data readers to the page."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

ARITY = {"+": 2, "-": 2, "*": 2, "/": 2, "^": 2, "ceil": 1, "floor": 1, "mod": 2, "gcd": 2, "lcm": 2}
COMMUTATIVE = ("+", "*", "gcd", "lcm")

Form = Literal["decimal", "fraction", "percent"]
Span = tuple[int, int]


@dataclass(frozen=True)
class Node:
    """A number, π, a concept's placeholder in a formula, or an operator over its children."""

    op: str  # a key of ARITY, or "number", "pi" or "concept"
    children: tuple[Node, ...] = ()
    value: Fraction = Fraction(0)  # of a number; of π too where the problem gives it one
    form: Form = "decimal"  # how a number is written
    span: Span | None = None  # where a number stands in the pasted text; None for a constant
    variant: str | None = None  # an operator's formula and unknown, such as "cost.total"
    inherited: bool = False  # the operator is below the top one of its formula
    concept: str | None = None  # what this subtree stands for in the formula above it
    formulas: tuple[str, ...] = ()  # where a data set's label allows several: the ids of those that may stand here

    def __hash__(self) -> int:
        return hash((self.op, self.children, self.value.numerator, self.span, self.variant))  # a fraction's is slow

    def playing(self, concept: str) -> Node:
        """`replace` is too slow for every input of every tree of a beam."""
        op, children, value, form, span = self.op, self.children, self.value, self.form, self.span
        return Node(op, children, value, form, span, self.variant, self.inherited, concept, self.formulas)

    @property
    def is_step(self) -> bool:
        """Whether a formula is chosen here."""
        return self.variant is not None and not self.inherited

    def walk(self) -> Iterator[Node]:
        """Every node, children before their parent."""
        for child in self.children:
            yield from child.walk()
        yield self

    def leaves(self) -> list[Node]:
        return [node for node in self.walk() if not node.children]

    def arguments(self) -> dict[str, Node]:
        """The subtree that plays each concept of this node's formula."""
        found: dict[str, Node] = {}
        for child in self.children:
            found |= {child.concept: child} if child.concept else child.arguments()
        return found

    def steps(self) -> list[Node]:
        """The formulas applied, in the order of working. One that a formula uses twice comes once."""
        below = [step for argument in self.arguments().values() for step in argument.steps()]
        return [*below, self] if self.is_step else below

    def map_leaves(self, change: Callable[[Node], Node]) -> Node:
        if not self.children:
            return change(self)
        return replace(self, children=tuple(child.map_leaves(change) for child in self.children))

    def bare(self) -> Node:
        """The same arithmetic without its formulas."""
        children = tuple(child.bare() for child in self.children)
        return replace(self, children=children, variant=None, inherited=False, concept=None)


PI = Node("pi")


def number(value: Fraction | int, form: Form = "decimal", span: Span | None = None) -> Node:
    return Node("number", value=Fraction(value), form=form, span=span)


def operation(op: str, *children: Node) -> Node:
    return Node(op, children)


def chain(op: str, operands: list[Node]) -> Node:
    """`a op b op c`, grouped from the left."""
    result = operands[0]
    for operand in operands[1:]:
        result = operation(op, result, operand)
    return result


def operands(node: Node) -> list[Node]:
    """The terms of a sum or the factors of a product, however grouped; otherwise the children."""
    if node.op not in COMMUTATIVE:
        return list(node.children)
    return [part for child in node.children for part in (operands(child) if child.op == node.op else [child])]


def solution_key(node: Node) -> str:
    """Equal for trees that differ only in their labels or in the order and grouping of + and ×."""
    if not node.children:
        return {"number": str(node.value), "pi": "pi"}.get(node.op, f"<{node.concept}>")
    keys = [solution_key(operand) for operand in operands(node)]
    return f"{node.op}({','.join(sorted(keys) if node.op in COMMUTATIVE else keys)})"


def reading_order(node: Node) -> tuple[float, str]:
    """A sort key: by the first number of the text that the subtree uses, constants last."""
    starts = [leaf.span[0] for leaf in node.leaves() if leaf.span]
    return min(starts, default=float("inf")), solution_key(node)


def in_fixed_order(node: Node) -> Node:
    """The bare tree with its sums and products in reading order."""
    if not node.children:
        return node.bare()
    parts = [in_fixed_order(operand) for operand in operands(node)]
    if node.op in COMMUTATIVE:
        return chain(node.op, sorted(parts, key=reading_order))
    return operation(node.op, *parts)
