from pathlib import Path

import numpy as np
from PIL import Image

import gridarium as ga
from tests.reference.wfc import neighbors

SAMPLES = Path(ga.__file__).parent / "wfc" / "samples"


def solved(*start, **settings):
    world = ga.Wfc(*start, **{"seed": 1} | settings)
    world.solve()
    return world


def pixels(path):
    return np.array(Image.open(path).convert("RGBA"))


def picture(world):
    world.save("picture.png")
    return pixels("picture.png")


def names(world):
    tiles = world.tiles
    return [[tiles[cell] for cell in row] for row in world.cells.tolist()]


def obeys(world, across, down):
    found = neighbors(names(world), world.settings.periodic)
    return found[0] <= set(across) and found[1] <= set(down)


def wang_tiles(count, colors, seed):
    """Random tiles with a colour on each side, and the pairs in which the colours meet."""
    sides = np.random.default_rng(seed).integers(colors, size=(count, 4))
    across, down = (
        [(str(a), str(b)) for a, b in np.argwhere(sides[:, None, side] == sides[:, side + 2])]
        for side in (0, 1)
    )
    return [str(tile) for tile in range(count)], {"right": across, "down": down}
