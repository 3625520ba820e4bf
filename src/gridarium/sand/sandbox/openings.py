"""Openings, in which walls hold back what would otherwise fall freely.

A **gap** is a stretch of a row between two walls. It is an **opening** while both of its ends are
filled with a powder or a liquid, and either

- a wall begins, ends or turns there, as at a hole or in a funnel; or
- it is as narrow as a pipe, and the liquid in it is at rest.

A cell in an opening is **pressed** if a powder or a liquid lies on it. A pressed powder falls only
by a chance that grows with the opening's width, and not with the depth above it, as grains do that
arch over a hole. A pressed liquid does not fall into air at all. Levelling carries liquid through
instead, as fast as the depth drives it; see `levelling/mouths.py`.

Openings are found in a pass of their own, since falling may not look at other columns.
"""

import math

from gridarium.core.native.bits import ZERO, Word, low_bits, lowest_bit, set_bits, signed
from gridarium.core.native.kernel import inline, kernel, subroutine
from gridarium.core.native.window import WINDOW
from gridarium.sand.sandbox.cell import (
    EDGE,
    LIQUID,
    MATERIAL,
    MOTION,
    PHASE,
    is_air,
    is_falling,
    is_gas,
    is_liquid,
    is_loose,
    is_solid,
    is_thrown,
    with_speed,
)
from gridarium.sand.sandbox.dice import CERTAIN, roll
from gridarium.sand.sandbox.grid import (
    Grid,
    awake_among,
    get,
    index_of,
    is_in_opening,
    look,
    put,
    wake,
    within,
)
from gridarium.sand.sandbox.rules import Rules

WIDEST_OPENING = 32
WIDEST_PIPE = 3

_FREE_WIDTH = 64
"""Through an opening of this width, a powder would pass at a cell a step."""
_ROWS_LOOKED_AHEAD = 4


@kernel
def find_openings(grid: Grid, first: int, end: int) -> None:
    """Bring `Grid.openings` up to date, for segments `first` to `end` - 1 of every row."""
    for y in range(grid.height):
        for group in range(first, end, WINDOW):
            for i in set_bits(awake_among(grid, y, group, end)):
                x = (group + i) * WINDOW
                openings = _openings_from(grid, x, x, y)
                if x > 0:
                    openings |= _openings_from(grid, x - WIDEST_OPENING, x, y)
                grid.openings[y, group + i] = openings


@inline
def _openings_from(grid: Grid, left: int, x: int, y: int) -> Word:
    """The cells of the segment at (x, y) that lie in openings which begin in a window at `left`."""
    start = index_of(grid, left, y)
    after_walls = is_solid(look(grid, start - 1)) & within(left, grid.width)
    if not after_walls:
        return ZERO

    openings = ZERO
    for i in set_bits(after_walls & is_loose(look(grid, start))):
        width = lowest_bit(is_solid(look(grid, start + i)))
        first = left + i - x
        if width <= WIDEST_OPENING and first + width > 0 and _is_opening(grid, start + i, width):
            cells = low_bits(width)
            openings |= cells << Word(first) if first >= 0 else cells >> Word(-first)
    return openings


@inline
def _is_opening(grid: Grid, first: int, width: int) -> bool:
    """Whether a gap whose first cell is a powder or a liquid is an opening."""
    last = first + width - 1
    spans_the_grid = (get(grid, first - 1) & get(grid, last + 1) & MATERIAL) == EDGE
    if spans_the_grid or not is_loose(get(grid, last)):
        return False
    for wall in (first - 1, last + 1):
        for up_or_down in (-grid.stride, grid.stride):
            if not is_solid(get(grid, wall + up_or_down)):
                return True
    return width <= WIDEST_PIPE and _is_at_rest(get(grid, first)) and _is_at_rest(get(grid, last))


@inline
def _is_at_rest(cell: int) -> bool:
    return (cell & (PHASE | MOTION)) == LIQUID


@subroutine
def hold_back(grid: Grid, rules: Rules, key: Word, x: int, y: int, in_openings: Word) -> Word:
    """Stop the pressed cells of a segment, and return those that may not fall in this step."""
    start = index_of(grid, x, y)
    here = look(grid, start)
    above = look(grid, start - grid.stride)
    pressed = in_openings & is_loose(here) & ~is_thrown(here) & is_loose(above)
    for i in set_bits(pressed & is_falling(here)):
        put(grid, start + i, with_speed(get(grid, start + i), signed(0)))
        wake(grid, x, y, y)

    held = ZERO
    for i in set_bits(pressed & is_gas(look(grid, start + grid.stride))):
        cell = get(grid, start + i)
        if is_liquid(cell):
            # Any other gas bubbles up through it. And levelling moves no liquid that cannot flow.
            is_over_air = is_air(get(grid, start + i + grid.stride))
            is_held = is_over_air and rules.traits[cell & MATERIAL]["flow"] > 0
        else:
            is_held = roll(key, start + i) >= _chance_to_pass(grid, x + i, y) * CERTAIN
            wake(grid, x, y, y)
        held |= Word(is_held) << Word(i)
    return held


@inline
def _chance_to_pass(grid: Grid, x: int, y: int) -> float:
    """The chance that a pressed powder falls. Only the narrowest part of a funnel holds it back."""
    left = x
    while is_in_opening(grid, left - 1, y):
        left -= 1
    right = x
    while is_in_opening(grid, right + 1, y):
        right += 1

    for lower_y in range(y + 1, min(y + 1 + _ROWS_LOOKED_AHEAD, grid.height)):
        for end in (left, right):
            if is_solid(get(grid, index_of(grid, end, lower_y))):
                return 1.0
    return math.sqrt((right - left + 1) / _FREE_WIDTH)
