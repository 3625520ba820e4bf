"""The options that each of the solver's cells may start with, given the ground and fixed cells."""

import numpy as np

from gridarium.core.native.bits import Words
from gridarium.wfc.model.model import Model
from gridarium.wfc.model.tiles import OPEN, TileGrid
from gridarium.wfc.solver.bitsets import as_bitsets, every_option
from gridarium.wfc.solver.layout import Layout


def starting_options(model: Model, layout: Layout, fixed: TileGrid, *, ground: bool) -> Words:
    """A bitset for each of the solver's cells. Nothing has been propagated yet."""
    allowed = _options_by_row(model, layout, ground).repeat(layout.width, axis=0)
    _narrow_to_fixed_cells(allowed, model, layout, fixed)
    return allowed


def _options_by_row(model: Model, layout: Layout, ground: bool) -> Words:
    """A bitset for each row. With the ground, a row has only the options seen at its height."""
    if not ground or model.ground is None:
        return np.tile(every_option(model.option_count), (layout.height, 1))
    _, output_height = layout.output_size
    heights = output_height - 1 - np.arange(layout.height)
    options_by_height = as_bitsets(model.ground)
    return options_by_height[np.minimum(heights, model.n)]


def _narrow_to_fixed_cells(allowed: Words, model: Model, layout: Layout, fixed: TileGrid) -> None:
    """Take from `allowed` each option that would put another tile in a fixed cell."""
    ys, xs = np.nonzero(fixed != OPEN)
    if ys.size == 0:
        return
    tiles = fixed[ys, xs]
    cells, pattern_ys, pattern_xs = layout.owners(ys, xs)

    # Many fixed cells make the same demand, of one tile at one place in a pattern. They are sorted
    # into groups, so that the options that meet each demand are found only once.
    demands = np.ravel_multi_index(
        (tiles, pattern_ys, pattern_xs), (len(model.tiles.names), model.n, model.n)
    )
    by_demand = np.argsort(demands)
    group_starts = np.flatnonzero(np.diff(demands[by_demand])) + 1
    for group in np.split(by_demand, group_starts):
        first = group[0]
        meets_demand = model.patterns[:, pattern_ys[first], pattern_xs[first]] == tiles[first]
        allowed[cells[group]] &= as_bitsets(meets_demand)
