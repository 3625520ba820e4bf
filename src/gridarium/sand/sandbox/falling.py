"""The first part of a step: everything that can go straight down does.

Rows go from the bottom up, so that a column falls as one. No column looks at another, which lets
threads share them out in any way.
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
    SPEED_SHIFT,
    TOP_SPEED,
    is_air,
    is_liquid,
    is_thin,
    outweighs,
    speed_of,
    thrown,
    with_speed,
)
from gridarium.sand.sandbox.grid import (
    Grid,
    awake_among,
    fetch_ahead,
    get,
    index_of,
    look,
    move,
    put,
    wake,
    within,
)
from gridarium.sand.sandbox.rules import CERTAIN, Rules, roll

SPLASHING_SPEED = 3 * QUARTERS
SPLASH_ONE_IN = 4

_QUARTER = 1 << SPEED_SHIFT
# What a step's fall adds to a cell of each speed. From rest it starts at a whole cell a step.
_GAINS = ((np.clip(np.arange(32) + 1, QUARTERS, TOP_SPEED) - np.arange(32)) << SPEED_SHIFT) + MOVED


@kernel
def fall(grid: Grid, rules: Rules, key: Word, first: int, end: int) -> int:
    """Take segments `first` to `end` - 1 of every row. Returns how many cells moved."""
    moves = 0
    for y in range(grid.height - 1, -1, -1):
        for group in range(first, end, WINDOW):
            for segment in set_bits(awake_among(grid, y, group, end)):
                moves += _fall_segment(grid, rules, key, (group + segment) * WINDOW, y)
    return moves


@inline
def _fall_segment(grid: Grid, rules: Rules, key: Word, x: int, y: int) -> int:
    start, inside = index_of(grid, x, y), within(x, grid.width)
    fetch_ahead(grid, start)
    for i in range(min(grid.width - x, WINDOW)):
        put(grid, start + i, get(grid, start + i) & ~(MOVED | FRESH))
    here = look(grid, start)
    loose = (here & (FALLS | DRIFT) == FALLS) & inside
    if not loose:
        return 0

    below = look(grid, start + grid.stride)
    falling = loose & (here & SPEED != 0)
    free, sinking = falling & is_thin(below), ZERO
    if free != loose:
        # A lone cell of gas is a bubble, which rises at the pace of sinking.
        further = look(grid, index_of(grid, x, min(y + 2, grid.height)))
        free |= loose & is_thin(below) & (is_air(below) | is_thin(further))
        either_is_fluid = (here & FIRM == 0) | (below & FIRM == 0)
        sinking = loose & ~free & outweighs(here, below) & either_is_fluid
    if not free | falling | sinking:
        return 0

    wake(grid, x, y, y + (LONGEST_FALL if free else 1))
    if free:
        _drop(grid, key, x, y, free)
    for i in set_bits(falling & ~free):
        _land(grid, rules, key, start + i)
    return popcount(free) + (_sink(grid, rules, key, start, sinking) if sinking else 0)


@inline
def _drop(grid: Grid, key: Word, x: int, y: int, movers: Word) -> None:
    """Each goes as far as its speed takes it, but never past anything, and then speeds up."""
    start = index_of(grid, x, y)
    here = look(grid, start)
    # Each column rounds its quarters up or down by chance, or a stream would break into bars.
    heads, heads_again = random_word(key, -1 - x), random_word(key, -2 - x)
    has_half, has_quarter = here & 2 * _QUARTER != 0, here & _QUARTER != 0
    rounds_up = has_half & heads | has_quarter & heads_again & ~heads

    rows, has_speed = 1, ALL
    while movers:
        to = start + rows * grid.stride
        had_speed, has_speed = has_speed, here & SPEED > (rows + 1) * QUARTERS * _QUARTER - 1
        going_on = movers & (has_speed | had_speed & rounds_up)
        if going_on:
            going_on &= is_thin(look(grid, to + grid.stride))
        for i in set_bits(movers & ~going_on):
            cell = get(grid, start + i)
            put(grid, start + i, get(grid, to + i))
            put(grid, to + i, cell + _GAINS[Word(cell >> SPEED_SHIFT & 31)])
        rows, movers = rows + 1, going_on


@inline
def _land(grid: Grid, rules: Rules, key: Word, at: int) -> None:
    cell = get(grid, at)
    speed, landed = speed_of(cell), with_speed(cell, signed(0))
    below = get(grid, at + grid.stride)
    if below & FALLS and below & MOTION:
        landed = cell  # It only waits for the way to clear.
    elif is_liquid(cell) and speed >= SPLASHING_SPEED:
        luck = roll(key, at)
        if luck < rules.traits[cell & MATERIAL]["flow"] // SPLASH_ONE_IN:
            landed = thrown(cell, 1 if luck & 1 else -1, -speed // 6 - (luck >> 1 & 3) // 2)
    put(grid, at, landed)


@inline
def _sink(grid: Grid, rules: Rules, key: Word, start: int, sinking: Word) -> int:
    """Three in eight change places with what is below; if all did, it would draw stripes."""
    key = random_word(key, start)
    lucky = random_word(key, -1) & (random_word(key, -2) | random_word(key, -3))
    moves = 0
    for i in set_bits(sinking & lucky):
        at = start + i
        below = get(grid, at + grid.stride)
        flow = rules.traits[below & MATERIAL]["flow"] if is_liquid(below) else CERTAIN
        if flow == CERTAIN or roll(key, i) < flow:
            move(grid, get(grid, at), at, at + grid.stride)
            moves += 1
    return moves
