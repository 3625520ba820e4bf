"""What conduction does for the few cells that need more than a flow: changes of phase and power."""

from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline
from gridarium.sand.sandbox.cell import AIR, MATERIAL, is_falling, is_solid, is_thrown
from gridarium.sand.sandbox.dice import roll
from gridarium.sand.sandbox.grid import HEATERS, REACTIONS, ROOM, Grid, get
from gridarium.sand.sandbox.heat.cells import heat_at, heat_for, heat_within_range, replace
from gridarium.sand.sandbox.rules import Rules, new_cell
from gridarium.sand.sandbox.thermal import COOLING, WARMING

_LEAVES_ONE_IN_TWO = 1


@inline
def change_if_paid(grid: Grid, rules: Rules, key: Word, at: int, end: int) -> bool:
    """Change a cell that is at one end of its range, if it has paid the latent heat in full.

    What it has paid beyond that goes to the product. Returns whether it changed.
    """
    cell = get(grid, at)
    material = cell & MATERIAL
    change = rules.thermal.ends[material, end]
    surplus = heat_at(grid, at) - change["paid"]
    is_paid = surplus >= 0 if end == WARMING else surplus <= 0
    if not is_paid or change["into"] == material:
        return False
    if _would_set_in_mid_air(rules, cell, change["into"]):
        replace(grid, rules, at, cell, change["paid"], signed(ROOM))
        return False

    luck = roll(key, at)
    product = signed(change["into"])
    heat = change["restart"] + surplus
    if change["leaves"] != product and (luck & _LEAVES_ONE_IN_TWO):
        product = signed(change["leaves"])
        heat = heat_within_range(rules, product, _point_of(rules, material, end))
    replace(grid, rules, at, new_cell(rules, product, luck), heat, signed(REACTIONS))
    return True


@inline
def _would_set_in_mid_air(rules: Rules, cell: int, product: int) -> bool:
    """Whether a drop must land before it changes, and the room take no more of its heat till then.

    A solid never falls, so it would hang where it set.
    """
    is_in_flight = is_falling(cell) | is_thrown(cell)
    sets = is_solid(rules.traits[product]["cell"])
    return bool(is_in_flight & sets & rules.thermal.traits[AIR]["is_held"])


@inline
def _point_of(rules: Rules, material: int, end: int) -> float:
    thermal = rules.thermal
    kelvins: float = thermal.ends[material, end]["reached"] / thermal.traits[material]["capacity"]
    return thermal.room + kelvins


@inline
def supply_power(grid: Grid, rules: Rules, at: int) -> bool:
    """Give a heater or a cooler its power, as far as its thermostat. Says if it took any."""
    cell = get(grid, at)
    traits = rules.thermal.traits[cell & MATERIAL]
    power = traits["power"]
    heat = heat_at(grid, at)
    wanted = heat_for(rules, cell & MATERIAL, traits["thermostat"]) - heat
    given = min(max(wanted, min(power, 0)), max(power, 0))
    if given != 0:
        replace(grid, rules, at, cell, heat + given, signed(HEATERS))
    return bool(given != 0)


@inline
def end_reached(rules: Rules, cell: int, kelvins: float) -> int:
    """The end of its range at which a cell is, with this many kelvins above the room, or -1."""
    traits = rules.thermal.traits[cell & MATERIAL]
    if kelvins >= traits["highest"]:
        return WARMING
    return COOLING if kelvins <= traits["lowest"] else -1
