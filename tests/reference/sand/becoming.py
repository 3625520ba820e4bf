"""Turning a cell into another material, as reactions, decay, sources, blasts and sparks do."""

from tests.reference.sand.heat.cells import heat_within_range, replace, temperature_of


def become(grid, place, name):
    """Put in a new cell, which neither reacts nor moves in this step unless it is air."""
    old = grid[place]
    if old.name == name:
        return
    cell = grid.new_cell(name)
    if not cell.is_air:
        cell.is_fresh = True
        cell.moved = True
    if grid.settings.heat and not cell.thermal.has_own_temperature:
        cell.heat = heat_within_range(grid, cell, temperature_of(grid, old))
        grid.events["keeping a temperature"] += cell.heat != 0
    replace(grid, place, cell, "reactions")
