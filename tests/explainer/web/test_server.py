import re
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import httpx
import pytest

from model.paths import ASSETS


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such signals")
@pytest.mark.parametrize(("sent", "ends_by"), [("SIGINT", "SIGINT"), ("SIGHUP", "SIGTERM")])
def test_ctrl_c_or_a_closed_terminal_stops_it_cleanly_while_torch_is_busy(sent, ends_by, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [sys.executable, ASSETS.parent / "app.py", "--port", "0", "--no-browser"]
    not_ignored = partial(signal.signal, signal.Signals[sent], signal.SIG_DFL)  # as it is in a background job
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=not_ignored) as app:
        try:
            address = next(found[1] for line in app.stderr if (found := re.search(r"(http://\S+)/teach/", line)))
            httpx.get(f"{address}/healthz", timeout=60)  # it now serves, and the model loads in a thread
            app.send_signal(signal.Signals[sent])
            assert (app.wait(60), app.stderr.read()) == (-signal.Signals[ends_by], "")
            assert not list(tmp_path.glob("explainer-*"))
        finally:
            app.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="there, terminating a process kills it")
def test_uploads_go_to_a_folder_of_its_own_that_ends_with_it(running_app, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    (scratch / "gradio").touch()  # as unwritable as another account's folder, even for root
    with running_app(tmp_path, TMPDIR=str(scratch)) as address:
        sent = httpx.post(f"{address}/teach/gradio_api/upload", files={"files": ("week.txt", b"key")}, timeout=60)
        upload = Path(sent.raise_for_status().json()[0])
        assert upload.read_text() == "key" and upload.is_relative_to(scratch.resolve())
    assert not upload.exists()
