"""A teacher's answer, as typed: 2.5, "$2.50", "3/4", "35%", "49π", "3 : 2", "7 remainder 2"."""

import math
import re
from dataclasses import dataclass, replace
from fractions import Fraction

from cn2an import cn2an

from model.errors import InputError
from model.symbolic.amounts import round_half_up
from model.symbolic.answer import answer_of, division_of
from model.symbolic.arithmetic import UndefinedValue, Value, evaluate, same_value
from model.symbolic.chinese.numerals import SCALES, asked_scale
from model.symbolic.language import HAN
from model.symbolic.measures import Measures
from model.symbolic.quantities import Problem, Quantity, read_problem
from model.symbolic.question import read_question
from model.symbolic.tree import Node

MAX_CHARACTERS = 100
# How likely a key is to be written so, against its exact value.
_ROUNDED, _ROUNDED_COARSELY = 0.5, 0.02
SCHOOL_PI = (Fraction("3.14"), Fraction("3.142"), Fraction(22, 7))
_OTHER_COIN = {"¢": Fraction(1, 100), "p": Fraction(1, 100), "$": Fraction(100), "£": Fraction(100)}


def _meanings(quantity: Quantity) -> list[Fraction]:
    """35% may stand for 35 or 0.35, and 75¢ for 75 or 0.75."""
    coin = _OTHER_COIN.get(quantity.unit.powers[0][0]) if quantity.unit else None
    return [reading.value for reading in quantity.readings] + ([quantity.value * coin] if coin else [])


def read_typed(text: str) -> Problem:
    """An answer's numbers. After a few leading words 3:20 is no time of day, nor "12." a list number."""
    spaced = re.sub(r"(?<=\d)[rR](?=\d)|(?:余|…+|\.{3,})(?= ?\d)", " r ", text)
    if not re.search(f"[{HAN}]", spaced):
        return read_problem(f"the ratio is {spaced}")
    is_bare = re.fullmatch(
        "[一二两三四五六七八九十]", spaced.strip()
    )  # which is read as a number only before a measure word
    return read_problem("这道题答案的比是" + (str(cn2an(spaced.strip(), "normal")) if is_bare else spaced))


def value_with_pi(tree: Node, pi: Fraction) -> Value:
    try:
        return evaluate(tree.map_leaves(lambda leaf: replace(leaf, value=pi) if leaf.op == "pi" else leaf))
    except UndefinedValue:
        return evaluate(tree)


@dataclass(frozen=True)
class AnswerKey:
    text: str
    values: tuple[Value, ...]
    places: int | None = None  # the decimal places written, where it may have been rounded to them
    remainder: Fraction | None = None

    @staticmethod
    def read(answer: str | float | Fraction) -> "AnswerKey":
        if isinstance(answer, float) and math.isfinite(answer):
            answer = f"{answer:.12f}".rstrip("0").removesuffix(".")
        if len(text := str(answer).strip()) > MAX_CHARACTERS:
            raise InputError(f"The answer is longer than {MAX_CHARACTERS} characters. Give only its number.")
        if re.fullmatch(r"-?\d(?:\.\d+)?[eE][+-]?[01]?\d", text):  # as a spreadsheet or a program may write it
            return AnswerKey(text, (Fraction(text),))
        typed = read_typed(text)
        first, *others = typed.quantities or [None]
        after = typed.clean_text[first.clean_span[1] :] if first else ""
        if first and len(others) == 1 and others[0]:
            if re.match(r" ?: ?\d| to \d", after) and others[0].value:
                return AnswerKey(text, (first.value / others[0].value,))
            if re.match(rf"[{HAN}()]*,? ?(?:with a )?r(?:em(?:ainder)?)?(?![a-z])", after):
                return AnswerKey(text, (first.value,), remainder=others[0].value)
        if not first or others:
            raise InputError(f"The answer must be one number, such as 2.5, $2.50, 3/4 or 35%. It was “{text}”.")
        if re.match(r" ?(?:π|pi\b)", after):
            return AnswerKey(text, (first.value * math.pi,))
        decimals = re.search(r"\.(\d+)", first.text)
        places = None if first.form == "fraction" else len(decimals[1]) if decimals else 0
        return AnswerKey(text, tuple(_meanings(first)), places)

    def fit(self, tree: Node, problem: Problem) -> float:
        """1 if the tree reaches the key, less if it does so when rounded or with π as 3.14, and otherwise 0."""
        if self.remainder is not None:
            division = division_of(tree)
            return float(bool(division and divmod(division[0], division[1]) == (self.values[0], self.remainder)))
        fits = [self._fit(evaluate(tree))]
        if read_question(problem).form in ("discount", "tenths"):  # 8 for 八折
            fits.append(self._fit(10 * evaluate(tree)))
        if read_question(problem).rounding or tree.variant == "scale.scale":
            fits.append(self._fit(answer_of(Measures(tree, problem)).value))
        if (scale := asked_scale(problem.clean_text)) and scale in self.text:  # 3.5万, where the working is in 万
            fits.append(self._fit(evaluate(tree) * SCALES[scale]))
        if any(leaf.op == "pi" and not leaf.value for leaf in tree.leaves()):
            fits += [min(_ROUNDED, self._fit(value_with_pi(tree, pi))) for pi in SCHOOL_PI]
        return max(fits)

    def _fit(self, value: Value) -> float:
        if any(same_value(key, value) for key in self.values):
            return 1
        if self.places is None or not (rounded := round_half_up(value, Fraction(1, 10**self.places))):
            return 0
        if rounded not in self.values:
            return 0
        # 6 for 6.44 more likely comes from a quotient that is rounded down.
        return _ROUNDED if self.places or same_value(rounded, value, 0.011) else _ROUNDED_COARSELY
