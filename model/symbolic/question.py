"""What the question says about its answer: the unit, the thing counted, and the form to give it in."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from model.symbolic.chinese import asking
from model.symbolic.forms import AskedForm as AskedForm
from model.symbolic.language import HAN
from model.symbolic.nouns import head, plural_noun_at
from model.symbolic.numerals import find_numerals
from model.symbolic.quantities import Problem
from model.symbolic.units import Unit, read_unit

_FORMS: dict[AskedForm, str] = {
    "percent": r"\b(?:what|which) percent|\b(?:as an?|in|to an?) percent"
    r"|\b(?:is|was|find|calculate|work out) (?:the|his|her|its|their) percent",
    "remainder": r"\b(?:with|and|using|including) (?:a |the |its |any )?remainders?\b(?! of\b)|\bremainder form\b",
    "ratio": r"\b(?:what (?:is|was)|what's|find|write|give|express|simplify|work out) (?:down )?the (?:\w+ )?ratio\b"
    r"|\bas a ratio\b",
    "mixed number": r"\bas a mixed (?:number|fraction)",
    "improper fraction": r"\bas an improper fraction",
    "fraction": r"\bwhat fraction|\bas a (?:\w+ )?fraction|\b(?:simplest form|lowest terms)",
    "decimal": r"\bas a decimal",
}
_PLACES = {
    "thousandth": Fraction(1, 1000),
    "hundredth": Fraction(1, 100),
    "tenth": Fraction(1, 10),
    "ten thousand": Fraction(10_000),
    "hundred thousand": Fraction(100_000),
    "ten": Fraction(10),
    "hundred": Fraction(100),
    "thousand": Fraction(1000),
    "million": Fraction(10**6),
    "half": Fraction(1, 2),
    "whole number": Fraction(1),
    "whole": Fraction(1),
    "integer": Fraction(1),
    "one": Fraction(1),
    "percent": Fraction(1),
}
_ASKS = r"\?|___|\b(?:how (?:many|much)|find|calculate|work out|express|convert|give|write|round|determine)\b"


@dataclass(frozen=True)
class Rounding:
    wording: str  # "the nearest tenth"
    step: Fraction = Fraction(1)
    unit: Unit | None = None  # of the step, as in "the nearest cent"
    direction: int = 0  # 1 always up, -1 always down


@dataclass(frozen=True)
class Question:
    text: str
    unit: Unit | None
    noun: str | None
    form: AskedForm | None
    rounding: Rounding | None


def _rounding(text: str) -> Rounding | None:
    if found := re.search(r"\b(\d|one|two|three|four) ?(?:decimal places?|d\.?p\b)", text):
        places = int(next(find_numerals(found[1])).value)
        return Rounding(f"{places} decimal place{'s' * (places != 1)}", Fraction(1, 10**places))
    if not (found := re.search(r"\b(?:to|at) the nearest ", text)):
        return None
    rest = text[found.end() :]
    if place := re.match(rf"({'|'.join(_PLACES)})s?\b(?:(?: of)?(?: an?)? )?", rest):
        if unit := read_unit(rest, place.end()):
            return Rounding(f"the nearest {rest[: unit[1]]}", _PLACES[place[1]], unit[0])
        return Rounding(f"the nearest {place[1]}", _PLACES[place[1]])
    if digits := re.match(r"[$£€]?(1(?:,?0){0,9}|0\.0{0,8}1|50?)(?!\d)", rest):
        return Rounding(f"the nearest {digits[0]}", Fraction(digits[1].replace(",", "")))
    if rest.startswith("penny"):
        return Rounding("the nearest penny", unit=Unit.of("p"))
    if unit := read_unit(rest, 0):
        return Rounding(f"the nearest {rest[: unit[1]]}", unit=unit[0])
    return None


def _asked_unit(text: str) -> Unit | None:
    leads = r"\bhow many (?:more |fewer |total |whole |full )?|___ ?|\b(?:in|into) |\bconvert .*? to "
    for lead in re.finditer(leads, text):
        if found := read_unit(text, lead.end()):
            rest = text[found[1] :]
            is_named = not re.search(r"\b(?:in|into|to) $", lead[0]) or re.match(
                r"[.,?]|$| (?:of|is|to|and|per)\b", rest
            )
            # "How many gallon jugs" counts jugs.
            is_adjective = not text[: found[1]].endswith(("s", "feet")) and plural_noun_at(
                text, found[1], any_modifier=False
            )
            if is_named and not is_adjective and not rest.startswith("-"):
                return found[0]
    return None


def _in_chinese(problem: Problem) -> Question:
    sentences = [*filter(None, re.split(rf"(?<=[.?!]) |(?<=。)|(?<=[.?!])(?=[{HAN}(])", problem.clean_text))]
    text = " ".join([sentence for sentence in sentences if re.search(asking.ASKS, sentence)] or sentences[-1:])
    # The story may share the question's sentence, so only its last clauses count.
    asked = "，".join(clause for clause in re.split("[，,;]", text) if re.search(asking.ASKS, clause))
    told = "，".join([*re.findall(r"(?:用|[化写]成)[^，。]{1,3}数", problem.clean_text), asked])
    form = next((form for form, pattern in asking.FORMS.items() if re.search(pattern, told)), None)
    found = asking.rounding_in(problem.clean_text)
    rounding = Rounding(found[0], found[1], direction=found[2]) if found else None
    return Question(asked or text, *asking.asked_measure(asked), form, rounding)


@lru_cache(maxsize=64)
def read_question(problem: Problem) -> Question:
    if problem.language == "zh":
        return _in_chinese(problem)
    sentences = re.split(r"(?<=[.?!]) ", problem.clean_text)
    text = " ".join([sentence for sentence in sentences if re.search(_ASKS, sentence)] or sentences[-1:])
    form = next((form for form, pattern in _FORMS.items() if re.search(pattern, text)), None)
    counted = re.search(r"\b(?:how many|(?:the|total|average|mean) number of)(?= )|___", text)
    noun = plural_noun_at(text, counted.end()) if counted else None
    unit = _asked_unit(text)
    if noun and not read_unit(head(noun), 0):  # a unit further on is not the answer's
        unit = None
    return Question(text, unit, None if unit else noun, form, _rounding(problem.clean_text))
