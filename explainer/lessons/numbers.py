"""Which numbers of a problem may be changed, and to what. In doubt a number stays."""

import re
from collections import Counter
from fractions import Fraction

from explainer.working import Working
from model.symbolic.amounts import decimal, fraction, is_short_decimal
from model.symbolic.binding import constants
from model.symbolic.catalogue import variant_of
from model.symbolic.quantities import Problem, Quantity
from model.symbolic.tree import operands

# Facts of the world, and roles that other words of the story depend on.
_FIXED_ROLES = re.compile(
    r"conversion\.factor|coins\.value|change\.paid|age\.(?:birth_)?year|elapsed\..*|.*\.sides|power\.exponent"
)
_FACT_AFTER = re.compile(
    r"[ -]?(?:legs?|wheels?|sides?|sided|faces?|edges|corners|wings|eyes|fingers|cards in a"
    r"|\w+ (?:in|make|equals?|=) (?:an?|one|1)\b"
    r"|(?:days|weeks|months|hours) (?:in|of) |(?:dollar |pound |euro |cent |p )?(?:bills?|notes?|coins?)\b"
    r"|[条只个](?:腿|脚|轮|边|面)|元[的纸硬人]?[纸硬民]?币)"
)
_SMALL_WORDS = "two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\\w+teen|\\w{3,5}ty(?:-\\w+)?"
_DIGITS = re.compile(r"\d+(?: \d+)?/\d+|\d(?:[\d,]*\d)?(?:\.\d+)?")
_CEILINGS = {
    "day": (7, 31),
    "h": (12, 24),
    "min": (59,),
    "s": (59,),
    "month": (12,),
    "year": (12, 18, 99),
    "°": (89, 179),
}


def _is_a_fact(quantity: Quantity, problem: Problem) -> bool:
    is_constant = any(quantity.value == leaf.value for leaf in constants()) or quantity.value in (20, 50)
    before, after = problem.clean_text[: quantity.clean_span[0]], problem.clean_text[quantity.clean_span[1] :]
    is_definition = re.search(
        r"(?:\b(?:1|one|a) ?[a-z]+|1[一-鿿]{1,4}) ?(?:=|≈|is about|equals|is equal to|等于) ?$", before
    )
    return bool(is_definition or (is_constant and _FACT_AFTER.match(after)))


def fixed_values(working: Working) -> set[Fraction]:
    problem, tree = working.problem, working.tree
    fixed = {Fraction(0), Fraction(1)} | {item.value for item in [problem.given_pi] if item}
    fixed |= {
        item.value for item in problem.quantities if _is_a_fact(item, problem) or not _can_be_respelt(item, problem)
    }
    uses: Counter[Fraction] = Counter()
    for step in dict.fromkeys(node for shown in working.steps for node in shown.nodes[:1]):
        arguments, formula = step.arguments(), variant_of(step).formula.id
        for concept, argument in arguments.items():
            if not (quantity := problem.quantity_at(argument)):
                continue
            uses[quantity.value] += 1
            # The 4 of "her 4 scores were…" counts a list.
            counts_a_list = quantity.value <= len(problem.quantities) + 1 and (
                (formula, concept) == ("average", "count")
                or any(len(operands(other)) == quantity.value > 2 for other in arguments.values())
            )
            fixed |= {quantity.value} if counts_a_list or _FIXED_ROLES.fullmatch(f"{formula}.{concept}") else set()
    # Used more often than it is stated, a 7 or a 2 may also be the days of a week, or "both".
    stated, known = Counter(item.value for item in problem.quantities), {leaf.value for leaf in constants()}
    unstated = {leaf.value for leaf in tree.leaves() if not leaf.span}
    return fixed | (set(uses - stated) & known) | {value for value in unstated if stated[value] > uses[value]}


def _can_be_respelt(quantity: Quantity, problem: Problem) -> bool:
    if any(
        quantity.clean_span in mend.places(problem.clean_text) or mend.words == quantity.text for mend in problem.mends
    ):
        return False
    if re.fullmatch(_SMALL_WORDS, quantity.text):  # "three friends" are often named one by one
        return quantity.value > 4
    is_year = re.fullmatch(r"(?:19|20)\d\d", quantity.text) and not quantity.unit
    return bool(re.fullmatch(rf"[$£€₹¥]?(?:{_DIGITS.pattern})(?: ?%| percent)?", quantity.text)) and not is_year


def _grain(value: Fraction) -> Fraction:
    """The step between numbers that are as round as this one."""
    steps = (
        Fraction(size)
        for size in ["1000", "100", "50", "10", "5", "1", "0.5", "0.25", "0.1", "0.05", "0.01", "0.001", "0.0001"]
    )
    return next((step for step in steps if value % step == 0 and (step <= 1 or value >= 3 * step)), value)


def alternatives(quantity: Quantity, problem: Problem) -> list[Fraction]:
    """Numbers of like size and like kind."""
    value = quantity.value
    if quantity.form == "fraction":
        whole = value // 1
        parts = {
            Fraction(top, bottom) for bottom in (2, 3, 4, 5, 8, value.denominator) for top in range(1, min(bottom, 20))
        }
        return sorted(whole + part for part in parts if whole + part != value)
    scale = 100 if quantity.form == "percent" else 1
    size, step = value * scale, _grain(value * scale)
    low, high = (size / 2, size * 3 / 2) if size > 8 or size % 1 else (Fraction(2), size + 4)
    top = quantity.unit.top.powers[0][0] if quantity.unit else ""
    is_age = re.match(r" ?(?:years? old|岁)", problem.clean_text[quantity.clean_span[1] :])
    if is_age or top in ("°C", "°F"):
        low, high = max(low, size * 3 / 4), min(high, size * 5 / 4)
    is_capped = scale == 100 or re.search("score|mark|成绩|考|岁", problem.clean_text)
    ceilings = map(Fraction, (*_CEILINGS.get(top, ()), *[99] * bool(is_capped)))
    high = min([high, *(ceiling for ceiling in ceilings if size <= ceiling)])
    step *= max(1, (high - low) // (200 * step))
    found = (size + step * count for count in range(-int((size - low) / step), int((high - size) / step) + 1))
    return [
        new / scale
        for new in found
        if new not in (size, 1) and (new % 1 == 0) == (size % 1 == 0) and is_short_decimal(new)
    ]


def respelt(quantity: Quantity, value: Fraction) -> str:
    """The new number, written as the old one was."""
    if not (old := _DIGITS.search(quantity.text)):
        return decimal(value)
    if quantity.form == "fraction":
        digits = fraction(value, mixed=" " in old[0])
    else:
        digits = decimal(value * 100 if quantity.form == "percent" else value, len(old[0].partition(".")[2]))
    return quantity.text.replace(old[0], digits if "," in old[0] else digits.replace(",", ""))
