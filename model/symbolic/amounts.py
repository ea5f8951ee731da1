"""Writes a value as a person would: $2.50, 3/4, 2 1/2 cups, 35%, 49π ≈ 153.94 cm²."""

import math
import re
from fractions import Fraction

import sympy

from model.symbolic.arithmetic import Value
from model.symbolic.measures import Measure
from model.symbolic.nouns import singular
from model.symbolic.printing import decimal_text
from model.symbolic.units import CURRENCY_SIGNS

MAX_PLACES = 6


def round_half_up(value: Value, step: Fraction) -> Fraction:
    """As schools round: a half goes away from zero."""
    return math.floor(abs(Fraction(value)) / step + Fraction(1, 2)) * step * (-1 if value < 0 else 1)


def approximate(value: Value) -> Fraction:
    """To two decimal places, or to two significant digits where that is finer."""
    places = max(2, 1 - math.floor(math.log10(math.fabs(value)))) if value else 2
    return round_half_up(value, Fraction(1, 10**places))


def is_short_decimal(value: Value, places: int = MAX_PLACES) -> bool:
    return isinstance(value, Fraction) and (value * 10**places).denominator == 1


def decimal(value: Fraction, places: int = 0) -> str:
    """A decimal that ends, with thousands marked and at least `places` decimal places."""
    whole, _, part = str(decimal_text(abs(value))).partition(".")
    return f"{'−' * (value < 0)}{int(whole):,}.{part.ljust(places, '0')}".removesuffix(".")


def fraction(value: Fraction, mixed: bool = True) -> str:
    whole, part = divmod(abs(value), 1)
    return "−" * (value < 0) + (f"{whole} {part}" if mixed and whole and part else str(abs(value)))


def symbolic(exact: sympy.Expr) -> str | None:
    """`49π` or `100 − 25π`; None for an irrational value that a child could not read."""
    rest, multiple = exact.expand().as_independent(sympy.pi, as_Add=True)
    multiple /= sympy.pi
    if not (rest.is_Rational and multiple.is_Rational and multiple):
        return None
    size, plain = (Fraction(part.p, part.q) for part in (abs(multiple), abs(rest)))
    if not is_short_decimal(plain):
        return None
    term = f"{decimal(size)}π" if is_short_decimal(size, 3) else f"{size.numerator}π/{size.denominator}"
    term = re.sub("^1π", "π", term)
    if multiple < 0:
        return f"{decimal(plain)} − {term}" if rest > 0 else None
    return f"{term} {'+' if rest > 0 else '−'} {decimal(plain)}" if rest else term


def currency_sign(measure: Measure) -> str | None:
    """None in Chinese, where money is written like any other unit."""
    sign = measure.unit.top.text() if measure.unit and measure.language == "en" else ""
    return sign if sign and sign in CURRENCY_SIGNS else None


def unit_text(measure: Measure) -> str | None:
    if not measure.unit:
        return measure.noun
    return measure.unit.in_chinese() if measure.language == "zh" else currency_sign(measure) or measure.unit.text()


def grouped(digits: str, measure: Measure) -> str:
    """Chinese schools put no commas in a number."""
    return digits.replace(",", "") if measure.language == "zh" else digits


def with_measure(digits: str, measure: Measure) -> str:
    """A written number with its unit or noun."""
    if measure.language == "zh":
        return grouped(digits, measure) + (unit_text(measure) or "")
    if sign := currency_sign(measure):
        cents = "0" if re.search(r"\.\d$", digits) else ""
        return f"{'−' * digits.startswith('−')}{sign}{digits.removeprefix('−')}{cents}"
    is_single = digits == "1" or bool(re.fullmatch(r"\d+/\d+", digits) and Fraction(digits) < 1)
    if measure.unit:
        word = measure.unit.text(plural=not is_single)
        return digits + word if word in ("p", "°", "°C", "°F") else f"{digits} {word}"
    noun = singular(measure.noun) if measure.noun and is_single else measure.noun
    if not noun or (is_single and digits != "1"):
        return digits
    return f"{digits} {noun} per {measure.per.text(plural=False)}" if measure.per else f"{digits} {noun}"
