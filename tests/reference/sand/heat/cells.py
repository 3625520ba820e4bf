"""One cell's heat and temperature, and the ways to change them that keep the ledger right.

While heat is off, a cell just keeps the heat with which its material is drawn.
"""

from gridarium.core.limits import COLDEST, HOTTEST

MOST_HEAT = 1_900_000_000


def clamp(value, least, most):
    return min(max(value, least), most)


def temperature_of(grid, cell):
    """In °C. It stays at an end of the range until the latent heat is paid, and then goes on."""
    cold_end = cell.thermal.cold_end
    warm_end = cell.thermal.warm_end
    in_range = clamp(cell.heat, cold_end.reached, warm_end.reached)
    temperature = grid.settings.room_temperature + (in_range / cell.thermal.capacity)
    if cell.heat > warm_end.paid:
        temperature += (cell.heat - warm_end.paid) / grid.thermal[warm_end.into].capacity
    elif cell.heat < cold_end.paid:
        temperature += (cell.heat - cold_end.paid) / grid.thermal[cold_end.into].capacity
    return clamp(temperature, COLDEST, HOTTEST)


def heat_without_ends(grid, cell, temperature):
    return round((temperature - grid.settings.room_temperature) * cell.thermal.capacity)


def heat_within_range(grid, cell, temperature):
    """The heat of a cell at a temperature, or at the nearer end of its range."""
    heat = heat_without_ends(grid, cell, temperature)
    return clamp(heat, cell.thermal.cold_end.reached, cell.thermal.warm_end.reached)


def heat_for(grid, cell, temperature):
    """The heat that gives a cell this temperature, even if that is past an end of its range."""
    heat = heat_without_ends(grid, cell, temperature)
    if heat > cell.thermal.warm_end.reached:
        end = cell.thermal.warm_end
    elif heat < cell.thermal.cold_end.reached:
        end = cell.thermal.cold_end
    else:
        return heat
    kelvins_past = (heat - end.reached) / cell.thermal.capacity
    return end.paid + round(kelvins_past * grid.thermal[end.into].capacity)


def energy_of(cell):
    return cell.thermal.base + cell.heat


def as_kept(cell, heat):
    """As much of some heat as a cell can have. Air that the room holds has none."""
    return 0 if cell.thermal.is_held else clamp(heat, -MOST_HEAT, MOST_HEAT)


def replace(grid, place, cell, account):
    """Put in a new cell, and enter in the ledger what that adds to the energy."""
    cell.heat = as_kept(cell, cell.heat)
    grid.ledger[account] += energy_of(cell) - energy_of(grid[place])
    grid[place] = cell


def set_heat(grid, cell, heat, account):
    heat = as_kept(cell, heat)
    grid.ledger[account] += heat - cell.heat
    cell.heat = heat


def takes_heat(cell):
    return cell.thermal.conductance > 0 and not cell.thermal.is_held


def add_heat(grid, cell, amount, account):
    """Warm or cool a cell that takes heat, but never past an end of the scale."""
    if takes_heat(cell):
        least = min(cell.heat, heat_for(grid, cell, COLDEST))
        most = max(cell.heat, heat_for(grid, cell, HOTTEST))
        grid.events["end of the scale"] += not least <= cell.heat + amount <= most
        set_heat(grid, cell, clamp(cell.heat + amount, least, most), account)


def share_heat(grid, products, amount):
    """Share a reaction's heat among those of its products that can take it."""
    takers = [cell for cell in products if takes_heat(cell)]
    for cell in takers:
        add_heat(grid, cell, amount // len(takers), "reactions")
    grid.events["heat for one product"] += len(takers) == 1
    grid.events["heat for both products"] += len(takers) == 2
