"""One thread uses the network at a time, and someone who waits for one answer goes before a worksheet."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 0.1
_MOST_WAITS = 30  # so that a worksheet still gets on while callers never pause


class Turns:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._was_asked = False

    @contextmanager
    def at_once(self) -> Iterator[None]:
        self._was_asked = True
        with self._lock:
            yield

    @contextmanager
    def after_others(self) -> Iterator[None]:
        for _ in range(_MOST_WAITS):
            if not (self._was_asked or self._lock.locked()):
                break
            self._was_asked = False
            time.sleep(_QUIET_SECONDS)
        with self._lock:
            yield
