"""The pass in which the wind carries gases, and throws light powders."""

import math

from gridarium.core.native.bits import ZERO, Word, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.window import WINDOW
from gridarium.sand.sandbox.cell import (
    FRESH,
    MATERIAL,
    MOTION,
    QUARTERS,
    TOP_DRIFT,
    is_air,
    is_gas,
    is_powder,
    thrown,
)
from gridarium.sand.sandbox.dice import CERTAIN, is_read_leftwards, roll
from gridarium.sand.sandbox.grid import (
    BLOCK,
    DOWNWARDS,
    RIGHTWARDS,
    Grid,
    get,
    index_of,
    look,
    move,
    put,
    wake,
    within,
)
from gridarium.sand.sandbox.rules import Rules
from gridarium.sand.sandbox.wind import block_of, is_clear, middle_of, windy_rows

_LEAST_GRIP = 0.1
"""A powder stays put unless the wind's speed, times the powder's lift, is at least this."""
_DRIFT_PER_WIND = 1.5
_HOP = -QUARTERS
"""The speed with which a grain leaves the ground."""
_FASTEST_RISE = -6
"""It is just too slow for a grain to shove what lies above it."""
_FRACTIONS = 1 << 16


def blow(grid: Grid, rules: Rules, key: Word) -> int:
    """Let the wind, which must not be calm, carry things. Returns how many gases it moved."""
    first, end = windy_rows(grid.wind, margin=2)
    return _blow(grid, rules, key, (first - 1) * BLOCK, min((end - 1) * BLOCK, grid.height))


@kernel
def _blow(grid: Grid, rules: Rules, key: Word, top: int, end: int) -> int:
    moves = 0
    for y in range(top, end):
        is_leftwards = is_read_leftwards(key, y)
        for turn in range(grid.segments):
            segment = grid.segments - 1 - turn if is_leftwards else turn
            x = segment * WINDOW
            start = index_of(grid, x, y)
            here = look(grid, start)
            exposed = ZERO
            for offset in (-grid.stride, -1, 1):
                exposed |= is_gas(look(grid, start + offset))
            gases = is_gas(here) & ~is_air(here)
            takeable = (gases | (is_powder(here) & exposed)) & within(x, grid.width)
            if not takeable:
                continue
            for place in range(WINDOW):
                i = WINDOW - 1 - place if is_leftwards else place
                if (takeable >> Word(i)) & Word(1):
                    moves += _blow_cell(grid, rules, x + i, y, roll(key, start + i))
    return moves


@inline
def _blow_cell(grid: Grid, rules: Rules, x: int, y: int, luck: int) -> bool:
    """Let the wind take one cell, and return whether it moved. It is then marked as `FRESH`."""
    at = index_of(grid, x, y)
    cell = get(grid, at)
    lift = rules.traits[cell & MATERIAL]["lift"]
    if lift == 0 or (cell & FRESH):
        return False
    across, down = _wind_at(grid, rules, x, y)

    if is_gas(cell):
        to = _downwind(grid, at, across, down, luck)
        if to != at:
            move(grid, cell | FRESH, at, to)
            wake(grid, x, y - BLOCK, y + BLOCK)
        return to != at

    grip = lift * math.sqrt((across * across) + (down * down))
    if grip >= _LEAST_GRIP and luck < grip * CERTAIN:
        drift = min(max(round(_DRIFT_PER_WIND * across), -TOP_DRIFT), TOP_DRIFT)
        speed = round(QUARTERS * down) + (0 if cell & MOTION else _HOP)
        put(grid, at, thrown(cell, drift, max(speed, _FASTEST_RISE)))
        wake(grid, x, y, y)
    return False


@inline
def _wind_at(grid: Grid, rules: Rules, x: int, y: int) -> tuple[float, float]:
    """The wind across and down at a cell: the strongest of the four nearest blocks that it sees."""
    field = grid.wind.field
    at = index_of(grid, x, y)
    best_across = 0.0
    best_down = 0.0
    for near_y in (max(y - (BLOCK // 2), 0), min(y + (BLOCK // 2), grid.height - 1)):
        for near_x in (max(x - (BLOCK // 2), 0), min(x + (BLOCK // 2), grid.width - 1)):
            row = block_of(near_y)
            column = block_of(near_x)
            across = (field[RIGHTWARDS, row, column - 1] + field[RIGHTWARDS, row, column]) / 2
            down = (field[DOWNWARDS, row - 1, column] + field[DOWNWARDS, row, column]) / 2
            if abs(across) + abs(down) <= abs(best_across) + abs(best_down):
                continue

            middle_x, middle_y = middle_of(grid, column, row)
            corner = index_of(grid, x, middle_y)
            middle = index_of(grid, middle_x, middle_y)
            sees_corner = is_clear(grid, rules, min(at, corner), max(at, corner), grid.stride)
            if sees_corner and is_clear(grid, rules, min(corner, middle), max(corner, middle), 1):
                best_across = across
                best_down = down
    return best_across, best_down


@inline
def _downwind(grid: Grid, at: int, across: float, down: float, luck: int) -> int:
    """The farthest air that a gas reaches through other gas, going across and then down."""
    # Fractions of a cell are rounded by chance.
    columns = int(abs(across) + ((luck % _FRACTIONS) / _FRACTIONS))
    rows = int(abs(down) + ((luck // _FRACTIONS) / _FRACTIONS))
    legs = ((columns, 1 if across > 0 else -1), (rows, grid.stride if down > 0 else -grid.stride))

    reached = at
    to = at
    for length, step in legs:
        for _ in range(length):
            if not is_gas(get(grid, reached + step)):
                break
            reached += step
            if is_air(get(grid, reached)):
                to = reached
    return signed(to)
