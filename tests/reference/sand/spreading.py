"""The pass for the moves that are not straight down: sliding, wafting and flying."""

from tests.reference.sand.dice import in_coin_order, roll
from tests.reference.sand.flying import fly
from tests.reference.sand.sliding import could_slide, slide_target
from tests.reference.sand.wafting import could_waft, waft_target


def spread_row(grid, key, y):
    """Let the cells of a row move, and say how many did. Only those that could at first may."""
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
    return could_waft(grid, x, y) if cell.is_gas else could_slide(grid, x, y)


def move(grid, x, y, luck):
    cell = grid[x, y]
    if cell.moved or cell.is_air:
        return False
    if cell.is_thrown:
        return fly(grid, x, y, luck)

    to = waft_target(grid, x, y, luck) if cell.is_gas else slide_target(grid, x, y, luck)
    if to == (x, y):
        return False
    if cell.is_loose:
        cell.speed = 4
    grid.move((x, y), to)
    if grid[x, y - 1].is_loose:
        grid[x, y].moved = True  # The gap is kept for the cell above.
    grid.events["waft" if cell.is_gas else "slide"] += 1
    return True
