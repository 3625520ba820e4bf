"""One rabbit or fox, packed into 32 bits so that moving it is a single copy.

    bits 0-11    age
    bits 12-19   health, at least 1
    bits 20-27   rest: set to its top by a fox's litter, and one less each turn after
    bit 28       female
    bit 29       has moved this turn
    bit 30       has eaten this turn

The number 0 is no animal. Conditions here are joined with `&`, for the reason in `phases.py`.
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

FEMALE = 1 << 28
MOVED = 1 << 29
ATE = 1 << 30

SLOTS_PER_CELL = 2
Slots = NDArray[np.int32]
"""The animals of one species, indexed [slot, cell]. Either of a cell's slots may be empty."""


class Species(NamedTuple):
    """All the animals of one kind, and the terms of their lives."""

    slots: Slots
    weight: int
    """What one of them adds to `Field.crowd`."""
    youth: int
    """The last age at which one is too young to breed."""
    last_fertile_age: int
    lifespan: int
    """The age at which one dies."""
    full_health: int


@inline
def health_of(animal: int) -> int:
    return (animal & HEALTH) >> HEALTH_SHIFT


@inline
def turns_since_litter(fox: int) -> int:
    """How many turns ago a fox had its last litter. The most is 255, which also means never."""
    rest = (fox & REST) >> _REST_SHIFT
    return _TOP_REST - rest


@inline
def a_turn_older(animal: int) -> int:
    """The animal as a new turn finds it: older, more rested, and yet to move or eat."""
    older = (animal & ~(MOVED | ATE)) + 1
    return older - _REST_TURN if animal & REST else older


@inline
def healed(species: Species, animal: int) -> int:
    """The animal with one more point of health, unless its health is full."""
    gain = HEALTH_POINT if health_of(animal) < species.full_health else 0
    return animal + gain


@inline
def weakened(animal: int) -> int:
    """The animal with one point of health less, or no animal if that was its last."""
    return animal - HEALTH_POINT if health_of(animal) > 1 else NONE


@inline
def is_young(species: Species, animal: int) -> bool:
    return (animal != NONE) & ((animal & AGE) <= species.youth)


@inline
def is_fertile(species: Species, animal: int) -> bool:
    age = animal & AGE
    return (age > species.youth) & (age <= species.last_fertile_age)


@inline
def is_couple(one: int, other: int) -> bool:
    """Whether two slots hold a male and a female."""
    sexes_differ = ((one ^ other) & FEMALE) != 0
    return (one != NONE) & (other != NONE) & sexes_differ


@inline
def is_fertile_couple(species: Species, one: int, other: int) -> bool:
    return is_couple(one, other) & is_fertile(species, one) & is_fertile(species, other)


@inline
def may_move(animal: int) -> bool:
    """Whether a slot holds an animal that has not yet moved in this turn."""
    return animal != NONE and (animal & MOVED) == 0
