"""One animal, packed into 64 bits so that moving it is a single copy.

    bits 0-11    age
    bits 12-19   health, at least 1
    bits 20-27   rest: set to its top by a litter, and one less each turn after
    bit 28       female
    bit 29       has moved this turn
    bit 30       has eaten prey this turn
    bits 32-62   the row of its pair in its species' `Pedigree`

The number 0 is no animal.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.kernel import inline

NONE = 0

AGE = 0xFFF

HEALTH_SHIFT = 12
HEALTH = 0xFF << HEALTH_SHIFT
HEALTH_POINT = 1 << HEALTH_SHIFT

_REST_SHIFT = 20
_TOP_REST = 0xFF
REST = _TOP_REST << _REST_SHIFT
_REST_TURN = 1 << _REST_SHIFT

FEMALE_SHIFT = 28
FEMALE = 1 << FEMALE_SHIFT
MOVED = 1 << 29
ATE = 1 << 30

ROW_SHIFT = 32
STATE = (1 << ROW_SHIFT) - 1
"""All of an animal but its row."""

SLOTS_PER_CELL = 2


class Pedigree(NamedTuple):
    """A row for each pair that was born together. `pedigree.py` explains it."""

    first_ids: NDArray[np.int64]
    """The male's id. The female's is the next."""
    parents: NDArray[np.uint32]
    """For [row, sex], how far the parent's id is before the first id, or 0 if there is none."""
    genes: NDArray[np.float32]
    """For [row, sex, column], the value of an inherited trait."""
    rows_used: NDArray[np.int64]
    """This has one item, so that a kernel can change it."""


class Species(NamedTuple):
    """The terms on which the animals of one kind live."""

    number: int
    """Its place in the table."""
    weight: int
    """What one of them adds to `Field.crowd`."""
    # The next five are masks for a crowd.
    own: int
    prey: int
    threats: int
    barred: int
    """The ground that it cannot enter."""
    shelter: int
    """The ground that none of its threats can enter."""

    youth: int
    """The last age at which one is too young to breed."""
    last_fertile_age: int
    lifespan: int
    """The age at which one dies."""
    full_health: int
    sight: int
    longest_sight: int
    """The farthest that any of them can see, whatever its genes."""
    speed: int
    grazes: bool
    meal: int
    hunger: bool
    litter_gap: int
    litter_pairs: int
    litter_range: int

    inherits: bool
    traits: NDArray[np.void]
    """A record for each trait, as `traits.py` explains."""
    pedigree: Pedigree


@inline
def sex_of(animal: int) -> int:
    """0 for a male, and 1 for a female."""
    return (animal & FEMALE) >> FEMALE_SHIFT


@inline
def row_of(animal: int) -> int:
    return animal >> ROW_SHIFT


@inline
def health_of(animal: int) -> int:
    return (animal & HEALTH) >> HEALTH_SHIFT


@inline
def turns_since_litter(animal: int) -> int:
    """How many turns ago an animal had its last litter. The most is 255, which also means never."""
    rest = (animal & REST) >> _REST_SHIFT
    return _TOP_REST - rest


@inline
def a_turn_older(animal: int) -> int:
    """The animal as a new turn finds it: older, more rested, and yet to move or eat."""
    older = (animal & ~(MOVED | ATE)) + 1
    return older - _REST_TURN if animal & REST else older


@inline
def healed(species: Species, animal: int, is_fed: bool) -> int:
    """The animal with one more point of health if it is fed, unless its health is full."""
    gains = is_fed & (health_of(animal) < species.full_health)
    return animal + (gains * HEALTH_POINT)


@inline
def weakened(animal: int, points: int) -> int:
    """The animal with so many points of health less, or no animal if those were its last."""
    return animal - (points * HEALTH_POINT) if health_of(animal) > points else NONE


@inline
def is_couple(one: int, other: int) -> bool:
    """Whether two slots hold a male and a female."""
    sexes_differ = ((one ^ other) & FEMALE) != 0
    return (one != NONE) & (other != NONE) & sexes_differ


@inline
def may_move(animal: int) -> bool:
    """Whether a slot holds an animal that has not yet moved in this turn."""
    return animal != NONE and (animal & MOVED) == 0
