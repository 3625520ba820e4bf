"""Openings: gaps between walls that hold back what is pressed into them."""

import math
from itertools import groupby

from tests.reference.sand.dice import CERTAIN, roll

WIDEST_OPENING = 32
WIDEST_PIPE = 3


def find_openings(grid):
    """For each place in an opening, that opening's columns."""
    openings = {}
    for y in range(grid.height):
        for gap in gaps_in_row(grid, y):
            if is_opening(grid, gap, y):
                for x in gap:
                    openings[x, y] = gap
    return openings


def gaps_in_row(grid, y):
    for is_wall, xs in groupby(range(grid.width), key=lambda x: grid[x, y].is_solid):
        if not is_wall:
            yield list(xs)


def is_opening(grid, gap, y):
    ends = grid[gap[0], y], grid[gap[-1], y]
    if len(gap) > WIDEST_OPENING or len(gap) == grid.width:
        return False
    if not all(end.is_loose for end in ends):
        return False
    for wall_x in (gap[0] - 1, gap[-1] + 1):
        goes_straight_on = grid[wall_x, y - 1].is_solid and grid[wall_x, y + 1].is_solid
        if not goes_straight_on:
            return True
    # Between straight walls, only a pipe holds anything: a liquid that is already at rest.
    return len(gap) <= WIDEST_PIPE and all(end.is_liquid and not end.is_in_motion for end in ends)


def is_pressed(grid, x, y):
    return (x, y) in grid.openings and grid[x, y - 1].is_loose


def hold_back(grid, key, x, y):
    """Stop a powder or a liquid if it is pressed, and say whether it must also stay put."""
    if not is_pressed(grid, x, y):
        return False
    cell = grid[x, y]
    below = grid[x, y + 1]
    if cell.is_falling:
        cell.speed = 0
        grid.events["stopping in an opening"] += 1
    if not below.is_gas:
        return False

    if cell.is_liquid:
        # Levelling lets it out instead, if it flows at all. Any gas but air bubbles up through it.
        is_held = below.is_air and cell.flow > 0
        grid.events["holding a liquid"] += is_held
    else:
        is_held = roll(key, grid.index(x, y)) >= chance_to_pass(grid, x, y) * CERTAIN
        grid.events["holding a powder" if is_held else "passing an opening"] += 1
    return is_held


def chance_to_pass(grid, x, y):
    """A pressed powder's chance to fall. Only the narrowest part of a funnel holds it back."""
    gap = grid.openings[x, y]
    for lower_y in range(y + 1, min(y + 5, grid.height)):
        if grid[gap[0], lower_y].is_solid or grid[gap[-1], lower_y].is_solid:
            grid.events["passing above a neck"] += 1
            return 1
    return math.sqrt(len(gap) / 64)
