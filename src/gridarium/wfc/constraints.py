"""The options that each cell may have before anything is propagated: ground, and fixed cells."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Words
from gridarium.wfc.model import Model
from gridarium.wfc.solver.tables import as_bitsets

OPEN = -1
Given = NDArray[np.int32]
"""The tile that each cell of the output must have, or `OPEN`."""


class Layout(NamedTuple):
    """How the solver's cells lie over the output's.

    Each pattern gives the output its top left cell. Unless the output wraps, patterns stop short of
    the right and bottom edges, and the last ones give the overhang too.
    """

    width: int
    height: int
    overhang: int
    periodic: bool

    @classmethod
    def of(cls, size: tuple[int, int], n: int, periodic: bool) -> "Layout":
        overhang = 0 if periodic else n - 1
        return cls(size[0] - overhang, size[1] - overhang, overhang, periodic)

    def owners(self, ys: Indices, xs: Indices) -> tuple[Indices, Indices, Indices]:
        """For cells of the output: the solver's cell, and the row and column within its pattern."""
        rows, columns = np.minimum(ys, self.height - 1), np.minimum(xs, self.width - 1)
        return rows * self.width + columns, ys - rows, xs - columns


def allowed_options(model: Model, layout: Layout, ground: bool, given: Given) -> Words:
    """A bitset for each of the solver's cells."""
    rows = as_bitsets(np.ones((1, len(model.weights)), bool)).repeat(layout.height, axis=0)
    if ground and model.ground is not None:
        above_bottom = layout.height + layout.overhang - 1 - np.arange(layout.height)
        rows = as_bitsets(model.ground)[np.minimum(above_bottom, model.n)]
    allowed = rows.repeat(layout.width, axis=0)

    ys, xs = (given != OPEN).nonzero()
    cells, down, across = layout.owners(ys, xs)
    demands = np.ravel_multi_index(
        (given[ys, xs], down, across), (len(model.tiles.names), model.n, model.n)
    )
    order = np.argsort(demands)
    for alike in np.split(order, np.flatnonzero(np.diff(demands[order])) + 1) if ys.size else ():
        one = alike[0]
        meets = model.patterns[:, down[one], across[one]] == given[ys[one], xs[one]]
        allowed[cells[alike]] &= as_bitsets(meets)
    return allowed
