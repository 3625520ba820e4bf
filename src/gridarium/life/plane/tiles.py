"""The engine for chaos: tiles of 48 x 48 cells that sleep while nothing new happens near them.

A **pass** takes every tile that is awake through up to eight generations. The tile borrows a margin
of eight cells from its neighbours, which makes 64 rows of one word each, and the rule's routine
runs them. If a tile and its margin are as they were one pass ago, it would only repeat that pass,
so it sleeps. With passes of eight, that covers all that has period 1, 2, 4 or 8: nearly all ash.

A tile is 16 vectors of four words. Lanes 0 to 2 are its own rows, 16 to a lane, with its own cells
in bits 8 to 55. Lane 3 is for the margin: the eight rows below it, then the eight above. Tiles are
read from one **sheet** and written to another, and a sleeping tile is the same on both.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, Words, popcount, set_bits, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.lanes import LANES, aligned_words, in_every_lane, load, store
from gridarium.core.native.random import random_word
from gridarium.core.native.routine import address, call
from gridarium.life.plane.building import tree_of_leaves
from gridarium.life.plane.store import Store
from gridarium.life.plane.tree import Tree
from gridarium.life.rules.routines import TILE_MARGIN, TILE_VECTORS, tile_routine
from gridarium.life.rules.rule import Rule
from gridarium.life.sparse import grouped

BYTES_PER_TILE = 2 * 512 + 96

_SIDE = 48
_LEAVES = 3  # a side
_ROOM_TO_GROW, _SPARE_TILES = 3, 16
_NW, _N, _NE, _W, _SELF, _E, _SW, _S, _SE = range(9)
_WEST_BAND = Word((2**TILE_MARGIN - 1) << TILE_MARGIN)
_EAST_BAND = Word((2**TILE_MARGIN - 1) << _SIDE)


class _Layout(NamedTuple):
    """Tile 0 is empty, and stands for every tile that is not there."""

    places: Indices
    """[tile, x or y]"""
    neighbors: NDArray[np.uint32]
    """[tile, direction], in reading order with the tile itself in the middle."""
    slots: NDArray[np.uint32]
    """A hash table of the tiles, by place."""
    stirs: NDArray[np.uint16]
    """For each tile, a bit for each direction in which its last change can be felt."""
    is_awake: NDArray[np.bool_]
    populations: NDArray[np.int16]
    """Of each tile, or -1 if it has not been counted since it changed."""
    counts: Indices
    """How many tiles there are, and how many have been stepped in all."""


class Tiles:
    _now: Words
    _earlier: Words
    _layout: _Layout
    _last_pass: tuple[Rule, int] | None

    def __init__(self, cells: Words, places: Indices, offset: tuple[int, int], most: int) -> None:
        """`offset` is where the tile at (0, 0) is, in leaves."""
        self._offset = offset
        self.awake_share = 1.0
        """Of the tiles, in the latest passes."""
        self._lay_out(cells, places, max(len(cells) + 1, min(_room_for(len(cells)), most)))

    @classmethod
    def of(cls, tree: Tree, most_tiles: int) -> Self:
        leaves, xs, ys, left, top = tree.places(tree.bounds)
        columns, rows, tile = grouped(xs // _LEAVES, ys // _LEAVES)
        pieces = np.zeros((len(rows), TILE_VECTORS, LANES, 4), np.uint16)
        pieces[tile, :, ys % _LEAVES, xs % _LEAVES] = tree.store.rows_of(leaves)
        cells = pieces.view(Word)[..., 0] << Word(TILE_MARGIN)
        return cls(cells, np.stack([columns, rows], axis=1), (left, top), most_tiles)

    @property
    def count(self) -> int:
        return int(self._layout.counts[0])

    @property
    def capacity(self) -> int:
        return len(self._now)

    @property
    def population(self) -> int:
        return _population(self._now[: self.count], self._layout.populations)

    def tree(self, store: Store, earlier: bool = False) -> Tree:
        """The cells now, or one pass ago."""
        cells = (self._earlier if earlier else self._now)[: self.count] >> Word(TILE_MARGIN)
        pieces = cells[..., None].view(np.uint16).transpose(0, 2, 3, 1)  # [tile, y, x, row]
        tile, y, x = (np.bitwise_or.reduce(cells, axis=1)[..., None].view(np.uint16)).nonzero()
        columns, rows = _LEAVES * self._layout.places[tile].T
        return tree_of_leaves(pieces[tile, y, x], columns + x, rows + y, self._offset, store)

    def run(self, rule: Rule, generations: int, passes: int, most: int) -> tuple[int, int]:
        """Take up to `passes` of so many generations each, stopping after about `most` tiles.

        Returns the passes taken, which is 0 if it needs `make_room`, and the tiles stepped.
        """
        layout = self._layout
        if self._last_pass != (rule, generations):
            layout.stirs[1 : self.count] |= 1 << _SELF
        layout.counts[1] = 0
        job = tile_routine(rule), generations, passes, most
        taken = _run(layout, self._now, self._earlier, *job, np.empty((2, LANES), Word))
        if taken % 2:
            self._now, self._earlier = self._earlier, self._now
        if taken:
            self._last_pass = rule, generations
            self.awake_share = int(layout.counts[1]) / (taken * self.count)
        return taken, int(layout.counts[1])

    def make_room(self, most_tiles: int) -> bool:
        """Drop the empty tiles, and leave room for new ones. False if it would take too many."""
        kept = self._now[: self.count].any(axis=(1, 2))
        count = int(np.count_nonzero(kept))
        # If the last layout was full before its first pass, the tiles lie far apart.
        capacity = min(_room_for(count) if self._last_pass else 2 * self.capacity, most_tiles)
        if capacity <= (count + count // 4 if self._last_pass else self.capacity):
            return False
        cells, places = self._now[: self.count][kept], self._layout.places[: self.count][kept]
        self._lay_out(cells, places, capacity)
        return True

    def _lay_out(self, cells: Words, places: Indices, capacity: int) -> None:
        sheets = aligned_words(2 * capacity * TILE_VECTORS * LANES)
        sheets.fill(0)
        self._now, self._earlier = sheets.reshape(2, capacity, TILE_VECTORS, LANES)
        self._now[1 : len(cells) + 1] = cells
        self._last_pass = None
        self._layout = _Layout(
            np.zeros((capacity, 2), np.int64),
            np.zeros((capacity, 9), np.uint32),
            np.zeros(1 << (2 * capacity).bit_length(), np.uint32),
            np.zeros(capacity, np.uint16),
            np.zeros(capacity, np.bool_),
            np.full(capacity, -1, np.int16),
            np.array([1, 0], np.int64),
        )
        _add_all(self._layout, places, self._now, np.empty((2, LANES), Word))


def _room_for(count: int) -> int:
    return _ROOM_TO_GROW * count + _SPARE_TILES


@kernel
def _run(
    layout: _Layout,
    now: Words,
    later: Words,
    routine: int,
    generations: int,
    passes: int,
    most: int,
    scratch: Words,
) -> int:
    for taken in range(passes):
        # A sleeping tile costs a little too.
        if layout.counts[1] + taken * (layout.counts[0] // 32 + 1) >= most or not _wake(layout):
            return taken
        for tile in range(1, layout.counts[0]):
            if layout.is_awake[tile]:
                _gather(now, layout.neighbors[tile], later[tile])
                call(routine, (address(later, tile), generations))
                layout.stirs[tile] = _stirs(now[tile], later[tile], scratch)
                layout.is_awake[tile], layout.populations[tile] = False, -1
                layout.counts[1] += 1
        now, later = later, now
    return passes


@inline
def _wake(layout: _Layout) -> bool:
    """Wake the tiles that can feel a change, adding those that are missing. False if it is full."""
    for tile in range(1, layout.counts[0]):
        for direction in set_bits(Word(layout.stirs[tile])):
            if not layout.neighbors[tile, direction]:
                if layout.counts[0] == len(layout.places):
                    return False
                x, y = layout.places[tile, 0], layout.places[tile, 1]
                _add(layout, x + direction % 3 - 1, y + direction // 3 - 1)
            layout.is_awake[layout.neighbors[tile, direction]] = True
    return True


@inline
def _gather(sheet: Words, neighbors: NDArray[np.uint32], out: Words) -> None:
    """A tile with its margin."""
    west, here, east = sheet[neighbors[_W]], sheet[neighbors[_SELF]], sheet[neighbors[_E]]
    for k in range(TILE_VECTORS):
        beside = load(west, k) >> in_every_lane(_SIDE) | load(east, k) << in_every_lane(_SIDE)
        store(out, k, load(here, k) | beside)
    for middle, lane, first in ((_S, 0, 0), (_N, 2, TILE_MARGIN)):
        west, east = sheet[neighbors[middle - 1]], sheet[neighbors[middle + 1]]
        here = sheet[neighbors[middle]]
        for k in range(first, first + TILE_MARGIN):
            out[k, 3] = here[k, lane] | west[k, lane] >> Word(_SIDE) | east[k, lane] << Word(_SIDE)


@inline
def _stirs(old: Words, new: Words, scratch: Words) -> int:
    for half in range(2):
        changed = in_every_lane(0)
        for k in range(half * TILE_MARGIN, (half + 1) * TILE_MARGIN):
            changed = changed | load(old, k) ^ load(new, k)
        store(scratch, half, changed)
    top, bottom = scratch[0, 0], scratch[1, 2]
    anywhere = top | bottom | scratch[0, 1] | scratch[0, 2] | scratch[1, 0] | scratch[1, 1]
    return _across(top) << _NW | _across(anywhere) << _W | _across(bottom) << _SW


@inline
def _across(changed: Word) -> int:
    """Three bits: whether there is a change by the west edge, anywhere, and by the east edge."""
    west, east = changed & _WEST_BAND != 0, changed & _EAST_BAND != 0
    return signed(west) | signed(changed != 0) << 1 | signed(east) << 2


@kernel
def _population(sheet: Words, populations: NDArray[np.int16]) -> int:
    total = 0
    for tile in range(len(sheet)):
        if populations[tile] < 0:
            count = 0
            for k in range(TILE_VECTORS):
                for lane in range(_LEAVES):
                    count += popcount(sheet[tile, k, lane])
            populations[tile] = count
        total += populations[tile]
    return total


@kernel
def _add_all(layout: _Layout, places: Indices, sheet: Words, scratch: Words) -> None:
    for tile in range(1, len(places) + 1):
        _add(layout, places[tile - 1, 0], places[tile - 1, 1])
        layout.stirs[tile] = _stirs(sheet[0], sheet[tile], scratch)


@inline
def _add(layout: _Layout, x: int, y: int) -> None:
    tile = layout.counts[0]
    layout.counts[0] += 1
    layout.places[tile, 0], layout.places[tile, 1] = x, y
    for direction in range(9):
        slot = _slot(layout, x + direction % 3 - 1, y + direction // 3 - 1)
        if direction == _SELF:
            layout.slots[slot] = tile
        if layout.slots[slot]:
            layout.neighbors[tile, direction] = layout.slots[slot]
            layout.neighbors[layout.slots[slot], _SE - direction] = tile


@inline
def _slot(layout: _Layout, x: int, y: int) -> int:
    """The slot that has the tile at a place, or else the empty one where it would go."""
    last = len(layout.slots) - 1
    slot = signed(random_word(random_word(Word(0), x), y)) & last
    while layout.slots[slot]:
        place = layout.places[layout.slots[slot]]
        if place[0] == x and place[1] == y:
            break
        slot = slot + 1 & last
    return slot
