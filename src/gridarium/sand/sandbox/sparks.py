"""Sparks, which batteries send along wires.

A wire keeps its **charge** in its `MEMORY`. For one step it is `LIVE`, and then it charges every
idle wire among its eight neighbours, and lights what a spark can light. After that its charge runs
down, and until it is idle again it takes no spark. That is why a spark only ever goes onwards.
"""

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import set_bits, signed
from gridarium.core.native.kernel import inline, kernel, subroutine
from gridarium.core.native.window import WINDOW
from gridarium.sand.sandbox.becoming import become
from gridarium.sand.sandbox.cell import (
    FRESH,
    MATERIAL,
    MEMORY,
    MEMORY_SHIFT,
    is_reactive,
    memory_of,
)
from gridarium.sand.sandbox.grid import HEATERS, Grid, get, index_of, look, put, wake
from gridarium.sand.sandbox.heat.cells import add_heat
from gridarium.sand.sandbox.rules import BATTERY, WIRE, Rules

LIVE = 9
"""A battery therefore sends a spark in every tenth step."""


@inline
def _is_idle_wire(rules: Rules, cell: int) -> bool:
    is_wire: bool = rules.traits[cell & MATERIAL]["electric"] == WIRE
    return is_wire and (cell & (MEMORY | FRESH)) == 0


@subroutine
def could_spark(grid: Grid, rules: Rules, at: int) -> bool:
    """Whether a wire has any charge, or a battery has an idle wire beside it."""
    cell = get(grid, at)
    if rules.traits[cell & MATERIAL]["electric"] == WIRE:
        return (cell & MEMORY) != 0
    for row in (at - grid.stride, at, at + grid.stride):
        for there in (row - 1, row, row + 1):
            if _is_idle_wire(rules, get(grid, there)):
                return True
    return False


@subroutine
def spark(grid: Grid, rules: Rules, at: int, luck: int) -> None:
    """Let a battery or a live wire act on its neighbours, and a wire's charge run down."""
    cell = get(grid, at)
    if not is_reactive(cell):
        return
    is_battery = rules.traits[cell & MATERIAL]["electric"] == BATTERY
    charge = memory_of(cell)
    if charge > 0:
        # A wire that has just become idle must not be charged until the next step.
        flags = FRESH if charge == 1 else 0
        put(grid, at, (cell - (1 << MEMORY_SHIFT)) | flags)
    if charge != LIVE and not is_battery:
        return

    for row in (at - grid.stride, at, at + grid.stride):
        for there in (row - 1, row, row + 1):
            other = get(grid, there)
            if _is_idle_wire(rules, other):
                _charge(grid, rules, there, FRESH)
            elif not is_battery and there != at and (other & FRESH) == 0:
                become(grid, rules, there, rules.traits[other & MATERIAL]["sparks_into"], luck)


@inline
def _charge(grid: Grid, rules: Rules, at: int, flags: int) -> None:
    wire = get(grid, at)
    put(grid, at, wire | (LIVE << MEMORY_SHIFT) | flags)
    heat = rules.traits[wire & MATERIAL]["spark_heat"]
    if heat != 0 and rules.thermal.is_on:
        add_heat(grid, rules, at, heat, signed(HEATERS))


@kernel
def strike_sparks(grid: Grid, rules: Rules, xs: Indices, ys: Indices) -> None:
    """Put a spark in each of these cells that is an idle wire, between steps."""
    for i in range(xs.size):
        at = index_of(grid, xs[i], ys[i])
        if _is_idle_wire(rules, get(grid, at) & ~FRESH):
            _charge(grid, rules, at, signed(0))
            wake(grid, xs[i], ys[i], ys[i])


@kernel
def find_sparks(grid: Grid, rules: Rules, is_live: NDArray[np.bool_]) -> None:
    """Mark each live wire, at the same index as its cell."""
    for start in range(0, grid.cells.size - WINDOW, WINDOW):
        for i in set_bits((look(grid, start) & MEMORY) == (LIVE << MEMORY_SHIFT)):
            is_live[start + i] = rules.traits[get(grid, start + i) & MATERIAL]["electric"] == WIRE
