"""The engine of the classic rule, which moves 64 cells at a time.

Going from the second-lowest row up, and from left to right, a grain of sand moves into the first
air cell among: below, below left, below right. Water is only an obstacle.

The grid is two **planes** of bits, one for sand and one for water. A row of a plane has a word for
every 64 cells, and a word of margin at each end. The lowest bit of a word is its leftmost cell, so
`<<` moves bits to the right in the picture.

All that ties a grain to those on its left is whether they went right, since only then do they take
a cell that it might have had. So we find the grains that go right first, and the other two moves
follow.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import ONE, ZERO, Word, Words, popcount
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.pictures.drawing import Picture, Selection
from gridarium.core.snapshots.reading import Snapshot
from gridarium.sand.engine import Conditions, Ids, StepResult
from gridarium.sand.materials.table import Materials

NAMES = ("air", "sand", "water")
AIR, SAND, WATER = range(len(NAMES))
ID_OF_PHASE = {"gas": AIR, "powder": SAND, "liquid": WATER, "solid": WATER}
"""What stands for each of the sandbox's materials. The only obstacle here is water."""

_WORD_BITS = 64
_TWO = Word(2)
# These shifts bring a word's last bit, or its last two, to its front.
_LAST = Word(63)
_LAST_BUT_ONE = Word(62)


class Classic:
    """An `Engine` of air, sand and water. It takes only their colours from `materials`."""

    def __init__(self, ids: Ids, materials: Materials) -> None:
        self._width = ids.shape[1]
        self._colors = np.array(materials.colors, np.uint8)
        self._sand = _pack(ids == SAND)
        # Packing the opposite and inverting it fills the margins with water, closing the edges.
        self._water = ~_pack(ids != WATER)

    def step(self, step: int, threads: int | None) -> StepResult:
        moves = _step(self._sand, self._water)
        return StepResult(moves, was_at_rest=moves == 0)

    def ids(self) -> Ids:
        return _as_ids(_unpack(self._sand, self._width), _unpack(self._water, self._width))

    def counts(self) -> list[int]:
        height, words = self._sand.shape
        cells = height * self._width
        margin_cells = (height * words * _WORD_BITS) - cells
        sand = _count_bits(self._sand)
        water = _count_bits(self._water) - margin_cells
        return [cells - sand - water, sand, water]

    def colors(self, shown: Selection, step: int) -> Picture:
        return self._colors.take(self._ids_at(*shown), axis=0)

    def inspect(self, x: int, y: int) -> dict[str, Any]:
        material = self._ids_at(np.array(y), np.array(x))
        return {"material": NAMES[material]}

    def _ids_at(self, ys: Indices, xs: Indices) -> NDArray[np.uint8]:
        return _as_ids(_bits_at(self._sand, ys, xs), _bits_at(self._water, ys, xs))

    def paint(self, material: int, xs: Indices, ys: Indices, step: int) -> None:
        words = (ys, 1 + (xs // _WORD_BITS))  # Word 0 is the margin.
        bits = ONE << (xs % _WORD_BITS).astype(Word)
        for plane, its_material in ((self._sand, SAND), (self._water, WATER)):
            if material == its_material:
                np.bitwise_or.at(plane, words, bits)
            else:
                np.bitwise_and.at(plane, words, ~bits)

    def clear(self) -> None:
        nothing = np.zeros((len(self._sand), self._width), np.bool_)
        self._sand = _pack(nothing)
        self._water = ~_pack(~nothing)

    def configure(self, settings: Conditions) -> None:
        """Do nothing, since no live setting bears on the classic rule."""

    def state(self) -> dict[str, Any]:
        return {}

    def restore(self, snapshot: Snapshot) -> None:
        """Do nothing, since the ids are all the state that there is."""


def _as_ids(is_sand: NDArray[np.uint8], is_water: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The materials of some cells, from their bits in the two planes."""
    return np.asarray((is_sand * SAND) + (is_water * WATER), np.uint8)


def _pack(cells: NDArray[np.bool_]) -> Words:
    """The plane whose bits are these cells, with empty margins."""
    height, width = cells.shape
    words_in_a_row = math.ceil(width / _WORD_BITS) + 2
    plane = np.zeros((height, words_in_a_row), Word)
    packed = np.packbits(cells, axis=1, bitorder="little")
    _as_bytes(plane)[:, : packed.shape[1]] = packed
    return plane


def _unpack(plane: Words, width: int) -> NDArray[np.uint8]:
    """The bit of every cell of a plane, as 0 or 1."""
    return np.unpackbits(_as_bytes(plane), axis=1, count=width, bitorder="little")


def _bits_at(plane: Words, ys: Indices, xs: Indices) -> NDArray[np.uint8]:
    """The bits of some cells of a plane, as 0 or 1."""
    eight_cells = _as_bytes(plane)[ys, xs // 8]
    place_in_byte = (xs % 8).astype(np.uint8)
    return np.asarray((eight_cells >> place_in_byte) & 1, np.uint8)


def _as_bytes(plane: Words) -> NDArray[np.uint8]:
    """A view of a plane's rows as bytes, without the left margin."""
    return plane.view(np.uint8)[:, plane.itemsize :]


@kernel
def _count_bits(plane: Words) -> int:
    count = 0
    for word in plane.flat:
        count += popcount(word)
    return count


@kernel
def _step(sand: Words, water: Words) -> int:
    """Take one step, and return how many grains moved."""
    moves = 0
    for y in range(sand.shape[0] - 2, -1, -1):
        moves += _step_row(sand[y], sand[y + 1], water[y + 1])
    return moves


@inline
def _step_row(row: Words, sand_below: Words, water_below: Words) -> int:
    """Move one row's grains into the row below, and return how many moved.

    A **gap** is an air cell below with no grain straight above it. Only a gap can be entered from
    the right, since a grain above it would have fallen in first.
    """
    moves = 0
    # These two describe the previous word, which is the one to the left.
    went_right = ZERO
    previous_gaps = ZERO
    next_air = ~(sand_below[1] | water_below[1])
    for i in range(row.size - 2):
        # Unsigned indices spare Numba's test for a negative one.
        before = Word(i)
        here = Word(i + 1)
        after = Word(i + 2)
        sand = row[here]
        air = next_air
        next_air = ~(sand_below[after] | water_below[after])
        gaps = air & ~sand

        supported = sand & ~air
        if (supported | went_right) == ZERO:  # Every grain falls straight down.
            row[here] = ZERO
            sand_below[here] |= sand
            moves += popcount(sand)
            previous_gaps = gaps
            continue

        air_below_right = (air >> ONE) | (next_air << _LAST)
        open_right = sand & air_below_right
        open_left = (gaps << ONE) | (previous_gaps >> _LAST)
        right = _going_right(open_right, open_left, air, went_right)

        # A grain that goes right lands below the next cell, and below left of the one after.
        taken_below = (right << ONE) | (went_right >> _LAST)
        taken_left = (right << _TWO) | (went_right >> _LAST_BUT_ONE)
        down = sand & air & ~taken_below
        left = sand & ~down & open_left & ~taken_left
        movers = down | left | right

        row[here] = sand & ~movers
        sand_below[here] |= down | (left >> ONE) | taken_below
        sand_below[before] |= left << _LAST
        moves += popcount(movers)
        went_right = right
        previous_gaps = gaps
    return moves


@inline
def _going_right(open_right: Word, open_left: Word, air: Word, went_right: Word) -> Word:
    """The grains of one word that slide down to the right.

    Only the grains in `open_right` have room there. One of them goes if its neighbour has just
    taken the cell below it, or if that cell and the one below left are both full.
    """
    supported = open_right & ~air
    # The previous word's last grains may have taken the cells under our first two.
    lost_below = went_right >> _LAST
    lost_left = went_right >> _LAST_BUT_ONE
    right = (open_right & lost_below) | (supported & (~open_left | lost_left))
    # Each grain that goes right may send others the same way, so repeat until none is new.
    while True:
        right |= supported & (right << _TWO)
        # The carry of a sum runs through a whole line of grains, each pushing the next aside.
        pushed_aside = open_right & ~(open_right + right)
        right |= pushed_aside
        newly_hemmed_in = supported & (right << _TWO) & ~right
        if newly_hemmed_in == ZERO:
            return right
