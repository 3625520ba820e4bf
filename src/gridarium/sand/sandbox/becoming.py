"""Turning one cell into another material, as reactions, decay, sources, blasts and sparks do."""

from gridarium.core.native.bits import signed
from gridarium.core.native.kernel import subroutine
from gridarium.sand.sandbox.cell import AIR, FRESH, MATERIAL, MOVED
from gridarium.sand.sandbox.grid import REACTIONS, Grid, get
from gridarium.sand.sandbox.heat.cells import (
    heat_within_range,
    replace,
    replace_with_fresh,
    temperature_at,
)
from gridarium.sand.sandbox.rules import Rules, new_cell


@subroutine
def become(grid: Grid, rules: Rules, at: int, material: int, luck: int) -> None:
    """Turn a cell into another material, which then neither reacts nor moves in this step.

    The new cell has its material's own temperature if there is one, and else the old cell's.
    """
    if material == (get(grid, at) & MATERIAL):
        return
    flags = 0 if material == AIR else FRESH | MOVED
    cell = new_cell(rules, material, luck) | flags
    if rules.thermal.is_on and not rules.thermal.traits[material]["has_own_temperature"]:
        heat = heat_within_range(rules, material, temperature_at(grid, rules, at))
        replace(grid, rules, at, cell, heat, signed(REACTIONS))
    else:
        replace_with_fresh(grid, rules, at, cell, signed(REACTIONS))
