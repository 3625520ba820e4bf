"""Turning one cell into another material, as reactions, decay, sources, blasts and sparks do."""

from gridarium.core.native.kernel import inline, subroutine
from gridarium.sand.sandbox.cell import AIR, FRESH, MATERIAL, MOVED
from gridarium.sand.sandbox.grid import REACTIONS, Grid, get, put
from gridarium.sand.sandbox.heat.cells import heat_within_range, replace, temperature_at
from gridarium.sand.sandbox.rules import Rules, new_cell


@inline
def become(grid: Grid, rules: Rules, at: int, material: int, luck: int) -> None:
    """Turn a cell into another material, which then neither reacts nor moves in this step."""
    if material == (get(grid, at) & MATERIAL):
        return
    flags = 0 if material == AIR else FRESH | MOVED
    cell = new_cell(rules, material, luck) | flags
    if rules.thermal.is_on:
        _become_with_heat(grid, rules, at, cell)
    else:
        put(grid, at, cell)


@subroutine
def _become_with_heat(grid: Grid, rules: Rules, at: int, cell: int) -> None:
    """The new cell has its material's own temperature if there is one, and else the old cell's."""
    traits = rules.thermal.traits[cell & MATERIAL]
    heat = traits["fresh"]
    if not traits["has_own_temperature"]:
        heat = heat_within_range(rules, cell & MATERIAL, temperature_at(grid, rules, at))
    replace(grid, rules, at, cell, heat, REACTIONS)
