"""Going straight down: dropping, landing, splashing and sinking."""

from tests.reference.sand.dice import bit, left_or_right, roll, word
from tests.reference.sand.openings import hold_back

TOP_SPEED = 19


def fall(grid, key, x, y):
    """Let one cell go down if it can, and say whether it did."""
    cell = grid[x, y]
    below = grid[x, y + 1]
    if not cell.is_loose or cell.is_thrown:
        return False
    if hold_back(grid, key, x, y):
        return False
    is_over_bubble = cell.speed == 0 and not below.is_air and not grid[x, y + 2].is_gas
    if below.is_gas and not is_over_bubble:
        drop(grid, key, x, y)
        return True
    if cell.is_falling:
        land(grid, key, x, y)
    if cell.outweighs(below) and (cell.is_fluid or below.is_fluid):
        return sink(grid, key, x, y)
    return False


def coin(key, index, x):
    """The engine tosses 64 coins at once, for 64 columns."""
    return bit(word(key, index), x % 64)


def drop(grid, key, x, y):
    cell = grid[x, y]
    first_column = x - (x % 64)
    rows, quarters = divmod(cell.speed, 4)
    rows = max(rows, 1)
    if coin(key, -1 - first_column, x):
        rows += quarters >= 2
    elif coin(key, -2 - first_column, x):
        rows += quarters % 2

    to = y + 1
    while to < y + rows and grid[x, to + 1].is_gas:
        to += 1
    grid.exchange((x, y), (x, to))
    cell.speed = min(max(cell.speed + 1, 4), TOP_SPEED)
    cell.moved = True
    grid.events["drop"] += 1


def land(grid, key, x, y):
    cell = grid[x, y]
    below = grid[x, y + 1]
    if below.is_falling or below.is_thrown:
        return
    luck = roll(key, grid.index(x, y))
    if cell.is_liquid and cell.speed >= 12 and luck < cell.flow // 4:
        cell.throw(left_or_right(luck), speed=(-cell.speed // 6) - bit(luck, 2))
        grid.events["splash"] += 1
    else:
        cell.speed = 0


def sink(grid, key, x, y):
    below = grid[x, y + 1]
    key = word(key, grid.index(x - (x % 64), y))
    has_its_turn = coin(key, -1, x) and (coin(key, -2, x) or coin(key, -3, x))
    gives_way = not below.is_liquid or roll(key, x % 64) < below.flow
    if not (has_its_turn and gives_way):
        return False
    grid.move((x, y), (x, y + 1))
    grid.events["bubble" if below.is_gas else "sink"] += 1
    return True
