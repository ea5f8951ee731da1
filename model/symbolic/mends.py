"""A teacher's word on how some words of a problem are to be read as a number."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from model.errors import InputError
from model.symbolic.cleaning import clean
from model.symbolic.numerals import Numeral, find_numerals
from model.symbolic.tree import Span
from model.symbolic.units import CURRENCY_SIGNS

_MAX_CHARACTERS = 30


@dataclass(frozen=True)
class Mend:
    """Found by its words, not by its position, so that it holds however the problem is pasted."""

    words: str  # "a score"
    number: str | None  # "20", "3/4" or "15%"; None where the words are no quantity
    occurrence: int = 0  # where the words stand several times

    def places(self, clean_text: str) -> list[Span]:
        """Without a currency sign, which is read afterwards as for any number."""
        words = clean(f"so {self.words} it", "en").text[3:-3].strip()  # alone, "3." would be taken for a list number
        pattern = re.escape(words.lstrip(f"-{CURRENCY_SIGNS}"))
        edge = r"(?<![a-z])" if words[:1].isalpha() else r"(?<!\d)(?<!\d\.)"
        end = r"(?![a-z])" if words[-1:].isalpha() else r"(?!\.?\d)"
        return [match.span() for match in re.finditer(edge + pattern + end, clean_text)] if pattern else []

    def numeral(self, span: Span) -> Numeral | None:
        if self.number is None:
            return None
        typed = clean(f"so {self.number[: _MAX_CHARACTERS + 1]} it", "en").text
        if len(found := list(find_numerals(typed))) != 1 or len(self.number) > _MAX_CHARACTERS:
            raise InputError(f"“{self.number[:_MAX_CHARACTERS]}” is not one number, such as 20, 2.5, 3/4 or 15%.")
        value = -found[0].value if "-" in typed[: found[0].start] else found[0].value
        return replace(found[0], start=span[0], end=span[1], value=value, mended=True)


def mended(clean_text: str, numerals: list[Numeral], mends: Sequence[Mend]) -> list[Numeral]:
    """The numerals, with each mend in place of those that it touches."""
    for mend in mends:
        if mend.occurrence not in range(len(places := mend.places(clean_text))):
            raise InputError(f"The problem does not have the words “{mend.words}”.")
        start, end = places[mend.occurrence]
        numerals = [numeral for numeral in numerals if numeral.end <= start or numeral.start >= end]
        numerals += filter(None, [mend.numeral((start, end))])
    return sorted(numerals, key=lambda numeral: numeral.start)
