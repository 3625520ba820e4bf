"""Finding the ports under a body: its **mouths**, where it hangs in an opening with air below.

A mouth is a receiver, so levelling carries liquid out through it. What happens to the air depends
on whether the opening is the end of a **pipe**, which is too narrow for a bubble to go up.

- Through any other opening, air bubbles in as the liquid runs out if it must, so even a closed
  tank empties.
- A pipe runs only if the liquid that it takes is replaced by open air, or by the air at the mouth.
  So a capped straw holds, and a siphon draws. A pipe's mouth is also a donor, so a siphon whose
  outlet is too high runs backwards.
"""

from gridarium.core.native.bits import signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.sand.sandbox.cell import is_air, is_loose, is_solid
from gridarium.sand.sandbox.grid import Grid, get, is_in_opening, place_of
from gridarium.sand.sandbox.levelling.bodies import Survey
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
)
from gridarium.sand.sandbox.openings import WIDEST_PIPE
from gridarium.sand.sandbox.rules import Rules

_SHORTEST_PIPE = 4
_WIDEST_ROW = WIDEST_PIPE + 2
_ROWS_OF_TENSION = 3
"""As a donor, a mouth counts as this much lower than it is, or it would leak through itself."""


@kernel
def add_mouths(grid: Grid, rules: Rules, survey: Survey, listing: Listing) -> int:
    """Begin the table with the ports of every mouth, and return how many there are."""
    runs = survey.liquid
    count = signed(0)
    for run in range(runs.first.size):
        first = runs.first[run]
        body = runs.body[run]
        x, y = place_of(grid, first)
        if not is_in_opening(grid, x, y):
            continue

        density = density_of(rules, get(grid, first))
        for at in range(first, runs.last[run] + 1):
            below = at + grid.stride
            if not (is_air(get(grid, below)) and is_loose(get(grid, at - grid.stride))):
                continue
            distance = distance_of(listing, body, x + at - first)
            receiver = Port(body, -(y + 1) * density, distance, below)
            count = add_receiver(listing, count, receiver, signed(OPEN_AIR))
            if not rules.has_air_pressure:
                continue
            if not _is_in_pipe(grid, at):
                listing.glugs[body] = True
                count = add_receiver(listing, count, receiver, signed(ANY_AIR))
                continue

            cover = air_cover_at(grid, survey.air, below)
            donor = Port(body, -(y + _ROWS_OF_TENSION) * density, distance, at)
            count = add_donor(listing, count, donor, cover)
            if cover != OPEN_AIR:
                count = add_receiver(listing, count, receiver, cover)
    return count


@inline
def _is_in_pipe(grid: Grid, at: int) -> bool:
    """Whether the walls around a cell are close together, and stay so for some rows up.

    A pipe that slants or was drawn freehand has wider rows, so only one row need be narrow.
    """
    left, right = _walls_around(grid, at)
    if right - left - 1 > _WIDEST_ROW:
        return False
    is_narrow = right - left - 1 <= WIDEST_PIPE
    for _ in range(_SHORTEST_PIPE - 1):
        way_up = left + 1 - grid.stride
        while way_up < right - grid.stride and is_solid(get(grid, way_up)):
            way_up += 1
        if way_up == right - grid.stride:
            return False

        upper_left, upper_right = _walls_around(grid, way_up)
        width = upper_right - upper_left - 1
        if width > _WIDEST_ROW:
            return is_narrow and _is_at_a_bend(grid, way_up)
        left_shift = upper_left + grid.stride - left
        right_shift = upper_right + grid.stride - right
        is_slanted = left_shift * right_shift > 0
        is_narrow |= is_slanted or width <= WIDEST_PIPE
        left = upper_left
        right = upper_right
    return is_narrow


@inline
def _is_at_a_bend(grid: Grid, at: int) -> bool:
    """Whether a wide place has so low a ceiling that it is only a pipe which lies on its side."""
    # The search must end at the first solid, which may be the frame, with nothing above it.
    for rows in range(1, WIDEST_PIPE + 1):  # noqa: SIM110 (kernels have no generators)
        if is_solid(get(grid, at - (rows * grid.stride))):
            return True
    return False


@inline
def _walls_around(grid: Grid, at: int) -> tuple[int, int]:
    """The solids to the left and the right of a cell, or places too far apart for any pipe."""
    reach = _WIDEST_ROW + 1
    left = at
    while at - left < reach and not is_solid(get(grid, left)):
        left -= 1
    right = at
    while right - at < reach and not is_solid(get(grid, right)):
        right += 1
    return left, right
