"""Finding the ports on top of a body, and at its sides."""

from tests.reference.sand.grid import EDGE, beside
from tests.reference.sand.levelling.ports import ANY_AIR, OPEN_AIR, Cover, Port, head_at

TALLEST_BUBBLE = 6


def add_surfaces(grid, survey, vessels):
    body = vessels.body
    for place in body.places:
        for side in ("left", "above", "right"):
            entry = beside(place, side)
            neighbor = survey.body_at.get(entry)
            if neighbor is body or not is_port(grid, body, place, side):
                continue
            add_ports_to_air(grid, survey, vessels, place, side)
            if neighbor:
                add_ports_to_body(grid, vessels, place, side, Cover("body", neighbor.number))


def is_over_top_row(body, entry):
    _, y = entry
    return y < body.top


def is_port(grid, body, place, side):
    """Whether liquid may leave or arrive on one side of a cell of a body."""
    liquid = grid[place]
    entry = beside(place, side)
    cell = grid[entry]
    if cell.is_solid:
        return is_over_top_row(body, entry)
    floor = grid[beside(entry, "below")]
    has_own_floor = floor.name != liquid.name and not floor.moved and not liquid.can_enter(floor)
    if side != "above" and not has_own_floor:
        return False
    return not is_in_bubble(grid, entry) and (cell.is_gas or liquid.outweighs(cell))


def is_in_bubble(grid, place):
    """Whether a few cells of gas, from this one up, have a powder or a liquid on them."""
    x, y = place
    for height in range(TALLEST_BUBBLE + 1):
        cell = grid[x, y - height]
        if cell.is_air or not cell.is_gas:
            return height > 0 and cell.is_loose
    return False


def add_ports_to_air(grid, survey, vessels, place, side):
    """Add the receiver beside a cell, and the cell as a donor, as far as there is air for them."""
    liquid = grid[place]
    entry = beside(place, side)
    head, above_load = head_at(grid, liquid, entry, OPEN_AIR)
    lid = grid[above_load]
    if lid.is_gas:
        vessels.receivers[survey.air_at[above_load]].append(Port(entry, head))
    if side != "above":
        return

    # Only the top row gives from under a lid. Lower down, that would open gaps to no end.
    may_have_a_lid = is_over_top_row(vessels.body, entry)
    if lid.is_gas or (may_have_a_lid and lid.is_powder):
        cover = survey.air_at[above_load]
    elif may_have_a_lid and lid.is_solid:
        cover = air_under_lid(grid, survey, above_load)
    else:
        return

    donor = Port(place, head - liquid.density)
    if cover is not None:
        vessels.donors[cover].append(donor)
    if ANY_AIR in vessels.receivers:
        vessels.donors[ANY_AIR].append(donor)


def air_under_lid(grid, survey, lid):
    """The air that could take the place of the cell under a solid, if any is at hand."""
    if grid[lid] is EDGE or not grid.settings.air_pressure:
        return OPEN_AIR
    for side in ("left", "right"):
        place = beside(beside(lid, "below"), side)
        if grid[place].is_gas:
            return survey.air_at[place]
    grid.events["sealed lid"] += 1
    return None


def add_ports_to_body(grid, vessels, place, side, cover):
    """Add the ports of a cell against which a lighter body lies."""
    liquid = grid[place]
    entry = beside(place, side)
    head, _ = head_at(grid, liquid, entry, cover)
    vessels.receivers[cover].append(Port(entry, head))
    if side == "above":
        vessels.donors[cover].append(Port(place, head - liquid.density))
