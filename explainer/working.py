"""A problem with its labelled tree, as plain data that can be stored and shown again without the model."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from pydantic import TypeAdapter

from explainer.steps import Step, steps_of
from model.symbolic.answer import Answer, answer_of
from model.symbolic.arithmetic import evaluate
from model.symbolic.binding import bind, readings_of
from model.symbolic.labels import parse_solution, solution_text
from model.symbolic.measures import Measures
from model.symbolic.mends import Mend
from model.symbolic.own_formulas import own_equations, read_formula
from model.symbolic.quantities import Problem, read_problem
from model.symbolic.tree import Node


@dataclass(frozen=True)
class Working:
    text: str
    solution: str  # formulas applied, as in the bank
    starts: tuple[int | None, ...] = ()  # where each leaf stands in the text, since two numbers may be equal
    mends: tuple[Mend, ...] = ()
    sentences: dict[str, str] = field(default_factory=dict, hash=False)
    own_formulas: tuple[str, ...] = ()

    @staticmethod
    def of(tree: Node, problem: Problem, sentences: Mapping[str, str] | None = None) -> Working:
        starts = tuple(leaf.span[0] if leaf.span else None for leaf in tree.leaves())
        return Working(
            problem.text, solution_text(tree), starts, problem.mends, dict(sentences or {}), own_equations(tree)
        )

    @cached_property
    def problem(self) -> Problem:
        return read_problem(self.text, self.mends)

    @cached_property
    def tree(self) -> Node:
        for equation in self.own_formulas:
            read_formula(equation)
        starts = iter(self.starts)

        def placed(leaf: Node) -> Node:
            if (start := next(starts, -1)) is None:
                return replace(leaf, span=None)
            found = (item for item in readings_of(leaf, self.problem) if item.span and item.span[0] == start)
            return replace(next(found, leaf), concept=leaf.concept)

        tree = bind(parse_solution(self.solution), self.problem).map_leaves(placed)
        evaluate(tree)
        return tree

    @cached_property
    def measures(self) -> Measures:
        return Measures(self.tree, self.problem)

    @cached_property
    def steps(self) -> list[Step]:
        return steps_of(self.measures, self.sentences)

    @cached_property
    def answer(self) -> Answer:
        return answer_of(self.measures)

    @property
    def digest(self) -> str:
        """Equal while the problem and its steps are."""
        return hashlib.sha256(ascii((self.text, self.solution)).encode()).hexdigest()[:16]


WORKING = TypeAdapter(Working)
