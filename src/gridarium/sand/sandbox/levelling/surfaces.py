"""Finding the ports on top of a body, and at the ends of its runs."""

from typing import NamedTuple

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.sand.sandbox.cell import (
    EDGE,
    FALLS,
    MATERIAL,
    MOVED,
    can_enter,
    is_air,
    is_gas,
    is_powder,
    is_solid,
    outweighs,
)
from gridarium.sand.sandbox.grid import Grid, get, place_of
from gridarium.sand.sandbox.levelling.bodies import Runs, Survey
from gridarium.sand.sandbox.levelling.ports import (
    ANY_AIR,
    OPEN_AIR,
    Listing,
    Port,
    add_donor,
    add_receiver,
    air_cover_at,
    density_of,
    distance_of,
    head_at,
)
from gridarium.sand.sandbox.rules import Rules

_NO_BODY = -1
_TALLEST_BUBBLE = 6


class _Spot(NamedTuple):
    """A place that might be a port: a cell above a run, or beside one of its ends."""

    entry: int
    """The cell that more of the liquid would enter."""
    x: int
    is_on_top: bool
    is_over_top_row: bool
    liquid: int
    """Any cell of the run."""
    body: int


@kernel
def add_surfaces(
    grid: Grid, rules: Rules, survey: Survey, listing: Listing, count: int
) -> tuple[int, int]:
    """Add the ports around every run to a table that has `count` already.

    Returns the new count, and the number of cells examined.
    """
    runs = survey.liquid
    examined = signed(0)
    run_above = signed(0)
    for run in range(runs.first.size):
        first = runs.first[run]
        last = runs.last[run]
        body = runs.body[run]
        left, _ = place_of(grid, first)
        is_in_top_row = runs.first[body] >= first - left

        # Walk from the cell left of the run, along its top, to the cell right of it.
        at = first - 1
        while at <= last + 1:
            is_on_top = first <= at <= last
            if is_on_top:
                entry = at - grid.stride
                while runs.last[run_above] < entry:
                    run_above += 1
                neighbor = _body_at(runs, run_above, entry)
                if neighbor == body:  # This is no surface, so skip to where the run above ends.
                    at = min(runs.last[run_above] + grid.stride, last) + 1
                    continue
            else:
                entry = at
                run_beside = run - 1 if at < first else run + 1
                neighbor = _body_at(runs, run_beside, entry)

            x = left + (at - first)
            spot = _Spot(entry, x, is_on_top, is_on_top and is_in_top_row, get(grid, first), body)
            if _is_port(grid, spot):
                count, load_height = _add_ports_to_air(
                    grid, rules, survey.air, spot, listing, count
                )
                examined += load_height
                if neighbor != _NO_BODY:
                    count = _add_ports_to_body(grid, rules, spot, neighbor, listing, count)
            at += 1
            examined += 1
    return count, examined


@kernel
def find_middles(grid: Grid, runs: Runs, middles: Indices) -> None:
    """For each body, put in `middles` the x of the middle of its top row, in half cells."""
    for run in range(runs.first.size):
        body = runs.body[run]
        span = runs.last[run] - runs.first[body]
        if span >= grid.width:
            continue  # This spares most runs a division.
        left, _ = place_of(grid, runs.first[body])
        is_in_top_row = left + span < grid.width
        if is_in_top_row:
            middles[body] = left + (left + span)


@inline
def _body_at(runs: Runs, run: int, at: int) -> int:
    """The body of a run, if there is such a run and it holds this cell. Otherwise `_NO_BODY`."""
    exists = 0 <= run < runs.first.size
    if exists and runs.first[run] <= at <= runs.last[run]:
        return signed(runs.body[run])
    return _NO_BODY


@inline
def _is_port(grid: Grid, spot: _Spot) -> bool:
    """Whether liquid may leave or arrive at a spot."""
    cell = get(grid, spot.entry)
    if is_solid(cell):
        # Only the top row gives from under a lid. Lower down, that would open gaps to no end.
        return spot.is_over_top_row
    if not spot.is_on_top:
        floor = get(grid, spot.entry + grid.stride)
        if (floor & MATERIAL) == (spot.liquid & MATERIAL):
            return False  # It is a spot on top of the run below.
        if (floor & MOVED) or can_enter(spot.liquid, floor):
            return False  # Without a floor to rest on, a leak would swell into a cone.
    if _is_in_bubble(grid, spot.entry):
        return False
    return bool(is_gas(cell) or outweighs(spot.liquid, cell))


@inline
def _is_in_bubble(grid: Grid, at: int) -> bool:
    """Whether a cell is a gas other than air, with a powder or a liquid close above it."""
    lid = at
    while (at - lid) < (_TALLEST_BUBBLE * grid.stride):
        cell = get(grid, lid)
        if is_air(cell) or not is_gas(cell):
            break
        lid -= grid.stride
    return lid != at and (get(grid, lid) & FALLS) != 0


@inline
def _add_ports_to_air(
    grid: Grid, rules: Rules, air: Runs, spot: _Spot, listing: Listing, count: int
) -> tuple[int, int]:
    """Add a spot's receiver and the donor below it, as far as there is air for them.

    Returns the new count of ports, and the height of the spot's load.
    """
    head, above_load = head_at(grid, rules, spot.liquid, spot.entry, signed(OPEN_AIR))
    load_height = (spot.entry - above_load) // grid.stride
    receiver = Port(spot.body, head, distance_of(listing, spot.body, spot.x), spot.entry)
    donor = _donor_below(grid, rules, spot, receiver)

    if is_gas(get(grid, above_load)):
        cover = air_cover_at(grid, air, above_load)
        count = add_receiver(listing, count, receiver, cover)
        if not spot.is_on_top:
            return count, load_height
    elif spot.is_over_top_row and is_solid(get(grid, above_load)):
        cover = _air_under_lid(grid, rules, air, above_load)
    elif spot.is_over_top_row and is_powder(get(grid, above_load)):
        cover = air_cover_at(grid, air, above_load)  # Air gets between the grains.
    else:
        return count, load_height

    if cover != ANY_AIR:
        count = add_donor(listing, count, donor, cover)
    if listing.glugs[spot.body]:
        count = add_donor(listing, count, donor, signed(ANY_AIR))
    return count, load_height


@inline
def _air_under_lid(grid: Grid, rules: Rules, air: Runs, lid: int) -> int:
    """The air that could take the place of the cell under a lid. It may need to bubble in."""
    is_top_of_grid = (get(grid, lid) & MATERIAL) == EDGE
    if is_top_of_grid or not rules.has_air_pressure:
        return OPEN_AIR
    for side in (-1, 1):
        beside = lid + grid.stride + side
        if is_gas(get(grid, beside)):
            return air_cover_at(grid, air, beside)
    return ANY_AIR


@inline
def _add_ports_to_body(
    grid: Grid, rules: Rules, spot: _Spot, lighter_body: int, listing: Listing, count: int
) -> int:
    """Add the ports of a spot that a lighter body fills, and return the new count."""
    head, _ = head_at(grid, rules, spot.liquid, spot.entry, lighter_body)
    receiver = Port(spot.body, head, distance_of(listing, spot.body, spot.x), spot.entry)
    count = add_receiver(listing, count, receiver, lighter_body)
    if spot.is_on_top:
        count = add_donor(listing, count, _donor_below(grid, rules, spot, receiver), lighter_body)
    return count


@inline
def _donor_below(grid: Grid, rules: Rules, spot: _Spot, receiver: Port) -> Port:
    head = receiver.head - density_of(rules, spot.liquid)
    return Port(spot.body, head, receiver.distance, spot.entry + grid.stride)
