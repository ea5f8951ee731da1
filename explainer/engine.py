"""Holds the solver, follows the choice of model, and says how the loading is going."""

from __future__ import annotations

import threading
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from model.errors import ExplainerError, InputError, StorageError
from model.shelf import Shelf

if TYPE_CHECKING:
    from model.result import Result
    from model.solver import Solver


class Engine:
    def __init__(self, device: str = "auto") -> None:
        self.device = device
        self.downloaded: tuple[int, int] | None = None  # bytes so far and in all, during a first start
        self.failure: str | None = None
        self.warning: str | None = None  # why the chosen model is not the one that is loaded
        self._solver: Solver | None = None
        self._loaded: tuple[Path, float | None] | None = None
        self._lock = threading.Lock()

    @property
    def ready(self) -> bool:
        return self._solver is not None

    def load(self) -> Solver:
        """The solver of the model in use, after waiting for it. A load that failed is tried again."""
        with self._lock:
            shelf = Shelf()
            folder = shelf.folder_in_use()
            wanted = folder, folder.stat().st_mtime if folder.exists() else None  # a deleted model's name comes again
            if wanted != self._loaded or self._solver is None:
                self.failure = self.warning = None
                try:
                    self._solver, self._loaded = self._load(folder, shelf.shipped_folder), wanted
                except ExplainerError as error:
                    self.failure = str(error)
                    raise
                finally:
                    self.downloaded = None
            return self._solver

    def _load(self, folder: Path, shipped: Path) -> Solver:
        from model.solver import Solver  # torch takes seconds to import, and `--help` must not wait

        if folder != shipped:
            try:
                return Solver.load(folder, self.device, self._note_progress)
            except InputError as error:
                self.warning = f"{error} The shipped model is used instead."
        return Solver.load(shipped, self.device, self._note_progress)

    def _note_progress(self, done: int, total: int) -> None:
        self.downloaded = (done, total)

    def solve(
        self,
        text: str,
        answer: str | float | Fraction | None = None,
        expression: str | None = None,
        use_corrections: bool = True,
    ) -> Result:
        """Stored data that cannot be read is named in the result's message, and the solving goes on without it."""
        from model.corrections.store import Store

        solver, corrections = self.load(), []
        warnings = [self.warning] if self.warning else []
        try:
            corrections = list(Store().corrections().values()) if use_corrections else []
        except StorageError as error:
            warnings.append(f"Your corrections were not applied. {error}")
        result = solver.solve(text, answer, expression, corrections)
        return result.noting(" ".join(warnings)) if warnings else result


default_engine = Engine()


def explain(text: str, answer: str | float | Fraction | None = None, expression: str | None = None) -> dict[str, Any]:
    """Solve one problem and return its record (see docs/interface.md). Refused input raises InputError."""
    from explainer.record import to_record  # sympy is slow to import too

    return to_record(default_engine.solve(text, answer, expression))
