"""Liquids find their level.

Sliding alone leaves a long slope, and never climbs the far arm of a U-tube. So cells are also
carried from where a body stands high to where it stands low, as pressure would push them.

A port is a place at a body's surface where a cell can leave (a donor) or arrive (a receiver). Its
head is its height plus the weight of whatever floats on it, which sinks or rises with it. Carrying
a cell to a port of lower head always loses energy, so levelling comes to an end. A body and a
lighter one on top of it also trade cells directly, which flattens the line between them. A vessel
is a set of ports that may trade: a body's under the open air, or those it shares with one cover.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, Words, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.sand.sandbox.bodies import Runs, find_runs
from gridarium.sand.sandbox.cell import (
    FALLS,
    MATERIAL,
    MOVED,
    can_enter,
    is_air,
    is_resting,
    is_solid,
    is_thin,
    outweighs,
)
from gridarium.sand.sandbox.grid import Grid, get, move, place_of, wake
from gridarium.sand.sandbox.rules import CERTAIN, Rules, roll

FULL_FLOW_DEPTH = 16
"""A level this far below the highest donor fills in one step, and one nearer only in part."""
BUBBLE_HEIGHT = 6

_OPEN_AIR = -1


# The rows of a table of ports.
_BODY, _COVER, _IS_RECEIVER, _HEAD, _DISTANCE, _CELL = _ROWS = range(6)
Ports = NDArray[np.int64]


class Outcome(NamedTuple):
    moves: int
    is_level: bool
    effort: int
    """About how many nanoseconds it took, worked out from the cells alone."""


def level(grid: Grid, rules: Rules, marks: Words, key: Word, steps: int) -> Outcome:
    """Do the levelling that is due after this many steps."""
    runs = find_runs(grid, marks)
    effort = marks.size + 40 * runs.first.size
    if not runs.first.size:
        return Outcome(0, True, effort)
    ports = np.empty((len(_ROWS), 4 * min(grid.width, 2**14)), np.int64)
    count, examined = _find_ports(grid, rules, runs, ports)
    if count > ports.shape[1]:
        ports = np.empty((len(_ROWS), count), np.int64)
        _find_ports(grid, rules, runs, ports)
    order = np.lexsort(ports[_DISTANCE::-1, :count])
    moves, is_level = _trade(grid, rules, key, ports, order, steps)
    return Outcome(moves, is_level, effort + 60 * count + 3 * examined)


class _Spot(NamedTuple):
    """A cell that more of a body's liquid would enter: above a run, or beside one of its ends."""

    entry: int
    is_on_top: bool
    is_over_top_row: bool
    liquid: int
    """A cell of it."""
    body: int
    distance: int
    """From the middle of the body's top row, in half cells."""


@kernel
def _find_ports(grid: Grid, rules: Rules, runs: Runs, ports: Ports) -> tuple[int, int]:
    """Returns how many there are, which may be more than fit, and how many cells it examined."""
    summits = np.empty_like(runs.body)
    _find_summits(grid, runs, summits)
    count = examined = above = signed(0)
    for run in range(runs.first.size):
        first, last, body = runs.first[run], runs.last[run], runs.body[run]
        is_top_row = place_of(grid, first)[1] == place_of(grid, runs.first[body])[1]
        at = first - 1
        while at <= last + 1:
            is_on_top = first <= at <= last
            entry = at - grid.stride if is_on_top else at
            while is_on_top and runs.last[above] < entry:
                above += 1
            cover = _body_at(runs, above if is_on_top else run + (-1 if at < first else 1), entry)
            if is_on_top and cover == body:
                at = min(runs.last[above] + grid.stride, last) + 1
                continue
            distance = abs(2 * place_of(grid, entry)[0] - summits[body])
            spot = _Spot(
                entry, is_on_top, is_on_top and is_top_row, get(grid, first), body, distance
            )
            if _is_port(grid, spot):
                count, load = _add_ports(grid, rules, spot, signed(_OPEN_AIR), ports, count)
                examined += load
                if cover != _OPEN_AIR:
                    count, _ = _add_ports(grid, rules, spot, cover, ports, count)
            at, examined = at + 1, examined + 1
    return count, examined


@inline
def _body_at(runs: Runs, run: int, at: int) -> int:
    """The run's body, if there is such a run and it holds this cell."""
    holds = 0 <= run < runs.first.size and runs.first[run] <= at <= runs.last[run]
    return runs.body[run] if holds else _OPEN_AIR


@inline
def _find_summits(grid: Grid, runs: Runs, summits: Indices) -> None:
    """For each body, twice the x of the middle of its top row."""
    for run in range(runs.first.size):
        body = runs.body[run]
        left = place_of(grid, runs.first[body])[0]
        right = left + runs.last[run] - runs.first[body]
        if right < grid.width:  # So this run is in the body's top row.
            summits[body] = left + right


@inline
def _is_port(grid: Grid, spot: _Spot) -> bool:
    """One at the side needs a floor, or a leak would swell into a cone. Bubbles are left alone."""
    liquid, entry = spot.liquid, spot.entry
    cell, floor = get(grid, entry), get(grid, entry + grid.stride)
    if is_solid(cell):
        return spot.is_over_top_row
    is_own = floor & MATERIAL == liquid & MATERIAL  # Then it is a port on top already.
    if not spot.is_on_top and (is_own or floor & MOVED or can_enter(liquid, floor)):
        return False
    over = entry
    while entry - over < BUBBLE_HEIGHT * grid.stride and _is_gas(get(grid, over)):
        over -= grid.stride
    is_bubble = over != entry and get(grid, over) & FALLS != 0
    return bool(not is_bubble and (is_thin(cell) or outweighs(liquid, cell)))


@inline
def _is_gas(cell: int) -> bool:
    return bool(is_thin(cell) and not is_air(cell))


@inline
def _head(grid: Grid, rules: Rules, liquid: int, entry: int, cover: int) -> tuple[int, int]:
    """The head of the liquid if it stood in `entry`, and the cell into which it would push."""
    head = -place_of(grid, entry)[1] * rules.traits[liquid & MATERIAL]["density"]
    if cover != _OPEN_AIR:
        return head, entry
    top = entry
    while is_resting(get(grid, top)) and outweighs(liquid, get(grid, top)):
        head += rules.traits[get(grid, top) & MATERIAL]["density"]
        top -= grid.stride
    return head, top


@inline
def _add_ports(
    grid: Grid, rules: Rules, spot: _Spot, cover: int, ports: Ports, count: int
) -> tuple[int, int]:
    """A receiver, and on top a donor below it. Returns the new count, and the load's height.

    Only the body's top row gives from under a lid. Lower down, that would open gaps to no end.
    """
    entry = spot.entry
    head, top = _head(grid, rules, spot.liquid, entry, cover)
    is_open = cover != _OPEN_AIR or is_thin(get(grid, top))
    if is_open:
        count = _add(ports, count, (spot.body, cover, 1, head, spot.distance, entry))
    if spot.is_on_top and (is_open or (spot.is_over_top_row and is_solid(get(grid, top)))):
        # Negated, so that the highest and farthest sort first.
        depth, below = rules.traits[spot.liquid & MATERIAL]["density"] - head, entry + grid.stride
        count = _add(ports, count, (spot.body, cover, 0, depth, -spot.distance, below))
    return count, (entry - top) // grid.stride


@inline
def _add(ports: Ports, count: int, port: tuple[int, int, int, int, int, int]) -> int:
    if count < ports.shape[1]:
        for row, value in enumerate(port):
            ports[row, count] = value
    return count + 1


@inline
def _end_of_group(ports: Ports, order: Indices, start: int, last_row: int) -> int:
    """Past the ports from `start` on that agree in the rows up to `last_row`."""
    for end in range(start, order.size):
        for row in range(last_row + 1):
            if ports[row, order[end]] != ports[row, order[start]]:
                return end
    return order.size


@kernel
def _trade(
    grid: Grid, rules: Rules, key: Word, ports: Ports, order: Indices, steps: int
) -> tuple[int, bool]:
    """In `order`, each vessel has its donors from the highest, then its receivers from the lowest.

    On one level, donors far from the summit go first and receivers near it, so no specks are left.
    """
    moves, is_level, end = 0, True, signed(0)
    while end < order.size:
        donor, end = end, _end_of_group(ports, order, end, signed(_COVER))
        receiver = donors_end = _end_of_group(ports, order, donor, signed(_IS_RECEIVER))
        highest, cover = -ports[_HEAD, order[donor]], ports[_COVER, order[donor]]
        liquid = get(grid, ports[_CELL, order[donor]])
        traits = rules.traits[liquid & MATERIAL]
        while receiver < end and donor < donors_end and traits["flow"] and is_resting(liquid):
            head = ports[_HEAD, order[receiver]]
            if head >= -ports[_HEAD, order[donor]]:
                break
            is_level = False
            level_end = _end_of_group(ports, order, receiver, signed(_HEAD))
            share = min(steps * (highest - head) / traits["density"] / FULL_FLOW_DEPTH, 1.0)
            wanted = share * (level_end - receiver)
            wanted = max(wanted, 1.0) if receiver == donors_end else wanted
            luck = roll(key, ports[_CELL, order[receiver]])
            quota = int((wanted * traits["flow"] + luck) / CERTAIN)
            for port in range(receiver, receiver + min(quota, donors_end - donor)):
                source, target = ports[_CELL, order[donor]], ports[_CELL, order[port]]
                moves += _carry(grid, rules, liquid, source, target, cover)
                donor += 1
            receiver = level_end
    return moves, is_level


@inline
def _carry(grid: Grid, rules: Rules, liquid: int, source: int, target: int, cover: int) -> bool:
    """Earlier trades may have changed either port, so both are measured afresh."""
    cell = get(grid, source)
    high, source_top = _head(grid, rules, liquid, source - grid.stride, cover)
    low, target_top = _head(grid, rules, liquid, target, cover)
    is_there = is_resting(cell) and cell & MATERIAL == liquid & MATERIAL
    other = get(grid, target)
    is_lighter = is_resting(other) and can_enter(cell, other)
    has_room = is_thin(get(grid, target_top)) if cover == _OPEN_AIR else is_lighter
    density = rules.traits[liquid & MATERIAL]["density"]
    if not (is_there and has_room and low < high - density):
        return False
    # The cell rises through its load, crosses, and sinks through the other load.
    source_top += grid.stride
    for at in range(source, source_top, -grid.stride):
        move(grid, cell, at, at - grid.stride)
    move(grid, cell, source_top, target_top)
    for at in range(target_top, target, grid.stride):
        move(grid, cell, at, at + grid.stride)
    for top, bottom in ((source_top, source), (target_top, target)):
        x, y = place_of(grid, top)
        wake(grid, x, y, place_of(grid, bottom)[1])
    return True
