"""The field, and the few things that can happen to an animal on it.

A cell is one number, an index into flat arrays that have a border of one cell all round. The border
counts as occupied, so a look at a cell's eight neighbours needs no test for the edge.

Kernels index with an unsigned `Word`, which spares Numba's test for a negative index and lets their
loops be vectorised.
"""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline
from gridarium.rabbits.animal import (
    FEMALE,
    HEALTH_POINT,
    MOVED,
    NONE,
    SLOTS_PER_CELL,
    Slots,
    Species,
)

GRASS_UNITS = 100_000
"""Grass is counted in whole small units, so that ten times 0.1 is exactly a meal of 1."""

# A cell's crowd is the sum of these weights, over all that is in it.
EMPTY = 0
RABBIT = 1
FOX = 4
BORDER = 16
# These masks pick out one species' part of a crowd.
RABBITS = 0b0011
FOXES = 0b1100

# A cell has eight sides, numbered clockwise from the top left. These are the steps to each.
SIDES = 8
_ACROSS = np.array([-1, 0, 1, 1, 1, 0, -1, -1])
_DOWN = np.array([-1, -1, -1, 0, 1, 1, 1, 0])

_Item = TypeVar("_Item", bound=np.generic)


class Field(NamedTuple):
    """The ground that both species share. Each array has an item for every cell."""

    width: int
    height: int
    stride: int
    """The distance from a cell to the one below."""
    grass: NDArray[np.int32]
    crowd: NDArray[np.uint8]
    """Who is in each cell, in one byte. It is all that an animal reads when it looks around."""
    queue: NDArray[np.int32]
    """Room for a phase to list the cells that it has to visit, as `visiting.py` explains."""


def new_field(width: int, height: int) -> Field:
    """A field with no grass and no animals."""
    stride = width + 2
    cells = stride * (height + 2)
    field = Field(
        width,
        height,
        stride,
        grass=np.zeros(cells, np.int32),
        crowd=np.full(cells, BORDER, np.uint8),
        queue=np.zeros(cells, np.int32),
    )
    as_grid(field, field.crowd)[:] = EMPTY
    return field


def new_slots(field: Field) -> Slots:
    return np.zeros((SLOTS_PER_CELL, field.crowd.size), np.int32)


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
    return cell + (signed(_DOWN[side]) * field.stride) + signed(_ACROSS[side])


@inline
def crowd_at(field: Field, cell: int) -> int:
    return signed(field.crowd[Word(cell)])


@inline
def grass_at(field: Field, cell: int) -> int:
    return signed(field.grass[Word(cell)])


@inline
def animals_at(species: Species, cell: int) -> tuple[int, int]:
    """What is in a cell's two slots."""
    return signed(species.slots[0, Word(cell)]), signed(species.slots[1, Word(cell)])


@inline
def put(field: Field, species: Species, cell: int, one: int, other: int) -> int:
    """Replace a cell's animals of one species, and return how many more it now holds."""
    old_one, old_other = animals_at(species, cell)
    count_before = (old_one != NONE) + (old_other != NONE)
    count_after = (one != NONE) + (other != NONE)
    change = count_after - count_before
    species.slots[0, Word(cell)] = one
    species.slots[1, Word(cell)] = other
    field.crowd[Word(cell)] += change * species.weight
    return change


@inline
def put_new_pair(field: Field, species: Species, cell: int) -> int:
    """Put a newborn male and female in an empty cell, and return how many animals that adds."""
    male = species.full_health * HEALTH_POINT
    return put(field, species, cell, male, male | FEMALE)


@inline
def move_couple(field: Field, species: Species, cell: int, to: int) -> None:
    """Move both animals of a cell to one that has none of their species."""
    one, other = animals_at(species, cell)
    put(field, species, cell, signed(NONE), signed(NONE))
    put(field, species, to, one | MOVED, other | MOVED)


@inline
def move_one(field: Field, species: Species, cell: int, slot: int, to: int) -> None:
    """Move the animal in one slot to a cell that has a free slot."""
    slots = species.slots
    here = Word(cell)
    there = Word(to)
    free_slot = 0 if slots[0, there] == NONE else 1
    slots[Word(free_slot), there] = slots[Word(slot), here] | MOVED
    slots[Word(slot), here] = NONE
    field.crowd[here] -= species.weight
    field.crowd[there] += species.weight
