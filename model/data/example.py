"""The one example type, for training and for evaluation."""

import re
from dataclasses import dataclass

from model.symbolic.language import HAN
from model.symbolic.no_answer import NoAnswer
from model.symbolic.quantities import Problem
from model.symbolic.tree import Node


@dataclass(frozen=True)
class Example:
    id: str
    problem: Problem
    solution: Node | NoAnswer | None  # None where a source's solution is no tree of ours
    answer: float | None  # None where there is no numeric answer
    topic: str = ""
    formula_keywords: tuple[str, ...] = ()  # a right explanation's formulas contain one of these

    @property
    def wording(self) -> str:
        """The text without its numbers and punctuation, which is equal for copies of a problem.

        Each Chinese character counts as a word.
        """
        return " ".join(re.findall(rf"[{HAN}]|[^\W\d{HAN}]+", self.problem.encoder_text))
