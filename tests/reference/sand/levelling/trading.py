"""Carrying cells from a body's high donors to its low receivers."""

import math
from itertools import groupby, pairwise

from tests.reference.sand.dice import CERTAIN, roll
from tests.reference.sand.grid import beside
from tests.reference.sand.levelling.ports import ANY_AIR, OPEN_AIR, head_at

FULL_FLOW_DEPTH = 16
FULL_OUTFLOW_DEPTH = 100


def trade(grid, key, steps, vessels):
    """Trade in each of a body's vessels, and say how many cells were carried."""
    moves = 0
    for cover in vessels.covers():
        if cover == ANY_AIR and is_vented(vessels):
            grid.events["vent"] += 1
            continue
        donors = vessels.highest_donors(cover)
        receivers = vessels.lowest_receivers(cover)
        if donors and receivers:
            moves += trade_in_vessel(grid, key, steps, cover, donors, receivers)
    return moves


def is_vented(vessels):
    """Whether a surface in the open air lies above every mouth, so that no air need bubble in."""
    highest_mouth = max(port.head for port in vessels.receivers[ANY_AIR])
    return any(port.head > highest_mouth for port in vessels.highest_donors(OPEN_AIR))


def trade_in_vessel(grid, key, steps, cover, donors, receivers):
    """Fill the receivers a tier at a time, the faster the deeper they lie."""
    highest = donors[0].head
    liquid = grid[donors[0].place]
    if not liquid.is_resting:
        return 0  # Another vessel has carried off this one's top.

    moves = 0
    for head, ports in groupby(receivers, key=lambda port: port.head):
        tier = list(ports)
        if not donors or head >= donors[0].head:
            break
        depth = (highest - head) / liquid.density
        if hangs_under(grid, tier[0].place, liquid):
            wanted = min(steps * math.sqrt(depth / FULL_OUTFLOW_DEPTH), 1) * len(tier)
        else:
            wanted = min(steps * depth / FULL_FLOW_DEPTH, 1) * len(tier)
            if head == receivers[0].head:
                wanted = max(wanted, 1)  # Or the last of the levelling would be slow.
        luck = roll(key, grid.index(*tier[0].place))
        quota = int(((wanted * liquid.flow) + luck) / CERTAIN)
        for receiver in tier[: min(quota, len(donors))]:
            moves += carry(grid, liquid, donors.pop(0).place, receiver.place, cover)
    return moves


def hangs_under(grid, place, liquid):
    return grid[place].is_air and grid[beside(place, "above")].name == liquid.name


def carry(grid, liquid, source, target, cover):
    """Carry one cell if that still lowers it, and say whether it did."""
    source_x, source_y = source
    target_x, target_y = target
    high, (_, source_top) = head_at(grid, liquid, beside(source, "above"), cover)
    low, (_, target_top) = head_at(grid, liquid, target, cover)
    in_the_way = grid[target_x, target_top]
    if cover.is_air:
        has_room = in_the_way.is_gas
    else:
        has_room = in_the_way.is_resting and liquid.can_enter(in_the_way)
    is_still_there = grid[source].is_resting and grid[source].name == liquid.name
    if not (is_still_there and has_room and low < high - liquid.density):
        return False

    up_through_load = [(source_x, y) for y in range(source_y, source_top, -1)]
    down_through_load = [(target_x, y) for y in range(target_top, target_y + 1)]
    path = up_through_load + down_through_load
    lid = grid[source_x, source_top]
    grid.events[f"levelling under {cover.kind}"] += 1
    grid.events["levelling under a load"] += len(path) > 2
    grid.events["levelling from under a solid"] += lid.is_solid
    grid.events["levelling from under a powder"] += lid.is_powder
    grid.events["outflow"] += hangs_under(grid, target, liquid)
    grid.events["backflow"] += lid.name == liquid.name and grid[beside(source, "below")].is_air
    for here, there in pairwise(path):
        grid.move(here, there)
    return True
