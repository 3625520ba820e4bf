"""The first pass of a step: every powder or liquid that can go straight down does.

It **drops** through air and gas, **lands** on anything else, and **sinks** slowly through what is
lighter. Rows go from the bottom up, so that a column falls as one. No column looks at another,
which lets threads share them out in any way. What is pressed into an opening is held back;
`openings.py` says why.
"""

import numpy as np

from gridarium.core.native.bits import ALL, ZERO, Word, popcount, set_bits, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.random import random_word
from gridarium.core.native.window import WINDOW
from gridarium.sand.sandbox.cell import (
    DRIFT,
    FALLS,
    FIRM,
    FRESH,
    LONGEST_FALL,
    MATERIAL,
    MOTION,
    MOVED,
    QUARTERS,
    SPEED,
    SPEED_CODES,
    SPEED_SHIFT,
    TOP_SPEED,
    is_air,
    is_gas,
    is_liquid,
    is_loose,
    outweighs,
    speed_of,
    thrown,
    with_speed,
)
from gridarium.sand.sandbox.dice import CERTAIN, left_or_right, roll
from gridarium.sand.sandbox.grid import (
    Grid,
    awake_among,
    fetch_ahead,
    get,
    index_of,
    look,
    move,
    put,
    swap_heat,
    wake,
    within,
)
from gridarium.sand.sandbox.openings import hold_back
from gridarium.sand.sandbox.rules import Rules

_SPLASHING_SPEED = 3 * QUARTERS
_SPLASH_ONE_IN = 4
_SPLASH_DAMPING = 6
"""A splash rises about this many times more slowly than it fell."""

# These are speeds as they lie in a cell's bits.
_QUARTER_SPEED = 1 << SPEED_SHIFT
_HALF_SPEED = 2 * _QUARTER_SPEED
_WHOLE_SPEED = QUARTERS * _QUARTER_SPEED

# A drop gains a quarter of speed, and from rest it starts at a whole cell a step.
_SPEEDS = np.arange(SPEED_CODES)
_NEXT_SPEEDS = np.clip(_SPEEDS + 1, QUARTERS, TOP_SPEED)
_ADDED_BY_A_DROP = ((_NEXT_SPEEDS - _SPEEDS) << SPEED_SHIFT) + MOVED
"""For each speed, the number to add to a cell to speed it up and mark it as moved."""


@kernel
def fall(grid: Grid, rules: Rules, key: Word, first: int, end: int) -> int:
    """Let segments `first` to `end` - 1 of every row fall, and return how many cells moved."""
    moves = 0
    for y in range(grid.height - 1, -1, -1):
        for group in range(first, end, WINDOW):
            for segment in set_bits(awake_among(grid, y, group, end)):
                x = (group + segment) * WINDOW
                moves += _fall_segment(grid, rules, key, x, y)
    return moves


@inline
def _fall_segment(grid: Grid, rules: Rules, key: Word, x: int, y: int) -> int:
    """Let the segment that starts at (x, y) fall, and return how many cells moved."""
    start = index_of(grid, x, y)
    inside = within(x, grid.width)
    fetch_ahead(grid, start)
    # This is a step's first visit to the segment, so the last step's flags are cleared here.
    for i in range(min(grid.width - x, WINDOW)):
        put(grid, start + i, get(grid, start + i) & ~(MOVED | FRESH))

    held = ZERO
    in_openings = grid.openings[y, x // WINDOW]
    if in_openings:
        held = hold_back(grid, rules, key, x, y, in_openings)

    here = look(grid, start)
    loose = is_loose(here) & ((here & DRIFT) == 0) & inside & ~held
    if not loose:
        return 0

    below = look(grid, start + grid.stride)
    falling = loose & ((here & SPEED) != 0)
    dropping = falling & is_gas(below)
    sinking = ZERO
    if dropping != loose:
        # A lone cell of gas is a bubble, which rises only at the pace of sinking.
        two_below = look(grid, index_of(grid, x, min(y + 2, grid.height)))
        dropping |= loose & is_gas(below) & (is_air(below) | is_gas(two_below))
        either_is_fluid = ((here & FIRM) == 0) | ((below & FIRM) == 0)
        sinking = loose & ~dropping & outweighs(here, below) & either_is_fluid
    if not (dropping | falling | sinking):
        return 0

    deepest = y + (LONGEST_FALL if dropping else 1)
    wake(grid, x, y, deepest)
    if dropping:
        _drop(grid, key, x, y, dropping)
    for i in set_bits(falling & ~dropping):
        _land(grid, rules, key, start + i)
    moves = popcount(dropping)
    if sinking:
        moves += _sink(grid, rules, key, start, sinking)
    return moves


@inline
def _drop(grid: Grid, key: Word, x: int, y: int, movers: Word) -> None:
    """Move these cells of a segment as far as their speeds take them, but never past anything."""
    start = index_of(grid, x, y)
    here = look(grid, start)
    # Each column rounds its quarters up or down by chance, or a stream would break into bars.
    first_coins = random_word(key, -1 - x)
    second_coins = random_word(key, -2 - x)
    has_half = (here & _HALF_SPEED) != 0
    has_quarter = (here & _QUARTER_SPEED) != 0
    rounds_up = (has_half & first_coins) | (has_quarter & second_coins & ~first_coins)

    # Go down a row at a time, and put in it the cells that go no further.
    carries_heat = grid.warmth.is_in_play[0]
    rows = 1
    fast_enough_for_this_row = ALL
    while movers:
        to = start + (rows * grid.stride)
        speed_for_next_row = (rows + 1) * _WHOLE_SPEED
        fast_enough_for_next_row = (here & SPEED) > (speed_for_next_row - 1)  # Windows lack `>=`.
        going_on = movers & (fast_enough_for_next_row | (fast_enough_for_this_row & rounds_up))
        if going_on:
            going_on &= is_gas(look(grid, to + grid.stride))
        stopping = movers & ~going_on
        for i in set_bits(stopping):
            cell = get(grid, start + i)
            speed = (cell & SPEED) >> SPEED_SHIFT
            put(grid, start + i, get(grid, to + i))
            put(grid, to + i, cell + _ADDED_BY_A_DROP[Word(speed)])
        if carries_heat:
            for i in set_bits(stopping):
                swap_heat(grid, start + i, to + i)
        rows += 1
        movers = going_on
        fast_enough_for_this_row = fast_enough_for_next_row


@inline
def _land(grid: Grid, rules: Rules, key: Word, at: int) -> None:
    """Stop a falling cell that has met something. A fast liquid may splash up instead."""
    cell = get(grid, at)
    below = get(grid, at + grid.stride)
    if (below & FALLS) and (below & MOTION):
        return  # The cell below is on its way too, so this one keeps its speed and waits.

    speed = speed_of(cell)
    landed = with_speed(cell, signed(0))
    if is_liquid(cell) and speed >= _SPLASHING_SPEED:
        luck = roll(key, at)
        splash_chance = rules.traits[cell & MATERIAL]["flow"] // _SPLASH_ONE_IN
        if luck < splash_chance:
            extra_lift = (luck >> 2) & 1
            rebound = ((-speed) // _SPLASH_DAMPING) - extra_lift
            landed = thrown(cell, left_or_right(luck), rebound)
    put(grid, at, landed)


@inline
def _sink(grid: Grid, rules: Rules, key: Word, start: int, sinking: Word) -> int:
    """Swap some of these cells with the lighter ones below them, and return how many."""
    segment_key = random_word(key, start)
    # Three in eight get their turn. If all did, they would draw stripes.
    one_in_two = random_word(segment_key, -1)
    three_in_four = random_word(segment_key, -2) | random_word(segment_key, -3)
    moves = 0
    for i in set_bits(sinking & one_in_two & three_in_four):
        at = start + i
        below = get(grid, at + grid.stride)
        # A liquid that flows slowly also gives way slowly.
        chance = rules.traits[below & MATERIAL]["flow"] if is_liquid(below) else CERTAIN
        if chance == CERTAIN or roll(segment_key, i) < chance:
            move(grid, get(grid, at), at, at + grid.stride)
            moves += 1
    return moves
