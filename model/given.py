"""Reads what a teacher gives the solver. It needs no model, so bad input is refused without waiting for one."""

import re
from dataclasses import dataclass
from fractions import Fraction

from model.errors import InputError
from model.symbolic.answer_key import AnswerKey
from model.symbolic.language import HAN
from model.symbolic.parser import parse
from model.symbolic.quantities import Problem, read_problem
from model.symbolic.tree import Node

MAX_HAN = 500  # each is a token, and the Chinese encoder reads 512


@dataclass(frozen=True)
class Given:
    problem: Problem
    key: AnswerKey | None
    expression: Node | None


def read_given(text: str, answer: str | float | Fraction | None = None, expression: str | None = None) -> Given:
    problem = read_problem(text)
    if not text.strip():
        raise InputError("Paste a word problem first.")
    if (count := len(re.findall(f"[{HAN}]", problem.encoder_text))) > MAX_HAN:
        raise InputError(
            f"This text has {count:,} Chinese characters, and the limit is {MAX_HAN}. Paste one problem at a time."
        )
    key = AnswerKey.read(answer) if answer is not None and str(answer).strip() else None
    return Given(problem, key, parse(expression) if expression and expression.strip() else None)
