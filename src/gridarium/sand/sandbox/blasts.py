"""The blast that some reactions set off: a few rays that burn, break and throw what they meet."""

import math

from gridarium.core.native.bits import Word
from gridarium.core.native.kernel import inline
from gridarium.sand.sandbox.becoming import become
from gridarium.sand.sandbox.cell import (
    AIR,
    EDGE,
    FALLS,
    MATERIAL,
    SHADE_SHIFT,
    TOP_DRIFT,
    TOP_UPWARD_SPEED,
    is_air,
    is_gas,
    is_solid,
    thrown,
)
from gridarium.sand.sandbox.dice import CERTAIN, FIRST_RAY_ROLL, roll
from gridarium.sand.sandbox.grid import Grid, get, index_of, put, wake
from gridarium.sand.sandbox.rules import Rules
from gridarium.sand.sandbox.wind import add_pressure

_RAYS = 6
_PRESSURE_PER_REACH = 2


@inline
def flame_of(rules: Rules, first: int, second: int) -> int:
    """The gas among a reaction's two products that its blast spreads, or air if there is none."""
    if second != AIR and is_gas(rules.traits[second]["cell"]):
        return second
    if is_gas(rules.traits[first]["cell"]):
        return first
    return AIR


@inline
def blast(grid: Grid, rules: Rules, key: Word, x: int, y: int, reach: int, flame: int) -> None:
    """Send out rays in random directions. Each goes from cell to adjoining cell, up to a solid."""
    for ray in range(_RAYS):
        luck = roll(key, FIRST_RAY_ROLL + ray)
        angle = 2 * math.pi * luck / CERTAIN
        across = math.cos(angle)
        down = math.sin(angle)
        drift = round(TOP_DRIFT * across)
        # Even a ray that points down throws things up, as if the ground threw them back.
        speed = round(TOP_UPWARD_SPEED * (2 - down) / 3)

        at = index_of(grid, x, y)
        columns = 0
        rows = 0
        while (columns * columns) + (rows * rows) < reach * reach:
            # The ray leaves a cell by whichever edge it meets first.
            meets_side_first = ((2 * columns) + 1) * abs(down) < ((2 * rows) + 1) * abs(across)
            if meets_side_first:
                at += 1 if across > 0 else -1
                columns += 1
            else:
                at += grid.stride if down > 0 else -grid.stride
                rows += 1
            shade_luck = luck + (at << SHADE_SHIFT)
            goes_on = _strike(grid, rules, at, flame, drift, speed, shade_luck)
            if not goes_on:
                break
    wake(grid, x, y - reach, y + reach)
    if rules.has_air_pressure:
        add_pressure(grid, x, y, _PRESSURE_PER_REACH * reach)


@inline
def _strike(
    grid: Grid, rules: Rules, at: int, flame: int, drift: int, speed: int, luck: int
) -> bool:
    """Do to one cell what a ray does, and return whether the ray goes on.

    Air turns to flame, and so does whatever the flame would set off. Anything else is broken if it
    can be, and then thrown if it is loose.
    """
    cell = get(grid, at)
    material = cell & MATERIAL
    if material == EDGE:
        return False

    # A pair's reaction may be listed in either order.
    its_blast = rules.reactions[flame, material]["blast"]
    its_blast |= rules.reactions[material, flame]["blast"]
    if is_air(cell) or its_blast > 0:
        become(grid, rules, at, flame, luck)
        return True

    become(grid, rules, at, rules.traits[material]["breaks_into"], luck)
    remains = get(grid, at)
    if remains & FALLS:
        put(grid, at, thrown(remains, drift, speed))
    return not is_solid(cell)
