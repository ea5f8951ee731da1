"""One thread uses the network at a time, and someone who waits for one answer goes before a worksheet."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 0.1
_MOST_WAITS = 30  # so that a worksheet still gets on while callers never pause


class Turns:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._quiet_from = 0.0

    @contextmanager
    def at_once(self) -> Iterator[None]:
        self._quiet_from = math.inf
        try:
            with self._lock:
                yield
        finally:
            self._quiet_from = time.monotonic() + _QUIET_SECONDS

    @contextmanager
    def after_others(self) -> Iterator[None]:
        for _ in range(_MOST_WAITS):
            if time.monotonic() >= self._quiet_from and not self._lock.locked():
                break
            time.sleep(_QUIET_SECONDS)
        with self._lock:
            yield
