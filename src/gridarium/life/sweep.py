"""The kernel that steps a bounded grid, 256 cells to an instruction.

A large grid does not fit in the processor's cache. So we copy out a **band** of rows, with `depth`
more above and below, and take it through `depth` generations before going on. The rows that are
still correct shrink by one at each end with each generation, and what is left is the band itself.

Bands do not depend on each other. Threads share them out, and each thread works on four at once,
one in each **lane** of a vector register. It walks down each strip of them, and `logic.py` turns
the rows that it passes into the next generation.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from gridarium.core.bits import ALL, ZERO, Word, Words, low_bits
from gridarium.core.kernel import inline, kernel
from gridarium.core.lanes import LANES, Lanes, load, spread, store
from gridarium.core.random import random_word
from gridarium.life.bitmap import strip_width
from gridarium.life.logic import RowSum, add, add_two_rows, next_cells, terms_of
from gridarium.life.rule import Rule

_CACHE_LINE_WORDS = 8


class Job(NamedTuple):
    """Take rows `top` to `bottom` through `passes` x `depth` generations."""

    width: int
    wraps: bool
    terms: int
    top: int
    bottom: int
    band_height: int  # even
    depth: int
    passes: int


class _Strip(NamedTuple):
    """A strip of the bands and those beside it, each with the bit at which its cells end."""

    west: Words
    here: Words
    east: Words
    west_edge: int
    own_edge: int


Sweep = Callable[[Job, Words, Words, Words, Words], None]


def new_scratch(strips: int, job: Job) -> Words:
    """Room for two generations of the bands, a map and a mask of their rows, and a dead strip.

    It is indexed [strip, row, lane], and starts on a cache line so that no row straddles two.
    """
    shape = 2 * strips + 3, job.band_height + 2 * job.depth, LANES
    memory = np.empty(shape[0] * shape[1] * LANES + _CACHE_LINE_WORDS, Word)
    first = -memory.ctypes.data // memory.itemsize % _CACHE_LINE_WORDS
    scratch = memory[first : first - _CACHE_LINE_WORDS].reshape(shape)
    scratch[-1] = 0
    return scratch


@cache
def sweep_for(rule: Rule | None) -> Sweep:
    """The kernel for one rule; or for None, a slower one that follows `Job.terms`.

    Each pass reads `source` and writes `target`, and then they change places. If `fingerprints`
    is not empty, a hash of the job's rows is added to it for each generation.
    """
    fixed_terms = -1 if rule is None else terms_of(rule)

    def sweep(job: Job, source: Words, target: Words, scratch: Words, fingerprints: Words) -> None:
        terms = Word(job.terms if fixed_terms < 0 else fixed_terms)
        for done in range(0, job.passes * job.depth, job.depth):
            for top in range(job.top, job.bottom, LANES * job.band_height):
                _run_bands(job, terms, top, source, target, scratch, fingerprints[done:])
            source, target = target, source

    # Numba names its cache files after this. Two processes that compile different rules under one
    # name can each end up with the other's machine code.
    sweep.__qualname__ = "sweep_any" if rule is None else f"sweep_{fixed_terms:05x}"
    return kernel(sweep)


@inline
def _run_bands(
    job: Job,
    terms: Word,
    top: int,
    source: Words,
    target: Words,
    scratch: Words,
    fingerprints: Words,
) -> None:
    """Take the four bands from row `top` down through `job.depth` generations."""
    strips, height = source.shape
    old, new = scratch[:strips], scratch[strips : 2 * strips]
    grid_rows, on_grid, dead = scratch[-3], scratch[-2], scratch[-1]

    _map_rows(job, top, height, grid_rows, on_grid)
    for strip in range(strips):
        _copy_in(source[strip], grid_rows, on_grid, old[strip])

    for generation in range(1, job.depth + 1):
        for strip in range(strips):
            _walk_down(terms, _strip(job, old, strip, dead), on_grid, generation, new[strip])
            if fingerprints.size:
                fingerprints[generation - 1] += _fingerprint(job, top, new[strip], strip * height)
        old, new = new, old

    for strip in range(strips):
        _copy_out(job, top, old[strip], target[strip])


@inline
def _walk_down(terms: Word, strip: _Strip, on_grid: Words, margin: int, out: Words) -> None:
    """Step all but `margin` rows at each end, two at a time, since their blocks share two rows."""
    inside = spread(low_bits(strip.own_edge + 1))
    above, upper = _row_sum(strip, margin - 1), _row_sum(strip, margin)
    for y in range(margin, len(out) - margin, 2):
        lower = _row_sum(strip, y + 1)
        shared = add_two_rows(upper, lower)
        store(out, y, next_cells(terms, upper.cells, shared, above) & inside & load(on_grid, y))
        below = _row_sum(strip, y + 2)
        cells = next_cells(terms, lower.cells, shared, below)
        store(out, y + 1, cells & inside & load(on_grid, y + 1))
        above, upper = lower, below


@inline
def _row_sum(strip: _Strip, y: int) -> RowSum:
    """Add each cell to its left and right neighbours."""
    cells: Lanes = load(strip.here, y)
    left = cells << spread(1) | load(strip.west, y) >> spread(strip.west_edge)
    right = cells >> spread(1) | load(strip.east, y) << spread(strip.own_edge)
    one, two = add(left, cells, right)
    return RowSum(cells, one, two)


@inline
def _strip(job: Job, bands: Words, index: int, dead: Words) -> _Strip:
    last = len(bands) - 1
    west, east = index - 1 if index else last, index + 1 if index < last else 0
    return _Strip(
        bands[west] if job.wraps or index > 0 else dead,
        bands[index],
        bands[east] if job.wraps or index < last else dead,
        strip_width(job.width, west) - 1,
        strip_width(job.width, index) - 1,
    )


@inline
def _map_rows(job: Job, top: int, height: int, grid_rows: Words, on_grid: Words) -> None:
    """Note which row of the grid each row of the bands is. Those past a dead edge are masked."""
    for lane in range(LANES):
        first = top + lane * job.band_height - job.depth
        y = first % height
        for row in range(len(grid_rows)):
            grid_rows[row, lane] = y
            on_grid[row, lane] = ALL if job.wraps or y == first + row else ZERO
            y = y + 1 if y + 1 < height else 0


@inline
def _copy_in(strip: Words, grid_rows: Words, on_grid: Words, bands: Words) -> None:
    for row in range(len(bands)):
        for lane in range(LANES):
            bands[row, lane] = strip[grid_rows[row, lane]] & on_grid[row, lane]


@inline
def _copy_out(job: Job, top: int, bands: Words, strip: Words) -> None:
    for lane in range(LANES):
        first = top + lane * job.band_height
        for row in range(min(job.band_height, job.bottom - first)):
            strip[Word(first + row)] = bands[Word(job.depth + row), lane]


@inline
def _fingerprint(job: Job, top: int, bands: Words, position: int) -> Word:
    """This job's share of `Bitmap.fingerprint`."""
    total = ZERO
    for lane in range(LANES):
        first = top + lane * job.band_height
        for row in range(min(job.band_height, job.bottom - first)):
            total += random_word(bands[Word(job.depth + row), lane], position + first + row)
    return total
