"""Solves a worksheet's problems in batches. One that is refused is unsolved, and does not stop the rest."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from explainer.engine import Engine
from explainer.worksheets.outcome import Outcome, Row, readable
from explainer.worksheets.sheet import Item
from explainer.worksheets.store import Worksheets
from model.errors import ExplainerError, InputError
from model.symbolic.answer_key import AnswerKey

if TYPE_CHECKING:
    from model.result import Result

BATCH = 64


def _solve(item: Item, engine: Engine, use_corrections: bool) -> Result:
    from model.result import Result

    try:
        return engine.solve(item.text, item.answer, item.expression, use_corrections)
    except InputError as error:
        is_the_key = item.answer and not _is_a_key(item.answer)
        if not (is_the_key or item.expression):
            why = str(error) if item.text.strip() else "This problem has no text."
            return Result(readable(item.text), engine.solver_for(item.text).name, message=why)
        result = _solve(
            replace(item, answer=None) if is_the_key else replace(item, expression=None), engine, use_corrections
        )
        if not result.tree:
            return result
        return result.doubted(
            f"The {'answer key' if is_the_key else 'working'} that came with it was not used. {error}"
        )


def _is_a_key(answer: str) -> bool:
    try:
        return bool(AnswerKey.read(answer))
    except InputError:
        return False


def solve_items(items: Sequence[Item], engine: Engine, use_corrections: bool = True) -> Iterator[Result]:
    for start in range(0, len(items), BATCH):
        batch = items[start : start + BATCH]
        engine.read_ahead([item.text for item in batch])
        yield from (_solve(item, engine, use_corrections) for item in batch)


def _solved(row: Row, result: Result) -> Row:
    """The teacher's own working counts as approved, unless the teacher's own answer contradicts it."""
    answer, is_theirs = row.item.answer, result.source == "teacher"
    contradicted = (
        result.tree and answer and _is_a_key(answer) and not AnswerKey.read(answer).fit(result.tree, result.problem)
    )
    return replace(row, outcome=Outcome.of(result), approved=bool(is_theirs and result.tree and not contradicted))


def solve_waiting(worksheet: int, store: Worksheets, engine: Engine) -> Iterator[int]:
    """Gives the size of each batch, once it is stored."""
    while rows := store.waiting(worksheet, BATCH):
        results = solve_items([row.item for row in rows], engine)
        store.record([_solved(row, result) for row, result in zip(rows, results, strict=True)])
        yield len(rows)


class BackgroundSolving:
    """Goes on when the page is closed."""

    def __init__(self, engine: Engine) -> None:
        self.failures: dict[int, str] = {}
        self._engine = engine
        self._threads: dict[int, threading.Thread] = {}
        self._lock = threading.Lock()

    def start(self, worksheet: int) -> None:
        with self._lock:
            if not (worksheet in self._threads and self._threads[worksheet].is_alive()):
                self.failures.pop(worksheet, None)
                self._threads[worksheet] = threading.Thread(target=self._run, args=(worksheet,), daemon=True)
                self._threads[worksheet].start()

    def _run(self, worksheet: int) -> None:
        try:
            sum(solve_waiting(worksheet, Worksheets(), self._engine))
        except Exception as error:  # the page must not wait for ever
            self.failures[worksheet] = f"The solving stopped. {error}"
            if not isinstance(error, ExplainerError):
                raise
