"""Which resting liquid touches which.

A run is an unbroken stretch of one resting liquid in a row, and a body is a set of runs of one
liquid that lie on each other. Working on runs makes a lake as cheap as it is deep, however wide.
Liquid on the move is left out, so a waterfall does not join two pools.
"""

from typing import NamedTuple

import numpy as np

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, Words, popcount, set_bits
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.window import WINDOW, window
from gridarium.sand.sandbox.cell import FALLS, FIRM, MATERIAL, MOTION, MOVED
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

_STATE = FALLS | FIRM | MOTION | MOVED


class Runs(NamedTuple):
    """In reading order. Cells are given as indices into the grid."""

    first: Indices
    last: Indices
    body: Indices
    """The number of the first run of the same body."""


def new_marks(grid: Grid) -> Words:
    """For each segment, a word of the cells that begin a run and a word of those that end one."""
    return np.zeros((2, grid.height, grid.segments), Word)


def find_runs(grid: Grid, marks: Words) -> Runs:
    """Brings `marks` up to date on the way."""
    runs = Runs(*np.empty((3, _mark_runs(grid, marks)), np.int64))
    if runs.first.size:
        _list_runs(grid, marks, runs)
    return runs


@kernel
def _mark_runs(grid: Grid, marks: Words) -> int:
    count = 0
    for y in range(grid.height):
        for group in range(0, grid.segments, WINDOW):
            stale = window(grid.alertness, segment_index(grid, group, y)) != ASLEEP
            for i in set_bits(stale & within(group, grid.segments)):
                _mark_segment(grid, marks, group + i, y)
        for segment in range(grid.segments):
            count += popcount(marks[0, y, segment])
    return count


@inline
def _mark_segment(grid: Grid, marks: Words, segment: int, y: int) -> None:
    start = index_of(grid, segment * WINDOW, y)
    here = look(grid, start)
    liquid = (here & _STATE == FALLS) & within(segment * WINDOW, grid.width)
    for end, side in enumerate((-1, 1)):
        beside = look(grid, start + side)
        differs = here & (MATERIAL | _STATE) != beside & (MATERIAL | _STATE)
        marks[end, y, segment] = liquid & differs
    if grid.alertness[segment_index(grid, segment, y)] == STALE:
        grid.alertness[segment_index(grid, segment, y)] = ASLEEP


@kernel
def _list_runs(grid: Grid, marks: Words, runs: Runs) -> None:
    begun = ended = 0
    for y in range(grid.height):
        for segment in range(grid.segments):
            start = index_of(grid, segment * WINDOW, y)
            for i in set_bits(marks[0, y, segment]):
                runs.first[begun] = start + i
                begun += 1
            for i in set_bits(marks[1, y, segment]):
                runs.last[ended] = start + i
                ended += 1
    _join_runs(grid, runs)


@inline
def _join_runs(grid: Grid, runs: Runs) -> None:
    """Union-find, in which the earlier run is always the parent."""
    parents, leftmost = runs.body, 0
    for run in range(parents.size):
        parents[run] = run
        while runs.last[leftmost] + grid.stride < runs.first[run]:
            leftmost += 1
        above = leftmost
        while runs.first[above] + grid.stride <= runs.last[run]:
            if get(grid, runs.first[above]) & MATERIAL == get(grid, runs.first[run]) & MATERIAL:
                one, other = _root(parents, above), _root(parents, run)
                parents[max(one, other)] = min(one, other)
            above += 1
    for run in range(parents.size):
        parents[run] = parents[parents[run]]


@inline
def _root(parents: Indices, run: int) -> int:
    while parents[run] != run:
        parents[run] = parents[parents[run]]
        run = parents[run]
    return run
