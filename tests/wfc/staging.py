"""Set-ups and checks that Wfc's tests share. Files are written to the test's scratch folder."""

import shutil
from pathlib import Path

import numpy as np
from PIL import Image

import gridarium as ga
from tests.reference.wfc import neighbors

SAMPLES = Path(ga.__file__).parent / "wfc" / "samples"


def solved(*start, seed=1, **settings):
    world = ga.Wfc(*start, seed=seed, **settings)
    world.solve()
    return world


def pixels(path):
    return np.array(Image.open(path).convert("RGBA"))


def picture(world):
    """The pixels of the PNG file that a world saves."""
    world.save("picture.png")
    return pixels("picture.png")


def names(world):
    """The name of the tile in each cell, row by row."""
    tiles = world.tiles
    return [[tiles[cell] for cell in row] for row in world.cells.tolist()]


def obeys(world, across, down):
    """Whether all the neighbours in a world's output are among these pairs."""
    found_across, found_down = neighbors(names(world), world.settings.periodic)
    return found_across <= set(across) and found_down <= set(down)


def copy_of_pipes():
    """Copy the built-in tileset `pipes` to be tampered with, and return its XML file."""
    shutil.copytree(SAMPLES / "pipes", "pipes")
    return Path(shutil.copy(SAMPLES / "pipes.xml", "pipes.xml"))


def wang_tiles(count, colors, seed):
    """Random tiles with a colour on each side, and the pairs in which the colours meet."""
    right, bottom, left, top = np.random.default_rng(seed).integers(colors, size=(count, 4)).T

    def pairs(firsts, seconds):
        return [(str(a), str(b)) for a, b in np.argwhere(firsts[:, None] == seconds)]

    tiles = [str(tile) for tile in range(count)]
    return tiles, {"right": pairs(right, left), "down": pairs(bottom, top)}
