import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from gridarium.playground.launch import Playground
from tests.helpers import require

expect.set_options(timeout=60_000)  # A world may have to compile first.


@pytest.fixture
def serve(caplog):
    """Starts a playground on a free port, and returns its address."""
    running = []

    def start(world=None):
        running.append(Playground(world, port=0))
        return running[-1].url

    yield start
    for playground in running:
        playground.stop()
    assert [record for record in caplog.get_records("call") if record.exc_info] == []


@pytest.fixture(scope="package")
def browser():
    path = require(shutil.which("chromium") or shutil.which("chromium-browser"), "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser, serve):
    """Opens the playground in Chromium. Any error in the page's console fails the test."""
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.set_default_timeout(60_000)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))

    def open_page(world=None):
        page.goto(serve(world))
        expect(page.locator("#readout dd").first).not_to_be_empty()
        return page

    yield open_page
    page.close()
    assert errors == []
