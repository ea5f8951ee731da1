"""A bounded queue for the solver, so that a crowd of API callers takes neither all the threads nor all the memory."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from model.errors import ExplainerError

MOST_WAITING = 64
RETRY_SECONDS = 5  # about as long as a full queue takes

Done = TypeVar("Done")


class Busy(ExplainerError):
    """The queue is full."""


class WaitingLine:
    """Work is done in turn, on a thread of its own."""

    def __init__(self) -> None:
        self.waiting = 0
        self._worker = ThreadPoolExecutor(1)

    async def join(self, work: Callable[[], Done]) -> Done:
        if self.waiting >= MOST_WAITING:
            raise Busy(f"{MOST_WAITING} problems are already waiting. Try again in {RETRY_SECONDS} seconds.")
        self.waiting += 1
        try:
            return await asyncio.wrap_future(self._worker.submit(work))
        finally:
            self.waiting -= 1
