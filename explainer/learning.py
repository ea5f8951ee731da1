"""Runs `python -m model.finetune` beside the app, which goes on answering."""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable


class Learning:
    def __init__(self, device: str, when_done: Callable[[], object]) -> None:
        self.doing, self.done = "", 0.0
        self.outcome: str | None = None
        self.running = False
        self._device, self._when_done = device, when_done
        self._process: subprocess.Popen[str] | None = None
        self._cancelled = False
        self._lock = threading.Lock()

    def start(self) -> None:
        with self._lock:
            if self.running:
                return
            self._process = subprocess.Popen(
                # -P: a folder named `model` where the app was started must not stand in for ours.
                [sys.executable, "-P", "-m", "model.finetune", "--device", self._device, "--json-progress"],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                env=os.environ | {"PYTHONIOENCODING": "utf-8"},
                creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0),  # Windows has no setpriority
            )
            if hasattr(os, "setpriority"):  # the teacher's problems go first
                os.setpriority(os.PRIO_PROCESS, self._process.pid, 19)
            self.doing, self.done, self.outcome, self.running, self._cancelled = "Starting", 0.0, None, True, False
            threading.Thread(target=self._follow, args=(self._process,), daemon=True).start()

    def cancel(self) -> None:
        if self._process and self.running:
            self._cancelled = True
            self._process.kill()

    def _follow(self, process: subprocess.Popen[str]) -> None:
        said: list[str] = []  # since the last progress, which leaves out libraries' warnings
        with process:
            for line in process.stdout or ():
                if line.startswith('{"doing"'):
                    self.doing, self.done = json.loads(line).values()
                    said.clear()
                else:
                    said.append(line)
        output = "".join(said).strip()
        if self._cancelled and process.returncode:
            self.outcome = "Cancelled."
        elif process.returncode == 0 or output.startswith("Error: "):
            self.outcome = output.removeprefix("Error: ")
        else:
            cause = said[-1].strip() if said else "The computer may have run out of memory."
            self.outcome = f"The learning stopped, and the model is unchanged. {cause}"
        try:
            self._when_done()
        finally:
            self.running = False
