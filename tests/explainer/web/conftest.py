import os
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from model.paths import ASSETS

expect.set_options(timeout=60_000)


@contextmanager
def _running_app(home, *options, **variables):
    command = [sys.executable, ASSETS.parent / "app.py", "--port", "0", "--no-browser", *options]
    log = home / "app.log"
    environment = os.environ | {"EXPLAINER_HOME": str(home)} | variables
    with log.open("w") as output, subprocess.Popen(command, stderr=output, env=environment) as process:
        try:
            while not (address := re.search(r"(http://\S+)/teach/", log.read_text())):
                with pytest.raises(subprocess.TimeoutExpired):
                    process.wait(0.2)
            yield address[1]
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def running_app():
    """Starts `app.py` with some options and environment variables, and gives its address."""
    return _running_app


@pytest.fixture(scope="session")
def app_home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="session")
def address(engine, app_home):
    """The real app, with the hub switched off: once the encoder is here it needs no network."""
    with _running_app(app_home, HF_HUB_OFFLINE="1") as address:
        yield address


@pytest.fixture
def solved(page, address, pens):
    page.goto(address)
    page.get_by_label("Word problem").fill(pens)
    page.get_by_role("button", name="Explain").click()
    expect(page.locator(".answer")).to_have_text("$2.50")
    return page
