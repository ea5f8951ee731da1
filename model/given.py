"""Reads what a teacher gives the solver. It needs no model, so bad input is refused without waiting for one."""

from dataclasses import dataclass
from fractions import Fraction

from model.errors import InputError
from model.symbolic.answer_key import AnswerKey
from model.symbolic.parser import parse
from model.symbolic.quantities import Problem, read_problem
from model.symbolic.tree import Node


@dataclass(frozen=True)
class Given:
    problem: Problem
    key: AnswerKey | None
    expression: Node | None


def read_given(text: str, answer: str | float | Fraction | None = None, expression: str | None = None) -> Given:
    problem = read_problem(text)
    if not text.strip():
        raise InputError("Paste a word problem first.")
    key = AnswerKey.read(answer) if answer is not None and str(answer).strip() else None
    return Given(problem, key, parse(expression) if expression and expression.strip() else None)
