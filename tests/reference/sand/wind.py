"""The wind, which fans and blasts make.

The grid is cut into square blocks, each named by its (column, row). A block has a pressure, a flow
through its right side and a flow through its floor. All beyond the grid is calm.
"""

import math
from collections import Counter

from tests.reference.sand.single import single

BLOCK = 4
HIGHEST_PRESSURE = 60
FASTEST = 2
FAINTEST = 0.01
STIFFNESS = 0.2
PRESSURE_KEPT = 0.95
FLOW_KEPT = 0.985

RIGHT = (1, 0)
DOWN = (0, 1)


class Wind:
    def __init__(self, width, height):
        self.columns = math.ceil(width / BLOCK)
        self.rows = math.ceil(height / BLOCK)
        self.blocks = [(column, row) for row in range(self.rows) for column in range(self.columns)]
        # A counter gives 0 for any block that it lacks.
        self.pressure = Counter()
        self.flows = {RIGHT: Counter(), DOWN: Counter()}

    @property
    def is_calm(self):
        return not any(any(layer.values()) for layer in (self.pressure, *self.flows.values()))

    def add_pressure(self, place, amount):
        block = block_of(*place)
        self.pressure[block] = single(min(self.pressure[block] + amount, HIGHEST_PRESSURE))

    def through(self, block, way):
        """The mean of a block's two flows along one way."""
        flows = self.flows[way]
        return single(flows[before(block, way)] + flows[block]) / 2


def block_of(x, y):
    return x // BLOCK, y // BLOCK


def after(block, way):
    return block[0] + way[0], block[1] + way[1]


def before(block, way):
    return block[0] - way[0], block[1] - way[1]


def middle_of(grid, block):
    """The cell in the middle of a block, or as near as the grid goes."""
    column, row = block
    x = (column * BLOCK) + (BLOCK // 2)
    y = (row * BLOCK) + (BLOCK // 2)
    return min(x, grid.width - 1), min(y, grid.height - 1)


def lift_of(cell):
    """How readily the wind takes a cell, from 0 to 1."""
    if cell.is_powder:
        return single(max(0, 1 - (cell.kind.density / 1000)))
    return 1 if cell.is_gas else 0


def is_fan(grid, cell):
    return grid.settings.air_pressure and any(cell.kind.blows)


def lets_wind_pass(grid, cell):
    return lift_of(cell) > 0 or cell.is_in_motion or is_fan(grid, cell)


def is_clear(grid, one, other):
    """Whether wind passes between two places in one row or column, and through both."""
    left, right = sorted([one[0], other[0]])
    top, bottom = sorted([one[1], other[1]])
    line = [grid[x, y] for x in range(left, right + 1) for y in range(top, bottom + 1)]
    return all(lets_wind_pass(grid, cell) for cell in line)


def sign(number):
    return (number > 0) - (number < 0)


def drive(grid, place):
    """Let a fan set the flows out of the block in front of it, unless something is in the way."""
    blows = grid[place].kind.blows
    facing = sign(blows[0]), sign(blows[1])
    for _ in range(BLOCK // 2):
        place = after(place, facing)
        if not lets_wind_pass(grid, grid[place]):
            grid.events["blocked fan"] += 1
            return

    block = block_of(*place)
    for way, speed in zip((RIGHT, DOWN), blows, strict=True):
        if speed != 0:
            grid.wind.flows[way][block if speed > 0 else before(block, way)] = single(speed)
    grid.events["fan"] += 1


def advance(grid):
    """Take the wind one step on: first every pressure, and from those every flow."""
    wind = grid.wind
    for block in wind.blocks:
        wind.pressure[block] = next_pressure(wind, block)

    flows = {RIGHT: Counter(), DOWN: Counter()}
    for block in wind.blocks:
        for way in (RIGHT, DOWN):
            column, row = after(block, way)
            flow = next_flow(wind, block, way)
            if flow == 0 or column == wind.columns or row == wind.rows:
                continue
            if is_clear(grid, middle_of(grid, block), middle_of(grid, (column, row))):
                flows[way][block] = flow
                grid.events["wind"] += 1
            else:
                grid.events["blocked wind"] += 1
    wind.flows = flows
    grid.events["dying down"] += wind.is_calm


def bounded(value, most):
    """A value as it is kept. What is faint is dropped, so that the wind can die down."""
    return single(min(max(value, -most), most)) if abs(value) >= FAINTEST else 0


def next_pressure(wind, block):
    inflow = 0
    for way, flows in wind.flows.items():
        inflow = single(inflow + single(flows[before(block, way)] - flows[block]))
    return bounded(PRESSURE_KEPT * (wind.pressure[block] + (STIFFNESS * inflow)), HIGHEST_PRESSURE)


def next_flow(wind, block, way):
    """The next flow from a block to the one after it, if nothing is in the way."""
    crossways = DOWN if way == RIGHT else RIGHT
    along = wind.flows[way]
    across = wind.flows[crossways]
    flow = along[block]
    behind = before(block, way)
    ahead = after(block, way)
    one_side = before(block, crossways)
    other_side = after(block, crossways)

    # What blows in from a neighbour takes the place of a part of this flow.
    inflows = {
        behind: along[behind] + flow,
        ahead: -(along[ahead] + flow),
        one_side: across[one_side] + across[after(one_side, way)],
        other_side: -(across[block] + across[ahead]),
    }
    carried = 0
    for neighbor, inflow in inflows.items():
        if inflow > 0:
            carried += (single(inflow) / 2) * single(along[neighbor] - flow)

    pushed = single(wind.pressure[block] - wind.pressure[ahead])
    return bounded(FLOW_KEPT * (flow + (carried / BLOCK) + pushed), FASTEST)
