import shutil
from functools import partial
from unittest import mock

import pytest
from playwright.sync_api import expect, sync_playwright

from gridarium.playground import launch
from gridarium.playground.server.app import create_app
from tests.helpers import require
from tests.playground.relay import Relay
from tests.playground.revisiting import Profiles, at_a_known_port, with_files_to_keep

expect.set_options(timeout=60_000)  # A world may have to compile first.
_WHEN_CUT_OFF = ("WebSocket connection to", "Failed to load resource: net::")
# The first is the same engine without the browser's own windows, and opens a page at a third of
# the cost.
_CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
_USUAL = {
    "viewport": {"width": 1280, "height": 800},
    "permissions": ["clipboard-read", "clipboard-write"],
}


def _app_with_files_to_keep(*parts):
    return with_files_to_keep(create_app(*parts))


@pytest.fixture
def serve(caplog, request):
    """Starts a playground on a free port, and returns its address."""
    running = []

    def start(world=None, host=None, compiles_ahead=False):
        start_at = partial(launch.Playground, world, host=host, compiles_ahead=compiles_ahead)
        # A class's guard must be seen to let each file through, so those are never kept.
        if "visit" in request.fixturenames and host is None:
            with mock.patch.object(launch, "create_app", _app_with_files_to_keep):
                running.append(at_a_known_port(start_at))
        else:
            running.append(start_at(0))
        return running[-1].url

    yield start
    for playground in running:
        playground.stop()
    assert [record for record in caplog.get_records("call") if record.exc_info] == []


@pytest.fixture
def relay(serve):
    """Starts a playground as `serve` does, behind a `Relay` that can delay or cut the link."""
    running = []

    def start(world=None, host=None):
        start_at = partial(Relay, serve(world, host))
        running.append(start_at(0) if host else at_a_known_port(start_at))
        return running[-1]

    yield start
    for relay in running:
        relay.stop()


@pytest.fixture(scope="package")
def browser():
    path = require(next(filter(None, map(shutil.which, _CHROMIUMS)), None), _CHROMIUMS[0])
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="package")
def profiles(browser):
    return Profiles(browser)


@pytest.fixture
def reload_with(profiles):
    """Reloads a page, with a script that runs before the page's own."""

    def reload(page, script):
        profiles.retire(page.context)  # The script would run in all that the tab loads from now on.
        page.add_init_script(script)
        page.reload()

    return reload


@pytest.fixture
def visit(profiles, serve, request):
    """Opens the playground in Chromium. Any error in the page's console fails the test.

    A page that is opened `beside` another is a new tab of the same browser.
    """
    may_be_cut_off = "relay" in request.fixturenames
    errors = []
    pages = set()

    def note_error(error):
        errors.append(error)

    def note_if_error(message):
        is_a_cut = may_be_cut_off and message.text.startswith(_WHEN_CUT_OFF)
        if message.type == "error" and not is_a_cut:
            errors.append(message.text)

    def open_page(world=None, url=None, beside=None, **device):
        url = url or serve(world)
        page = beside.context.new_page() if beside else profiles.open_page(url, _USUAL | device)
        page.set_default_timeout(60_000)
        pages.add(page)
        page.on("pageerror", note_error)
        page.on("console", note_if_error)
        page.goto(url)
        expect(page.locator("#readout dd").first).not_to_be_empty()
        page.locator("#settings").evaluate("(folder) => { folder.open = true; }")
        return page

    yield open_page
    for page in pages:
        page.remove_listener("pageerror", note_error)
        page.remove_listener("console", note_if_error)
    profiles.take_back()
    assert errors == []
