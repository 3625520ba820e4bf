"""Where an animal goes to get away from its threats, or from bare ground.

It takes the cell that is farthest from the threats that it can see, and of those the greenest.
`refuge` does that for any sight, speed and ground. `next_door` does the same much faster, for a
grazer in the open that sees and goes one cell, as a rabbit does.
"""

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import ZERO, Word, popcount, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.random import random_below, random_word
from gridarium.rabbits.engine.animal import SLOTS_PER_CELL, Species
from gridarium.rabbits.engine.field import (
    ANIMALS,
    NOWHERE,
    SIDES,
    Field,
    crowd_at,
    grass_at,
    has_room,
    neighbor,
)
from gridarium.rabbits.engine.surroundings import cell_in, patch_around

_SAFETY_SCORE = 1 << 31  # It is worth more than any grass.
_FARTHER_THAN_ANY = 128
_SHELTERED = 2 * _FARTHER_THAN_ANY**2

# A set of a cell's sides is a byte, with a bit for each side.
_ALL_SIDES = 0xFF
_THREE_TIMES_OVER = 0x010101
_STRAIGHT_SIDES = 0b10101010  # These are above, right, below and left.


@inline
def _shunned(species: Species, movers: int) -> int:
    """The mask of all that rules a cell out. A couple of grazers needs an empty one."""
    needs_it_empty = (movers == SLOTS_PER_CELL) & (species.prey == 0)
    return species.barred | (ANIMALS if needs_it_empty else species.threats)


@inline
def list_threats(field: Field, species: Species, cell: int, sight: int) -> int:
    """List in `Field.threats` where the other cells with a threat lie, and return how many."""
    patch = patch_around(field, species.barred, cell, sight)
    count = 0
    for down in range(patch.top, patch.bottom + 1):
        for across in range(patch.left, patch.right + 1):
            other = cell_in(field, patch, across, down)
            # To spare a branch, every cell is written, and the next overwrites a harmless one.
            field.threats[Word(count), 0] = across
            field.threats[Word(count), 1] = down
            count += ((crowd_at(field, other) & species.threats) != 0) & (other != cell)
    return count


@inline
def is_in_danger(species: Species, crowd: int, threat_count: int) -> bool:
    is_threatened = (threat_count > 0) | ((crowd & species.threats) != 0)
    return is_threatened & ((crowd & species.shelter) == 0)


@inline
def refuge(
    field: Field, species: Species, cell: int, movers: int, speed: int, threat_count: int, key: Word
) -> int:
    """The best other cell within reach, after `list_threats`, or `NOWHERE`."""
    patch = patch_around(field, species.barred, cell, speed)
    shunned = _shunned(species, movers)
    is_caught = (crowd_at(field, cell) & species.threats) != 0
    is_hunted = is_caught | (threat_count > 0)
    best = NOWHERE
    best_score = 0
    best_luck = ZERO
    for down in range(patch.top, patch.bottom + 1):
        for across in range(patch.left, patch.right + 1):
            option = cell_in(field, patch, across, down)
            crowd = crowd_at(field, option)
            is_allowed = ((crowd & shunned) == 0) & has_room(species, crowd, movers)

            # A cell in which one is caught counts only after the threats around it.
            safety = _distance_to_threats(field, threat_count, across, down) * _FARTHER_THAN_ANY
            safety += is_caught * max(abs(across), abs(down))
            safety = _SHELTERED if is_hunted & ((crowd & species.shelter) != 0) else safety
            appeal = 1 + (safety * _SAFETY_SCORE) + (grass_at(field, option) * species.grazes)
            score = appeal * (is_allowed & (option != cell))

            luck = random_word(key, option)
            is_best = (score > best_score) | ((score == best_score) & (luck > best_luck))
            best = option if is_best else best
            best_luck = luck if is_best else best_luck
            best_score = max(score, best_score)
    return best if best_score > 0 else NOWHERE


@inline
def _distance_to_threats(field: Field, threat_count: int, across: int, down: int) -> int:
    nearest = _FARTHER_THAN_ANY
    for threat in range(threat_count):
        gap_across = abs(field.threats[threat, 0] - across)
        gap_down = abs(field.threats[threat, 1] - down)
        nearest = min(nearest, max(gap_across, gap_down))
    return nearest


def _list_members() -> NDArray[np.uint8]:
    """A table whose row for each set of sides begins with the sides that are in it."""
    table = np.zeros((_ALL_SIDES + 1, SIDES), np.uint8)
    for sides in range(_ALL_SIDES + 1):
        members = [side for side in range(SIDES) if sides & (1 << side)]
        table[sides, : len(members)] = members
    return table


_MEMBERS = _list_members()


@inline
def next_door(field: Field, species: Species, cell: int, movers: int, key: Word) -> int:
    """The best neighbour with room and no threat: safe first, then green. Or else `NOWHERE`."""
    safe_sides = ~_sides_next_to_a_threat(field, species, cell)
    shunned = _shunned(species, movers)
    best_score = 0
    best_sides = 0
    # This is the hottest loop of a turn, so it multiplies by its conditions and never branches.
    for side in range(SIDES):
        option = neighbor(field, cell, side)
        crowd = crowd_at(field, option)
        is_allowed = ((crowd & shunned) == 0) & has_room(species, crowd, movers)
        is_safe = (safe_sides >> side) & 1
        appeal = 1 + grass_at(field, option) + (is_safe * _SAFETY_SCORE)
        score = is_allowed * appeal

        old_best_still_count = score <= best_score
        is_among_best = score >= best_score
        best_sides = (old_best_still_count * best_sides) | (is_among_best << side)
        best_score = max(score, best_score)

    winner = random_below(key, popcount(Word(best_sides)))
    side = signed(_MEMBERS[Word(best_sides), Word(winner)])
    return neighbor(field, cell, side) if best_score > 0 else NOWHERE


@inline
def _sides_next_to_a_threat(field: Field, species: Species, cell: int) -> int:
    """The set of a cell's neighbours that touch another of its neighbours with a threat in it."""
    threat_sides = 0
    for side in range(SIDES):
        has_threat = (crowd_at(field, neighbor(field, cell, side)) & species.threats) != 0
        threat_sides |= has_threat << side

    # The sides form a ring. With three copies in a row, a shift turns the middle one round.
    ring = threat_sides * _THREE_TIMES_OVER
    next_on_the_ring = (ring << 1) | (ring >> 1)
    # A straight side also touches the straight sides two places on, across a corner.
    straight = ring & (_STRAIGHT_SIDES * _THREE_TIMES_OVER)
    across_a_corner = (straight << 2) | (straight >> 2)
    return ((next_on_the_ring | across_a_corner) >> SIDES) & _ALL_SIDES
