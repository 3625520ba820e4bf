"""The wind, which fans and blasts make. `blowing.py` lets it carry things.

The grid is cut into square **blocks**. Each has a pressure, a flow through its right side and a
flow through its floor, both in cells a step. In a step, pressure rises where more flows in than
out. Each flow is then pushed by the pressures on its two sides, and carried along by the wind
itself, which is what lets a fan make a jet. All of it fades, and is dropped once it is faint.

Two blocks trade air only if the line between their middles is clear. No wall can close a space in
without cutting all such lines, however thin or slanted it is.
"""

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.kernel import inline, kernel, subroutine
from gridarium.sand.materials.table import FASTEST_WIND
from gridarium.sand.sandbox.cell import MATERIAL, MOTION, is_loose
from gridarium.sand.sandbox.grid import (
    BLOCK,
    DOWNWARDS,
    PRESSURE,
    RIGHTWARDS,
    Grid,
    Wind,
    get,
    index_of,
)
from gridarium.sand.sandbox.rules import Rules

HIGHEST_PRESSURE = 60

_STIFFNESS = 0.2
"""The square of the speed of sound, in blocks a step."""
_FLOW_KEPT = 0.985
_PRESSURE_KEPT = 0.95
"""Pressure fades faster than flow, or a blast's echo would blow things back to where they were."""
_FAINTEST = 0.01
_REACH_IN_A_STEP = 2
"""The rows of blocks by which the wind can spread."""


@inline
def block_of(x_or_y: int) -> int:
    """The column or the row of the block that holds a cell."""
    return (x_or_y // BLOCK) + 1


@inline
def middle_of(grid: Grid, column: int, row: int) -> tuple[int, int]:
    """The x and y of the cell in the middle of a block, or as near as the grid goes."""
    x = (column * BLOCK) - (BLOCK // 2)
    y = (row * BLOCK) - (BLOCK // 2)
    return min(x, grid.width - 1), min(y, grid.height - 1)


@inline
def is_clear(grid: Grid, rules: Rules, first: int, last: int, step: int) -> bool:
    """Whether wind passes along a row or a column, from the first cell to the last."""
    for at in range(first, last + step, step):
        cell = get(grid, at)
        is_on_the_move = is_loose(cell) and (cell & MOTION) != 0
        if rules.traits[cell & MATERIAL]["stops_wind"] and not is_on_the_move:
            return False
    return True


# What makes it


@inline
def add_pressure(grid: Grid, x: int, y: int, amount: int) -> None:
    field = grid.wind.field
    pressure = field[PRESSURE, block_of(y), block_of(x)] + amount
    field[PRESSURE, block_of(y), block_of(x)] = min(pressure, HIGHEST_PRESSURE)
    grid.wind.is_stirred[block_of(y)] = True


@inline
def is_fan(rules: Rules, cell: int) -> bool:
    traits = rules.traits[cell & MATERIAL]
    return bool((traits["blows_across"] != 0) | (traits["blows_down"] != 0))


@subroutine
def drive(grid: Grid, rules: Rules, x: int, y: int) -> None:
    """Let a fan set the flows of the block in front of it, unless something is in the way."""
    at = index_of(grid, x, y)
    traits = rules.traits[get(grid, at) & MATERIAL]
    across = traits["blows_across"]
    down = traits["blows_down"]
    step_x = int(across > 0) - int(across < 0)
    step_y = int(down > 0) - int(down < 0)
    distance = BLOCK // 2
    step = step_x + (step_y * grid.stride)
    if not is_clear(grid, rules, at, at + (distance * step), step):
        return

    column = block_of(x + (distance * step_x))
    row = block_of(y + (distance * step_y))
    field = grid.wind.field
    if across != 0:
        field[RIGHTWARDS, row, column if across > 0 else column - 1] = across
    if down != 0:
        field[DOWNWARDS, row if down > 0 else row - 1, column] = down
    grid.wind.is_stirred[row] = True


# How it goes on


def windy_rows(wind: Wind, margin: int) -> tuple[int, int]:
    """The first row of blocks that is within `margin` of any wind, and the row after the last."""
    stirred = np.flatnonzero(wind.is_stirred)
    first = max(int(stirred[0]) - margin, 1)
    return first, min(int(stirred[-1]) + margin + 1, wind.is_stirred.size - 1)


def advance(grid: Grid, rules: Rules) -> None:
    """Take the wind, which must not be calm, one step on."""
    wind = grid.wind
    first, end = windy_rows(wind, _REACH_IN_A_STEP + 1)
    flows = np.zeros((2, end - first, wind.field.shape[2]), np.float32)
    _press(wind.field, first, end)
    _find_flows(grid, rules, first, flows)
    wind.field[RIGHTWARDS:, first:end] = flows
    wind.field[RIGHTWARDS:, 0] = 0  # A fan at the top may have blown into the frame.
    wind.is_stirred[first:end] = wind.field[:, first:end].any(axis=(0, 2))


@inline
def _bounded(value: float, most: float) -> float:
    return min(max(value, -most), most) if abs(value) >= _FAINTEST else 0.0


@kernel
def _press(field: NDArray[np.float32], first: int, end: int) -> None:
    rightwards = field[RIGHTWARDS]
    downwards = field[DOWNWARDS]
    for row in range(first, end):
        for column in range(1, field.shape[2] - 1):
            inflow = rightwards[row, column - 1] - rightwards[row, column]
            inflow += downwards[row - 1, column] - downwards[row, column]
            pressure = field[PRESSURE, row, column] + (_STIFFNESS * inflow)
            field[PRESSURE, row, column] = _bounded(_PRESSURE_KEPT * pressure, HIGHEST_PRESSURE)


@kernel
def _find_flows(grid: Grid, rules: Rules, first: int, flows: NDArray[np.float32]) -> None:
    """Put in `flows` the next flows, rightwards and downwards, of the rows from `first` on."""
    field = grid.wind.field
    last_row = field.shape[1] - 2
    last_column = field.shape[2] - 2
    for row in range(first, first + flows.shape[1]):
        for column in range(1, last_column + 1):
            here = index_of(grid, *middle_of(grid, column, row))

            flow = _next_flow(field[RIGHTWARDS], field[DOWNWARDS], field[PRESSURE], row, column)
            if flow != 0 and column < last_column:
                right = index_of(grid, *middle_of(grid, column + 1, row))
                if is_clear(grid, rules, here, right, 1):
                    flows[0, row - first, column] = flow

            # Down is to a transposed field what right is to this one.
            transposed = field[DOWNWARDS].T, field[RIGHTWARDS].T, field[PRESSURE].T
            flow = _next_flow(*transposed, column, row)
            if flow != 0 and row < last_row:
                below = index_of(grid, *middle_of(grid, column, row + 1))
                if is_clear(grid, rules, here, below, grid.stride):
                    flows[1, row - first, column] = flow


@inline
def _next_flow(
    rightwards: NDArray[np.float32],
    downwards: NDArray[np.float32],
    pressure: NDArray[np.float32],
    row: int,
    column: int,
) -> float:
    """The next flow through the right side of a block, if that is open."""
    flow = rightwards[row, column]
    # What blows in from a neighbouring side takes the place of a part of this flow.
    from_left = max(rightwards[row, column - 1] + flow, 0) / 2
    from_right = max(-(rightwards[row, column + 1] + flow), 0) / 2
    from_above = max(downwards[row - 1, column] + downwards[row - 1, column + 1], 0) / 2
    from_below = max(-(downwards[row, column] + downwards[row, column + 1]), 0) / 2
    carried = from_left * (rightwards[row, column - 1] - flow)
    carried += from_right * (rightwards[row, column + 1] - flow)
    carried += from_above * (rightwards[row - 1, column] - flow)
    carried += from_below * (rightwards[row + 1, column] - flow)

    pushed = pressure[row, column] - pressure[row, column + 1]
    return _bounded(_FLOW_KEPT * (flow + (carried / BLOCK) + pushed), FASTEST_WIND)
