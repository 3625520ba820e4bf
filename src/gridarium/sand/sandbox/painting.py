"""Putting materials into the grid from outside, and counting what is there."""

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import kernel
from gridarium.sand.engine import Ids
from gridarium.sand.sandbox.cell import AIR, MATERIAL, is_solid
from gridarium.sand.sandbox.dice import roll
from gridarium.sand.sandbox.grid import TOOLS, Grid, get, index_of, put, wake
from gridarium.sand.sandbox.heat.cells import replace_with_fresh
from gridarium.sand.sandbox.rules import Rules, new_cell

_TALLIES = 4


@kernel
def fill(grid: Grid, rules: Rules, key: Word, ids: Ids) -> None:
    """Give every place in the grid a new cell, of the material in `ids`, but no heat."""
    for y in range(grid.height):
        for x in range(grid.width):
            at = index_of(grid, x, y)
            put(grid, at, new_cell(rules, signed(ids[y, x]), roll(key, at)))


@kernel
def paint(grid: Grid, rules: Rules, key: Word, material: int, xs: Indices, ys: Indices) -> None:
    """Put a material in these cells. Only air or another solid replaces a solid."""
    for i in range(xs.size):
        at = index_of(grid, xs[i], ys[i])
        old = get(grid, at)
        new = new_cell(rules, material, roll(key, at))
        may_replace = material == AIR or is_solid(new) or not is_solid(old)
        if not may_replace or (old & MATERIAL) == material:
            continue
        replace_with_fresh(grid, rules, at, new, signed(TOOLS))
        wake(grid, xs[i], ys[i], ys[i])


def count_materials(grid: Grid) -> Indices:
    """The number of cells of every id, the frame's among them."""
    tallies = np.zeros((_TALLIES, MATERIAL + 1), np.int64)
    _tally_materials(grid.cells, tallies)
    return np.asarray(tallies.sum(axis=0))


@kernel
def _tally_materials(cells: NDArray[np.uint32], tallies: Indices) -> None:
    """Count the cells of each material, in several rows of tallies that must be added up.

    With only one row, a stretch of one material would keep waiting on a single counter.
    """
    for at in range(cells.size):
        tallies[at % _TALLIES, cells[at] & MATERIAL] += 1
