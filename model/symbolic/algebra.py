"""Solves a formula for each of its concepts with sympy, and turns the result into our tree."""

from fractions import Fraction

import sympy

from model.symbolic.arithmetic import to_sympy
from model.symbolic.tree import PI, Node, chain, number, operation


def _from_sympy(expression: sympy.Expr, order: list[str]) -> Node:
    """The tree in a school's manner: one division, added terms before subtracted ones."""

    def position(part: sympy.Expr) -> int:
        return min((order.index(symbol.name) for symbol in part.free_symbols), default=len(order))

    def convert(parts: list[sympy.Expr]) -> list[Node]:
        return [_from_sympy(part, order) for part in sorted(parts, key=position)]

    if expression.is_Symbol:
        return Node("concept", concept=expression.name)
    if expression is sympy.pi:
        return PI
    if expression.is_Rational:
        return number(Fraction(expression.p, expression.q), "decimal" if expression.q == 1 else "fraction")
    if expression.is_Add:
        added = [term for term in expression.args if not term.could_extract_minus_sign()]
        taken = [-term for term in expression.args if term.could_extract_minus_sign()]
        return chain("-", [chain("+", convert(added) or [number(0)]), *convert(taken)])
    top, bottom = sympy.fraction(expression)
    if bottom != 1:
        return operation("/", _from_sympy(top, order), _from_sympy(bottom, order))
    if expression.is_Pow:
        return operation("^", *(_from_sympy(part, order) for part in expression.args))
    return chain("*", convert(list(expression.args)))


def solve_for(unknown: str, subject: str, definition: Node, order: list[str]) -> Node:
    """Solve `subject = definition` for `unknown`. `order` lists the concepts as they should appear."""
    symbol = sympy.Symbol(unknown, positive=True)
    equation = sympy.Symbol(subject, positive=True) - to_sympy(definition)
    found, solution = sympy.solve_linear(equation, symbols=[symbol])  # many times quicker than solve
    if found != symbol:
        (solution,) = sympy.solve(equation, symbol)
    return _from_sympy(sympy.signsimp(solution), order)


def satisfies(unknown: str, shape: Node, subject: str, definition: Node) -> bool:
    """Whether sympy proves that `unknown = shape` solves `subject = definition`."""
    equation = sympy.Symbol(subject, positive=True) - to_sympy(definition)
    remainder = equation.subs(sympy.Symbol(unknown, positive=True), to_sympy(shape))
    return bool(sympy.cancel(remainder) == 0 or sympy.simplify(remainder) == 0)
