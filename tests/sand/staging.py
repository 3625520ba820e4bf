"""Helpers that set up small sandboxes for tests."""

import numpy as np

import gridarium as ga
from gridarium.sand.materials.reading import read_materials

KINDS = read_materials(None).kinds
ID = read_materials(None).ids
NEW = 29
"""The id of a user's first material, as in the first release."""


def scene(width, height, *boxes):
    """Air with boxes in it. Each box is a material and the [y, x] index that it fills."""
    cells = np.zeros((height, width), np.uint8)
    for material, index in boxes:
        cells[index] = ID[material]
    return cells


def jumble(seed, width, height, materials):
    """A random scene of air and these materials, in specks and blocks."""
    rng = np.random.default_rng(seed)
    ids = [0, 0, 0, *(ID[name] for name in materials)]
    cells = rng.choice(ids, (height, width)).astype(np.uint8)
    for _ in range(25):
        x, y = rng.integers(width), rng.integers(height)
        material = rng.choice(ids)
        bottom = y + rng.integers(1, 25)
        right = x + rng.integers(1, 50)
        cells[y:bottom, x:right] = material
    return cells


def after(steps, cells, seed=1, **settings):
    """A world that has taken this many steps from these cells."""
    world = ga.Sand(cells, seed=seed, **settings)
    world.step(steps)
    return world


def at_rest(cells, most=5000, seed=1, **settings):
    """A world that has come to rest from these cells, which must take at most `most` steps."""
    world = ga.Sand(cells, seed=seed, **settings)
    assert world.run_until_settled(most)
    return world


def tops(world, material):
    """The y of the material's highest cell in each column."""
    return (world.cells == ID[material]).argmax(axis=0)


def boxed(width, height, *boxes):
    """A `scene` with a wall all round it, which lets no heat out."""
    return np.pad(scene(width, height, *boxes), 1, constant_values=ID["wall"])
