"""Scores the solver's results against examples' answers and formulas."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tqdm import tqdm

from model.batching import of_like_length
from model.data.example import Example
from model.ranking import Beam
from model.result import Result
from model.solver import Solver
from model.symbolic.answer import answer_of
from model.symbolic.answer_key import AnswerKey
from model.symbolic.arithmetic import UndefinedValue, evaluate, same_value
from model.symbolic.catalogue import variant_of
from model.symbolic.labels import solution_text
from model.symbolic.measures import Measures
from model.symbolic.printing import to_text
from model.symbolic.question import read_question
from model.symbolic.tree import Node

TOLERANCE = 1e-4  # the data sets' answers are rounded
_WRONG_OPERATOR = {"+": "-", "-": "+", "*": "/", "/": "*"}


@dataclass(frozen=True)
class Outcome:
    id: str
    topic: str
    steps: int | None  # of the example's own solution: its formulas, or its operators where it has no labels
    text: str
    status: str
    confidence: float
    solution: str | None
    right: bool
    formula_right: bool | None  # None unless the answer is right and the set says which formula to expect
    found_with_key: bool | None = None
    confident_with_wrong_key: bool | None = None


def beams_of(solver: Solver, examples: Sequence[Example], label: str = "") -> Iterator[tuple[Example, Beam]]:
    lengths = [solver.network.encoder.token_count(example.problem.encoder_text) for example in examples]
    for rows in tqdm([*of_like_length(dict(enumerate(lengths)))], label, unit="batch", leave=False, disable=not label):
        batch = [examples[row] for row in rows]
        yield from zip(batch, solver.beams([example.problem for example in batch]), strict=True)


def is_right(tree: Node | None, example: Example) -> bool:
    """Whether it has the example's answer, before or after a rounding that the problem asks for."""
    if tree is None or example.answer is None:
        return tree is None and example.answer is None
    values = [evaluate(tree)]
    if read_question(example.problem).rounding:
        values.append(answer_of(Measures(tree, example.problem)).value)
    return any(same_value(value, example.answer, TOLERANCE) for value in values)


def names_right_formula(tree: Node, example: Example) -> bool | None:
    """Against keywords: some step's formula has one. Against labels: the same set of formulas."""
    variants = [variant_of(step) for step in tree.steps()]
    if example.formula_keywords:
        wordings = [item.wording(example.problem.language).lower() for item in variants]
        return any(keyword in wording for wording in wordings for keyword in example.formula_keywords)
    if isinstance(example.solution, Node) and example.solution.variant:
        return {item.formula for item in variants} == {variant_of(step).formula for step in example.solution.steps()}
    return None


def wrong_answer(tree: Node, answer: float, chance: random.Random) -> float:
    """A key with a mistake in it: a typo, the wrong last operation, or stopping a step early."""
    slips = [child for child in tree.children if child.children]
    slips += [replace(tree, op=_WRONG_OPERATOR[tree.op])] if tree.op in _WRONG_OPERATOR else []
    values = [answer + chance.choice((-10, -1, 1, 10))]
    for slip in slips:
        try:
            values.append(float(evaluate(slip)))
        except UndefinedValue:
            continue
    return chance.choice([value for value in values if not same_value(value, answer, TOLERANCE)] or [2 * answer])


def _with_keys(outcome: Outcome, solver: Solver, own: Result, example: Example) -> Outcome:
    if example.answer is None or not isinstance(example.solution, Node):
        return outcome
    wrong = wrong_answer(example.solution, example.answer, random.Random(example.id))
    keyed, misled = (solver.with_key(own, AnswerKey.read(round(key, 4))) for key in (example.answer, wrong))
    return replace(
        outcome, found_with_key=is_right(keyed.tree, example), confident_with_wrong_key=misled.status == "confident"
    )


def outcomes(solver: Solver, examples: Sequence[Example], label: str = "", keys: bool = False) -> Iterator[Outcome]:
    """With `keys`, each problem is also solved with its answer, and with a wrong one."""
    for example, beam in beams_of(solver, examples, label):
        result, steps = solver.judge(example.problem, beam), None
        tree, right = result.tree, is_right(result.tree, example)
        if isinstance(example.solution, Node):
            steps = len(example.solution.steps()) or sum(bool(node.children) for node in example.solution.walk())
        outcome = Outcome(
            example.id,
            example.topic,
            steps,
            example.problem.text,
            result.status,
            result.confidence,
            (solution_text(tree) if tree.variant else to_text(tree)) if tree else None,
            right,
            names_right_formula(tree, example) if tree and right else None,
        )
        yield _with_keys(outcome, solver, result, example) if keys else outcome
