"""The field, and the few things that can happen to an animal on it.

A cell is one number, an index into flat arrays that have a border of one cell all round. The border
counts as occupied, so a look at a cell's eight neighbours needs no test for the edge.
"""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline
from gridarium.rabbits.animal import FEMALE, HEALTH_POINT, MOVED, NONE, Slots, Species

GRASS_UNITS = 100_000
"""Grass is counted in whole small units, so that ten times 0.1 is exactly a meal of 1."""

# `Field.crowd` sums these for each cell.
EMPTY = 0
RABBIT, RABBITS = 1, 0b0011
FOX, FOXES = 4, 0b1100
BORDER = 16

# The eight sides of a cell, clockwise from the top left.
_ACROSS = np.array([-1, 0, 1, 1, 1, 0, -1, -1])
_DOWN = np.array([-1, -1, -1, 0, 1, 1, 1, 0])

Item = TypeVar("Item", bound=np.generic)


class Field(NamedTuple):
    width: int
    height: int
    grass: NDArray[np.int32]
    crowd: NDArray[np.uint8]
    """Who is in each cell, in one byte: what the animals look at when they look around."""
    queue: NDArray[np.int32]
    """Where a phase marks the cells that it has to visit, and then lines them up."""


def new_field(width: int, height: int) -> Field:
    cells = (width + 2) * (height + 2)
    grass, crowd = np.zeros(cells, np.int32), np.full(cells, BORDER, np.uint8)
    field = Field(width, height, grass, crowd, np.zeros(cells, np.int32))
    as_grid(field, crowd)[:] = EMPTY
    return field


def new_slots(field: Field) -> Slots:
    return np.zeros((2, field.crowd.size), np.int32)


def as_grid(field: Field, array: NDArray[Item]) -> NDArray[Item]:
    """A view of one of the field's arrays, without the border: [y, x], or [y, x, slot]."""
    return array.T.reshape(field.height + 2, field.width + 2, *array.shape[:-1])[1:-1, 1:-1]


@inline
def cell_at(field: Field, x: int, y: int) -> int:
    return (y + 1) * (field.width + 2) + x + 1


@inline
def place_of(field: Field, cell: int) -> tuple[int, int]:
    y = signed(np.uint32(cell) // np.uint32(field.width + 2))
    return cell - y * (field.width + 2) - 1, y - 1


@inline
def neighbor(field: Field, cell: int, side: int) -> int:
    return cell + signed(_DOWN[side]) * (field.width + 2) + signed(_ACROSS[side])


@inline
def crowd_at(field: Field, cell: int) -> int:
    # An unsigned index spares the test for a negative one, and lets loops be vectorised.
    return signed(field.crowd[Word(cell)])


@inline
def grass_at(field: Field, cell: int) -> int:
    return signed(field.grass[Word(cell)])


@inline
def both(species: Species, cell: int) -> tuple[int, int]:
    return signed(species.slots[0, Word(cell)]), signed(species.slots[1, Word(cell)])


@inline
def put(field: Field, species: Species, cell: int, one: int, other: int) -> int:
    """Replace a cell's animals of one species, and say how many more it now holds."""
    old_one, old_other = both(species, cell)
    change = (one != NONE) + (other != NONE) - (old_one != NONE) - (old_other != NONE)
    species.slots[0, Word(cell)], species.slots[1, Word(cell)] = one, other
    field.crowd[Word(cell)] += change * species.weight
    return change


@inline
def put_new_pair(field: Field, species: Species, cell: int) -> int:
    male = species.full_health * HEALTH_POINT
    return put(field, species, cell, male, male | FEMALE)


@inline
def move_couple(field: Field, species: Species, cell: int, to: int) -> None:
    one, other = both(species, cell)
    put(field, species, cell, signed(NONE), signed(NONE))
    put(field, species, to, one | MOVED, other | MOVED)


@inline
def move_one(field: Field, species: Species, cell: int, slot: int, to: int) -> None:
    """`to` must have a free slot."""
    slots, here, there = species.slots, Word(cell), Word(to)
    slots[Word(slots[0, there] != NONE), there] = slots[Word(slot), here] | MOVED
    slots[Word(slot), here] = NONE
    field.crowd[here] -= species.weight
    field.crowd[there] += species.weight
