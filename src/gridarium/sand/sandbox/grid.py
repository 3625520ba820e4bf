"""The sandbox's cells, and which of them are awake.

The cells are one flat array, with a frame of `EDGE` cells so that no kernel asks where the grid
ends. Each row is cut into segments of 64 cells, and a step visits only the segments that are
awake. Whatever changes, or could have but for a roll of the dice, wakes the segments around it for
this step and the next. So in a sleeping segment nothing could happen, and sleep never changes the
outcome; nor does it matter when one thread sees what another has woken.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import Word, low_bits, popcount, prefetch, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.window import WINDOW, window
from gridarium.sand.sandbox.cell import EDGE_CELL, moved

# A segment's alertness, which runs down by itself as far as STALE.
ASLEEP = 0
STALE = 1  # Asleep, but the record of its liquid in `bodies` is out of date.
AWAKE = 2
WOKEN = 3

_MARGIN = WINDOW  # So that a window may begin or end outside the frame.


class Grid(NamedTuple):
    cells: NDArray[np.uint32]
    alertness: NDArray[np.uint8]
    width: int
    height: int
    stride: int
    """From a cell to the one below. One edge cell lies between each row and the next."""
    segments: int
    """In a row."""


BAND = 32


class Bands(NamedTuple):
    """A thread's share of the rows: a band from `top`, and another `every` so many rows.

    Rows are reacted and spread in bands, first every other one and then the rest. Nothing reaches
    half a band away, so the bands of one half can be taken in any order. They shift at each step.
    """

    top: int
    every: int


def new_grid(width: int, height: int) -> Grid:
    """All edge cells, and all awake."""
    stride, segments = width + 1, -(-width // WINDOW)
    cells = np.full(_MARGIN + (height + 2) * stride + 2 * _MARGIN, EDGE_CELL, np.uint32)
    alertness = np.full(1 + height * (segments + 1) + WINDOW, AWAKE, np.uint8)
    return Grid(cells, alertness, width, height, stride, segments)


def as_rows(grid: Grid) -> NDArray[np.uint32]:
    """The cells within the frame, indexed [y, x]. Not a copy."""
    start = _MARGIN + grid.stride
    return grid.cells[start : start + grid.height * grid.stride].reshape(grid.height, -1)[:, :-1]


@inline
def index_of(grid: Grid, x: int, y: int) -> int:
    return _MARGIN + (y + 1) * grid.stride + x


@inline
def place_of(grid: Grid, at: int) -> tuple[int, int]:
    """The x and y of an index."""
    y, x = divmod(at - _MARGIN, grid.stride)
    return x, y - 1


@inline
def get(grid: Grid, at: int) -> int:
    return signed(grid.cells[Word(at)])


@inline
def put(grid: Grid, at: int, cell: int) -> None:
    grid.cells[Word(at)] = cell


@inline
def move(grid: Grid, cell: int, at: int, to: int) -> None:
    """Put `cell` at `to`, and what was there at `at`."""
    put(grid, at, moved(get(grid, to)))
    put(grid, to, moved(cell))


@inline
def look(grid: Grid, at: int) -> Any:
    """A window of cells. It may run on past the end of the row; `within` masks that."""
    return window(grid.cells, at)


@inline
def fetch_ahead(grid: Grid, at: int) -> None:
    """Bring the window above into the cache. The processor does not foresee a walk upwards."""
    for offset in range(0, WINDOW, 16):
        prefetch(grid.cells, at - grid.stride + offset)


@inline
def within(first: int, end: int) -> Word:
    """The bits of a window from `first` that come before `end`."""
    return low_bits(min(end - first, WINDOW))


@inline
def rows_upwards(grid: Grid, top: int) -> range:
    """Those of one band."""
    return range(min(top + BAND, grid.height) - 1, max(top, 0) - 1, -1)


@inline
def segment_index(grid: Grid, segment: int, y: int) -> int:
    return 1 + y * (grid.segments + 1) + segment


@inline
def awake_among(grid: Grid, y: int, first: int, end: int) -> Word:
    """Which of a row's segments are awake, for up to 64 of them from `first`."""
    awake: Word = window(grid.alertness, segment_index(grid, first, y)) > STALE
    return awake & within(first, end)


@inline
def wake(grid: Grid, x: int, top: int, bottom: int) -> None:
    """Wake all that a change within 32 cells of column `x`, in these rows, could affect."""
    for y in range(max(top - 1, 0), min(bottom + 2, grid.height)):
        middle = segment_index(grid, x // WINDOW, y)
        for side in (-1, 0, 1):
            grid.alertness[Word(middle + side)] = WOKEN


@kernel
def count_woken(alertness: NDArray[np.uint8]) -> int:
    woken = 0
    for index in range(0, alertness.size - WINDOW + 1, WINDOW):
        woken += popcount(window(alertness, index) == WOKEN)
    return woken


@kernel
def grow_drowsy(alertness: NDArray[np.uint8]) -> None:
    for index in range(alertness.size):
        alertness[index] -= alertness[index] > STALE
