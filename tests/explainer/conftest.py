import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from explainer.working import Working


@pytest.fixture(scope="session")
def browser():
    names = (os.environ.get("EXPLAINER_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("The browser tests need Chromium on PATH, or its path in EXPLAINER_BROWSER.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.fixture(scope="session")
def working(worked):
    """Gives the working of a text with its labelled solution."""

    def make(text, solution):
        measures = worked(text, solution)
        return Working.of(measures.tree, measures.problem)

    return make
