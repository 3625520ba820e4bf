"""Finding which resting liquid touches which, and likewise which air.

A **run** is an unbroken stretch of one resting liquid in a row, and a **body** is a set of runs of
one liquid that lie on each other. Working on runs makes a lake as cheap as it is deep, however
wide. Liquid on the move is left out, so a waterfall does not join two pools.

A **pocket** of air is found in the same way, from runs of all that lets air through: gases, powders
and liquid on the move. Only solids can trap air for long, so in a world without any none is sought.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import ZERO, Word, Words, popcount, set_bits
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.window import WINDOW, window
from gridarium.sand.sandbox.cell import MATERIAL, is_solid, is_still_liquid
from gridarium.sand.sandbox.grid import (
    ASLEEP,
    STALE,
    Grid,
    get,
    index_of,
    look,
    segment_index,
    within,
)

_LIQUID = 0
_AIR = 1
_BEGINS = 0
_ENDS = 1


class Marks(NamedTuple):
    """What is kept from step to step, so that a sleeping segment need not be read again."""

    ends: Words
    """The cells at which runs begin and end, for [`_LIQUID` or `_AIR`, which end, y, segment]."""
    has_solids: NDArray[np.bool_]
    """For each [y, segment], whether it has any."""


class Runs(NamedTuple):
    """Every run, in reading order. Its first and last cells are given as indices into the grid."""

    first: Indices
    last: Indices
    body: Indices
    """A body or a pocket is known by the number of its first run."""


class Survey(NamedTuple):
    """The bodies and the pockets in a grid."""

    liquid: Runs
    air: Runs
    has_solids: bool


def new_marks(grid: Grid) -> Marks:
    return Marks(
        ends=np.zeros((2, 2, grid.height, grid.segments), Word),
        has_solids=np.zeros((grid.height, grid.segments), np.bool_),
    )


def survey_of(grid: Grid, marks: Marks, traps_air: bool) -> Survey:
    """What is in the grid. It brings `marks` up to date on the way."""
    liquid_runs, air_runs, has_solids = _update_marks(grid, marks)
    if not (traps_air and has_solids and liquid_runs > 0):
        air_runs = 0
    liquid = _runs_of(grid, marks.ends[_LIQUID], liquid_runs, MATERIAL)
    air = _runs_of(grid, marks.ends[_AIR], air_runs, 0)
    return Survey(liquid, air, has_solids)


def _runs_of(grid: Grid, ends: Words, count: int, shared_bits: int) -> Runs:
    runs = Runs(*np.empty((3, count), np.int64))
    if count > 0:
        _list_runs(grid, ends, runs, shared_bits)
    return runs


@kernel
def _update_marks(grid: Grid, marks: Marks) -> tuple[int, int, bool]:
    """Mark afresh the segments that may have changed.

    Returns the numbers of runs of liquid and of air, and whether there is any solid.
    """
    liquid_runs = 0
    air_runs = 0
    has_solids = False
    for y in range(grid.height):
        for group in range(0, grid.segments, WINDOW):
            may_have_changed = window(grid.alertness, segment_index(grid, group, y)) != ASLEEP
            for i in set_bits(may_have_changed & within(group, grid.segments)):
                _mark_segment(grid, marks, group + i, y)
        for segment in range(grid.segments):
            liquid_runs += popcount(marks.ends[_LIQUID, _BEGINS, y, segment])
            air_runs += popcount(marks.ends[_AIR, _BEGINS, y, segment])
            has_solids |= marks.has_solids[y, segment]
    return liquid_runs, air_runs, has_solids


@inline
def _mark_segment(grid: Grid, marks: Marks, segment: int, y: int) -> None:
    x = segment * WINDOW
    start = index_of(grid, x, y)
    inside = within(x, grid.width)
    here = look(grid, start)
    liquid = is_still_liquid(here) & inside
    solid = is_solid(here) & inside
    airy = inside & ~liquid & ~solid
    for end, side in ((_BEGINS, -1), (_ENDS, 1)):
        beside = look(grid, start + side)
        beside_liquid = is_still_liquid(beside)
        beside_the_same = beside_liquid & ((here & MATERIAL) == (beside & MATERIAL))
        marks.ends[_LIQUID, end, y, segment] = liquid & ~beside_the_same
        marks.ends[_AIR, end, y, segment] = airy & (beside_liquid | is_solid(beside))
    marks.has_solids[y, segment] = solid != ZERO

    index = segment_index(grid, segment, y)
    if grid.alertness[index] == STALE:
        grid.alertness[index] = ASLEEP


@kernel
def _list_runs(grid: Grid, ends: Words, runs: Runs, shared_bits: int) -> None:
    """Fill in `runs`, which must have just the room for all that are marked.

    Two runs are joined only if their cells agree in `shared_bits`.
    """
    begun = 0
    ended = 0
    for y in range(grid.height):
        for segment in range(grid.segments):
            start = index_of(grid, segment * WINDOW, y)
            for i in set_bits(ends[_BEGINS, y, segment]):
                runs.first[begun] = start + i
                begun += 1
            for i in set_bits(ends[_ENDS, y, segment]):
                runs.last[ended] = start + i
                ended += 1
    _join_runs(grid, runs, shared_bits)


@inline
def _join_runs(grid: Grid, runs: Runs, shared_bits: int) -> None:
    """Find each run's body by union-find, in which the earlier run is always the parent."""
    parents = runs.body
    leftmost_above = 0
    for run in range(parents.size):
        parents[run] = run
        kind = get(grid, runs.first[run]) & shared_bits
        # Join it to each run of its own kind that lies on it.
        while runs.last[leftmost_above] + grid.stride < runs.first[run]:
            leftmost_above += 1
        above = leftmost_above
        while runs.first[above] + grid.stride <= runs.last[run]:
            if (get(grid, runs.first[above]) & shared_bits) == kind:
                one = _root(parents, above)
                other = _root(parents, run)
                parents[max(one, other)] = min(one, other)
            above += 1
    # Parents come first, so in this order each one already points straight at its root.
    for run in range(parents.size):
        parents[run] = parents[parents[run]]


@inline
def _root(parents: Indices, run: int) -> int:
    """The first run of all that are joined to this one. It shortens the path on the way."""
    while parents[run] != run:
        parents[run] = parents[parents[run]]
        run = parents[run]
    return run
