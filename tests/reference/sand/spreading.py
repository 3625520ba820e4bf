"""The moves that are not straight down: sliding, wafting and flying."""

from tests.reference.sand.dice import bit, in_coin_order, roll
from tests.reference.sand.falling import TOP_SPEED


def spread_row(grid, key, y):
    """Let the cells of a row move, and say how many did."""
    xs = [x for x in range(grid.width) if could_move(grid, x, y)]
    moves = 0
    for x in in_coin_order(xs, key, y):
        moves += move(grid, x, y, luck=roll(key, grid.index(x, y)))
    return moves


def could_move(grid, x, y):
    cell = grid[x, y]
    if cell.moved or cell.is_air:
        return False
    if cell.is_thrown:
        return True
    if cell.is_gas:
        return could_waft(grid, x, y)
    if not cell.is_resting or cell.flow == 0 or cell.can_enter(grid[x, y + 1]):
        return False
    return any(find_drop(grid, x, y, side) for side in (-1, 1))


def move(grid, x, y, luck):
    cell = grid[x, y]
    if cell.moved or cell.is_air:
        return False
    if cell.is_thrown:
        return fly(grid, x, y, luck)

    side = 1 if bit(luck, 0) else -1
    to = None
    if cell.is_gas:
        to = waft_target(grid, x, y, side, luck)
    elif luck < cell.flow:
        to = find_drop(grid, x, y, side) or find_drop(grid, x, y, -side)
    if to in (None, (x, y)):
        return False

    if cell.is_loose:
        cell.speed = 4
    grid.move((x, y), to)
    if grid[x, y - 1].is_loose:
        grid[x, y].moved = True  # The gap is kept for the cell above.
    grid.events["waft" if cell.is_gas else "slide"] += 1
    return True


def find_drop(grid, x, y, side):
    """The nearest place on one side to which a cell can slide down, if there is one."""
    cell = grid[x, y]
    stream_width = 0
    for distance in range(1, 9):
        to = x + (side * distance)
        beside = grid[to, y]
        floor = grid[to, y + 1]
        if cell.can_enter(beside) and cell.can_enter(floor):
            return to, y + 1
        if not cell.can_enter(beside) and beside.name != cell.name:
            return None
        if floor.is_falling:
            stream_width += 1
        elif not cell.is_liquid:
            return None
        if stream_width == 3:
            return None
    return None


def way_of(grid, gas):
    """The step in y that a gas wants to take."""
    return -1 if gas.kind.density < grid.materials.kinds["air"].density else 1


def can_pass(grid, gas, place):
    other = grid[place]
    if not other.is_gas or other.moved:
        return False
    rises = way_of(grid, gas) == -1
    return other.weight > gas.weight if rises else other.weight < gas.weight


def could_waft(grid, x, y):
    gas = grid[x, y]
    way = way_of(grid, gas)
    if can_pass(grid, gas, (x, y + way)):
        return True
    if gas.flow == 0:
        return False
    will_decay = any(gas.kind.decay.values())
    for side in (-1, 1):
        for distance in range(1, 24):
            to = x + (side * distance)
            if not can_pass(grid, gas, (to, y)):
                break
            if will_decay or can_pass(grid, gas, (to, y + way)):
                return True
    return False


def waft_target(grid, x, y, side, luck):
    gas = grid[x, y]
    way = way_of(grid, gas)
    if luck < gas.flow and bit(luck, 1) and can_pass(grid, gas, (x + side, y)):
        x += side
    if (bit(luck, 2) or bit(luck, 3)) and can_pass(grid, gas, (x, y + way)):
        y += way
    return x, y


def fly(grid, x, y, luck):
    cell = grid[x, y]
    if cell.speed >= 0 or bit(luck, 8):
        cell.speed = min(cell.speed + 1, TOP_SPEED)
    to_y = fly_up_or_down(grid, cell, x, y, rows=(abs(cell.speed) + (luck % 4)) // 4)
    to_x = fly_across(grid, cell, x, to_y)

    meets_drag = (luck // 4) % 16 == 0
    if cell.drift != 0 and meets_drag:
        cell.drift -= 1 if cell.drift > 0 else -1
    if cell.drift == 0 and cell.speed >= 0:
        cell.drift = None
    grid.move((x, y), (to_x, to_y))
    grid.events["flight"] += 1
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
