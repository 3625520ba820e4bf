"""The pass in which the wind carries gases, and throws light powders."""

import math

from tests.reference.sand.dice import CERTAIN, in_coin_order, roll
from tests.reference.sand.grid import beside
from tests.reference.sand.wind import (
    BLOCK,
    DOWN,
    RIGHT,
    after,
    block_of,
    is_clear,
    lift_of,
    middle_of,
)

LEAST_GRIP = 0.1
FRACTIONS = 2**16


def blow(grid, key):
    """Let the wind take what it can, and say how many gases it moved."""
    moves = 0
    for y in range(grid.height):
        for x in in_coin_order(range(grid.width), key, y):
            cell = grid[x, y]
            if cell.is_air or cell.is_fresh or lift_of(cell) == 0:
                continue
            luck = roll(key, grid.index(x, y))
            if cell.is_gas:
                moves += carry_gas(grid, (x, y), luck)
            elif is_exposed(grid, (x, y)):
                throw_grain(grid, (x, y), luck)
    return moves


def is_exposed(grid, place):
    return any(grid[beside(place, side)].is_gas for side in ("above", "left", "right"))


def wind_at(grid, place):
    """The wind across and down at a cell: the strongest of the four nearest blocks that it sees."""
    x, y = place
    half = BLOCK // 2
    best_across = 0
    best_down = 0
    for near_y in (max(y - half, 0), min(y + half, grid.height - 1)):
        for near_x in (max(x - half, 0), min(x + half, grid.width - 1)):
            block = block_of(near_x, near_y)
            across = grid.wind.through(block, RIGHT)
            down = grid.wind.through(block, DOWN)
            is_stronger = abs(across) + abs(down) > abs(best_across) + abs(best_down)
            if is_stronger and sees(grid, place, middle_of(grid, block)):
                best_across = across
                best_down = down
    return best_across, best_down


def sees(grid, place, middle):
    """Whether the way to a block's middle is clear, going up or down and then across."""
    corner = place[0], middle[1]
    is_seen = is_clear(grid, place, corner) and is_clear(grid, corner, middle)
    grid.events["shelter"] += not is_seen
    return is_seen


def carry_gas(grid, place, luck):
    """Move a gas to the farthest air that it reaches, across and then down. Says if it moved."""
    across, down = wind_at(grid, place)
    # Fractions of a cell are rounded by chance.
    columns = int(abs(across) + ((luck % FRACTIONS) / FRACTIONS))
    rows = int(abs(down) + ((luck // FRACTIONS) / FRACTIONS))
    sideways = (1, 0) if across > 0 else (-1, 0)
    up_or_down = (0, 1) if down > 0 else (0, -1)

    reached = place
    to = place
    for length, way in ((columns, sideways), (rows, up_or_down)):
        for _ in range(length):
            if not grid[after(reached, way)].is_gas:
                break
            reached = after(reached, way)
            if grid[reached].is_air:
                to = reached
    if to == place:
        return False
    grid[place].is_fresh = True  # Or the pass could meet it again, and carry it twice.
    grid.move(place, to)
    grid.events["blowing a gas"] += 1
    return True


def throw_grain(grid, place, luck):
    grain = grid[place]
    across, down = wind_at(grid, place)
    grip = lift_of(grain) * math.sqrt((across * across) + (down * down))
    if grip < LEAST_GRIP or luck >= grip * CERTAIN:
        return
    grid.events["blowing a grain on" if grain.is_in_motion else "lifting a grain"] += 1
    hop = 0 if grain.is_in_motion else -4
    drift = min(max(round(1.5 * across), -3), 3)
    speed = max(round(4 * down) + hop, -6)  # Any faster, it would shove what lies above it.
    grain.throw(drift, speed)
