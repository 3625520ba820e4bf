"""Where an animal goes, where a litter is born, and where foxes arrive.

Each allowed cell gets a score, the highest wins, and ties are broken uniformly at random by `key`.
A choice returns `NOWHERE` if no cell was allowed. `movers` is how many animals go together.
"""

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import Word, popcount, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.random import random_below, random_word
from gridarium.rabbits.animal import SLOTS_PER_CELL
from gridarium.rabbits.field import (
    EMPTY,
    FOX,
    FOXES,
    RABBIT,
    RABBITS,
    SIDES,
    Field,
    cell_at,
    crowd_at,
    grass_at,
    neighbor,
    place_of,
)

NOWHERE = 0  # This cell is a corner of the border.

_SAFETY_SCORE = 1 << 31  # It is worth more than any grass.
_FARTHER_THAN_ANY = 1 << 16
_LAIR_DISTANCE = 2
_TIE_BITS = 30

# These are the fewest rabbits that `_nearest` may accept in a cell.
_WITH_PREY = signed(1)
_WITH_OR_WITHOUT_PREY = signed(0)

# A set of a cell's sides is a byte, with a bit for each side.
_ALL_SIDES = 0xFF
_THREE_TIMES_OVER = 0x010101
_STRAIGHT_SIDES = 0b10101010  # These are above, right, below and left.


def _list_members() -> NDArray[np.uint8]:
    """A table whose row for each set of sides begins with the sides that are in it."""
    table = np.zeros((_ALL_SIDES + 1, SIDES), np.uint8)
    for sides in range(_ALL_SIDES + 1):
        members = [side for side in range(SIDES) if sides & (1 << side)]
        table[sides, : len(members)] = members
    return table


_MEMBERS = _list_members()


@inline
def refuge(field: Field, cell: int, movers: int, key: Word) -> int:
    """The neighbour with room and no fox that is best for rabbits: safe first, then green."""
    safe_sides = ~_sides_next_to_a_fox(field, cell)
    fullest_crowd = (SLOTS_PER_CELL - movers) * RABBIT  # Any fox, or the border, weighs more.
    best_score = 0
    best_sides = 0
    # This is the hottest loop of a turn, so it multiplies by its conditions and never branches.
    for side in range(SIDES):
        option = neighbor(field, cell, side)
        has_room = crowd_at(field, option) <= fullest_crowd
        is_safe = (safe_sides >> side) & 1
        appeal = 1 + grass_at(field, option) + (is_safe * _SAFETY_SCORE)
        score = has_room * appeal

        old_best_still_count = score <= best_score
        is_among_best = score >= best_score
        best_sides = (old_best_still_count * best_sides) | (is_among_best << side)
        best_score = max(score, best_score)

    winner = random_below(key, popcount(Word(best_sides)))
    side = signed(_MEMBERS[Word(best_sides), Word(winner)])
    return neighbor(field, cell, side) if best_score > 0 else NOWHERE


@inline
def _sides_next_to_a_fox(field: Field, cell: int) -> int:
    """The set of a cell's neighbours that touch another of its neighbours with a fox in it."""
    fox_sides = 0
    for side in range(SIDES):
        has_fox = (crowd_at(field, neighbor(field, cell, side)) & FOXES) != 0
        fox_sides |= has_fox << side

    # The sides form a ring. With three copies in a row, a shift turns the middle one round.
    ring = fox_sides * _THREE_TIMES_OVER
    next_on_the_ring = (ring << 1) | (ring >> 1)
    # A straight side also touches the straight sides two places on, across a corner.
    straight = ring & (_STRAIGHT_SIDES * _THREE_TIMES_OVER)
    across_a_corner = (straight << 2) | (straight >> 2)
    return ((next_on_the_ring | across_a_corner) >> SIDES) & _ALL_SIDES


@inline
def nest(field: Field, cell: int, reach: int, key: Word) -> int:
    """The roomiest empty cell within reach: the one with the most empty neighbours."""
    columns, rows = _square(field, cell, reach)
    best = NOWHERE
    best_rank = 0
    for y in rows:
        for x in columns:
            option = cell_at(field, x, y)
            if crowd_at(field, option) != EMPTY:
                continue
            room = signed(0)
            for side in range(SIDES):
                room += crowd_at(field, neighbor(field, option, side)) == EMPTY
            rank = _rank(room, option, key)
            if rank > best_rank:
                best = option
                best_rank = rank
    return best


@inline
def hunting_ground(field: Field, cell: int, movers: int, sight: int, speed: int, key: Word) -> int:
    """Where foxes go: to the nearest prey they see, or towards it, or else anywhere in reach."""
    prey, distance = _nearest(field, cell, movers, sight, cell, _WITH_PREY, key)
    if prey != NOWHERE and distance <= speed:
        return prey
    second_key = random_word(key, cell)
    to, distance_left = _nearest(
        field, cell, movers, speed, prey, _WITH_OR_WITHOUT_PREY, second_key
    )
    if prey == NOWHERE or distance_left < distance:
        return to
    return NOWHERE


@inline
def lair(field: Field, key: Word) -> int:
    """A random empty cell whose nearest rabbit is exactly two cells away."""
    no_movers = signed(0)
    reach = signed(_LAIR_DISTANCE)
    best = NOWHERE
    best_rank = 0
    for cell in range(field.crowd.size):
        rank = _rank(signed(0), cell, key)
        # The rank comes first, so that few cells need the costly look around.
        if rank > best_rank and crowd_at(field, cell) == EMPTY:
            rabbit, distance = _nearest(field, cell, no_movers, reach, cell, _WITH_PREY, key)
            if rabbit != NOWHERE and distance == _LAIR_DISTANCE:
                best = cell
                best_rank = rank
    return best


@inline
def _nearest(
    field: Field, cell: int, movers: int, reach: int, goal: int, least_rabbits: int, key: Word
) -> tuple[int, int]:
    """The cell nearest to `goal` that these foxes can reach and fit in, and its distance.

    A cell with fewer than `least_rabbits` does not count. If the goal is `NOWHERE`, all cells are
    equally near.
    """
    columns, rows = _square(field, cell, reach)
    goal_x, goal_y = place_of(field, goal)
    most_foxes = (SLOTS_PER_CELL - movers) * FOX
    best = NOWHERE
    best_rank = 0
    for y in rows:
        for x in columns:
            option = cell_at(field, x, y)
            crowd = crowd_at(field, option)
            has_room = ((crowd & FOXES) <= most_foxes) & (option != cell)
            if has_room & ((crowd & RABBITS) >= least_rabbits):
                distance = max(abs(x - goal_x), abs(y - goal_y)) if goal != NOWHERE else 0
                rank = _rank(_FARTHER_THAN_ANY - distance, option, key)
                if rank > best_rank:
                    best = option
                    best_rank = rank
    return best, _FARTHER_THAN_ANY - _score_of(best_rank)


@inline
def _square(field: Field, cell: int, reach: int) -> tuple[range, range]:
    """The columns and the rows within `reach` of a cell."""
    x, y = place_of(field, cell)
    columns = range(max(x - reach, 0), min(x + reach + 1, field.width))
    rows = range(max(y - reach, 0), min(y + reach + 1, field.height))
    return columns, rows


@inline
def _rank(score: int, cell: int, key: Word) -> int:
    """A cell's score, of 0 or more, with random bits below it to break ties. It is never 0."""
    tie_breaker = signed(random_word(key, cell) >> Word(64 - _TIE_BITS))
    return ((score + 1) << _TIE_BITS) | tie_breaker


@inline
def _score_of(rank: int) -> int:
    return (rank >> _TIE_BITS) - 1
