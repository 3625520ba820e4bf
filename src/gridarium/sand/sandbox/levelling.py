"""The last pass of a step, in which liquids find their level.

Sliding alone leaves a long slope, and never climbs the far arm of a U-tube. So cells are also
carried from where a body stands high to where it stands low, as pressure would push them.
`bodies.py` finds the bodies, and `ports.py` explains their ports, heads, loads and covers.

A **vessel** is a set of ports that may trade: those of one body that have the same cover. Trading
under the open air levels a surface, and trading under a lighter body flattens the line between the
two. Carrying a cell to a port of lower head always loses energy, so levelling comes to an end.
"""

from typing import NamedTuple

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.sand.sandbox.bodies import Marks, find_runs
from gridarium.sand.sandbox.cell import MATERIAL, can_enter, is_gas, is_resting
from gridarium.sand.sandbox.dice import CERTAIN, roll
from gridarium.sand.sandbox.grid import Grid, get, move, place_of, wake
from gridarium.sand.sandbox.ports import (
    CELL,
    COVER,
    HEAD,
    OPEN_AIR,
    ROLE,
    Ports,
    find_ports,
    head_at,
)
from gridarium.sand.sandbox.rules import Rules

_FULL_FLOW_DEPTH = 16
"""Receivers this far below the highest donor all fill in one step, and nearer ones only in part."""

_EFFORT_PER_RUN = 40
_EFFORT_PER_PORT = 60
_EFFORT_PER_CELL_EXAMINED = 3


class Outcome(NamedTuple):
    """What one levelling did."""

    moves: int
    is_level: bool
    """Whether there was nothing left to carry."""
    effort: int
    """About how many nanoseconds it took. No clock is read, so a run is always the same."""


def level(grid: Grid, rules: Rules, marks: Marks, key: Word, steps: int) -> Outcome:
    """Do the levelling that is due after this many steps without any."""
    runs = find_runs(grid, marks)
    effort = marks.size + (_EFFORT_PER_RUN * runs.first.size)
    if runs.first.size == 0:
        return Outcome(moves=0, is_level=True, effort=effort)

    ports = find_ports(grid, rules, runs)
    effort += _EFFORT_PER_PORT * ports.order.size
    effort += _EFFORT_PER_CELL_EXAMINED * ports.cells_examined
    moves, is_level = _trade(grid, rules, key, ports.table, ports.order, steps)
    return Outcome(moves, is_level, effort)


@kernel
def _trade(
    grid: Grid, rules: Rules, key: Word, ports: Ports, order: Indices, steps: int
) -> tuple[int, bool]:
    """Trade in every vessel. Returns the number of cells carried, and whether all was level."""
    moves = 0
    is_level = True
    start = signed(0)
    while start < order.size:
        end = _end_of_group(ports, order, start, signed(COVER))
        its_moves, it_is_level = _trade_in_vessel(grid, rules, key, ports, order[start:end], steps)
        moves += its_moves
        is_level &= it_is_level
        start = end
    return moves, is_level


@inline
def _trade_in_vessel(
    grid: Grid, rules: Rules, key: Word, ports: Ports, vessel: Indices, steps: int
) -> tuple[int, bool]:
    """Carry cells from a vessel's highest donors to its lowest receivers, a tier at a time.

    `vessel` lists its donors from the highest, and then its receivers from the lowest. A **tier**
    is the receivers of one head. Within a head, the donors farthest from the middle go first and
    the receivers nearest to it, so that no specks are left.

    Returns the number of cells carried, and whether the vessel was level.
    """
    donors_end = _end_of_group(ports, vessel, signed(0), signed(ROLE))
    cover = ports[COVER, vessel[0]]
    highest_head = -ports[HEAD, vessel[0]]
    liquid = get(grid, ports[CELL, vessel[0]])
    traits = rules.traits[liquid & MATERIAL]
    # If its top has been carried off by the trade of another vessel, this one waits.
    if traits["flow"] == 0 or not is_resting(liquid):
        return 0, True

    moves = 0
    is_level = True
    donor = 0
    tier = donors_end
    while donor < donors_end and tier < vessel.size:
        donor_head = -ports[HEAD, vessel[donor]]
        tier_head = ports[HEAD, vessel[tier]]
        if tier_head >= donor_head:
            break
        is_level = False

        tier_end = _end_of_group(ports, vessel, tier, signed(HEAD))
        depth_times_steps = steps * (highest_head - tier_head) / traits["density"]
        share = min(depth_times_steps / _FULL_FLOW_DEPTH, 1.0)
        wanted = share * (tier_end - tier)
        if tier == donors_end:  # The lowest tier wants a whole cell, or the end would be slow.
            wanted = max(wanted, 1.0)
        # A liquid that flows slowly gets less, and the fraction is rounded by chance.
        luck = roll(key, ports[CELL, vessel[tier]])
        quota = int(((wanted * traits["flow"]) + luck) / CERTAIN)

        for receiver in range(tier, tier + min(quota, donors_end - donor)):
            source = ports[CELL, vessel[donor]]
            target = ports[CELL, vessel[receiver]]
            moves += _carry(grid, rules, liquid, source, target, cover)
            donor += 1
        tier = tier_end
    return moves, is_level


@inline
def _end_of_group(ports: Ports, order: Indices, start: int, last_row: int) -> int:
    """The place in `order` where the group of ports that begins at `start` ends.

    The ports of a group agree in every row of the table, up to and including `last_row`.
    """
    for end in range(start, order.size):
        for row in range(last_row + 1):
            if ports[row, order[end]] != ports[row, order[start]]:
                return end
    return order.size


@inline
def _carry(grid: Grid, rules: Rules, liquid: int, source: int, target: int, cover: int) -> bool:
    """Carry one cell from a donor to a receiver, and return whether that was still possible.

    Earlier trades may have changed either port, so both are measured afresh.
    """
    cell = get(grid, source)
    if not is_resting(cell) or (cell & MATERIAL) != (liquid & MATERIAL):
        return False

    # The cell will cross from the top of the donor's load to just above the receiver's.
    head_above_source, above_source_load = head_at(grid, rules, liquid, source - grid.stride, cover)
    source_head = head_above_source - rules.traits[liquid & MATERIAL]["density"]
    source_top = above_source_load + grid.stride
    target_head, target_top = head_at(grid, rules, liquid, target, cover)
    in_the_way = get(grid, target_top)
    if cover == OPEN_AIR:
        has_room = is_gas(in_the_way)
    else:
        has_room = is_resting(in_the_way) and can_enter(cell, in_the_way)
    if not has_room or target_head >= source_head:
        return False

    # The cell rises through its load, crosses, and sinks through the other load.
    for at in range(source, source_top, -grid.stride):
        move(grid, cell, at, at - grid.stride)
    move(grid, cell, source_top, target_top)
    for at in range(target_top, target, grid.stride):
        move(grid, cell, at, at + grid.stride)

    for top, bottom in ((source_top, source), (target_top, target)):
        x, top_y = place_of(grid, top)
        _, bottom_y = place_of(grid, bottom)
        wake(grid, x, top_y, bottom_y)
    return True
