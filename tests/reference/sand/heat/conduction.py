"""The last pass of a step, in which heat is conducted, changes cells, and rises through fluids."""

from typing import NamedTuple

from tests.reference.sand.dice import key_of, roll
from tests.reference.sand.grid import beside
from tests.reference.sand.heat.cells import clamp, set_heat
from tests.reference.sand.heat.tending import change_if_paid, supply_power
from tests.reference.sand.single import single

DEAD_BAND = 1 / 2048
LEAST_LIFT = 0.25
SWAY = 12
"""Rising heat leans one way for this many rows and steps."""


class Reading(NamedTuple):
    """A cell as it was before any heat flowed. The whole pass goes by these."""

    kelvins: float
    """Above the room, and within the cell's range."""
    conductance: float


def conduct(grid, key, seed, step):
    readings = {place: reading_of(cell) for place, cell in grid.items()}
    stretches_with_flow = flow(grid, readings)
    for place, cell in grid.items():
        if cell.thermal.is_held and cell.heat != 0:
            set_heat(grid, cell, 0, "room")
            grid.events["loss to the room"] += 1
        if cell.thermal.power != 0:
            supply_power(grid, cell)
        change_if_paid(grid, key, place, readings[place].kelvins)

    # Heat rises within pairs of rows, which shift at each step, so that none rises twice.
    sway_key = key_of(seed, step // SWAY, 0)
    for y in range(1 + (step % 2), grid.height, 2):
        sway = (roll(sway_key, y // SWAY) % 3) - 1
        for x in range(grid.width):
            if not would_rise(grid, readings, x, y, sway):
                continue
            if stretch_of((x, y)) in stretches_with_flow:
                rise(grid, x, y, sway)
            else:
                grid.events["no rising without a flow"] += 1


def reading_of(cell):
    thermal = cell.thermal
    kelvins = single(single(cell.heat) * thermal.kelvins_per_unit)
    return Reading(clamp(kelvins, thermal.lowest, thermal.highest), thermal.conductance)


def stretch_of(place):
    """The engine takes 64 cells of a row at once, and lets heat rise only where some has flowed."""
    x, y = place
    return x // 64, y


def flow(grid, readings):
    """Pass heat between every two cells that touch, and return the stretches where any passed."""
    stretches = set()
    for here in readings:
        for there in (beside(here, "right"), beside(here, "below")):
            if there not in readings:
                continue
            amount = flow_between(readings[here], readings[there])
            if amount != 0:
                grid[here].heat -= amount
                grid[there].heat += amount
                stretches.update([stretch_of(here), stretch_of(there)])
                grid.events["conduction"] += 1
    return stretches


def flow_between(source, target):
    difference = single(source.kelvins - target.kelvins)
    if abs(difference) <= DEAD_BAND:
        return 0
    return int(single(min(source.conductance, target.conductance) * difference))


def would_rise(grid, readings, x, y, sway):
    """Whether a fluid is warmer than a cell of the same, a row up and `sway` to the right."""
    lower = grid[x, y]
    is_same_above = lower.name == grid[x, y - 1].name == grid[x + sway, y - 1].name
    if not (lower.is_fluid and is_same_above) or readings[x, y].conductance == 0:
        return False
    return single(readings[x, y].kelvins - readings[x + sway, y - 1].kelvins) > LEAST_LIFT


def rise(grid, x, y, sway):
    lower = grid[x, y]
    upper = grid[x + sway, y - 1]
    lower.heat, upper.heat = upper.heat, lower.heat
    grid.events[{-1: "rising left", 0: "rising straight", 1: "rising right"}[sway]] += 1
