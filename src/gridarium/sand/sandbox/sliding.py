"""Where a powder or a liquid that cannot go straight down may slide to.

It slides to a **drop**: a cell to its side, in the row below, that it can enter. A liquid looks
several cells along its row. A powder looks as far as its **tread**, or further across a stream that
is already falling off the edge.

A pile is a flight of steps, each one row high, and a grain rolls off its step if the tread below is
too short. Treads are whole cells, so they differ from row to row, to give the right slope overall.
"""

from gridarium.core.native.bits import ZERO, Word, lowest_bit, signed
from gridarium.core.native.kernel import inline
from gridarium.sand.sandbox.cell import MATERIAL, can_enter, is_falling, is_liquid
from gridarium.sand.sandbox.grid import Grid, get, look
from gridarium.sand.sandbox.rules import TREAD_PERIOD, Rules

_REACH = 8
"""The farthest to the side that a drop may be."""
_WIDEST_STREAM = 3
"""A cell cannot cross a falling stream of this width."""
_SMEARS = (1, 1, 2, 4, 8)
"""Adding these shifts of a word to it, one after another, widens each set bit by 2 * `_REACH`."""


@inline
def tread_at(rules: Rules, cell: int, y: int) -> int:
    """How many cells a powder rolls in this row to reach a drop. At 0 it does not slide at all."""
    return signed(rules.treads[Word(y) % Word(TREAD_PERIOD), Word(cell & MATERIAL)])


@inline
def drop_beside(grid: Grid, at: int, side: int, tread: int) -> int:
    """The nearest drop on one side of a cell, or `at` if there is none. It cuts no corner."""
    cell = get(grid, at)
    to = at
    stream_width = 0
    for distance in range(1, _REACH + 1):
        to += side
        beside = get(grid, to)
        floor = get(grid, to + grid.stride)
        if can_enter(cell, beside) and can_enter(cell, floor):
            return to + grid.stride

        stream_width += is_falling(floor)
        is_passable = can_enter(cell, beside) or (beside & MATERIAL) == (cell & MATERIAL)
        if not is_passable or stream_width >= _WIDEST_STREAM:
            break
        rolls_on = distance < tread and can_enter(cell, beside)
        if not (is_liquid(cell) or is_falling(floor) or rolls_on):
            break
    return at


@inline
def may_roll(
    grid: Grid, rules: Rules, start: int, y: int, grains: Word, side: int
) -> tuple[Word, Word]:
    """Of some grains with a firm place beside them, those that have a drop within their tread,
    and those that first meet a stream."""
    here = look(grid, start)
    at_drops = ZERO
    at_streams = ZERO
    while grains:
        grain = get(grid, start + lowest_bit(grains))
        rolling = grains & ((here & MATERIAL) == (grain & MATERIAL))
        grains &= ~rolling
        for distance in range(2, tread_at(rules, grain, y) + 1):
            at = start + (side * distance)
            floor = look(grid, at + grid.stride)
            # A stream needs no room above it, as a grain may pass its own kind there.
            at_streams |= rolling & is_falling(floor)
            rolling &= can_enter(here, look(grid, at))
            at_drops |= rolling & can_enter(here, floor)
            rolling &= ~at_streams
    return at_drops, at_streams


@inline
def near_shores(grid: Grid, start: int) -> Word:
    """The cells of a segment that may have a shore in reach, which is liquid with room beside it.

    The rest of a lake has no drop to find, and need not search for one.
    """
    near = ZERO
    # These two windows overlap the segment, and between them hold all that it can reach.
    for offset in (-_REACH, _REACH):
        at = start + offset
        here = look(grid, at)
        has_room = ZERO
        for side in (-1, 1):
            has_room |= can_enter(here, look(grid, at + side))
        shores = has_room & is_liquid(here)
        # Smearing them towards the segment both widens them and makes up for the offset.
        for distance in _SMEARS:
            if offset < 0:
                shores |= shores >> Word(distance)
            else:
                shores |= shores << Word(distance)
        near |= shores
    return near
