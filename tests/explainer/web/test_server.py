import re
import signal
import subprocess
import sys

import httpx

from model.paths import ASSETS


def test_ctrl_c_stops_it_quietly_while_torch_is_busy():
    command = [sys.executable, ASSETS.parent / "app.py", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as app:
        try:
            address = next(found[1] for line in app.stderr if (found := re.search(r"(http://\S+)/teach/", line)))
            httpx.get(f"{address}/healthz", timeout=60)  # it now serves, and the model loads in a thread
            app.send_signal(signal.SIGINT)
            assert (app.wait(60), app.stderr.read()) == (-signal.SIGINT, "")
        finally:
            app.kill()
