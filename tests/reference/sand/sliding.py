"""Where a powder or a liquid that cannot go straight down may slide to."""

import math

from tests.reference.sand.dice import left_or_right
from tests.reference.sand.openings import is_pressed

REACH = 8
WIDEST_STREAM = 3
TREAD_PERIOD = 256


def could_slide(grid, x, y):
    cell = grid[x, y]
    if not cell.is_resting or cell.can_enter(grid[x, y + 1]):
        return False
    if not any(find_drop(grid, x, y, side) for side in (-1, 1)):
        return False
    if cell.is_liquid and is_pressed(grid, x, y):
        grid.events["staying in an opening"] += 1
        return False
    if tread_of(cell, y) == 0:
        grid.events["standing steeply"] += cell.flow > 0
        return False
    return True


def slide_target(grid, x, y, luck):
    """Where a cell slides to, which may be where it is."""
    cell = grid[x, y]
    if luck >= cell.flow:
        return x, y
    side = left_or_right(luck)
    to_x, to_y = find_drop(grid, x, y, side) or find_drop(grid, x, y, -side) or (x, y)
    if cell.is_powder and abs(to_x - x) > 1:
        is_within_tread = abs(to_x - x) <= tread_of(cell, y)
        grid.events["rolling" if is_within_tread else "crossing a stream"] += 1
    return to_x, to_y


def tread_of(cell, y):
    """How far a cell rolls in this row. The rows' treads add up to the slope of its pile."""
    if cell.flow == 0:
        return 0
    if cell.is_liquid:
        return 1
    pile_width = round(TREAD_PERIOD / math.tan(math.radians(cell.kind.repose)))
    width_above = (y * pile_width) // TREAD_PERIOD
    width_below = ((y + 1) * pile_width) // TREAD_PERIOD
    return width_below - width_above


def find_drop(grid, x, y, side):
    """The nearest place on one side to which a cell can slide down, if there is one."""
    cell = grid[x, y]
    stream_width = 0
    for distance in range(1, REACH + 1):
        to = x + (side * distance)
        beside = grid[to, y]
        floor = grid[to, y + 1]
        has_room = cell.can_enter(beside)
        if has_room and cell.can_enter(floor):
            return to, y + 1
        if not has_room and beside.name != cell.name:
            return None

        if floor.is_falling:
            stream_width += 1
            has_rolled = cell.is_powder and distance > 1 and stream_width == 1
            grid.events["rolling into a stream of its own kind"] += has_rolled and not has_room
            if stream_width == WIDEST_STREAM:
                return None
        elif cell.is_powder and not (has_room and distance < tread_of(cell, y)):
            return None
    return None
