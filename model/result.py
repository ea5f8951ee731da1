"""What the solver says about a problem."""

from dataclasses import dataclass, replace
from typing import Literal

from model.ranking import Candidate
from model.symbolic.checks import Check
from model.symbolic.quantities import Problem
from model.symbolic.tree import Node


@dataclass(frozen=True)
class Result:
    problem: Problem
    model: str
    status: Literal["confident", "unsure", "unsolved"]
    confidence: float = 0.0
    message: str | None = None
    source: Literal["model", "correction", "teacher"] = "model"
    tree: Node | None = None
    checks: tuple[Check, ...] = ()
    alternatives: tuple[Candidate, ...] = ()
    language: str = "en"

    def doubted(self, why: str) -> "Result":
        return replace(self, status="unsure", message=why)
