"""Starting and stopping the playground: its server's thread, its compiling and the browser."""

import logging
import secrets
import sys
import threading
import time
import webbrowser
from contextlib import suppress

import uvicorn
from starlette.types import ASGIApp

from gridarium.core import limits
from gridarium.core.world import World, check_is_world
from gridarium.playground.compiling.preparation import Preparation
from gridarium.playground.server.addresses import listen, url_of
from gridarium.playground.server.app import create_app
from gridarium.playground.setups.menu import WorldMenu

_TOKEN_BYTES = 12
_SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_TO_SHUT_DOWN = 2

_log = logging.getLogger("gridarium")


def play(
    world: World | None = None,
    *,
    port: int | None = None,
    browser: bool = True,
    host: str | None = None,
) -> str:
    """Open the playground, on a copy of `world` if one is given, and return its address.

    It blocks until Ctrl-C, except in a notebook, where it goes on in the background. With a `host`
    to listen on, such as "0.0.0.0", other computers can join through that address.
    """
    playground = Playground(world, port, host, browser=browser)
    is_in_a_notebook = "ipykernel" in sys.modules
    if not is_in_a_notebook:
        with suppress(KeyboardInterrupt):
            playground.wait()
    return playground.url


class Playground:
    """A server that runs on a thread of its own, from when it is made until it is stopped."""

    def __init__(
        self,
        world: World | None = None,
        port: int | None = None,
        host: str | None = None,
        *,
        browser: bool = False,
        compiles_ahead: bool = True,
    ) -> None:
        if world is not None:
            check_is_world(world)
        menu = WorldMenu(world)
        listener = listen(host, port)
        # With a host it serves a class, and only those who have the token are let in.
        token = None if host is None else secrets.token_urlsafe(_TOKEN_BYTES)
        self.url = url_of(listener, token)

        self._preparation = Preparation([menu.first, *menu.names] if compiles_ahead else [])
        self._server = _server_for(create_app(menu, self._preparation, token))
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        if browser:
            # A text-mode browser would not return until it is closed, so this needs a thread.
            threading.Thread(target=webbrowser.open, args=[self.url], daemon=True).start()

    def wait(self) -> None:
        """Serve until Ctrl-C, then stop and raise that `KeyboardInterrupt`."""
        try:
            _log.warning("the playground is at %s (Ctrl-C stops it)", self.url)
            while self._thread.is_alive():
                # Unlike a join, a sleep takes Ctrl-C cleanly on every system.
                time.sleep(_SECONDS_BETWEEN_LOOKS)
        finally:
            self.stop()

    def stop(self) -> None:
        """Close every connection and end any compiling, and wait until that is done."""
        self._server.should_exit = True
        self._preparation.stop()
        self._thread.join()


def _server_for(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        ws="websockets-sansio",
        ws_max_size=limits.PLAYGROUND_FILE_BYTES + limits.PLAYGROUND_MESSAGE_BYTES,
        ws_per_message_deflate=False,  # It would compress every frame, on the server's one thread.
        log_config=None,
        timeout_graceful_shutdown=_SECONDS_TO_SHUT_DOWN,
    )
    return uvicorn.Server(config)
