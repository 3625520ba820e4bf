"""The classic rule, on bit planes.

Going from the second-lowest row up, and from left to right, a grain of sand moves into the first
air cell among: below, below left, below right. Water is only an obstacle.

Each row is a word of sand bits and a word of water bits for every 64 cells, lowest bit leftmost.
All that ties a grain to those on its left is whether they went right, since only then do they take
a cell that it might have had. So we find the grains that go right first, and the other two moves
follow.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import ONE, ZERO, Word, Words, popcount
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.pictures.drawing import Picture, Selection
from gridarium.core.snapshots.reading import Snapshot
from gridarium.sand.engine import Ids
from gridarium.sand.materials import Materials

NAMES = ("air", "sand", "water")
_SAND, _WATER = 1, 2
_TWO, _LAST_BUT_ONE, _LAST = Word(2), Word(62), Word(63)


class Classic:
    def __init__(self, ids: Ids, materials: Materials) -> None:
        self._width = ids.shape[1]
        self._colors = np.array(materials.colors, np.uint8)
        # Beyond both edges, for a word or more, there is water.
        self._sand, self._water = _pack(ids == _SAND), ~_pack(ids != _WATER)

    def step(self, step: int, threads: int | None) -> tuple[int, bool]:
        moves = _step(self._sand, self._water)
        return moves, not moves

    def ids(self) -> Ids:
        sand, water = (
            np.unpackbits(_bytes(plane), axis=1, count=self._width, bitorder="little")
            for plane in (self._sand, self._water)
        )
        return sand + 2 * water

    def counts(self) -> list[int]:
        height, words = self._sand.shape
        sand = _count(self._sand)
        water = _count(self._water) - height * (64 * words - self._width)
        return [height * self._width - sand - water, sand, water]

    def colors(self, shown: Selection, step: int) -> Picture:
        return self._colors.take(self._ids_at(*shown), axis=0)

    def inspect(self, x: int, y: int) -> dict[str, Any]:
        return {"material": NAMES[self._ids_at(np.array(y), np.array(x))]}

    def _ids_at(self, ys: Indices, xs: Indices) -> NDArray[np.uint8]:
        sand, water = (
            _bytes(plane)[ys, xs // 8] >> (xs % 8).astype(np.uint8) & 1
            for plane in (self._sand, self._water)
        )
        return np.asarray(sand + 2 * water, np.uint8)

    def paint(self, material: int, xs: Indices, ys: Indices, step: int) -> None:
        words, bits = (ys, xs // 64 + 1), ONE << (xs % 64).astype(Word)
        for plane, held in ((self._sand, _SAND), (self._water, _WATER)):
            if material == held:
                np.bitwise_or.at(plane, words, bits)
            else:
                np.bitwise_and.at(plane, words, ~bits)

    def set_reacting(self, reacting: bool) -> None:
        """Nothing reacts under the classic rule."""

    def state(self) -> dict[str, Any]:
        return {}

    def restore(self, snapshot: Snapshot, renumbered: NDArray[np.uint8]) -> None:
        """The cells are all there is."""


def _pack(cells: NDArray[np.bool_]) -> Words:
    height, width = cells.shape
    plane = np.zeros((height, -(-width // 64) + 2), Word)
    _bytes(plane)[:, : -(-width // 8)] = np.packbits(cells, axis=1, bitorder="little")
    return plane


def _bytes(plane: Words) -> NDArray[np.uint8]:
    """From the left edge on."""
    return plane.view(np.uint8)[:, 8:]


@kernel
def _count(plane: Words) -> int:
    count = 0
    for word in plane.flat:
        count += popcount(word)
    return count


@kernel
def _step(sand: Words, water: Words) -> int:
    moves = 0
    for y in range(sand.shape[0] - 2, -1, -1):
        moves += _step_row(sand[y], sand[y + 1], water[y + 1])
    return moves


@inline
def _step_row(row: Words, sand_below: Words, water_below: Words) -> int:
    moves = 0
    # Of the word to the left: its grains that went right, and its gaps with no grain above.
    went_right = spare = ZERO
    next_air = ~(sand_below[1] | water_below[1])
    for i in range(row.size - 2):
        before, here, after = Word(i), Word(i + 1), Word(i + 2)
        sand, air, next_air = row[here], next_air, ~(sand_below[after] | water_below[after])
        if not sand & ~air | went_right:  # Free fall.
            row[here], sand_below[here], spare = ZERO, sand_below[here] | sand, air & ~sand
            moves += popcount(sand)
            continue
        open_right = sand & (air >> ONE | next_air << _LAST)
        open_left = (air & ~sand) << ONE | spare >> _LAST
        right = _going_right(open_right, open_left, air, went_right)

        taken_below = right << ONE | went_right >> _LAST
        taken_left = right << _TWO | went_right >> _LAST_BUT_ONE
        down = sand & air & ~taken_below
        left = sand & ~down & open_left & ~taken_left

        row[here] = sand & ~(down | left | right)
        sand_below[here] |= down | left >> ONE | taken_below
        sand_below[before] |= left << _LAST
        moves += popcount(down | left | right)
        went_right, spare = right, air & ~sand
    return moves


@inline
def _going_right(open_right: Word, open_left: Word, air: Word, went_right: Word) -> Word:
    """Those that lose the cell below to another, or have neither it nor the one to its left."""
    blocked = open_right & ~air
    right = open_right & went_right >> _LAST | blocked & (~open_left | went_right >> _LAST_BUT_ONE)
    while True:
        right |= blocked & right << _TWO
        # The carry of a sum runs through a whole line of grains, each pushing the next aside.
        right |= open_right & ~(open_right + right)
        if not blocked & right << _TWO & ~right:
            return right
