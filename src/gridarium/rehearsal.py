"""A short job that calls every kernel of a world. A wheel's build runs it to compile them ahead.

Most kernels are reached through the contract. A world whose others are not has a `rehearsal.py` of
its own, with a function `rehearse` that reaches those.

    python -m gridarium.rehearsal WORLD FOLDER
"""

import sys
import tempfile
from contextlib import chdir, suppress
from functools import partial
from importlib import import_module
from pathlib import Path

from gridarium import catalog
from gridarium.core.errors import GridariumError, collecting_warnings
from gridarium.core.geometry.view import View
from gridarium.core.world import World

_SCALES = (0.01, 1, 16)


def rehearse(name: str) -> None:
    kind = catalog.world_class(name)
    with tempfile.TemporaryDirectory() as folder, chdir(folder), collecting_warnings():
        worlds = [kind(seed=1), *(kind(preset, seed=1) for preset in kind.presets)]
        if (catalog.folder_of(name) / "rehearsal.py").exists():
            worlds += import_module(f"gridarium.{name}.rehearsal").rehearse()
        for world in worlds:
            _run_and_draw(world)
            _save_and_open(world)


def _run_and_draw(world: World) -> None:
    world.step(3)
    world.run_until_settled(3)
    world.summary()
    x, y, _, _ = world.bounds
    world.inspect(x, y)
    for scale in _SCALES:
        world.render(View(x, y, 32, 32, scale))
    for tool in world.tools:
        with suppress(GridariumError):  # A stroke may be refused, as a pin that clashes is.
            world.paint(tool, x + 2, y + 2, radius=1)
    world.copy().step()


def _save_and_open(world: World) -> None:
    for extension, format in world.formats.items():
        file = f"rehearsal{extension}"
        with suppress(GridariumError):  # Not every world can be held in every format.
            world.save(file, scale=1)
            if extension == ".npz":
                catalog.load(file).step()
            elif format.readable:
                type(world)(file)


if __name__ == "__main__":
    from gridarium.core.native.shipping import ship_kernels_used_by

    _, world_name, destination = sys.argv
    ship_kernels_used_by(partial(rehearse, world_name), Path(destination).absolute())
