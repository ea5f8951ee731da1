"""Reads a pasted problem: its quantities with their spans and units, and the text that the encoder sees."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache

from model.errors import InputError
from model.symbolic.chinese import numerals as chinese_numerals
from model.symbolic.chinese import reading as chinese
from model.symbolic.cleaning import clean
from model.symbolic.language import language_of
from model.symbolic.mends import Mend, mended
from model.symbolic.number_labels import without_labels
from model.symbolic.numerals import Numeral, find_numerals
from model.symbolic.printing import leaf_text
from model.symbolic.tree import Form, Node, Span, number
from model.symbolic.units import CURRENCY_SIGNS, Unit, read_per, read_unit

MAX_CHARACTERS = 2000
MAX_QUANTITIES = 30
MAX_DIGITS = 30

# The encoder's vocabulary lacks these signs. One currency sign stands for all.
SPELT_OUT = str.maketrans(
    {"π": " pi ", "×": " x ", "÷": " divided by ", "^": " to the power ", "¢": " cents", "<": " less than "}
    | {"²": " squared", "³": " cubed", "√": " square root of ", "−": "-"}
    | dict.fromkeys(CURRENCY_SIGNS, "$")
)
_LEADS_TO_A_VALUE = "was|is|are|were|of|to|at|from|than|between|reads|read|shows|showed|reached|reaches"
_BEFORE_A_VALUE = "|".join(rf"(?<=\b{word} )" for word in _LEADS_TO_A_VALUE.split("|"))
_KEPT_AS_WORDS = re.compile(r"one|(?:a )?dozens?|hal[fv]\w*|twice|thrice|(?:doubl|tripl|trebl|quadrupl)\w+")


@dataclass(frozen=True)
class Quantity:
    text: str  # as pasted
    span: Span  # in the pasted text
    value: Fraction
    form: Form
    unit: Unit | None
    clean_span: Span  # in the cleaned text
    encoder_span: Span

    @property
    def leaf(self) -> Node:
        return number(self.value, self.form, self.span)

    @property
    def readings(self) -> list[Node]:
        """The leaves that it can be: 15% is usable both as 0.15 and as 15."""
        if self.form != "percent":
            return [self.leaf]
        return [self.leaf, number(self.value * 100, span=self.span)]


@dataclass(frozen=True)
class Problem:
    text: str  # as pasted
    clean_text: str
    encoder_text: str
    quantities: tuple[Quantity, ...]
    mends: tuple[Mend, ...] = ()
    language: str = "en"

    def quantity_at(self, leaf: Node) -> Quantity | None:
        return next((quantity for quantity in self.quantities if quantity.span == leaf.span), None)

    def __hash__(self) -> int:
        return hash(self.text)  # hashing every fraction is slow

    @cached_property
    def given_pi(self) -> Quantity | None:
        """The value that the problem gives to π."""
        for quantity in self.quantities:
            start, end = quantity.clean_span
            named = re.search(r"(?:π|\bpi|圆周率) ?(?:=|≈|as|is|to be|值?取值?|按) ?$", self.clean_text[:start])
            named = named or re.match(r" (?:for|as) (?:π|pi\b)", self.clean_text[end:])
            familiar = quantity.value == Fraction(22, 7) or Fraction("3.14") <= quantity.value <= Fraction("3.142")
            if (named and 3 <= quantity.value < 3.2) or (familiar and not quantity.unit):
                return quantity
        return None


def _with_signs(text: str, numeral: Numeral) -> tuple[Numeral, Unit | None]:
    """Widen a numeral over a currency sign and a minus sign before it, and find its unit."""
    before = text[: numeral.start]
    currency = re.search(rf"([{CURRENCY_SIGNS}]|\brs\.? ?)(-?)$", before)
    start = currency.start() if currency else numeral.start
    # In "12 - 5", "3-4" and "twenty-5" the hyphen is no sign.
    minus = re.search(rf"(?:(?<![\w%)°-])-|\bnegative |(?:{_BEFORE_A_VALUE})minus )$", text[:start])
    negative = (minus or (currency and currency[2])) and not numeral.mended
    numeral = replace(
        numeral, start=minus.start() if minus else start, value=-numeral.value if negative else numeral.value
    )
    if currency:
        unit = Unit.of("₹" if currency[1].startswith("rs") else currency[1])
        per = read_per(text, numeral.end)
        return numeral, unit / per[0] if per and per[0] != unit else unit
    if numeral.ordinal or numeral.form == "percent":
        return numeral, None
    gap = r"(?: of)? an? " if numeral.form == "fraction" else r" (?:more|fewer|less|extra|additional) "
    between = re.compile(rf"{gap}|[ -]?").match(text, numeral.end)
    found = read_unit(text, between.end() if between else numeral.end)
    if (
        found
        and found[0].top == Unit.of("°")
        and (scale := re.search(r"(?:° ?|degrees )([cf])(?:elsius|ahrenheit)?\b", text))
    ):
        return numeral, Unit.of(f"°{scale[1].upper()}") / found[0].bottom  # "6 °C, and it rose 11 degrees"
    return numeral, found[0] if found else None


def _spelt_out(prose: str) -> str:
    return prose.translate(SPELT_OUT)


def _encoder_spelling(written: str, numeral: Numeral) -> str:
    """One spelling for each number, so that "nine", "9" and "9.0" read alike."""
    if written.endswith(("折", "半价")):  # the share that is paid, not the share that comes off
        return f"{leaf_text(number(numeral.value * 10))}折"
    if (_KEPT_AS_WORDS.fullmatch(written) or numeral.ordinal) and not numeral.mended:
        return written
    digits = leaf_text(number(numeral.value, numeral.form)).strip("()").replace(" + ", " ")
    if unit := re.search(f"({chinese_numerals.AND_A_HALF})半$", written):
        return f"{digits} {unit[1]}"
    return ("$" if re.search(rf"[{CURRENCY_SIGNS}]|\brs", written) else "") + digits.replace("−", "-")


def read_problem(text: str, mends: Sequence[Mend] = ()) -> Problem:
    """Find the quantities of a pasted problem. Text past the limits is refused, never cut short."""
    return _read_problem(text, tuple(mends))


@lru_cache(maxsize=128)  # a text is read when it is let in, when it is batched, and when it is solved
def _read_problem(text: str, mends: tuple[Mend, ...]) -> Problem:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"This text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}. Paste one problem at a time."
        )
    language = language_of(text)
    cleaned = clean(text, language)
    if re.search(rf"\d{{{MAX_DIGITS + 1}}}", re.sub(r"(?<=\d)[,. ](?=\d{3})", "", cleaned.text)):
        raise InputError(f"This text has a number of more than {MAX_DIGITS} digits, which is the limit.")
    is_chinese = language == "zh"
    if is_chinese:
        numerals = mended(cleaned.text, list(chinese_numerals.find_numerals(cleaned.text)), mends)
    else:
        numerals = mended(cleaned.text, without_labels(cleaned.text, list(find_numerals(cleaned.text))), mends)
    spelt = chinese.for_the_encoder if is_chinese else _spelt_out
    if len(numerals) > MAX_QUANTITIES:
        raise InputError(
            f"This text has {len(numerals)} quantities, and the limit is {MAX_QUANTITIES}. Paste one problem at a time."
        )
    quantities = []
    encoder_text, done = "", 0
    for bare_numeral in numerals:
        numeral, unit = (chinese.with_signs if is_chinese else _with_signs)(cleaned.text, bare_numeral)
        unit = unit if unit and unit.top.powers else None  # one that cancels itself
        encoder_text += spelt(cleaned.text[done : numeral.start])
        encoder_text += "" if encoder_text.endswith(" ") or not encoder_text else " "
        spelling = _encoder_spelling(cleaned.text[numeral.start : numeral.end], numeral)
        encoder_span = (len(encoder_text), len(encoder_text) + len(spelling))
        encoder_text += spelling + (" " if cleaned.text[numeral.end : numeral.end + 1].isalpha() else "")
        done = numeral.end
        start, end = cleaned.origin(numeral.start, numeral.end)
        quantities.append(
            Quantity(
                text[start:end], (start, end), numeral.value, numeral.form, unit, (numeral.start, done), encoder_span
            )
        )
    encoder_text += spelt(cleaned.text[done:])
    return Problem(text, cleaned.text, encoder_text, tuple(quantities), tuple(mends), language)
