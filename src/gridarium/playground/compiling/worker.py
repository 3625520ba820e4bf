"""What runs inside a compiling process: it uses a world as the playground will.

Numba compiles each kernel when it is first called and keeps it in the cache, so using the world is
all that it takes.
"""

import os
import signal
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

from gridarium import catalog
from gridarium.core.errors import GridariumError
from gridarium.core.world import World
from gridarium.playground.compiling.markers import mark_as_compiled
from gridarium.playground.setups.thumbnails import thumbnail

_FIRST_STEPS = 3
_LOW_PRIORITY = 10
_STANDARD_OUTPUT = 1
_STANDARD_ERROR = 2


def compile_world(name: str, server: Connection) -> None:
    """Compile what it takes to show a world, tell the server so, and then compile the rest."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server takes Ctrl-C, and then kills us.
    _discard_output()
    threading.Thread(target=_exit_with_the_server, args=[server], daemon=True).start()

    world = catalog.world_class(name)()
    _use_as_a_new_tab_does(world)
    server.send("the world can be shown")

    if hasattr(os, "nice"):  # From here on, the world that is on show comes first.
        os.nice(_LOW_PRIORITY)
    _use_presets_and_tools(world)
    mark_as_compiled(name)


def _use_as_a_new_tab_does(world: World) -> None:
    world.run_until_settled(_FIRST_STEPS)
    world.summary()
    world.render()


def _use_presets_and_tools(world: World) -> None:
    for preset in world.presets:
        thumbnail(type(world), preset)
    for tool in world.tools:
        with suppress(GridariumError):
            world.paint(tool, 0, 0)


def _discard_output() -> None:
    """Keep out of the user's terminal. The server meets any fault again, and reports it there."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, _STANDARD_OUTPUT)
    os.dup2(nowhere, _STANDARD_ERROR)


def _exit_with_the_server(server: Connection) -> None:
    """The server never writes to the pipe, so reading it ends only when the server has gone."""
    with suppress(EOFError, OSError):
        server.recv()
    os._exit(1)
