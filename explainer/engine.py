"""Holds the solver, which is loaded once, and says how the loading is going."""

from __future__ import annotations

import threading
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from model.errors import ExplainerError

if TYPE_CHECKING:
    from model.result import Result
    from model.solver import Solver


class Engine:
    def __init__(self, device: str = "auto") -> None:
        self.device = device
        self.downloaded: tuple[int, int] | None = None  # bytes so far and in all, during a first start
        self.failure: str | None = None
        self._solver: Solver | None = None
        self._lock = threading.Lock()

    @property
    def ready(self) -> bool:
        return self._solver is not None

    def load(self) -> Solver:
        """The solver, after waiting for it. A load that failed is tried again."""
        with self._lock:
            if self._solver is None:
                from model.solver import Solver  # torch takes seconds to import, and `--help` must not wait

                self.failure = None
                try:
                    self._solver = Solver.load(device=self.device, progress=self._note_progress)
                except ExplainerError as error:
                    self.failure = str(error)
                    raise
                finally:
                    self.downloaded = None
            return self._solver

    def _note_progress(self, done: int, total: int) -> None:
        self.downloaded = (done, total)

    def solve(self, text: str, answer: str | float | Fraction | None = None, expression: str | None = None) -> Result:
        return self.load().solve(text, answer, expression)


default_engine = Engine()


def explain(text: str, answer: str | float | Fraction | None = None, expression: str | None = None) -> dict[str, Any]:
    """Solve one problem and return its record (see docs/interface.md). Refused input raises InputError."""
    from explainer.record import to_record  # sympy is slow to import too

    return to_record(default_engine.solve(text, answer, expression))
