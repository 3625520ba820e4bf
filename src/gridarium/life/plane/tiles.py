"""The engine for chaos: tiles of 48 x 48 cells that sleep while nothing new happens near them.

A **pass** takes every tile that is awake through up to eight generations. The tile borrows a margin
of eight cells from its neighbours, which makes 64 rows of one word each, and the rule's routine
runs them. If a tile and its margin are as they were one pass ago, it would only repeat that pass,
so it sleeps. With passes of eight, that covers all that has period 1, 2, 4 or 8: nearly all ash.
A tile that changes **stirs** itself and each neighbour whose margin the change lies in.

A tile is 16 vectors of four words. Lanes 0 to 2 are its own rows, 16 to a lane, with its own cells
in bits 8 to 55. Lane 3 is for the margin: the eight rows below it, then the eight above. A
**sheet** holds all the tiles, indexed [tile, vector, lane]. A pass reads one sheet and writes
another, and a sleeping tile is the same on both.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import ZERO, Word, Words, popcount, set_bits, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.lanes import LANES, aligned_words, in_every_lane, load, store
from gridarium.core.native.random import random_word
from gridarium.core.native.routine import address, call
from gridarium.life.plane.building import tree_of_leaves
from gridarium.life.plane.nodes import LEAF_SIDE, LEAVES_PER_WORD
from gridarium.life.plane.store import Store
from gridarium.life.plane.tree import Tree
from gridarium.life.rules.routines import TILE_MARGIN, TILE_SIDE, TILE_VECTORS, tile_routine
from gridarium.life.rules.rule import Rule
from gridarium.life.sparse import distinct_places

BYTES_PER_TILE = (2 * 512) + 96  # A tile has cells on both sheets, and a part of the layout.
SLEEPERS_PER_STEP = 32
"""Passing over this many sleeping tiles takes about as long as stepping one."""

_LEAVES_A_SIDE = TILE_SIDE // LEAF_SIDE
_TOP_LANE, _MIDDLE_LANE, _BOTTOM_LANE, _MARGIN_LANE = range(LANES)
_UPPER_HALF, _LOWER_HALF = 0, 1  # These are the halves of the 16 rows in a lane.

# The directions from a tile are in reading order, so opposite ones add up to the last.
_DIRECTIONS = 9
_NW, _N, _NE, _W, _SELF, _E, _SW, _S, _SE = range(_DIRECTIONS)

# These bits of a row are the tile's own cells that lie in the margin of a neighbour.
_WEST_EDGE = Word((2**TILE_MARGIN - 1) << TILE_MARGIN)
_EAST_EDGE = Word((2**TILE_MARGIN - 1) << TILE_SIDE)

_NOT_COUNTED = -1
_TILES, _STEPPED = 0, 1  # The two `counts` of a layout.
_ROOM_TO_GROW = 3
_SPARE_TILES = 16


class _Layout(NamedTuple):
    """All about the tiles but their cells. Tile 0 is empty, and stands for any that is missing."""

    places: Indices
    """The (x, y) of each tile, in tiles."""
    neighbors: NDArray[np.uint32]
    """The tiles around each, indexed [tile, direction]."""
    slots: NDArray[np.uint32]
    """A hash table of the tiles, by place. Its length is a power of two."""
    stirs: NDArray[np.uint16]
    """For each tile, a bit for each direction in which its last change can be felt."""
    is_awake: NDArray[np.bool_]
    populations: NDArray[np.int16]
    """The live cells of each tile, or `_NOT_COUNTED` if it has been stepped since the count."""
    counts: Indices
    """How many tiles there are, and how many the latest run has stepped."""

    @classmethod
    def empty(cls, capacity: int) -> Self:
        return cls(
            places=np.zeros((capacity, 2), np.int64),
            neighbors=np.zeros((capacity, _DIRECTIONS), np.uint32),
            slots=np.zeros(1 << (2 * capacity).bit_length(), np.uint32),
            stirs=np.zeros(capacity, np.uint16),
            is_awake=np.zeros(capacity, np.bool_),
            populations=np.full(capacity, _NOT_COUNTED, np.int16),
            counts=np.array([1, 0], np.int64),
        )


class Work(NamedTuple):
    """What one run of the tiles got done."""

    passes: int
    tiles_stepped: int


class Tiles:
    """A pattern as tiles, which is made from a tree and can be turned back into one."""

    _now: Words
    _earlier: Words
    _layout: _Layout
    _last_pass: tuple[Rule, int] | None
    """The rule and the generations of the last pass, if there was one since they were laid out."""

    def __init__(self, tree: Tree, most_tiles: int) -> None:
        leaves = tree.places(tree.bounds)
        self._origin = leaves.left, leaves.top  # Where the tile at (0, 0) is, in leaves.
        tile_xs, xs_in_tile = np.divmod(leaves.xs, _LEAVES_A_SIDE)
        tile_ys, ys_in_tile = np.divmod(leaves.ys, _LEAVES_A_SIDE)
        tile_xs, tile_ys, tile_of_leaf = distinct_places(tile_xs, tile_ys)
        count = len(tile_xs)

        # A lane is a row of leaves, and each of its words is one row of cells across them.
        leaf_rows = np.zeros((count, TILE_VECTORS, LANES, LEAVES_PER_WORD), np.uint16)
        leaf_rows[tile_of_leaf, :, ys_in_tile, xs_in_tile] = tree.store.rows_of(leaves.nodes)
        cells = leaf_rows.view(Word)[..., 0] << Word(TILE_MARGIN)

        capacity = max(count + 1, min(_capacity_for(count), most_tiles))
        self._lay_out(cells, np.column_stack([tile_xs, tile_ys]), capacity)

    @property
    def count(self) -> int:
        """How many tiles there are, with tile 0."""
        return int(self._layout.counts[_TILES])

    @property
    def capacity(self) -> int:
        """How many tiles there is room for."""
        return len(self._now)

    @property
    def population(self) -> int:
        return _population(self._now[: self.count], self._layout.populations)

    def tree(self, store: Store, earlier: bool = False) -> Tree:
        """The cells as a tree: as they are now, or as they were one pass `earlier`."""
        sheet = self._earlier if earlier else self._now
        cells = sheet[: self.count] >> Word(TILE_MARGIN)
        any_row = np.bitwise_or.reduce(cells, axis=1)
        tiles, ys_in_tile, xs_in_tile = _split_into_leaves(any_row).nonzero()
        rows = _split_into_leaves(cells)[tiles, :, ys_in_tile, xs_in_tile]
        lefts, tops = _LEAVES_A_SIDE * self._layout.places[tiles].T
        return tree_of_leaves(rows, lefts + xs_in_tile, tops + ys_in_tile, self._origin, store)

    def run(self, rule: Rule, generations: int, passes: int, most_steps: int) -> Work:
        """Take up to `passes` of so many generations each, stepping about `most_steps` tiles.

        If it takes no pass at all, it needs `make_room`.
        """
        layout = self._layout
        if self._last_pass != (rule, generations):
            # A tile that slept through another kind of pass may change in this kind.
            layout.stirs[1 : self.count] |= 1 << _SELF
        layout.counts[_STEPPED] = 0
        routine = tile_routine(rule)
        scratch = _new_scratch()
        taken = _run(
            layout, self._now, self._earlier, routine, generations, passes, most_steps, scratch
        )
        if taken % 2 == 1:
            self._now, self._earlier = self._earlier, self._now
        if taken:
            self._last_pass = rule, generations
        return Work(taken, int(layout.counts[_STEPPED]))

    def make_room(self, most_tiles: int) -> bool:
        """Drop the empty tiles and make room for new ones, and say whether the limit allowed it."""
        cells = self._now[: self.count]
        places = self._layout.places[: self.count]
        has_cells = cells.any(axis=(1, 2))
        kept = int(np.count_nonzero(has_cells))
        if self._last_pass:
            capacity = min(_capacity_for(kept), most_tiles)
            is_enough = capacity > kept + (kept // 4)
        else:
            # The layout was full before its first pass, so the tiles lie far apart.
            capacity = min(2 * self.capacity, most_tiles)
            is_enough = capacity > self.capacity
        if is_enough:
            self._lay_out(cells[has_cells], places[has_cells], capacity)
        return is_enough

    def _lay_out(self, cells: Words, places: Indices, capacity: int) -> None:
        """Start afresh with these tiles, on new sheets that have room for `capacity`."""
        sheets = aligned_words(2 * capacity * TILE_VECTORS * LANES)
        sheets.fill(0)
        self._now, self._earlier = sheets.reshape(2, capacity, TILE_VECTORS, LANES)
        self._now[1 : len(cells) + 1] = cells
        self._last_pass = None
        self._layout = _Layout.empty(capacity)
        _add_all(self._layout, places, self._now, _new_scratch())


def _capacity_for(count: int) -> int:
    return (_ROOM_TO_GROW * count) + _SPARE_TILES


def _split_into_leaves(words: Words) -> NDArray[np.uint16]:
    """The same memory with one more index, which picks one leaf's part of a word."""
    return words[..., np.newaxis].view(np.uint16)


def _new_scratch() -> Words:
    """The working memory of `_stirs`: a vector for each half of the rows in a lane."""
    return np.empty((2, LANES), Word)


@kernel
def _run(
    layout: _Layout,
    now: Words,
    later: Words,
    routine: int,
    generations: int,
    passes: int,
    most_steps: int,
    scratch: Words,
) -> int:
    """Do the work of `Tiles.run` with a rule's `tile_routine`, and return the passes taken."""
    for taken in range(passes):
        steps_for_sleepers = taken * ((layout.counts[_TILES] // SLEEPERS_PER_STEP) + 1)
        if layout.counts[_STEPPED] + steps_for_sleepers >= most_steps:
            return taken
        had_room = _wake(layout)
        if not had_room:
            return taken
        for tile in range(1, layout.counts[_TILES]):
            if layout.is_awake[tile]:
                _copy_with_margin(now, layout.neighbors[tile], later[tile])
                call(routine, (address(later, tile), generations))
                layout.stirs[tile] = _stirs(now[tile], later[tile], scratch)
                layout.is_awake[tile] = False
                layout.populations[tile] = _NOT_COUNTED
                layout.counts[_STEPPED] += 1
        now, later = later, now
    return passes


@inline
def _wake(layout: _Layout) -> bool:
    """Wake the tiles that are stirred, adding any that are missing. Say whether there was room."""
    for tile in range(1, layout.counts[_TILES]):
        for direction in set_bits(Word(layout.stirs[tile])):
            if layout.neighbors[tile, direction] == 0:
                if layout.counts[_TILES] == len(layout.places):
                    return False
                x, y = _beside(layout.places[tile, 0], layout.places[tile, 1], direction)
                _add(layout, x, y)
            layout.is_awake[layout.neighbors[tile, direction]] = True
    return True


@inline
def _beside(x: int, y: int, direction: int) -> tuple[int, int]:
    """The place that is next to (x, y) in a direction."""
    return x + (direction % 3) - 1, y + (direction // 3) - 1


@inline
def _copy_with_margin(sheet: Words, neighbors: NDArray[np.uint32], out: Words) -> None:
    """Copy a tile to `out`, and fill its margin from the eight tiles around it."""
    west = sheet[neighbors[_W]]
    here = sheet[neighbors[_SELF]]
    east = sheet[neighbors[_E]]
    for k in range(TILE_VECTORS):
        from_west = load(west, k) >> in_every_lane(TILE_SIDE)
        from_east = load(east, k) << in_every_lane(TILE_SIDE)
        store(out, k, load(here, k) | (from_west | from_east))

    # The margin's lane takes the first rows of the tiles below, and the last rows of those above.
    for direction, lane, first in ((_S, _TOP_LANE, 0), (_N, _BOTTOM_LANE, TILE_MARGIN)):
        west = sheet[neighbors[direction - 1]]
        east = sheet[neighbors[direction + 1]]
        here = sheet[neighbors[direction]]
        for k in range(first, first + TILE_MARGIN):
            west_end = west[k, lane] >> Word(TILE_SIDE)
            east_end = east[k, lane] << Word(TILE_SIDE)
            out[k, _MARGIN_LANE] = here[k, lane] | west_end | east_end


@inline
def _stirs(old: Words, new: Words, scratch: Words) -> int:
    """A bit for each direction in which the change from an old tile to a new one can be felt."""
    for half in range(2):
        changed = in_every_lane(0)
        for k in range(half * TILE_MARGIN, (half + 1) * TILE_MARGIN):
            changed = changed | (load(old, k) ^ load(new, k))
        store(scratch, half, changed)

    # Each of these words has a bit for each column that changed within some of the rows.
    by_top = scratch[_UPPER_HALF, _TOP_LANE]
    by_bottom = scratch[_LOWER_HALF, _BOTTOM_LANE]
    anywhere = by_top | by_bottom
    anywhere |= scratch[_UPPER_HALF, _MIDDLE_LANE] | scratch[_UPPER_HALF, _BOTTOM_LANE]
    anywhere |= scratch[_LOWER_HALF, _TOP_LANE] | scratch[_LOWER_HALF, _MIDDLE_LANE]

    above = _stirs_in_a_row(by_top) << _NW
    level = _stirs_in_a_row(anywhere) << _W
    below = _stirs_in_a_row(by_bottom) << _SW
    return above | level | below


@inline
def _stirs_in_a_row(changed: Word) -> int:
    """Three bits, for a row of three tiles from west to east: which of them feel these columns."""
    west = signed((changed & _WEST_EDGE) != ZERO)
    middle = signed(changed != ZERO)
    east = signed((changed & _EAST_EDGE) != ZERO)
    return west | (middle << 1) | (east << 2)


@kernel
def _population(sheet: Words, populations: NDArray[np.int16]) -> int:
    """The live cells on a sheet. Only the tiles that were stepped since the last time are read."""
    total = 0
    for tile in range(len(sheet)):
        if populations[tile] == _NOT_COUNTED:
            count = 0
            for k in range(TILE_VECTORS):
                for lane in range(_TOP_LANE, _BOTTOM_LANE + 1):
                    count += popcount(sheet[tile, k, lane])
            populations[tile] = count
        total += populations[tile]
    return total


@kernel
def _add_all(layout: _Layout, places: Indices, sheet: Words, scratch: Words) -> None:
    """Enter a sheet's tiles in an empty layout, each as if it had just changed from nothing."""
    for tile in range(1, len(places) + 1):
        _add(layout, places[tile - 1, 0], places[tile - 1, 1])
        layout.stirs[tile] = _stirs(sheet[0], sheet[tile], scratch)


@inline
def _add(layout: _Layout, x: int, y: int) -> None:
    """Enter the next tile at a place, and link it with its neighbours both ways."""
    tile = layout.counts[_TILES]
    layout.counts[_TILES] += 1
    layout.places[tile, 0], layout.places[tile, 1] = x, y
    for direction in range(_DIRECTIONS):
        near_x, near_y = _beside(x, y, direction)
        slot = _slot_for(layout, near_x, near_y)
        if direction == _SELF:
            layout.slots[slot] = tile
        neighbor = layout.slots[slot]
        if neighbor:
            opposite = _SE - direction
            layout.neighbors[tile, direction] = neighbor
            layout.neighbors[neighbor, opposite] = tile


@inline
def _slot_for(layout: _Layout, x: int, y: int) -> int:
    """The slot that has the tile at a place, or else the empty one where it would go."""
    slot_mask = len(layout.slots) - 1
    hashed = random_word(random_word(ZERO, x), y)
    slot = signed(hashed) & slot_mask
    while layout.slots[slot]:
        place = layout.places[layout.slots[slot]]
        if place[0] == x and place[1] == y:
            break
        slot = (slot + 1) & slot_mask
    return slot
