"""The kernel that steps a bounded grid, 256 cells to an instruction.

A large grid does not fit in the processor's cache. So we copy out a **band** of rows, with `depth`
more above and below, and take it through `depth` generations before going on. The rows that are
still correct shrink by one at each end with each generation, and what is left is the band itself.

Bands do not depend on each other. Threads share them out, and each thread works on four at once,
one in each **lane** of a vector register. The rule's own routine, from `rules/routines.py`, walks
down each strip of them and makes the next generation.
"""

from typing import NamedTuple

from gridarium.core.native.bits import ALL, ZERO, Word, Words
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.lanes import LANES, aligned_words
from gridarium.core.native.random import random_word
from gridarium.core.native.routine import address, call
from gridarium.life.grid.bitmap import strip_width


class Job(NamedTuple):
    """Take rows `top` to `bottom` through `passes` x `depth` generations."""

    width: int
    wraps: bool
    routine: int
    top: int
    bottom: int
    band_height: int  # even
    depth: int
    passes: int


def new_scratch(strips: int, job: Job) -> Words:
    """Room for two generations of the bands, a map and a mask of their rows, and a dead strip.

    It is indexed [strip, row, lane].
    """
    strips, rows = 2 * strips + 3, job.band_height + 2 * job.depth
    scratch = aligned_words(strips * rows * LANES).reshape(strips, rows, LANES)
    scratch[-1] = 0
    return scratch


@kernel
def run_passes(job: Job, source: Words, target: Words, scratch: Words, fingerprints: Words) -> None:
    """Each pass reads `source` and writes `target`, and then they change places.

    If `fingerprints` is not empty, a hash of the job's rows is added to it for each generation.
    """
    for done in range(0, job.passes * job.depth, job.depth):
        for top in range(job.top, job.bottom, LANES * job.band_height):
            _run_bands(job, top, source, target, scratch, fingerprints[done:])
        source, target = target, source


@inline
def _run_bands(
    job: Job, top: int, source: Words, target: Words, scratch: Words, fingerprints: Words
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
            _step_strip(job, old, strip, dead, on_grid, generation, new[strip])
            if fingerprints.size:
                fingerprints[generation - 1] += _fingerprint(job, top, new[strip], strip * height)
        old, new = new, old

    for strip in range(strips):
        _copy_out(job, top, old[strip], target[strip])


@inline
def _step_strip(
    job: Job, bands: Words, strip: int, dead: Words, on_grid: Words, margin: int, out: Words
) -> None:
    """Step all but `margin` rows at each end."""
    last = len(bands) - 1
    west, east = strip - 1 if strip else last, strip + 1 if strip < last else 0
    arguments = (
        address(bands[west] if job.wraps or strip > 0 else dead, margin),
        address(bands[strip], margin),
        address(bands[east] if job.wraps or strip < last else dead, margin),
        address(on_grid, margin),
        address(out, margin),
        len(out) - 2 * margin,
        strip_width(job.width, west) - 1,
        strip_width(job.width, strip) - 1,
    )
    call(job.routine, arguments)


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
