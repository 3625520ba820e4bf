"""Finding the places at which `levelling.py` may take liquid from a body, or add to it.

A **port** is a cell at a body's surface. It is a **donor** if the liquid in it can leave, and a
**receiver** if liquid can arrive in it. Its **load** is the column of lighter things that floats
on it, which sinks or rises with it. Its **head** is the pressure that it stands for: its height
times the liquid's density, plus the weight of its load.

A port's **cover** is what it trades with. Usually that is the open air. Where a lighter body lies
against this one there is a second port, whose cover is that body, and which has no load.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.sand.sandbox.bodies import Runs
from gridarium.sand.sandbox.cell import (
    FALLS,
    MATERIAL,
    MOVED,
    can_enter,
    is_air,
    is_gas,
    is_resting,
    is_solid,
    outweighs,
)
from gridarium.sand.sandbox.grid import Grid, get, place_of
from gridarium.sand.sandbox.rules import Rules

Ports = NDArray[np.int64]
"""A table with a column for each port, and the rows below.

A donor's head and distance are negated, so that the highest and the farthest sort first.
"""
BODY = 0
COVER = 1
ROLE = 2
HEAD = 3
DISTANCE = 4  # from the middle of the body's top row, in half cells
CELL = 5
_ROWS = 6

DONOR = 0
RECEIVER = 1
OPEN_AIR = -1
"""The cover of a port that trades with no other body."""

_TALLEST_BUBBLE = 6
# These make a first guess at the size of the table. If it is too small, it is filled again.
_PORTS_PER_COLUMN = 4
_MOST_PORTS_GUESSED = 2**16


class _Spot(NamedTuple):
    """A place that might be a port: a cell above a run, or beside one of its ends."""

    entry: int
    """The cell that more of the liquid would enter."""
    is_on_top: bool
    is_over_top_row: bool
    liquid: int
    """Any cell of the run."""
    body: int
    distance: int


class FoundPorts(NamedTuple):
    """The ports of all the bodies, and the work that it took to find them."""

    table: Ports
    order: Indices
    """The columns that are in use, sorted by each row of the table in turn, up to `DISTANCE`."""
    cells_examined: int


def find_ports(grid: Grid, rules: Rules, runs: Runs) -> FoundPorts:
    """The ports of every body."""
    room = min(_PORTS_PER_COLUMN * grid.width, _MOST_PORTS_GUESSED)
    table = np.empty((_ROWS, room), np.int64)
    middles = np.empty_like(runs.body)
    count, cells_examined = _fill_table(grid, rules, runs, middles, table)
    if count > room:
        table = np.empty((_ROWS, count), np.int64)
        _fill_table(grid, rules, runs, middles, table)
    sort_keys = table[: DISTANCE + 1, :count]
    order = np.lexsort(sort_keys[::-1])  # It sorts by its last key first.
    return FoundPorts(table, order, cells_examined)


@kernel
def _fill_table(
    grid: Grid, rules: Rules, runs: Runs, middles: Indices, ports: Ports
) -> tuple[int, int]:
    """Put the ports of every run in the table. `middles` is room for a number for each run.

    Returns the number of ports, which may be more than fit, and the number of cells examined.
    """
    _find_middles(grid, runs, middles)
    count = signed(0)
    examined = signed(0)
    run_above = signed(0)
    for run in range(runs.first.size):
        first = runs.first[run]
        last = runs.last[run]
        body = runs.body[run]
        _, y = place_of(grid, first)
        _, top_y = place_of(grid, runs.first[body])

        # Walk from the cell left of the run, along its top, to the cell right of it.
        at = first - 1
        while at <= last + 1:
            is_on_top = first <= at <= last
            if is_on_top:
                entry = at - grid.stride
                while runs.last[run_above] < entry:
                    run_above += 1
                cover = _body_at(runs, run_above, entry)
                if cover == body:  # This is no surface, so skip to where the run above ends.
                    at = min(runs.last[run_above] + grid.stride, last) + 1
                    continue
            else:
                entry = at
                run_beside = run - 1 if at < first else run + 1
                cover = _body_at(runs, run_beside, entry)

            x, _ = place_of(grid, entry)
            distance = abs((2 * x) - middles[body])
            is_over_top_row = is_on_top and y == top_y
            spot = _Spot(entry, is_on_top, is_over_top_row, get(grid, first), body, distance)
            if _is_port(grid, spot):
                count, load_height = _add_ports(grid, rules, spot, signed(OPEN_AIR), ports, count)
                examined += load_height
                if cover != OPEN_AIR:
                    count, _ = _add_ports(grid, rules, spot, cover, ports, count)
            at += 1
            examined += 1
    return count, examined


@inline
def _find_middles(grid: Grid, runs: Runs, middles: Indices) -> None:
    """For each body, put in `middles` the x of the middle of its top row, in half cells."""
    for run in range(runs.first.size):
        body = runs.body[run]
        left, _ = place_of(grid, runs.first[body])
        right = left + (runs.last[run] - runs.first[body])
        is_in_top_row = right < grid.width
        if is_in_top_row:
            middles[body] = left + right


@inline
def _body_at(runs: Runs, run: int, at: int) -> int:
    """The body of a run, if there is such a run and it holds this cell. Otherwise `OPEN_AIR`."""
    exists = 0 <= run < runs.first.size
    if exists and runs.first[run] <= at <= runs.last[run]:
        return signed(runs.body[run])
    return OPEN_AIR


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
def head_at(grid: Grid, rules: Rules, liquid: int, entry: int, cover: int) -> tuple[int, int]:
    """The head of a liquid if it stood in `entry`, and the first cell above its load there."""
    _, y = place_of(grid, entry)
    head = -y * rules.traits[liquid & MATERIAL]["density"]
    if cover != OPEN_AIR:
        return head, entry
    above_load = entry
    while is_resting(get(grid, above_load)) and outweighs(liquid, get(grid, above_load)):
        head += rules.traits[get(grid, above_load) & MATERIAL]["density"]
        above_load -= grid.stride
    return head, above_load


@inline
def _add_ports(
    grid: Grid, rules: Rules, spot: _Spot, cover: int, ports: Ports, count: int
) -> tuple[int, int]:
    """Add a spot's receiver and the donor below it, as far as it has them.

    Returns the new count of ports, and the height of the spot's load.
    """
    head, above_load = head_at(grid, rules, spot.liquid, spot.entry, cover)
    has_room = cover != OPEN_AIR or is_gas(get(grid, above_load))
    if has_room:
        count = _add(ports, count, (spot.body, cover, RECEIVER, head, spot.distance, spot.entry))

    gives_from_under_lid = spot.is_over_top_row and is_solid(get(grid, above_load))
    if spot.is_on_top and (has_room or gives_from_under_lid):
        below = spot.entry + grid.stride
        head_below = head - rules.traits[spot.liquid & MATERIAL]["density"]
        count = _add(ports, count, (spot.body, cover, DONOR, -head_below, -spot.distance, below))

    load_height = (spot.entry - above_load) // grid.stride
    return count, load_height


@inline
def _add(ports: Ports, count: int, port: tuple[int, int, int, int, int, int]) -> int:
    """Put a port in the table if there is room, and return the new count either way."""
    if count < ports.shape[1]:
        for row, value in enumerate(port):
            ports[row, count] = value
    return count + 1
