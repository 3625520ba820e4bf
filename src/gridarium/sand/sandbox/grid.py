"""The sandbox's cells, and which of them are awake.

The cells are one flat array, with a frame of `EDGE` cells so that no kernel asks where the grid
ends. Kernels name a cell by its index in that array, which they call `at`.

Each row is cut into **segments** of 64 cells, and a step visits only the segments that are awake.
Whatever changes, or could have but for a roll of the dice, wakes the segments around it for this
step and the next. So in a sleeping segment nothing could happen, and sleep never changes the
outcome; nor does it matter when one thread sees what another has woken.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import ONE, Word, Words, low_bits, popcount, prefetch, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.window import WINDOW, window
from gridarium.sand.sandbox.cell import EDGE_CELL, moved

# These are the levels of a segment's alertness. Each step lowers it by one, as far as STALE.
WOKEN = 3  # It was woken in this step.
AWAKE = 2  # It was woken in the step before.
STALE = 1  # It sleeps, but the record of its liquid in `levelling/` is out of date.
ASLEEP = 0

# These are the four sides of a cell.
SIDES = 4
ABOVE, RIGHT, BELOW, LEFT = range(SIDES)

BAND = 32
"""The number of rows in a band, which `Bands` explains."""

BLOCK = 4
"""The side of the squares of cells that each have one wind."""

# These are the layers of the wind's field. A flow is through a block's right side, or its floor.
PRESSURE, RIGHTWARDS, DOWNWARDS = range(3)

# These are the accounts of the ledger: where heat comes from.
ACCOUNTS = 4
HEATERS, REACTIONS, TOOLS, ROOM = range(ACCOUNTS)

_MARGIN = WINDOW  # It lets a window begin or end outside the frame.
_CELLS_IN_A_CACHE_LINE = 16


class Warmth(NamedTuple):
    """The heat in a grid, which `heat/` explains."""

    heat: NDArray[np.int32]
    """Each cell's heat, at the same index as the cell. It is empty while heat is off."""
    is_in_play: NDArray[np.bool_]
    """One flag. Until it is set, all is at room temperature, and heat takes no time at all."""
    is_stirred: NDArray[np.bool_]
    """For each segment, as in `alertness`, whether heat has flowed in or beside it."""
    ledger: NDArray[np.int64]
    """The heat that has come in, by [account, y]. No two threads ever write in one row."""


class Wind(NamedTuple):
    """The wind over a grid, which `wind.py` explains. Its blocks have a frame of calm ones."""

    field: NDArray[np.float32]
    """It is indexed [layer, row, column]."""
    is_stirred: NDArray[np.bool_]
    """For each row of blocks, whether it may be other than calm."""


class Grid(NamedTuple):
    """The cells and their segments, with the sizes that a kernel needs to find its way."""

    cells: NDArray[np.uint32]
    alertness: NDArray[np.uint8]
    """The level of each segment. One spare item lies between each row and the next."""
    openings: Words
    """For each [y, segment], the cells that `openings.py` finds to lie in an opening."""
    warmth: Warmth
    wind: Wind
    width: int
    height: int
    stride: int
    """The distance from a cell to the one below. One edge cell lies between two rows."""
    segments: int
    """The number of segments in a row."""


class Bands(NamedTuple):
    """One thread's share of the rows: a band that starts at `top`, and one `every` so many rows.

    Rows are reacted and spread in bands, first every other band and then the rest. Nothing reaches
    half a band away, so the bands of one half can be taken in any order. They shift at each step.
    """

    top: int
    every: int


def new_grid(width: int, height: int) -> Grid:
    """A grid in which every cell is an edge cell, and every segment is awake."""
    stride = width + 1
    framed_cells = (height + 2) * stride
    cells = np.full(_MARGIN + framed_cells + (2 * _MARGIN), EDGE_CELL, np.uint32)

    segments = math.ceil(width / WINDOW)
    framed_segments = 1 + (height * (segments + 1))
    alertness = np.full(framed_segments + _MARGIN, AWAKE, np.uint8)
    openings = np.zeros((height, segments), Word)

    warmth = Warmth(
        heat=np.zeros(0, np.int32),
        is_in_play=np.zeros(1, np.bool_),
        is_stirred=np.zeros(alertness.size, np.bool_),
        ledger=np.zeros((ACCOUNTS, height), np.int64),
    )
    rows = math.ceil(height / BLOCK) + 2
    columns = math.ceil(width / BLOCK) + 2
    wind = Wind(np.zeros((3, rows, columns), np.float32), np.zeros(rows, np.bool_))
    return Grid(cells, alertness, openings, warmth, wind, width, height, stride, segments)


def as_rows(grid: Grid, items: NDArray[Any]) -> NDArray[Any]:
    """A view of the grid's cells or of their heat, without the frame, indexed [y, x]."""
    start = _MARGIN + grid.stride
    end = start + (grid.height * grid.stride)
    rows = items[start:end].reshape(grid.height, grid.stride)
    return rows[:, : grid.width]


@inline
def index_of(grid: Grid, x: int, y: int) -> int:
    return _MARGIN + ((y + 1) * grid.stride) + x


@inline
def place_of(grid: Grid, at: int) -> tuple[int, int]:
    """The x and y of an index."""
    framed_y, x = divmod(Word(at - _MARGIN), Word(grid.stride))  # Unsigned, it is quicker.
    return signed(x), signed(framed_y) - 1


@inline
def neighbor(grid: Grid, at: int, side: int) -> int:
    """The index of the cell on one side of another."""
    if side in (ABOVE, BELOW):
        return at + (grid.stride if side == BELOW else -grid.stride)
    return at + (1 if side == RIGHT else -1)


@inline
def get(grid: Grid, at: int) -> int:
    # An unsigned index spares Numba's test for a negative one.
    return signed(grid.cells[Word(at)])


@inline
def put(grid: Grid, at: int, cell: int) -> None:
    grid.cells[Word(at)] = cell


@inline
def move(grid: Grid, cell: int, at: int, to: int) -> None:
    """Put `cell` at `to`, and what was there at `at`, and mark both as moved."""
    put(grid, at, moved(get(grid, to)))
    put(grid, to, moved(cell))
    if grid.warmth.is_in_play[0]:
        swap_heat(grid, at, to)


@inline
def swap_heat(grid: Grid, one: int, other: int) -> None:
    heat = grid.warmth.heat
    heat[Word(one)], heat[Word(other)] = heat[Word(other)], heat[Word(one)]


@inline
def is_in_opening(grid: Grid, x: int, y: int) -> bool:
    if not 0 <= x < grid.width:
        return False
    return bool((grid.openings[y, x // WINDOW] >> Word(x % WINDOW)) & ONE)


@inline
def look(grid: Grid, at: int) -> Any:
    """The window of cells from an index. It may run past the end of the row; see `within`."""
    return window(grid.cells, at)


@inline
def fetch_ahead(grid: Grid, at: int) -> None:
    """Bring the window above into the cache. The processor does not foresee a walk upwards."""
    for offset in range(0, WINDOW, _CELLS_IN_A_CACHE_LINE):
        prefetch(grid.cells, at - grid.stride + offset)


@inline
def within(first: int, end: int) -> Word:
    """A mask for a window that starts at `first`, with the bits of the items before `end`."""
    return low_bits(min(end - first, WINDOW))


@inline
def rows_upwards(grid: Grid, top: int) -> range:
    """The rows of the band that starts at `top`, from the lowest up, as far as the grid goes."""
    lowest = min(top + BAND, grid.height) - 1
    highest = max(top, 0)
    return range(lowest, highest - 1, -1)


@inline
def segment_index(grid: Grid, segment: int, y: int) -> int:
    """The place of a row's segment in `alertness`."""
    return 1 + (y * (grid.segments + 1)) + segment


@inline
def awake_among(grid: Grid, y: int, first: int, end: int) -> Word:
    """A bit for each awake segment in a group: up to 64 of a row's, from `first` until `end`."""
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
    """How many segments have been woken in this step."""
    woken = 0
    for index in range(0, alertness.size - WINDOW + 1, WINDOW):
        woken += popcount(window(alertness, index) == WOKEN)
    return woken


@kernel
def grow_drowsy(alertness: NDArray[np.uint8]) -> None:
    """Lower the alertness of every segment that is awake, at the end of a step."""
    for index in range(alertness.size):
        is_awake = alertness[index] > STALE
        alertness[index] -= is_awake  # Without a branch, the loop is vectorised.
