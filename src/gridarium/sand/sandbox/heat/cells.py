"""One cell's heat and temperature, and the ways to change them that keep the ledger right."""

from gridarium.core import limits
from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline, subroutine
from gridarium.sand.sandbox.cell import MATERIAL
from gridarium.sand.sandbox.grid import REACTIONS, Grid, get, place_of, put
from gridarium.sand.sandbox.rules import Rules
from gridarium.sand.sandbox.thermal import COOLING, WARMING

MOST_HEAT = 1_900_000_000
"""A cell's heat is kept within this either way, which the limits on materials leave room for."""


@inline
def heat_at(grid: Grid, at: int) -> int:
    return signed(grid.warmth.heat[Word(at)])


@inline
def temperature_at(grid: Grid, rules: Rules, at: int) -> float:
    """A cell's temperature in °C. Heat past the latent heat warms what the cell is about to be."""
    thermal = rules.thermal
    material = get(grid, at) & MATERIAL
    heat = heat_at(grid, at)
    cold_end = thermal.ends[material, COOLING]
    warm_end = thermal.ends[material, WARMING]

    in_range = min(max(heat, cold_end["reached"]), warm_end["reached"])
    temperature: float = thermal.room + (in_range / thermal.traits[material]["capacity"])
    if heat > warm_end["paid"]:
        temperature += (heat - warm_end["paid"]) / thermal.traits[warm_end["into"]]["capacity"]
    elif heat < cold_end["paid"]:
        temperature += (heat - cold_end["paid"]) / thermal.traits[cold_end["into"]]["capacity"]
    return min(max(temperature, limits.COLDEST), limits.HOTTEST)


@inline
def heat_within_range(rules: Rules, material: int, temperature: float) -> int:
    """The heat of a material at a temperature, or at the nearer end of its range."""
    thermal = rules.thermal
    heat = round((temperature - thermal.room) * thermal.traits[material]["capacity"])
    ends = thermal.ends[material]
    return signed(min(max(heat, ends[COOLING]["reached"]), ends[WARMING]["reached"]))


@inline
def heat_for(rules: Rules, material: int, temperature: float) -> int:
    """The heat that gives a material this temperature, even if it is past an end of its range."""
    thermal = rules.thermal
    capacity = thermal.traits[material]["capacity"]
    heat = signed(round((temperature - thermal.room) * capacity))
    end = thermal.ends[material, WARMING]
    if heat <= end["reached"]:
        end = thermal.ends[material, COOLING]
        if heat >= end["reached"]:
            return heat
    kelvins_past = (heat - end["reached"]) / capacity
    return signed(end["paid"] + round(kelvins_past * thermal.traits[end["into"]]["capacity"]))


@inline
def replace(grid: Grid, rules: Rules, at: int, cell: int, heat: int, account: int) -> None:
    """Put in a cell with this heat, and enter in the ledger what that adds to the energy."""
    traits = rules.thermal.traits[cell & MATERIAL]
    old_traits = rules.thermal.traits[get(grid, at) & MATERIAL]
    heat = 0 if traits["is_held"] else min(max(heat, -MOST_HEAT), MOST_HEAT)
    _, y = place_of(grid, at)
    gain = (traits["base"] + heat) - (old_traits["base"] + heat_at(grid, at))
    grid.warmth.ledger[account, y] += gain

    put(grid, at, cell)
    grid.warmth.heat[Word(at)] = heat
    if heat != 0 or traits["is_restless"]:
        grid.warmth.is_in_play[0] = True


@subroutine
def replace_with_fresh(grid: Grid, rules: Rules, at: int, cell: int, account: int) -> None:
    """Put in a cell with the heat that its material is drawn with, whether heat is on or off."""
    traits = rules.thermal.traits[cell & MATERIAL]
    if rules.thermal.is_on:
        replace(grid, rules, at, cell, traits["fresh"], account)
        return
    old_traits = rules.thermal.traits[get(grid, at) & MATERIAL]
    _, y = place_of(grid, at)
    gain = (traits["base"] + traits["fresh"]) - (old_traits["base"] + old_traits["fresh"])
    grid.warmth.ledger[account, y] += gain
    put(grid, at, cell)


@inline
def takes_heat(rules: Rules, cell: int) -> bool:
    """Whether a cell can be warmed or cooled: it is neither an insulator nor held by the room."""
    traits = rules.thermal.traits[cell & MATERIAL]
    return bool(traits["conductance"] > 0 and not traits["is_held"])


@subroutine
def add_heat(grid: Grid, rules: Rules, at: int, amount: int, account: int) -> None:
    """Warm or cool a cell that takes heat, but never past an end of the scale."""
    cell = get(grid, at)
    if not takes_heat(rules, cell):
        return
    heat = heat_at(grid, at)
    least = min(heat, heat_for(rules, cell & MATERIAL, float(limits.COLDEST)))
    most = max(heat, heat_for(rules, cell & MATERIAL, float(limits.HOTTEST)))
    replace(grid, rules, at, cell, min(max(heat + amount, least), most), account)


@inline
def share_heat(grid: Grid, rules: Rules, one: int, other: int, amount: int) -> None:
    """Give a reaction's heat to its two products, or to the one of them that can take it."""
    if takes_heat(rules, get(grid, one)) and takes_heat(rules, get(grid, other)):
        amount //= 2
    add_heat(grid, rules, one, amount, signed(REACTIONS))
    add_heat(grid, rules, other, amount, signed(REACTIONS))
