"""Judges a student's answer. Equal forms are right, and so is a sensibly rounded value."""

import math
import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from explainer.lessons.slips import slips_of
from explainer.wording import say
from explainer.working import Working
from model.errors import InputError
from model.symbolic.amounts import is_short_decimal, round_half_up
from model.symbolic.answer import division_of
from model.symbolic.answer_key import SCHOOL_PI, read_typed, value_with_pi
from model.symbolic.arithmetic import Value, evaluate, same_value
from model.symbolic.chinese.numerals import SCALES, asked_scale
from model.symbolic.language import HAN
from model.symbolic.quantities import Quantity
from model.symbolic.question import read_question
from model.symbolic.units import Unit

MAX_CHARACTERS = 100
_MOST_PLACES = 10
_IN_TWO_SENSES = {"lb": "money", "oz": "volume", "°": "temperature", "m": "time", "¢": "temperature"}
_OLD_UNITS = {  # which the table of units lacks
    "角": (Unit.of("¥"), Fraction(1, 10)),
    "毛": (Unit.of("¥"), Fraction(1, 10)),
    "分": (Unit.of("¥"), Fraction(1, 100)),
    "斤": (Unit.of("kg"), Fraction(1, 2)),
    "亩": (Unit.of("ha"), Fraction(1, 15)),
}
_NEARLY = 0.015


@dataclass(frozen=True)
class Verdict:
    kind: Literal["right", "wrong", "unread"]
    message: str


@dataclass(frozen=True)
class Typed:
    values: tuple[Value, ...]  # what it may mean
    remainder: Fraction | None = None
    has_wrong_unit: bool = False


def roundings(value: Value, is_money: bool = False) -> list[Fraction]:
    """0.33 and 0.333 for 1/3, and 154 for 153.94. But 3 is no answer for 2.5, nor 0.3 for 1/3."""
    found = []
    for places in range(_MOST_PLACES + 1):
        rounded = round_half_up(value, Fraction(1, 10**places))
        digits = len(str(abs(rounded * 10**places).numerator))
        if is_short_decimal(value, 2):
            is_sensible = places == 1 and digits >= 3 and not is_money
        elif is_money:
            is_sensible = places >= 2
        else:
            is_sensible = digits >= 2 and (places > 0 or same_value(rounded, value, 0.011))
        found += [rounded] * is_sensible
    return found


def _exact_values(working: Working) -> list[Value]:
    """With π exact, and as schools give it."""
    has_pi = any(leaf.op == "pi" and not leaf.value for leaf in working.tree.leaves())
    return [evaluate(working.tree), *(value_with_pi(working.tree, pi) for pi in SCHOOL_PI if has_pi)]


def _unit(working: Working) -> Unit | None:
    return working.measures.of(working.tree).unit


def _is_money(working: Working) -> bool:
    unit = _unit(working)
    return bool(unit and unit.top.dimension == "money" and unit.top.size == 1)


def accepted(working: Working) -> list[Value]:
    answer, exact = working.answer, _exact_values(working)
    if answer.last_step and answer.last_step.kind == "rounding":
        return [answer.value]
    values = [answer.value, *exact, *(rounded for value in exact for rounded in roundings(value, _is_money(working)))]
    return list(dict.fromkeys(values))


def near_misses(working: Working) -> list[tuple[Value, str]]:
    """Wrong values that have a message of their own."""
    last, language = working.answer.last_step, working.problem.language
    misses: list[tuple[Value, str]] = []
    if last and last.kind == "rounding":
        message = say("That is the value before rounding. Now round it as the question asks.", language)
        unrounded = _exact_values(working)
        misses += [
            (value, message)
            for exact in unrounded
            for value in (exact, *roundings(exact))
            if same_value(value, exact, 1e-3)
        ]
    for slip in slips_of(working):
        rounded = [] if is_short_decimal(slip.value, 2) else roundings(slip.value)[:4]
        misses += [(value, slip.message) for value in (slip.value, *rounded)]
    return misses


def remainder_of(working: Working) -> tuple[int, Fraction] | None:
    """ "7 remainder 2", where that is an answer to the question."""
    division = division_of(working.tree) if working.tree.op == "/" or working.answer.last_step else None
    return divmod(division[0], division[1]) if division else None


def _in_our_unit(quantity: Quantity, ours: Unit | None) -> Fraction | None:
    """None where its unit is of another kind."""
    theirs = quantity.unit
    if not (theirs and ours) or _IN_TWO_SENSES.get(theirs.powers[0][0]) == ours.top.dimension:
        return quantity.value
    ours = ours if theirs.bottom.powers else ours.top
    if theirs.dimension != ours.dimension:
        return quantity.value if _IN_TWO_SENSES.get(ours.powers[0][0]) == theirs.dimension else None
    return quantity.value * theirs.size / ours.size


def _read(text: str, working: Working) -> Typed | None:
    text = re.split("[=＝≈]", text.strip().strip("=＝"))[-1]
    try:
        typed = read_typed(text)
    except InputError:
        return None
    if not typed.quantities:
        return None
    first, *others = typed.quantities
    after, unit = typed.clean_text[first.clean_span[1] :], _unit(working)
    if len(others) == 1 and re.match(r" ?: ?\d| to \d", after) and others[0].value:
        return Typed((first.value / others[0].value,))
    if len(others) == 1 and re.match(r"\D{0,8}?(?<![a-z])r(?:em(?:ainder)?)?(?![a-z])", after):
        return Typed((first.value,), others[0].value)
    if others:  # 1 h 30 min
        parts = [_in_our_unit(item, unit) if item.unit and unit else None for item in typed.quantities]
        is_descending = len({item.unit for item in typed.quantities}) == len(parts)
        return Typed((sum(filter(None, parts), Fraction(0)),)) if None not in parts and is_descending else None
    if re.match(r" ?[×*]? ?(?:π|pi\b)", after):
        return Typed((first.value * math.pi,))
    if read_question(working.problem).form in ("discount", "tenths") and first.form == "decimal":  # 8 for 八折
        return Typed((first.value, first.value / 10))
    if (scale := asked_scale(working.problem.clean_text)) and (scale in text or re.match(f"[{HAN}]", after)):
        # The working is in 万, and a number with a unit is in full.
        return Typed((first.value / SCALES[scale],))
    if working.answer.unit == "%":
        is_plain = first.form == "decimal" and (first.value.denominator == 1 or abs(first.value) > 10)
        return Typed(
            (first.value * 100,)
            if first.form == "percent"
            else (first.value,)
            if is_plain
            else (first.value, first.value * 100)
        )
    if (old := _OLD_UNITS.get(after[:1])) and unit and unit.top.dimension == old[0].dimension:
        first = replace(first, value=first.value * old[1], unit=old[0])
    value = _in_our_unit(first, unit)
    if value is None or (value != first.value and _is_among(first.value, accepted(working))):
        return Typed((first.value,), has_wrong_unit=True)
    return Typed((value,))


def _is_among(value: Value, values: list[Value]) -> bool:
    return any(same_value(value, other, 1e-12) for other in values)


def check(text: str, working: Working) -> Verdict:
    def verdict(kind: Literal["right", "wrong", "unread"], english: str) -> Verdict:
        return Verdict(kind, say(english, working.problem.language, answer=working.answer.text))

    if len(text) > MAX_CHARACTERS or not (typed := _read(text, working)):
        return verdict("unread", "Type one number, such as 12, 2.5 or 3/4.")
    if typed.has_wrong_unit and not _is_among(typed.values[0], accepted(working)):
        return verdict("wrong", "Not yet. Check the unit too.")
    if typed.has_wrong_unit:
        return verdict("wrong", "The number is right, but check its unit.")
    if typed.remainder is not None:
        if remainder_of(working) == (typed.values[0], typed.remainder):
            return verdict("right", "Right! The answer is {answer}.")
        return verdict("wrong", "Not yet. Does the question ask for a remainder, and is yours right?")
    last = working.answer.last_step
    if last and last.kind == "remainder" and (parts := remainder_of(working)) and parts[1] and parts[0] in typed.values:
        return verdict("wrong", "That is the whole part. Now give the remainder too.")
    if any(_is_among(value, accepted(working)) for value in typed.values):
        return verdict("right", "Right! The answer is {answer}.")
    for value, message in near_misses(working):
        if _is_among(value, list(typed.values)):
            return Verdict("wrong", message)
    exact = evaluate(working.tree)
    if exact % 1 and any(
        same_value(value, exact, _NEARLY)
        or value in (round_half_up(exact, Fraction(1, 10)), round_half_up(exact, Fraction(1)))
        for value in typed.values
    ):
        return verdict("wrong", "Close. Check your rounding, or give more decimal places.")
    return verdict("wrong", "Not yet. Try again, or take a hint.")
