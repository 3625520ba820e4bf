"""Starting the playground: the port, the server's thread and the browser."""

import logging
import os
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import uvicorn

from gridarium import catalog
from gridarium.core import limits
from gridarium.core.errors import SettingError, quote
from gridarium.core.numbers import parse_count
from gridarium.core.world import World
from gridarium.playground.server import create_app

_LOOPBACK = "127.0.0.1"
_USUAL_PORT = 8765

_log = logging.getLogger("gridarium")


def play(world: World | None = None, *, port: int | None = None, browser: bool = True) -> str:
    """Open the playground, on a copy of `world` if one is given, and return its address.

    It blocks until Ctrl-C, except in a notebook, where it goes on in the background.
    """
    playground = Playground(world, port)
    if browser:
        playground.open_browser()
    if "ipykernel" not in sys.modules:
        with suppress(KeyboardInterrupt):
            playground.wait()
    return playground.url


class Playground:
    """A running server."""

    def __init__(self, world: World | None = None, port: int | None = None) -> None:
        worlds: dict[str, Callable[[], World]] = {
            name: partial(_default_world, name) for name in catalog.WORLDS
        }
        if world is not None:
            if not isinstance(world, World):
                raise SettingError(f"expected a world, such as Life(), got {quote(world)}")
            worlds[world.name] = world.copy().copy
        config = uvicorn.Config(
            create_app(worlds, first=world.name if world else next(iter(worlds))),
            ws="websockets-sansio",
            ws_max_size=limits.PLAYGROUND_FILE_BYTES + limits.PLAYGROUND_MESSAGE_BYTES,
            ws_per_message_deflate=False,  # Compressing a frame takes far longer than sending it.
            lifespan="off",
            log_config=None,
            timeout_graceful_shutdown=2,
        )
        listener = _listen(port)
        self.url = f"http://{_LOOPBACK}:{listener.getsockname()[1]}/"
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()

    def open_browser(self) -> None:
        # On a thread, because a text-mode browser would not return until it is closed.
        threading.Thread(target=webbrowser.open, args=[self.url], daemon=True).start()

    def wait(self) -> None:
        """Serve until Ctrl-C, which is passed on."""
        try:
            _log.warning("the playground is at %s (Ctrl-C stops it)", self.url)
            while self._thread.is_alive():
                time.sleep(0.2)  # Unlike a join, a sleep takes Ctrl-C cleanly on every system.
        finally:
            self.stop()

    def stop(self) -> None:
        self._server.should_exit = True
        self._thread.join()


def _default_world(name: str) -> World:
    return catalog.world_class(name)()


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(SettingError):
            return _listen(_USUAL_PORT)
    try:
        return socket.create_server((_LOOPBACK, parse_count("port", port or 0, 0, 65535)))
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise SettingError(f"port {port}: {reason}; leave the port out to get a free one") from None
