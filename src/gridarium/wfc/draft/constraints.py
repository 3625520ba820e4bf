"""The options that each cell may have before anything is propagated: ground, and fixed cells."""

import numpy as np

from gridarium.core.native.bits import Words
from gridarium.wfc.model.model import OPEN, Given, Model
from gridarium.wfc.solver.layout import Layout
from gridarium.wfc.solver.tables import as_bitsets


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
