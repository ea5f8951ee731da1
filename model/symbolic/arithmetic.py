"""A tree's value: quickly with fractions, and again, independently, with sympy."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import sympy

from model.symbolic.tree import Node

MAX_DIGITS = 100
Value = Fraction | float  # a float only where π or a root makes the value irrational


class UndefinedValue(ArithmeticError):
    """The expression has no value that we can give; the message says why."""


class TooManyDigits(UndefinedValue):
    """A value is past the limit."""


_BASIC: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_SYMPY = _BASIC | {
    "^": operator.pow,
    "ceil": sympy.ceiling,
    "floor": sympy.floor,
    "mod": sympy.Mod,
    "gcd": sympy.gcd,
    "lcm": sympy.lcm,
}


def _digits(value: Value) -> float:
    if isinstance(value, Fraction):
        return math.log10(max(abs(value.numerator), value.denominator))
    return abs(math.log10(abs(value))) if value else 0


def _power(base: Value, exponent: Value) -> Value:
    if max(_digits(base), 0.1) * math.fabs(exponent) > MAX_DIGITS:
        raise TooManyDigits(f"a power has more than {MAX_DIGITS} digits")
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        return base**exponent.numerator
    if base < 0:
        raise UndefinedValue("it takes a root of a negative number")
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator <= 12:
        (top, top_exact), (bottom, bottom_exact) = (
            sympy.integer_nthroot(part, exponent.denominator) for part in base.as_integer_ratio()
        )
        if top_exact and bottom_exact:
            return Fraction(int(top), int(bottom)) ** exponent.numerator
    return math.pow(base, exponent) if base or exponent > 0 else 1 / base


def _common(op: str, a: Value, b: Value) -> Fraction:
    if not (isinstance(a, Fraction) and isinstance(b, Fraction)) or a <= 0 or b <= 0:
        raise UndefinedValue(f"{op} needs positive whole numbers or fractions")
    factor = Fraction(math.gcd(a.numerator, b.numerator), math.lcm(a.denominator, b.denominator))
    return factor if op == "gcd" else a * b / factor


_QUICK: dict[str, Callable[..., Any]] = _BASIC | {
    "^": _power,
    "ceil": lambda a: Fraction(math.ceil(a)),
    "floor": lambda a: Fraction(math.floor(a)),
    "mod": operator.mod,
    "gcd": lambda a, b: _common("gcd", a, b),
    "lcm": lambda a, b: _common("lcm", a, b),
}


def evaluate(node: Node) -> Value:
    """The value of a tree, or UndefinedValue."""
    if not node.children:
        return math.pi if node.op == "pi" and not node.value else node.value
    try:
        value: Value = _QUICK[node.op](*map(evaluate, node.children))
    except ZeroDivisionError:
        raise UndefinedValue("it divides by zero") from None
    if _digits(value) > MAX_DIGITS:
        raise TooManyDigits(f"a number has more than {MAX_DIGITS} digits")
    if isinstance(value, float) and abs(value) < 1e9 and math.isclose(value, round(value), rel_tol=1e-14):
        return Fraction(round(value))  # π cancelled, and ceil or floor must not see the rounding error
    return value


def to_sympy(node: Node) -> sympy.Expr:
    """The tree as sympy simplifies it. Call `evaluate` first: sympy has no guard against 9^9^9."""
    if node.op == "concept":
        return sympy.Symbol(str(node.concept), positive=True)
    if node.op == "pi" and not node.value:
        return sympy.pi
    if not node.children:
        return sympy.Rational(node.value.numerator, node.value.denominator)
    return _SYMPY[node.op](*map(to_sympy, node.children))


def same_value(a: Value, b: Value, tolerance: float = 1e-9) -> bool:
    return math.isclose(a, b, rel_tol=tolerance, abs_tol=1e-12)
