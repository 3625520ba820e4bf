"""What heat does besides flowing: heaters, coolers and changes of phase."""

from tests.reference.sand.dice import bit, roll
from tests.reference.sand.heat.cells import clamp, heat_for, heat_within_range, replace, set_heat


def supply_power(grid, cell):
    """Give a heater or a cooler its power, as far as its thermostat."""
    power = cell.thermal.power
    wanted = heat_for(grid, cell, cell.thermal.thermostat) - cell.heat
    given = clamp(wanted, min(power, 0), max(power, 0))
    set_heat(grid, cell, cell.heat + given, "heaters")
    if given == power:
        grid.events["heating" if power > 0 else "cooling"] += 1
    else:
        grid.events["thermostat"] += 1


def change_if_paid(grid, key, place, kelvins):
    """Change a cell that was read at an end of its range, if it has paid the latent heat."""
    cell = grid[place]
    if kelvins >= cell.thermal.highest:
        end = cell.thermal.warm_end
        is_paid = cell.heat >= end.paid
        event = "change on warming"
    elif kelvins <= cell.thermal.lowest:
        end = cell.thermal.cold_end
        is_paid = cell.heat <= end.paid
        event = "change on cooling"
    else:
        return
    if end.into == cell.name:
        return  # This is only the end of the scale.

    if not is_paid:
        grid.events["paying latent heat"] += 1
    elif must_land_first(grid, cell, end):
        set_heat(grid, cell, end.paid, "room")
        grid.events["waiting to land"] += 1
    else:
        product = product_of(grid, cell, end, luck=roll(key, grid.index(*place)))
        replace(grid, place, product, "reactions")
        grid.events[event] += 1


def must_land_first(grid, cell, end):
    """Whether a drop would hang where it set. It waits only if the room can take up the slack."""
    sets = grid.materials.kinds[end.into].phase == "solid"
    return cell.is_in_motion and sets and not grid.settings.air_conducts


def product_of(grid, cell, end, luck):
    if end.leaves != end.into and bit(luck, 0):
        residue = grid.new_cell(end.leaves)
        point = grid.settings.room_temperature + (end.reached / cell.thermal.capacity)
        residue.heat = heat_within_range(grid, residue, point)
        grid.events["residue"] += 1
        return residue
    product = grid.new_cell(end.into)
    product.heat = end.restart + (cell.heat - end.paid)
    return product
