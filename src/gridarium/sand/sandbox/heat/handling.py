"""Reading and changing the heat of a whole grid, between steps."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import kernel
from gridarium.sand.sandbox.cell import MATERIAL
from gridarium.sand.sandbox.grid import TOOLS, Grid, get, index_of, wake
from gridarium.sand.sandbox.heat.cells import (
    MOST_HEAT,
    add_heat,
    heat_at,
    heat_for,
    replace,
    temperature_at,
)
from gridarium.sand.sandbox.rules import Rules
from gridarium.sand.sandbox.thermal import COOLING, WARMING, Thermal

Temperatures = NDArray[np.float64]
"""Degrees Celsius, indexed [y, x]."""


def energy_of(grid: Grid, rules: Rules, counts: Sequence[int]) -> int:
    """All the energy in a grid, which has these counts of each material."""
    traits = rules.thermal.traits
    bases = traits["base"] if rules.thermal.is_on else traits["base"] + traits["fresh"]
    energy: int = sum(base * count for base, count in zip(bases.tolist(), counts, strict=False))
    if grid.warmth.is_in_play[0]:
        energy += int(grid.warmth.heat.sum(dtype=np.int64))
    return energy


def temperatures_of(grid: Grid, rules: Rules, ys: Indices, xs: Indices) -> Temperatures:
    """The temperatures where these rows and columns cross."""
    temperatures = np.full((ys.size, xs.size), rules.thermal.room)
    if rules.thermal.is_on:
        _read_temperatures(grid, rules, ys, xs, temperatures)
    return temperatures


@kernel
def _read_temperatures(
    grid: Grid, rules: Rules, ys: Indices, xs: Indices, temperatures: Temperatures
) -> None:
    for row in range(ys.size):
        for column in range(xs.size):
            at = index_of(grid, xs[column], ys[row])
            temperatures[row, column] = temperature_at(grid, rules, at)


@kernel
def fill_fresh(grid: Grid, rules: Rules) -> None:
    """Give every cell the heat with which its material is drawn. The caller keeps the ledger."""
    for y in range(grid.height):
        for x in range(grid.width):
            at = index_of(grid, x, y)
            grid.warmth.heat[Word(at)] = rules.thermal.traits[get(grid, at) & MATERIAL]["fresh"]


@kernel
def convert(grid: Grid, old: Thermal, new: Thermal) -> None:
    """Restate every cell's heat for new settings, at the same temperature. The caller keeps the
    ledger. A cell whose range has widened loses the latent heat that it had paid."""
    for y in range(grid.height):
        for x in range(grid.width):
            at = index_of(grid, x, y)
            material = get(grid, at) & MATERIAL
            heat = heat_at(grid, at)
            old_ends = old.ends[material]
            new_ends = new.ends[material]
            if old_ends[COOLING]["into"] != material and new_ends[COOLING]["into"] == material:
                heat = max(heat, old_ends[COOLING]["reached"])
            if old_ends[WARMING]["into"] != material and new_ends[WARMING]["into"] == material:
                heat = min(heat, old_ends[WARMING]["reached"])

            traits = new.traits[material]
            heat += round(traits["capacity"] * (old.room - new.room))
            heat = min(max(heat, -MOST_HEAT), MOST_HEAT)
            grid.warmth.heat[Word(at)] = 0 if traits["is_held"] else heat


@kernel
def set_row(grid: Grid, rules: Rules, y: int, temperatures: NDArray[np.float64]) -> None:
    """Give a row's cells these temperatures, as a tool would. NaN leaves a cell as it is.

    So does its own temperature, or ice that is half melted would have to start again.
    """
    for x in range(grid.width):
        at = index_of(grid, x, y)
        wanted = temperatures[x]
        if not math.isnan(wanted) and wanted != temperature_at(grid, rules, at):
            cell = get(grid, at)
            replace(grid, rules, at, cell, heat_for(rules, cell & MATERIAL, wanted), signed(TOOLS))


@kernel
def warm(grid: Grid, rules: Rules, xs: Indices, ys: Indices, amount: int) -> None:
    """Add heat to each of these cells, as a tool."""
    for i in range(xs.size):
        add_heat(grid, rules, index_of(grid, xs[i], ys[i]), amount, signed(TOOLS))
        wake(grid, xs[i], ys[i], ys[i])
