"""What the solver says about a problem."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from model.ranking import Candidate
from model.symbolic.arithmetic import evaluate
from model.symbolic.checks import Check, all_checks
from model.symbolic.measures import Measures
from model.symbolic.quantities import Problem
from model.symbolic.tree import Node

MAX_ALTERNATIVES = 3
Source = Literal["model", "correction", "teacher"]


@dataclass(frozen=True)
class Result:
    problem: Problem
    model: str
    status: Literal["confident", "unsure", "unsolved"] = "unsolved"
    confidence: float = 0.0
    message: str | None = None
    source: Source = "model"
    tree: Node | None = None
    checks: tuple[Check, ...] = ()
    alternatives: tuple[Candidate, ...] = ()
    language: str = ""  # the problem's, unless it is given
    sentences: Mapping[str, str] = field(default_factory=dict, hash=False)  # a teacher's wording of some steps

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", self.language or self.problem.language)

    @property
    def readings(self) -> list[Candidate]:
        """The one shown, then the alternatives."""
        return [Candidate(self.tree, evaluate(self.tree), self.confidence), *self.alternatives] if self.tree else []

    def showing(self, best: Candidate, others: Sequence[Candidate] = (), source: Source = "model") -> Result:
        """The same problem with this reading, which is confident unless a check fails."""
        checks = tuple(all_checks(Measures(best.tree, self.problem)))
        others = tuple(other for other in others if other.value != best.value)[:MAX_ALTERNATIVES]
        shown = replace(self, status="confident", confidence=best.probability, message=None, source=source)
        shown = replace(shown, tree=best.tree, checks=checks, alternatives=others)
        failed = [check.detail for check in checks if check.result == "failed"]
        return shown.doubted(f"A check failed. {' '.join(failed)}") if failed else shown

    def picking(self, alternative: int) -> Result:
        """The teacher's choice of one of the alternatives."""
        return self.showing(self.alternatives[alternative], self.readings, "teacher")

    def noting(self, note: str) -> Result:
        return replace(self, message=f"{self.message} {note}" if self.message else note)

    def doubted(self, why: str) -> Result:
        return replace(self, status="unsure", message=why)
