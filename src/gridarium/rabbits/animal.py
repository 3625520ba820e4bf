"""An animal is one 32-bit number, so that moving it is a single copy. 0 is no animal.

bits 0-11    age
bits 12-19   health, at least 1
bits 20-27   rest: set to its top by a fox's litter, and one less each turn after
bit 28       female
bit 29       has moved this turn
bit 30       has eaten this turn

"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.kernel import inline

Slots = NDArray[np.int32]
"""Indexed [slot, cell]. A cell has two slots for a species, and either may be empty."""

NONE = 0
AGE = 0xFFF
HEALTH_POINT = 1 << 12
HEALTH = 0xFF * HEALTH_POINT
REST_TURN = 1 << 20
REST = 0xFF * REST_TURN
FEMALE = 1 << 28
MOVED = 1 << 29
ATE = 1 << 30


class Species(NamedTuple):
    """All the animals of one kind, and the terms of their lives."""

    slots: Slots
    weight: int
    """What one of them adds to `Field.crowd`."""
    youth: int
    last_fertile_age: int
    lifespan: int
    full_health: int


@inline
def health_of(animal: int) -> int:
    return (animal & HEALTH) >> 12


@inline
def turns_since_litter(fox: int) -> int:
    """At most 255, which also stands for never."""
    return (~fox & REST) >> 20


@inline
def a_turn_older(animal: int) -> int:
    return (animal & ~(MOVED | ATE)) + 1 - (REST_TURN if animal & REST else 0)


@inline
def healed(species: Species, animal: int) -> int:
    return animal + (HEALTH_POINT if health_of(animal) < species.full_health else 0)


@inline
def weakened(animal: int) -> int:
    """With one health less, or no animal if that was its last."""
    return animal - HEALTH_POINT if health_of(animal) > 1 else NONE


@inline
def is_fertile(species: Species, animal: int) -> bool:
    return (animal & AGE > species.youth) & (animal & AGE <= species.last_fertile_age)


@inline
def is_couple(one: int, other: int) -> bool:
    return (one != NONE) & (other != NONE) & ((one ^ other) & FEMALE != 0)


@inline
def is_fertile_couple(species: Species, one: int, other: int) -> bool:
    return is_couple(one, other) & is_fertile(species, one) & is_fertile(species, other)


@inline
def may_move(animal: int) -> bool:
    return animal != NONE and not animal & MOVED
