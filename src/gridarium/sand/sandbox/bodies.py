"""Finding which resting liquid touches which, for `levelling.py`.

A **run** is an unbroken stretch of one resting liquid in a row, and a **body** is a set of runs of
one liquid that lie on each other. Working on runs makes a lake as cheap as it is deep, however
wide. Liquid on the move is left out, so a waterfall does not join two pools.
"""

from typing import NamedTuple

import numpy as np

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, Words, popcount, set_bits
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.window import WINDOW, window
from gridarium.sand.sandbox.cell import LIQUID, MATERIAL, MOTION, MOVED, PHASE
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

Marks = Words
"""Where runs begin and end: a word of bits for each [`_BEGINS` or `_ENDS`, y, segment].

Marks are kept from step to step, so that a sleeping segment need not be read again.
"""
_BEGINS = 0
_ENDS = 1

_PHASE_AND_REST = PHASE | MOTION | MOVED
_SAME_ALONG_A_RUN = MATERIAL | _PHASE_AND_REST


class Runs(NamedTuple):
    """Every run, in reading order. Its first and last cells are given as indices into the grid."""

    first: Indices
    last: Indices
    body: Indices
    """A body is known by the number of its first run."""


def new_marks(grid: Grid) -> Marks:
    return np.zeros((2, grid.height, grid.segments), Word)


def find_runs(grid: Grid, marks: Marks) -> Runs:
    """All the runs in the grid, and their bodies. It brings `marks` up to date on the way."""
    count = _update_marks(grid, marks)
    first, last, body = np.empty((3, count), np.int64)
    runs = Runs(first, last, body)
    if count > 0:
        _list_runs(grid, marks, runs)
    return runs


@kernel
def _update_marks(grid: Grid, marks: Marks) -> int:
    """Mark afresh the segments that may have changed, and return the number of runs."""
    count = 0
    for y in range(grid.height):
        for group in range(0, grid.segments, WINDOW):
            may_have_changed = window(grid.alertness, segment_index(grid, group, y)) != ASLEEP
            for i in set_bits(may_have_changed & within(group, grid.segments)):
                _mark_segment(grid, marks, group + i, y)
        for segment in range(grid.segments):
            count += popcount(marks[_BEGINS, y, segment])
    return count


@inline
def _mark_segment(grid: Grid, marks: Marks, segment: int, y: int) -> None:
    x = segment * WINDOW
    start = index_of(grid, x, y)
    here = look(grid, start)
    resting_liquid = ((here & _PHASE_AND_REST) == LIQUID) & within(x, grid.width)
    for end, side in ((_BEGINS, -1), (_ENDS, 1)):
        beside = look(grid, start + side)
        differs = (here & _SAME_ALONG_A_RUN) != (beside & _SAME_ALONG_A_RUN)
        marks[end, y, segment] = resting_liquid & differs

    index = segment_index(grid, segment, y)
    if grid.alertness[index] == STALE:
        grid.alertness[index] = ASLEEP


@kernel
def _list_runs(grid: Grid, marks: Marks, runs: Runs) -> None:
    """Fill in `runs`, which must have just the room for all that are marked."""
    begun = 0
    ended = 0
    for y in range(grid.height):
        for segment in range(grid.segments):
            start = index_of(grid, segment * WINDOW, y)
            for i in set_bits(marks[_BEGINS, y, segment]):
                runs.first[begun] = start + i
                begun += 1
            for i in set_bits(marks[_ENDS, y, segment]):
                runs.last[ended] = start + i
                ended += 1
    _join_runs(grid, runs)


@inline
def _join_runs(grid: Grid, runs: Runs) -> None:
    """Find each run's body by union-find, in which the earlier run is always the parent."""
    parents = runs.body
    leftmost_above = 0
    for run in range(parents.size):
        parents[run] = run
        material = get(grid, runs.first[run]) & MATERIAL
        # Join it to each run of its own liquid that lies on it.
        while runs.last[leftmost_above] + grid.stride < runs.first[run]:
            leftmost_above += 1
        above = leftmost_above
        while runs.first[above] + grid.stride <= runs.last[run]:
            if (get(grid, runs.first[above]) & MATERIAL) == material:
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
