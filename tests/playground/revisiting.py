"""Letting Chromium fetch the page's files once, and not again for each test.

To fetch well over a hundred files costs more than most tests do. So playgrounds come back at the
same ports, and say that those files may be kept, in profiles that outlast a test. All else is wiped
from a profile before it is lent again.
"""

import re
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders

import gridarium as ga
from gridarium import catalog

_NEVER_CHANGES = re.compile(rf".*\.(css|js|svg)|/thumbnails/({'|'.join(catalog.WORLDS)})/.*")
_ANY_FREE_PORT = 0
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
        self._spare = []
        self._lent = []

    def open_page(self, url, options):
        """A blank page, in a profile that remembers nothing of this site but its files."""
        spare = (context for known, context in self._spare if known == options)
        context = next(spare, None) or self._browser.new_context(**options)
        self._spare = [each for each in self._spare if each[1] is not context]
        self._lent.append((options, context))
        page = context.new_page()
        _forget(url, page)
        return page

    def take_back(self):
        for _, context in self._lent:
            for page in context.pages:
                page.close()
        self._spare += self._lent
        self._lent = []


def _forget(url, page):
    site = urlsplit(url)
    everything = {"origin": f"{site.scheme}://{site.netloc}", "storageTypes": "all"}
    page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", everything)
    page.context.clear_cookies()
