"""The field, and the few things that can happen to an animal on it.

A cell is one number, an index into flat arrays that have a border of one cell all round. The border
is a barrier, so a look at a cell's eight neighbours needs no test for the edge.

Kernels index with an unsigned `Word`, which spares Numba's test for a negative index and lets their
loops be vectorised.
"""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline
from gridarium.rabbits.engine.animal import MOVED, NONE, SLOTS_PER_CELL, Species
from gridarium.rabbits.species.table import FARTHEST_REACH

GRASS_UNITS = 100_000
"""Grass is counted in whole small units, so that ten times 0.1 is exactly a meal of 1."""

# A cell's **crowd** has two bits for the count of each species, and above those its ground.
BITS_PER_SPECIES = 2
COUNT = 0b11
ANIMALS = 0x0FFF
BARRIER = 1 << 12
BURROW = 1 << 13
POOR = 1 << 14
FENCED = 1 << 15
"""A barrier is a fence, and not water."""
GROUND = BARRIER | BURROW | POOR | FENCED
BORDER = BARRIER | POOR

NOWHERE = 0  # This cell is a corner of the border.

PATCH_SIDE = (2 * FARTHEST_REACH) + 1

# A cell has eight sides, numbered clockwise from the top left. These are the steps to each.
SIDES = 8
ACROSS = np.array([-1, 0, 1, 1, 1, 0, -1, -1])
DOWN = np.array([-1, -1, -1, 0, 1, 1, 1, 0])

_Item = TypeVar("_Item", bound=np.generic)


class Field(NamedTuple):
    """The ground that all species share."""

    width: int
    height: int
    stride: int
    """The distance from a cell to the one below."""
    wraps: bool
    has_obstacles: bool
    """Whether it has any barrier or burrow, or edges that wrap."""

    # Each of these has an item for every cell.
    slots: NDArray[np.int64]
    """The animals, indexed [species, slot, cell]. Either of a cell's two slots may be empty."""
    grass: NDArray[np.int32]
    crowd: NDArray[np.uint16]
    """What is in each cell. It is all that an animal reads when it looks around."""
    clearance: NDArray[np.uint8]
    """How far the nearest obstacle is, if the field has any."""
    marks: NDArray[np.uint8]
    queue: NDArray[np.int32]
    """These two are room for a phase to list the cells to visit, as `visiting.py` explains."""

    # These are room for `surroundings.py` and `fleeing.py` to work in.
    reached: NDArray[np.int32]
    offsets: NDArray[np.int32]
    threats: NDArray[np.int32]

    next_id: NDArray[np.int64]
    """The id of the next animal to be born. It has one item, so that a kernel can change it."""


def new_field(width: int, height: int, species_count: int, wraps: bool) -> Field:
    """A meadow with no grass and no animals. An array takes no memory until it is written to."""
    stride = width + 2
    cells = stride * (height + 2)
    field = Field(
        width,
        height,
        stride,
        wraps,
        has_obstacles=False,
        slots=np.zeros((species_count, SLOTS_PER_CELL, cells), np.int64),
        grass=np.zeros(cells, np.int32),
        crowd=np.full(cells, BORDER, np.uint16),
        clearance=np.zeros(cells, np.uint8),
        marks=np.zeros(cells, np.uint8),
        queue=np.zeros(cells, np.int32),
        reached=np.zeros(PATCH_SIDE**2, np.int32),
        offsets=np.zeros(PATCH_SIDE**2, np.int32),
        threats=np.zeros((PATCH_SIDE**2, 2), np.int32),
        next_id=np.ones(1, np.int64),
    )
    as_grid(field, field.crowd)[:] = 0
    return field


def as_grid(field: Field, array: NDArray[_Item]) -> NDArray[_Item]:
    """A view of one of the field's arrays, without the border: [y, x], or [y, x, slot]."""
    cell_first = array.T
    with_border = cell_first.reshape(field.height + 2, field.stride, *cell_first.shape[1:])
    return with_border[1:-1, 1:-1]


@inline
def cell_at(field: Field, x: int, y: int) -> int:
    return ((y + 1) * field.stride) + (x + 1)


@inline
def place_of(field: Field, cell: int) -> tuple[int, int]:
    """The x and y of a cell."""
    # A division is quicker in 32 unsigned bits.
    row = signed(np.uint32(cell) // np.uint32(field.stride))
    column = cell - (row * field.stride)
    return column - 1, row - 1


@inline
def neighbor(field: Field, cell: int, side: int) -> int:
    return cell + (signed(DOWN[side]) * field.stride) + signed(ACROSS[side])


@inline
def neighbor_past_edges(field: Field, cell: int, side: int) -> int:
    """Like `neighbor`, but if the edges wrap it is never in the border."""
    other = neighbor(field, cell, side)
    if not field.wraps or crowd_at(field, other) != BORDER:
        return other
    x, y = place_of(field, other)
    return cell_at(field, x % field.width, y % field.height)


@inline
def crowd_at(field: Field, cell: int) -> int:
    return signed(field.crowd[Word(cell)])


@inline
def grass_at(field: Field, cell: int) -> int:
    return signed(field.grass[Word(cell)])


@inline
def has_room(species: Species, crowd: int, movers: int) -> bool:
    """Whether a cell has free slots for this many more of a species."""
    return (crowd & species.own) <= (SLOTS_PER_CELL - movers) * species.weight


@inline
def animals_at(field: Field, number: int, cell: int) -> tuple[int, int]:
    """What is in a cell's two slots for the species of this number."""
    slots = field.slots
    return signed(slots[Word(number), 0, Word(cell)]), signed(slots[Word(number), 1, Word(cell)])


@inline
def put(field: Field, number: int, cell: int, one: int, other: int) -> int:
    """Replace a cell's animals of one species, and return how many more it now holds."""
    old_one, old_other = animals_at(field, number, cell)
    count_before = (old_one != NONE) + (old_other != NONE)
    count_after = (one != NONE) + (other != NONE)
    change = count_after - count_before
    field.slots[Word(number), 0, Word(cell)] = one
    field.slots[Word(number), 1, Word(cell)] = other
    field.crowd[Word(cell)] += change << (number * BITS_PER_SPECIES)
    return change


@inline
def move_couple(field: Field, species: Species, cell: int, to: int) -> None:
    """Move both animals of a cell to one that has none of their species."""
    slots = field.slots
    number = Word(species.number)
    for slot in range(SLOTS_PER_CELL):
        slots[number, Word(slot), Word(to)] = slots[number, Word(slot), Word(cell)] | MOVED
        slots[number, Word(slot), Word(cell)] = NONE
    field.crowd[Word(cell)] -= SLOTS_PER_CELL * species.weight
    field.crowd[Word(to)] += SLOTS_PER_CELL * species.weight


@inline
def move_one(field: Field, species: Species, cell: int, slot: int, to: int) -> None:
    """Move the animal in one slot to a cell that has a free slot."""
    slots = field.slots
    number = Word(species.number)
    here = Word(cell)
    there = Word(to)
    free_slot = 0 if slots[number, 0, there] == NONE else 1
    slots[number, Word(free_slot), there] = slots[number, Word(slot), here] | MOVED
    slots[number, Word(slot), here] = NONE
    field.crowd[here] -= species.weight
    field.crowd[there] += species.weight
