import os

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import CHROMIUM, chromium, serving

expect.set_options(timeout=40_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH.")
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1366, "height": 1400})
    context.set_default_timeout(40_000)
    yield context.new_page()
    context.close()


@pytest.fixture
def url(workspace, browser):
    """A cold server on the test's workspace, started as a user starts it."""
    with serving(workspace.folder) as address:
        yield address
    assert "Traceback" not in (workspace.folder.parent / "server.log").read_text()
