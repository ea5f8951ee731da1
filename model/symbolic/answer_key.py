"""A teacher's answer, as typed: 2.5, "$2.50", "3/4", "35%", "49π"."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from model.errors import InputError
from model.symbolic.amounts import round_half_up
from model.symbolic.arithmetic import Value, same_value
from model.symbolic.quantities import read_problem


@dataclass(frozen=True)
class AnswerKey:
    text: str
    values: tuple[Value, ...]  # "35%" may mean 35 or 0.35
    places: int  # decimal places written, to which it may have been rounded

    @staticmethod
    def read(answer: str | float | Fraction) -> "AnswerKey":
        if isinstance(answer, float) and math.isfinite(answer):
            answer = f"{answer:.12f}".rstrip("0").removesuffix(".")
        typed = read_problem(f"it is {answer}")
        if len(typed.quantities) != 1:
            raise InputError(f"The answer must be one number, such as 2.5, $2.50, 3/4 or 35%. It was “{answer}”.")
        (quantity,) = typed.quantities
        factor = math.pi if re.match(r" ?(?:π|pi\b)", typed.clean_text[quantity.clean_span[1] :]) else 1
        decimals = re.search(r"\.(\d+)", quantity.text)
        values = tuple(reading.value * factor for reading in quantity.readings)
        return AnswerKey(str(answer).strip(), values, len(decimals[1]) if decimals else 0)

    def accepts(self, value: Value) -> bool:
        """Whether the key is this value, or this value rounded to the key's decimal places."""
        rounded = round_half_up(value, Fraction(1, 10**self.places)) if self.places else value
        return any(same_value(key, value) or key == rounded for key in self.values)
