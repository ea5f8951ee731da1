"""One correction: the problem, what the model said, what the teacher said, and when."""

import hashlib
import json
import re
import unicodedata
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Annotated

from pydantic import AwareDatetime, Field

from model.data.bank import NO_ANSWERS
from model.errors import InputError
from model.symbolic.arithmetic import UndefinedValue, evaluate
from model.symbolic.binding import bind
from model.symbolic.labels import parse_solution
from model.symbolic.mends import Mend
from model.symbolic.no_answer import NoAnswer
from model.symbolic.own_formulas import read_formula
from model.symbolic.printing import to_text
from model.symbolic.quantities import Problem, read_problem
from model.symbolic.tree import Node

MAX_SENTENCE = 500
_EARLIEST, _LATEST = (datetime(year, 1, 1, tzinfo=UTC) for year in (1971, 3000))  # what every system can show


@dataclass(frozen=True)
class ModelSaid:
    model: str
    status: str
    confidence: Annotated[float, Field(ge=0, le=1)]
    expression: str | None = None
    solution: str | None = None


@dataclass(frozen=True)
class Correction:
    text: str
    solution: str  # formulas applied, by their ids, or `no_answer.…`: as in the bank
    model_said: ModelSaid
    actions: tuple[str, ...] = ()  # what the teacher did, such as "typed 10 − 6 × 1.25"
    mends: tuple[Mend, ...] = ()
    sentences: dict[str, str] = field(default_factory=dict)  # the teacher's wording, by the step's own solution
    own_formulas: tuple[str, ...] = ()  # the equations of those that the solution names
    saved_at: Annotated[AwareDatetime, Field(gt=_EARLIEST, lt=_LATEST)] = field(
        default_factory=lambda: datetime.now(UTC)
    )

    @cached_property
    def problem(self) -> Problem:
        return read_problem(self.text, self.mends) if self.mends else unmended(self.text)

    @cached_property
    def solved(self) -> Node | NoAnswer:
        for equation in self.own_formulas:
            read_formula(equation)
        return NO_ANSWERS.get(self.solution) or bind(parse_solution(self.solution), self.problem)

    @property
    def expression(self) -> str | None:
        return to_text(self.solved) if isinstance(self.solved, Node) else None

    @property
    def lesson(self) -> str:
        """A digest of what the network can learn from it."""
        taught = [same_problem(self.text), [*map(asdict, self.mends)], self.solution]
        return hashlib.sha256(json.dumps(taught).encode()).hexdigest()[:16]

    def check(self) -> None:
        """Refuse one that could not be stored, or not be shown again."""
        if not self.problem.encoder_text.strip():
            raise InputError("The problem has no text.")
        if re.search("[\ud800-\udfff]", json.dumps(asdict(self), ensure_ascii=False, default=str)):
            raise InputError("The text holds a broken character, such as half an emoji. Remove it.")
        if any(len(sentence) > MAX_SENTENCE for sentence in self.sentences.values()):
            raise InputError(f"A step's sentence can have at most {MAX_SENTENCE} characters.")
        try:
            if isinstance(self.solved, Node):
                evaluate(self.solved)
        except UndefinedValue as error:
            raise InputError(f"The expression has no value: {error}.") from None


@lru_cache(maxsize=50_000)
def unmended(text: str) -> Problem:
    return read_problem(text)


def unread_signs(text: str) -> str:
    """The order of a text's pictures and currency signs, where that may tell two questions apart: 🍎 🍌 🍎 is 010."""

    def order(category: str) -> str:
        signs = [sign for sign in text if unicodedata.category(sign) == category and sign != "°"]
        distinct = list(dict.fromkeys(signs))
        return "".join(str(distinct.index(sign)) for sign in signs) if 1 < len(distinct) < len(signs) else ""

    return f"{order('So')}/{order('Sc')}"


@lru_cache(maxsize=50_000)
def same_problem(text: str) -> str:
    """Equal for texts that differ only in how they were pasted."""
    return unmended(text).clean_text + unread_signs(text)
