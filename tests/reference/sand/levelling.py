"""Levelling, with bodies found by flooding. The engine's `ports.py` explains the terms."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, pairwise

from tests.reference.sand.dice import CERTAIN, roll
from tests.reference.sand.grid import SIDES, beside

OPEN_AIR = -1


@dataclass
class Port:
    place: tuple[int, int]
    head: int
    distance: int
    """From the middle of the body's top row."""


def in_reading_order(places):
    return sorted(places, key=lambda place: (place[1], place[0]))


def flood(materials):
    """Each set of touching places of one material, in reading order. `materials` is by place."""
    unseen = set(materials)
    for start in in_reading_order(materials):
        if start not in unseen:
            continue
        unseen.remove(start)
        body = [start]
        for place in body:  # The list grows as the flood spreads.
            for side in SIDES:
                other = beside(place, side)
                if other in unseen and materials[other] == materials[start]:
                    unseen.remove(other)
                    body.append(other)
        yield in_reading_order(body)


def level(grid, key, steps):
    """Do the levelling of this many steps, and say how many cells it carried."""
    resting = {
        place: cell.name for place, cell in grid.cells.items() if cell.is_liquid and cell.is_resting
    }
    bodies = list(flood(resting))
    body_at = {place: number for number, body in enumerate(bodies) for place in body}

    donors = defaultdict(list)
    receivers = defaultdict(list)
    for number, body in enumerate(bodies):
        for cover, donor, receiver in ports_of(grid, body, body_at):
            if donor:
                donors[number, cover].append(donor)
            if receiver:
                receivers[number, cover].append(receiver)

    moves = 0
    for vessel in sorted(donors):
        _, cover = vessel
        moves += trade(grid, key, steps, cover, donors[vessel], receivers[vessel])
    return moves


def ports_of(grid, body, body_at):
    """For each spot around a body and each of its covers: the cover, a donor and a receiver."""
    liquid = grid[body[0]]
    _, top_y = body[0]
    top_xs = [x for x, y in body if y == top_y]
    for place in body:
        for side in ("left", "above", "right"):
            entry = beside(place, side)
            neighbor_body = body_at.get(entry, OPEN_AIR)
            is_over_top_row = entry[1] < top_y
            if neighbor_body == body_at[place]:
                continue
            if not is_port(grid, liquid, entry, side, is_over_top_row):
                continue
            distance = abs((2 * entry[0]) - min(top_xs) - max(top_xs))
            for cover in {OPEN_AIR, neighbor_body}:
                head, above_load = head_at(grid, liquid, entry, cover)
                has_room = cover != OPEN_AIR or grid[above_load].is_gas
                has_lid = is_over_top_row and grid[above_load].is_solid
                can_give = side == "above" and (has_room or has_lid)
                donor = Port(place, head - density(liquid), distance) if can_give else None
                receiver = Port(entry, head, distance) if has_room else None
                yield cover, donor, receiver


def is_port(grid, liquid, entry, side, is_over_top_row):
    cell = grid[entry]
    floor = grid[beside(entry, "below")]
    if cell.is_solid:
        return is_over_top_row
    has_own_floor = floor.name != liquid.name and not floor.moved and not liquid.can_enter(floor)
    if side != "above" and not has_own_floor:
        return False
    return not is_in_bubble(grid, entry) and (cell.is_gas or liquid.outweighs(cell))


def is_in_bubble(grid, place):
    """Whether up to six cells of gas, from this one up, have a powder or liquid on them."""
    x, y = place
    for height in range(7):
        cell = grid[x, y - height]
        if cell.is_air or not cell.is_gas:
            return height > 0 and cell.is_loose
    return False


def density(cell):
    return round(1000 * cell.kind.density)


def head_at(grid, liquid, place, cover):
    """The head of a liquid if it stood in a place, and the first place above its load there."""
    x, y = place
    head = -y * density(liquid)
    while cover == OPEN_AIR and grid[x, y].is_resting and liquid.outweighs(grid[x, y]):
        head += density(grid[x, y])
        y -= 1
    return head, (x, y)


def trade(grid, key, steps, cover, donors, receivers):
    """Carry cells from one vessel's highest donors to its lowest receivers, and say how many."""
    donors = sorted(donors, key=lambda port: (-port.head, -port.distance))
    receivers = sorted(receivers, key=lambda port: (port.head, port.distance))
    highest = donors[0].head
    liquid = grid[donors[0].place]
    if not liquid.is_resting:
        return 0

    moves = 0
    for head, ports in groupby(receivers, key=lambda port: port.head):
        tier = list(ports)
        if not donors or head >= donors[0].head:
            break
        depth_times_steps = steps * (highest - head) / density(liquid)
        wanted = min(depth_times_steps / 16, 1) * len(tier)
        if head == receivers[0].head:
            wanted = max(wanted, 1)
        luck = roll(key, grid.index(*tier[0].place))
        quota = int(((wanted * liquid.flow) + luck) / CERTAIN)
        for receiver in tier[: min(quota, len(donors))]:
            moves += carry(grid, liquid, donors.pop(0).place, receiver.place, cover)
    return moves


def carry(grid, liquid, source, target, cover):
    """Carry one cell if that still lowers it, and say whether it did."""
    source_x, source_y = source
    target_x, target_y = target
    high, (_, source_top) = head_at(grid, liquid, beside(source, "above"), cover)
    low, (_, target_top) = head_at(grid, liquid, target, cover)
    in_the_way = grid[target_x, target_top]
    if cover == OPEN_AIR:
        has_room = in_the_way.is_gas
    else:
        has_room = in_the_way.is_resting and liquid.can_enter(in_the_way)
    is_still_there = grid[source].is_resting and grid[source].name == liquid.name
    if not (is_still_there and has_room and low < high - density(liquid)):
        return False

    up_through_load = [(source_x, y) for y in range(source_y, source_top, -1)]
    down_through_load = [(target_x, y) for y in range(target_top, target_y + 1)]
    path = up_through_load + down_through_load
    if cover != OPEN_AIR:
        grid.events["levelling under a lighter body"] += 1
    elif len(path) > 2:
        grid.events["levelling under a load"] += 1
    elif grid[source_x, source_top].is_solid:
        grid.events["levelling from under a lid"] += 1
    else:
        grid.events["levelling"] += 1
    for here, there in pairwise(path):
        grid.move(here, there)
    return True


def unevenness(ids, material):
    """The most by which the open surface of any one body of a material varies in height."""
    ys, xs = (ids == material).nonzero()
    places = zip(xs.tolist(), ys.tolist(), strict=True)
    most = 0
    for body in flood(dict.fromkeys(places, material)):
        surface = [y for x, y in body if y > 0 and ids[y - 1, x] == 0]
        if surface:
            most = max(most, max(surface) - min(surface))
    return most
