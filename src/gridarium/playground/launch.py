"""Starting the playground: the port, the server's thread and the browser."""

import errno
import ipaddress
import logging
import secrets
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from itertools import chain

import psutil
import uvicorn

from gridarium.core import limits
from gridarium.core.errors import SettingError, quote
from gridarium.core.parsing.numbers import parse_count
from gridarium.core.world import World, check_is_world
from gridarium.playground.compiling.preparation import Preparation
from gridarium.playground.server.app import create_app
from gridarium.playground.setups.menu import WorldMenu

_LOOPBACK = "127.0.0.1"
_USUAL_PORT = 8765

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
    if "ipykernel" not in sys.modules:
        with suppress(KeyboardInterrupt):
            playground.wait()
    return playground.url


class Playground:
    """A running server."""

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
        worlds, token = WorldMenu(world), None if host is None else secrets.token_urlsafe(12)
        listener = _listen(_LOOPBACK if host is None else host, port)
        self.url = _address_of(listener) + (f"?token={token}" if token else "")
        self._preparation = Preparation([worlds.first, *worlds.names] if compiles_ahead else [])
        config = uvicorn.Config(
            create_app(worlds, self._preparation, token),
            ws="websockets-sansio",
            ws_max_size=limits.PLAYGROUND_FILE_BYTES + limits.PLAYGROUND_MESSAGE_BYTES,
            ws_per_message_deflate=False,  # It would pack every frame, and on the server's thread.
            log_config=None,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        if browser:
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
        self._preparation.stop()
        self._thread.join()


def _listen(host: str, port: int | None) -> socket.socket:
    try:
        address = ipaddress.ip_address(_LOOPBACK if host == "localhost" else host)
    except ValueError:
        raise SettingError(
            f"host {quote(host)}: must be an address of this computer, or 0.0.0.0 for all of them"
        ) from None
    if port is None:
        with suppress(SettingError):
            return _listen(host, _USUAL_PORT)
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    try:
        return socket.create_server(
            (str(address), parse_count("port", port or 0, 0, 65535)), family=family
        )
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise SettingError(f"host {quote(host)}: this computer has no such address") from None
        reason = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise SettingError(f"port {port}: {reason}; leave the port out to get a free one") from None


def _address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://{_reachable(host)}:{port}/"


def _reachable(host: str) -> str:
    """How a browser names it. For all addresses, that is this computer's on the local network."""
    address = ipaddress.ip_address(host)
    if not address.is_unspecified:
        return f"[{host}]" if address.version == 6 else host
    family = socket.AF_INET if address.version == 4 else socket.AF_INET6
    for each in chain.from_iterable(psutil.net_if_addrs().values()):
        own = ipaddress.ip_address(each.address) if each.family == family else None
        if own and not (own.is_loopback or own.is_link_local):
            return _reachable(each.address)
    return "localhost"
