"""The real app in a process of its own, with a temporary data folder."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
import psutil


@dataclass
class App:
    address: str
    process: psutil.Process
    seconds_to_page: float
    said_loading: bool
    seconds_to_ready: float

    @property
    def gigabytes(self) -> float:
        return float(self.process.memory_info().rss / 1e9)


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@contextmanager
def running_app() -> Iterator[App]:
    """This process shares its data folder."""
    command = [sys.executable, str(Path(__file__).parents[1] / "app.py"), "--port", "0", "--no-browser"]
    with tempfile.TemporaryDirectory() as home:
        os.environ["EXPLAINER_HOME"] = home
        start, log = time.monotonic(), Path(home, "app.log")
        with log.open("w") as output, subprocess.Popen([*command, "--device", "cpu"], stderr=output) as process:
            try:
                while not (found := re.search(r"(http://\S+)/teach/", log.read_text())):
                    if process.poll() is not None:
                        sys.exit(log.read_text())
                    time.sleep(0.1)
                with httpx.Client(base_url=found[1], timeout=120) as client:
                    client.get("/teach/").raise_for_status()
                    to_page, said_loading = time.monotonic() - start, client.get("/healthz").status_code == 503
                    while (health := client.get("/healthz").json())["status"] == "loading":
                        time.sleep(0.2)
                if health["status"] != "ready":
                    sys.exit(health["message"])
                yield App(found[1], psutil.Process(process.pid), to_page, said_loading, time.monotonic() - start)
            finally:
                process.terminate()
                print(*log.read_text().splitlines()[1:], sep="\n", file=sys.stderr)
