"""Carrying cells from a body's high donors to its low receivers.

A **vessel** is a set of ports that may trade: those of one body that have the same cover. Trading
under the air levels a surface, and trading under a lighter body flattens the line between the two.
"""

import math

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.sand.sandbox.cell import MATERIAL, can_enter, is_air, is_gas, is_resting
from gridarium.sand.sandbox.dice import CERTAIN, roll
from gridarium.sand.sandbox.grid import Grid, get, move, place_of, wake
from gridarium.sand.sandbox.levelling.ports import (
    ANY_AIR,
    BODY,
    CELL,
    COVER,
    DONOR,
    HEAD,
    OPEN_AIR,
    ROLE,
    Ports,
    density_of,
    head_at,
    is_air_cover,
)
from gridarium.sand.sandbox.rules import Rules

_FULL_FLOW_DEPTH = 16
"""Receivers this far below the highest donor all fill in one step, and nearer ones only in part."""
_FULL_OUTFLOW_DEPTH = 100
"""The same for mouths. Nearer ones fill by the square root of the depth, as Torricelli found."""


@kernel
def trade(
    grid: Grid, rules: Rules, key: Word, ports: Ports, order: Indices, steps: int
) -> tuple[int, bool]:
    """Trade in every vessel. Returns the number of cells carried, and whether all was level."""
    moves = 0
    is_level = True
    start = signed(0)
    while start < order.size:
        end = _end_of_group(ports, order, start, signed(COVER))
        if not _is_vented(ports, order, end):
            vessel = order[start:end]
            its_moves, it_is_level = _trade_in_vessel(grid, rules, key, ports, vessel, steps)
            moves += its_moves
            is_level &= it_is_level
        start = end
    return moves, is_level


@inline
def _is_vented(ports: Ports, order: Indices, end: int) -> bool:
    """Whether the vessel that ends here is one of bubbles, in a body that needs none.

    Air does not bubble in through mouths that all lie below a surface in the open air.
    """
    highest_mouth = order[end - 1]
    if ports[COVER, highest_mouth] != ANY_AIR:
        return False
    for port in order[end:]:
        if ports[BODY, port] != ports[BODY, highest_mouth]:
            break
        if ports[COVER, port] == OPEN_AIR and ports[ROLE, port] == DONOR:
            return bool(-ports[HEAD, port] > ports[HEAD, highest_mouth])
    return False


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
    if ports[ROLE, vessel[0]] != DONOR:
        return 0, True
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
        depth = (highest_head - tier_head) / traits["density"]
        if _is_under(grid, ports[CELL, vessel[tier]], liquid):
            wanted = min(steps * math.sqrt(depth / _FULL_OUTFLOW_DEPTH), 1.0) * (tier_end - tier)
        else:
            wanted = min(steps * depth / _FULL_FLOW_DEPTH, 1.0) * (tier_end - tier)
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
def _is_under(grid: Grid, receiver: int, liquid: int) -> bool:
    """Whether a receiver hangs under a liquid, as a mouth's does."""
    above = get(grid, receiver - grid.stride)
    return bool(is_air(get(grid, receiver)) and (above & MATERIAL) == (liquid & MATERIAL))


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
    source_head = head_above_source - density_of(rules, liquid)
    source_top = above_source_load + grid.stride
    target_head, target_top = head_at(grid, rules, liquid, target, cover)
    in_the_way = get(grid, target_top)
    if is_air_cover(cover):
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
