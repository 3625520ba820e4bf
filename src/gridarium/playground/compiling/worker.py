"""What runs inside a compiling process: it uses a world as the playground will.

Numba compiles each kernel when it is first called and keeps it in the cache, so using the world is
all that it takes.
"""

import gc
import os
import signal
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

from gridarium import catalog
from gridarium.core.errors import GridariumError
from gridarium.core.geometry.view import View
from gridarium.core.world import World
from gridarium.playground.compiling.markers import mark_as_compiled
from gridarium.playground.setups.starting import playground_defaults
from gridarium.playground.setups.thumbnails import thumbnail

_FIRST_STEPS = 3
_CLOSE_UP = View(0, 0, 32, 32, scale=16)
_FROM_AFAR = View(0, 0, 32, 32, scale=1)
_LOW_PRIORITY = 10
_STANDARD_OUTPUT = 1
_STANDARD_ERROR = 2


def compile_world(name: str, server: Connection) -> None:
    """Compile what it takes to play with a world, tell the server so, and then compile the rest.

    What the server finds missing it must compile itself, which holds up every page that it serves.
    So the first part has all that a user does in the first moments, and not only the first frame.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The server takes Ctrl-C, and then kills us.
    _discard_output()
    threading.Thread(target=_exit_with_the_server, args=[server], daemon=True).start()

    gc.set_threshold(200_000)  # Numba compiles a tenth sooner if garbage is seldom looked for.
    kind = catalog.world_class(name)
    world = kind(**playground_defaults(kind))
    use_as_a_newcomer_does(world)
    server.send("the world can be shown")

    if hasattr(os, "nice"):  # From here on, the world that is on show comes first.
        os.nice(_LOW_PRIORITY)
    for preset in world.presets:
        thumbnail(kind, preset)
    mark_as_compiled(name)


def use_as_a_newcomer_does(world: World) -> None:
    """Watch a world, try each of its tools, and zoom in and out."""
    world.run_until_settled(_FIRST_STEPS)
    world.summary()
    world.render()
    for tool in world.tools:
        with suppress(GridariumError):
            world.paint(tool, 0, 0)
        world.step()  # What was painted, such as a fox, may have kernels of its own.
    world.render(_CLOSE_UP)
    world.render(_FROM_AFAR)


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
