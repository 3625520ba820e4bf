"""Starting and stopping the playground: its server's thread, its compiling and the browser."""

import logging
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack, suppress

import uvicorn
from starlette.types import ASGIApp

from gridarium.core import limits
from gridarium.core.errors import warn
from gridarium.core.world import World, check_is_world
from gridarium.playground.compiling.preparation import Preparation
from gridarium.playground.inviting.invitation import invitation_to
from gridarium.playground.inviting.showing import show_in_notebook, show_in_terminal
from gridarium.playground.server.app import create_app
from gridarium.playground.server.audience import new_audience
from gridarium.playground.server.listening import listen
from gridarium.playground.server.outside import PORT_FIELD, parse_outside_address
from gridarium.playground.setups.menu import WorldMenu

_SECONDS_BETWEEN_LOOKS = 0.2
_SECONDS_TO_SHUT_DOWN = 2
_STILL_COMPILING = "the worlds are being compiled, just this once; a class should wait for that"
_COMPILED = "every world is compiled, and ready for a class"

_log = logging.getLogger("gridarium")


def play(
    world: World | None = None,
    *,
    port: int | None = None,
    browser: bool = True,
    host: str | None = None,
    url: str | None = None,
) -> str:
    """Open the playground, on a copy of `world` if one is given, and return its address.

    It blocks until Ctrl-C, except in a notebook, where it goes on in the background. With a `host`
    to listen on, such as "0.0.0.0", other computers can join through that address. Behind a proxy,
    `url` is the address at which the proxy publishes the playground.
    """
    if "__world_file__" in sys._getframe(1).f_globals:  # The command line is loading the caller.
        warn(
            'ga.play is skipped, since the command decides; put it under if __name__ == "__main__"'
        )
        return ""
    playground = Playground(world, port, host, url=url, browser=browser)
    is_in_a_notebook = "ipykernel" in sys.modules
    if is_in_a_notebook:
        show_in_notebook(playground.invitation)
    else:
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
        url: str | None = None,
        browser: bool = False,
        compiles_ahead: bool = True,
        is_edited: bool = False,
    ) -> None:
        if world is not None:
            check_is_world(world)
        menu = self._menu = WorldMenu(world, is_edited)
        # A proxy passes its requests to one port, unless its address says which.
        listener = listen(host, port, may_move=url is None or PORT_FIELD in str(url))
        with ExitStack() as on_failure:
            on_failure.enter_context(listener)
            self.port: int = listener.getsockname()[1]
            outside = None if url is None else parse_outside_address(url, self.port)
            audience = new_audience(self.port, is_class=host is not None, outside=outside)
            self.invitation = invitation_to(listener, audience, chose_port=port is not None)
            self._is_class = audience.is_class
            self.url = self.invitation.links[0].url

            self._preparation = Preparation([menu.first, *menu.names] if compiles_ahead else [])
            on_failure.callback(self._preparation.stop)
            self._server = _server_for(create_app(menu, self._preparation, audience))
            on_failure.pop_all()

        self._listener = listener
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        if browser:
            # A text-mode browser would not return until it is closed, so this needs a thread.
            threading.Thread(target=webbrowser.open, args=[self.url], daemon=True).start()

    def replace_own(self, world: World) -> None:
        """Start every page's own world again, as this one. It must have been made `is_edited`."""
        self._menu.replace_own(world)

    def report_fault(self, message: str) -> None:
        """Tell every page why its own world has not been replaced."""
        self._menu.fault = message

    def wait(self, between_looks: Callable[[], None] = lambda: None) -> None:
        """Serve until Ctrl-C, then stop and raise that `KeyboardInterrupt`.

        `between_looks` is called a few times a second.
        """
        try:
            show_in_terminal(self.invitation)
            if self._is_class and not self._preparation.is_all_done:
                _log.warning(_STILL_COMPILING)
                if self._serve_until(lambda: self._preparation.is_all_done, between_looks):
                    _log.warning(_COMPILED)
            self._serve_until(lambda: False, between_looks)
        finally:
            self.stop()

    def _serve_until(self, condition: Callable[[], bool], chore: Callable[[], None]) -> bool:
        """Wait for a condition and return True, or return False if the server ends first."""
        while self._thread.is_alive():
            if condition():
                return True
            chore()
            # Unlike a join, a sleep takes Ctrl-C cleanly on every system.
            time.sleep(_SECONDS_BETWEEN_LOOKS)
        return False

    def stop(self) -> None:
        """Close every connection and end any compiling, and wait until that is done."""
        self._server.should_exit = True
        self._preparation.stop()
        self._thread.join()
        self._listener.close()  # An older uvicorn leaves it open, if it is stopped as it starts.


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
