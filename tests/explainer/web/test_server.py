import re
import signal
import subprocess
import sys
from pathlib import Path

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


def test_uploads_go_to_a_folder_of_its_own_that_ends_with_it(running_app, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    (scratch / "gradio").touch()  # as unwritable as another account's folder, even for root
    with running_app(tmp_path, TMPDIR=str(scratch)) as address:
        sent = httpx.post(f"{address}/teach/gradio_api/upload", files={"files": ("week.txt", b"key")}, timeout=60)
        upload = Path(sent.raise_for_status().json()[0])
        assert upload.read_text() == "key" and upload.is_relative_to(scratch.resolve())
    assert not upload.exists()
