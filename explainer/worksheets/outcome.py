"""A worksheet's problem with what the solver, or the teacher, made of it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from explainer.working import Working
from explainer.worksheets.sheet import Item
from model.errors import InputError
from model.symbolic.arithmetic import evaluate
from model.symbolic.printing import to_text
from model.symbolic.quantities import Problem, read_problem

if TYPE_CHECKING:
    from model.result import Result

State = Literal["unsure", "unsolved", "waiting", "confident", "approved"]
REVIEW_ORDER: tuple[State, ...] = ("unsure", "unsolved", "waiting", "confident", "approved")


@dataclass(frozen=True)
class Outcome:
    """A result as it is stored. The answer and the expression are kept as text, so that a long table is quick."""

    model: str
    status: Literal["confident", "unsure", "unsolved"]
    confidence: float
    message: str | None
    source: Literal["model", "correction", "teacher"]
    working: Working | None = None
    alternatives: tuple[tuple[Working, float], ...] = ()
    answer: str = ""
    expression: str = ""

    @staticmethod
    def of(result: Result) -> Outcome:
        outcome = Outcome(result.model, result.status, result.confidence, result.message, result.source)
        if not result.tree:
            return outcome
        working = Working.of(result.tree, result.problem, result.sentences)
        others = tuple((Working.of(item.tree, result.problem), item.probability) for item in result.alternatives)
        shown = replace(outcome, working=working, alternatives=others)
        return replace(shown, answer=working.answer.text, expression=to_text(result.tree))

    def result(self, text: str) -> Result:
        from model.ranking import Candidate  # these import torch, which a student's page does not need
        from model.result import Result

        if self.working:
            best, *others = (
                Candidate(working.tree, evaluate(working.tree), chance)
                for working, chance in ((self.working, self.confidence), *self.alternatives)
            )
            result = Result(self.working.problem, self.model, sentences=self.working.sentences).showing(best, others)
        else:
            result = Result(readable(text), self.model)
        return replace(result, status=self.status, message=self.message, source=self.source)


def readable(text: str) -> Problem:
    """A text past the limits has no quantities, but can still be shown."""
    try:
        return read_problem(text)
    except InputError:
        return Problem(text, "", "", ())


@dataclass(frozen=True)
class Row:
    id: int
    place: int  # from 1
    item: Item
    outcome: Outcome | None = None  # None until it has been solved
    approved: bool = False

    @property
    def label(self) -> str:
        return self.item.label or str(self.place)

    @property
    def state(self) -> State:
        return "waiting" if not self.outcome else "approved" if self.approved else self.outcome.status

    @property
    def state_name(self) -> str:
        names = {"unsolved": "Not solved", "approved": "Approved" if self.working else "Left out"}
        return names.get(self.state, self.state.capitalize())

    @property
    def working(self) -> Working | None:
        return self.outcome.working if self.outcome else None

    @property
    def for_students(self) -> Working | None:
        """An unsure result needs approval first."""
        return self.working if self.state in ("confident", "approved") else None


def in_review_order(rows: list[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (REVIEW_ORDER.index(row.state), row.place))
