"""Holds a solver for each language, follows the choice of model, and says how the loading is going."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from model.errors import ExplainerError, InputError, StorageError
from model.shelf import Shelf, shipped_languages
from model.symbolic.language import language_of

if TYPE_CHECKING:
    from model.result import Result
    from model.solver import Solver


def language_for(text: str) -> str:
    language = language_of(text[:5000])
    return language if language in shipped_languages() else "en"


class Engine:
    def __init__(self, device: str = "auto") -> None:
        self.device = device
        self.downloaded: tuple[int, int] | None = None  # bytes so far and in all, during a first start
        self.failure: str | None = None
        self.ready = False  # stays true while one model takes another's place
        self._warnings: dict[str, str] = {}
        self._solvers: dict[str, tuple[tuple[Path, float | None], Solver]] = {}
        self._locks = {language: threading.Lock() for language in shipped_languages()}

    @property
    def is_loading(self) -> bool:
        return any(lock.locked() and language not in self._solvers for language, lock in self._locks.items())

    @property
    def device_in_use(self) -> str | None:
        """Known once a model is loaded."""
        return next((solver.device_name for _, solver in list(self._solvers.values())), None)

    @property
    def warning(self) -> str | None:
        """Why a chosen model is not the one that is loaded."""
        return " ".join(self._warnings.values()) or None

    def load(self, language: str = "en") -> Solver:
        """The solver of the model in use, after waiting for it. A load that failed is tried again."""
        with self._locks[language]:
            shelf = Shelf.of(language)
            folder = shelf.folder_in_use()
            wanted = folder, folder.stat().st_mtime if folder.exists() else None  # a deleted model's name comes again
            if language not in self._solvers or self._solvers[language][0] != wanted:
                self.failure = None
                self._warnings.pop(language, None)
                self._solvers.pop(language, None)  # first, or both would be in memory
                try:
                    self._solvers[language] = wanted, self._load(folder, shelf)
                except Exception as error:  # whatever it is, the page must not say "loading" for ever
                    self.failure = str(error) or type(error).__name__
                    raise
                finally:
                    self.downloaded, self.ready = None, bool(self._solvers)
            return self._solvers[language][1]

    def prepare(self, text: str) -> None:
        """Start loading the solver for this text, if it is not loaded yet."""

        def load() -> None:
            with suppress(ExplainerError):  # `failure` has it
                self.load(language)

        if (language := language_for(text)) not in self._solvers and not self._locks[language].locked():
            threading.Thread(target=load, daemon=True).start()

    def solver_for(self, text: str) -> Solver:
        """Chosen by the text's script."""
        return self.load(language_for(text))

    def _load(self, folder: Path, shelf: Shelf) -> Solver:
        from model.solver import Solver  # torch takes seconds to import, and `--help` must not wait

        if folder != shelf.shipped_folder:
            try:
                return Solver.load(folder, self.device, self._note_progress)
            except InputError as error:
                self._warnings[shelf.language] = f"{error} The shipped model is used instead."
        return Solver.load(shelf.shipped_folder, self.device, self._note_progress)

    def _note_progress(self, done: int, total: int) -> None:
        self.downloaded = (done, total)

    def read_ahead(self, texts: Sequence[str]) -> None:
        """Makes solving these texts quicker, since the network reads them together."""
        from model.symbolic.quantities import Problem, read_problem

        problems: dict[str, list[Problem]] = {}
        for text in texts:
            with suppress(InputError):
                problem = read_problem(text)
                problems.setdefault(language_for(text), []).append(problem)
        for language, batch in problems.items():
            self.load(language).read_ahead(batch)

    def solve(
        self,
        text: str,
        answer: str | float | Fraction | None = None,
        expression: str | None = None,
        use_corrections: bool = True,
    ) -> Result:
        """Stored data that cannot be read is named in the result's message, and the solving goes on without it."""
        from model.corrections.store import Store
        from model.given import read_given

        read_given(text, answer, expression)  # bad input is refused with no wait for the model
        solver, corrections = self.solver_for(text), []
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
