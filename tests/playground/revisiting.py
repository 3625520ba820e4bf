"""Letting Chromium open a tab and fetch the page's files once, and not again for each test.

Those two things cost more than most tests do. So playgrounds come back at the same ports, and say
that their files may be kept, in profiles that outlast a test. A profile's cookies and storage are
wiped before it is lent again.
"""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders

import gridarium as ga
from gridarium import catalog

_NEVER_CHANGES = re.compile(rf".*\.(css|js|svg)|/thumbnails/({'|'.join(catalog.WORLDS)})/.*")
_ANY_FREE_PORT = 0
_OFF_THE_PAGE = (-1, -1)
_known_ports = []


def at_a_known_port(start):
    """Call `start` with a port that Chromium has met before, or if none is free, with a new one."""
    for port in _known_ports:
        with suppress(OSError, ga.SettingError):
            return start(port)
    server = start(_ANY_FREE_PORT)
    _known_ports.append(server.port)
    return server


def with_files_to_keep(app):
    """The same application, except that a browser need not ask twice for what never changes."""

    async def answer(scope, receive, send):
        async def send_to_be_kept(message):
            if message["type"] == "http.response.start" and message["status"] == 200:
                MutableHeaders(scope=message)["Cache-Control"] = "max-age=3600"
            await send(message)

        may_be_kept = _NEVER_CHANGES.fullmatch(scope.get("path", ""))
        await app(scope, receive, send_to_be_kept if may_be_kept else send)

    return answer


class Profiles:
    """Playwright's *contexts*, each of which is like one user's own browser."""

    def __init__(self, browser):
        self._browser = browser
        self._options_of = {}
        self._lent = []

    def open_page(self, url, options):
        """A blank page, in a profile that remembers nothing of this site but its files."""
        context = self._spare_with(options) or self._browser.new_context(**options)
        self._options_of[context] = options
        self._lent.append(context)
        page = context.pages[0] if context.pages else context.new_page()
        _forget(url, page)
        return page

    def retire(self, context):
        """Never lend a profile again. A test that changes it or its tab for good asks for this."""
        del self._options_of[context]

    def take_back(self):
        for context in self._lent:
            if context in self._options_of:
                _leave_one_blank_tab(context)
            else:
                context.close()
        self._lent = []

    def _spare_with(self, options):
        for context, its_options in self._options_of.items():
            if its_options == options and context not in self._lent:
                return context
        return None


def _leave_one_blank_tab(context):
    for page in context.pages[1:]:
        page.close()
    for page in context.pages:
        # A tab's own storage can only be wiped from inside, and the page writes to it to the last.
        page.evaluate("addEventListener('pagehide', () => sessionStorage.clear())")
        page.goto("about:blank")
        page.mouse.move(*_OFF_THE_PAGE)


def _forget(url, page):
    site = urlsplit(url)
    everything = {"origin": f"{site.scheme}://{site.netloc}", "storageTypes": "all"}
    devtools = page.context.new_cdp_session(page)
    devtools.send("Storage.clearDataForOrigin", everything)
    devtools.detach()
    page.context.clear_cookies()
