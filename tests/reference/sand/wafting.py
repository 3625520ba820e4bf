"""Where a gas may waft to, among air and other gases."""

from tests.reference.sand.decaying import decays_of
from tests.reference.sand.dice import bit, left_or_right

REACH = 24
STRIDE = 6


def way_of(grid, gas):
    """The step in y that a gas wants to take."""
    return -1 if gas.kind.density < grid.materials.kinds["air"].density else 1


def can_pass(grid, gas, place):
    other = grid[place]
    if not other.is_gas or other.moved:
        return False
    rises = way_of(grid, gas) == -1
    return other.weight > gas.weight if rises else other.weight < gas.weight


def roams(grid, gas):
    """Whether a gas wanders under a ceiling. One that lasts must not, or it would never rest."""
    return grid.settings.reactions and bool(decays_of(grid, gas))


def distance_to_a_way(grid, x, y, side):
    """How far a gas must go to one side before it can go on its way, or 0 if that is too far."""
    gas = grid[x, y]
    for distance in range(1, REACH):
        to = x + (side * distance)
        if not can_pass(grid, gas, (to, y)):
            break
        if can_pass(grid, gas, (to, y + way_of(grid, gas))):
            return distance
    return 0


def could_waft(grid, x, y):
    gas = grid[x, y]
    if can_pass(grid, gas, (x, y + way_of(grid, gas))):
        return True
    if gas.flow == 0:
        return False
    if roams(grid, gas):
        return any(can_pass(grid, gas, (x + side, y)) for side in (-1, 1))
    return any(distance_to_a_way(grid, x, y, side) for side in (-1, 1))


def waft_target(grid, x, y, luck):
    """Where a gas goes: perhaps to one side, and then perhaps a step on its way."""
    gas = grid[x, y]
    way = way_of(grid, gas)
    side = left_or_right(luck)
    if luck < gas.flow:
        is_under_ceiling = not can_pass(grid, gas, (x, y + way))
        if is_under_ceiling and not roams(grid, gas):
            distance = distance_to_a_way(grid, x, y, side)
            x += side * min(distance, STRIDE)
            grid.events["full stride"] += distance > STRIDE
        elif bit(luck, 1) and can_pass(grid, gas, (x + side, y)):
            x += side
            grid.events["roaming"] += is_under_ceiling
    if (bit(luck, 2) or bit(luck, 3)) and can_pass(grid, gas, (x, y + way)):
        y += way
    return x, y
