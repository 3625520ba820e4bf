"""The flight of a powder or a liquid that has been thrown."""

from tests.reference.sand.dice import bit
from tests.reference.sand.falling import TOP_SPEED


def fly(grid, x, y, luck):
    """Move a thrown cell up or down and then across, and say whether it got anywhere."""
    cell = grid[x, y]
    if cell.speed >= 0 or bit(luck, 8):
        cell.speed = min(cell.speed + 1, TOP_SPEED)
    to_y = fly_up_or_down(grid, cell, x, y, rows=(abs(cell.speed) + (luck % 4)) // 4)
    to_x = fly_across(grid, cell, x, to_y)
    grid.move((x, y), (to_x, to_y))
    grid.events["flight"] += 1

    meets_drag = (luck // 4) % 16 == 0
    if cell.drift != 0 and meets_drag:
        cell.drift -= 1 if cell.drift > 0 else -1
    if cell.drift == 0 and cell.speed >= 0:
        cell.drift = None
        if cell.speed == 0 and grid[to_x, to_y + 1].is_gas:
            cell.speed = 1  # At rest, it could freeze in mid-air.
            grid.events["spent in mid-air"] += 1
            grid.events["spent just above its start"] += (to_x, to_y + 1) == (x, y)
    return (to_x, to_y) != (x, y)


def fly_up_or_down(grid, cell, x, y, rows):
    """The row that a thrown cell reaches. What it hits may change its motion."""
    way = 1 if cell.speed > 0 else -1
    for _ in range(rows):
        ahead = grid[x, y + way]
        if ahead.is_gas:
            y += way
            continue
        if way == 1:
            cell.throw(drift=0, speed=0)
        elif ahead.is_resting and cell.speed <= -7:
            ahead.throw(cell.drift, cell.speed)
            ahead.moved = True
            grid.events["shove"] += 1
        elif not ahead.is_thrown:
            cell.speed = 0
        break
    return y


def fly_across(grid, cell, x, y):
    """The column that a thrown cell reaches. What it hits may end its drift."""
    side = 1 if cell.drift > 0 else -1
    for _ in range(abs(cell.drift)):
        ahead = grid[x + side, y]
        if not ahead.is_gas:
            if not ahead.is_thrown:
                cell.drift = 0
            break
        x += side
    return x
