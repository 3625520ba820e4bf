"""Which cells an animal can reach, or see, in so many steps.

Those cells are its **patch**, and each is known by how far across and down it lies. In the open a
patch is a plain square. Near a barrier, a burrow or an edge that wraps, it is found by walking
outwards a step at a time. A step may be diagonal, but not between two cells that are both barred,
or a slanting fence would leak.
"""

from typing import NamedTuple

from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline, kernel, subroutine
from gridarium.rabbits.engine.field import (
    ACROSS,
    BARRIER,
    BURROW,
    DOWN,
    NOWHERE,
    PATCH_SIDE,
    SIDES,
    Field,
    cell_at,
    crowd_at,
    neighbor,
    neighbor_past_edges,
    place_of,
)

_MIDDLE = (PATCH_SIDE**2) // 2
"""Where a patch's own cell is, in `Field.reached`."""
_FAR = 250


class Patch(NamedTuple):
    """The cells within reach of one. It lasts only until the next is made."""

    cell: int
    is_open: bool
    left: int
    """How far across it begins and ends, and how far down. The ends are included."""
    right: int
    top: int
    bottom: int


@inline
def is_in_the_open(field: Field, cell: int, reach: int) -> bool:
    return (not field.has_obstacles) or bool(field.clearance[Word(cell)] > reach)


@inline
def patch_around(field: Field, barred: int, cell: int, reach: int) -> Patch:
    if not is_in_the_open(field, cell, reach):
        _walk_out(field, barred, cell, reach)
        return Patch(cell, False, -reach, reach, -reach, reach)
    x, y = place_of(field, cell)
    right = min(reach, field.width - 1 - x)
    bottom = min(reach, field.height - 1 - y)
    return Patch(cell, True, -min(reach, x), right, -min(reach, y), bottom)


@inline
def cell_in(field: Field, patch: Patch, across: int, down: int) -> int:
    """One of a patch's cells. If it cannot be reached it is `NOWHERE`, which is a barrier."""
    if patch.is_open:
        return patch.cell + (down * field.stride) + across
    return signed(field.reached[Word(_MIDDLE + (down * PATCH_SIDE) + across)])


@subroutine
def _walk_out(field: Field, barred: int, start: int, reach: int) -> None:
    """Fill in `Field.reached`, with the cell at each place that so many steps can get to."""
    reached = field.reached
    for down in range(-reach, reach + 1):
        for across in range(-reach, reach + 1):
            reached[Word(_MIDDLE + (down * PATCH_SIDE) + across)] = NOWHERE
    reached[_MIDDLE] = start

    places = field.offsets
    places[0] = _MIDDLE
    done = 0
    count = 1
    for _ in range(reach):
        newest = range(done, count)
        done = count
        for index in newest:
            place = places[Word(index)]
            cell = signed(reached[Word(place)])
            for side in range(SIDES):
                next_place = Word(place + (DOWN[side] * PATCH_SIDE) + ACROSS[side])
                if reached[next_place] != NOWHERE:
                    continue
                next_cell = step_from(field, barred, cell, side)
                if next_cell != NOWHERE:
                    reached[next_place] = next_cell
                    places[Word(count)] = next_place
                    count += 1


@inline
def step_from(field: Field, barred: int, cell: int, side: int) -> int:
    """The neighbour on one side of a cell, or `NOWHERE` if that step cannot be taken."""
    to = neighbor_past_edges(field, cell, side)
    if crowd_at(field, to) & barred:
        return NOWHERE
    is_diagonal = side % 2 == 0
    if is_diagonal:
        before = neighbor_past_edges(field, cell, (side + SIDES - 1) % SIDES)
        after = neighbor_past_edges(field, cell, side + 1)
        if (crowd_at(field, before) & barred) and (crowd_at(field, after) & barred):
            return NOWHERE
    return to


@kernel
def measure_clearances(field: Field) -> bool:
    """Fill in `Field.clearance`, and return whether there are any obstacles."""
    clearance = field.clearance
    clearance[:] = _FAR
    has_obstacles = False
    # Each cell learns from the four neighbours that have been passed, on the way down and back up.
    for y in range(field.height):
        for x in range(field.width):
            cell = cell_at(field, x, y)
            is_on_the_rim = min(x, y, field.width - 1 - x, field.height - 1 - y) == 0
            if _is_obstacle(crowd_at(field, cell)) or (field.wraps and is_on_the_rim):
                clearance[cell] = 0
                has_obstacles = True
            for side in (7, 0, 1, 2):
                clearance[cell] = min(clearance[cell], clearance[neighbor(field, cell, side)] + 1)
    for y in range(field.height - 1, -1, -1):
        for x in range(field.width - 1, -1, -1):
            cell = cell_at(field, x, y)
            for side in (3, 4, 5, 6):
                clearance[cell] = min(clearance[cell], clearance[neighbor(field, cell, side)] + 1)
    return has_obstacles


@inline
def _is_obstacle(crowd: int) -> bool:
    return (crowd & (BARRIER | BURROW)) != 0
