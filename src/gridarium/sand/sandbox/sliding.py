"""Where a powder or a liquid that cannot go straight down may slide to.

It slides to a **drop**: a cell to its side, in the row below, that it can enter. A liquid looks
several cells along its row. A powder looks one cell, or further across a stream that is already
falling off the edge.
"""

from gridarium.core.native.bits import ZERO, Word
from gridarium.core.native.kernel import inline
from gridarium.sand.sandbox.cell import MATERIAL, can_enter, is_falling, is_liquid
from gridarium.sand.sandbox.grid import Grid, get, look

_REACH = 8
"""The farthest to the side that a drop may be."""
_WIDEST_STREAM = 3
"""A cell cannot cross a falling stream of this width."""
_SMEARS = (1, 1, 2, 4, 8)
"""Adding these shifts of a word to it, one after another, widens each set bit by 2 * `_REACH`."""


@inline
def drop_beside(grid: Grid, at: int, side: int) -> int:
    """The nearest drop on one side of a cell, or `at` if there is none. It cuts no corner."""
    cell = get(grid, at)
    to = at
    stream_width = 0
    for _ in range(_REACH):
        to += side
        beside = get(grid, to)
        floor = get(grid, to + grid.stride)
        if can_enter(cell, beside) and can_enter(cell, floor):
            return to + grid.stride

        stream_width += is_falling(floor)
        is_passable = can_enter(cell, beside) or (beside & MATERIAL) == (cell & MATERIAL)
        if not is_passable or stream_width >= _WIDEST_STREAM:
            break
        if not (is_liquid(cell) or is_falling(floor)):
            break
    return at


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
