"""Where an animal goes, and where a litter is born.

Each allowed cell gets a score, the highest wins, and ties are broken uniformly at random. NOWHERE
means that no cell was allowed.
"""

import numpy as np

from gridarium.core.native.bits import Word, popcount, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.random import random_below, random_word
from gridarium.rabbits.field import (
    EMPTY,
    FOX,
    FOXES,
    RABBIT,
    RABBITS,
    Field,
    cell_at,
    crowd_at,
    grass_at,
    neighbor,
    place_of,
)

NOWHERE = 0  # A corner of the border.

_FARTHER_THAN_ANY = 1 << 16
_SAFE = 1 << 31  # Worth more than any grass.

# For each set of the eight sides, as a byte, its members in order.
_MEMBERS = np.array(
    [sorted(range(8), key=lambda side: ~sides >> side & 1) for sides in range(256)], np.uint8
)


@inline
def refuge(field: Field, cell: int, movers: int, key: Word) -> int:
    """The neighbour with room and no fox that is best for rabbits: safe first, then green."""
    danger = _next_to_a_fox(field, cell)
    best_score = best_sides = 0
    for side in range(8):
        option = neighbor(field, cell, side)
        has_room = crowd_at(field, option) <= (2 - movers) * RABBIT
        score = has_room * (1 + grass_at(field, option) + (~danger >> side & 1) * _SAFE)
        best_sides = best_sides * (score <= best_score) | (score >= best_score) << side
        best_score = max(score, best_score)
    side = _MEMBERS[Word(best_sides), Word(random_below(key, popcount(Word(best_sides))))]
    return neighbor(field, cell, signed(side)) if best_score else NOWHERE


@inline
def _next_to_a_fox(field: Field, cell: int) -> int:
    """A bit for each of the eight neighbours that touches another one with a fox in it."""
    foxes = 0
    for side in range(8):
        foxes |= (crowd_at(field, neighbor(field, cell, side)) & FOXES != 0) << side
    # On the ring, each cell touches the next either way; the four sides also touch each other.
    ring = foxes * 0x010101
    sides = ring & 0xAAAAAA
    return (ring << 1 | ring >> 1 | sides << 2 | sides >> 2) >> 8 & 0xFF


@inline
def _rank(score: int, cell: int, key: Word) -> int:
    """A score from 0 up with random bits below it, to break ties. It is always above 0."""
    return score + 1 << 30 | signed(random_word(key, cell) >> Word(34))


@inline
def _square(field: Field, cell: int, reach: int) -> tuple[range, range]:
    """The columns and the rows within `reach` of a cell."""
    x, y = place_of(field, cell)
    columns = range(max(x - reach, 0), min(x + reach + 1, field.width))
    return columns, range(max(y - reach, 0), min(y + reach + 1, field.height))


@inline
def nest(field: Field, cell: int, reach: int, key: Word) -> int:
    """The roomiest empty cell within reach: the one with the most empty neighbours."""
    columns, rows = _square(field, cell, reach)
    best, best_rank = NOWHERE, 0
    for y in rows:
        for x in columns:
            option = cell_at(field, x, y)
            if crowd_at(field, option) == EMPTY:
                room = signed(0)
                for side in range(8):
                    room += crowd_at(field, neighbor(field, option, side)) == EMPTY
                rank = _rank(room, option, key)
                best, best_rank = (option, rank) if rank > best_rank else (best, best_rank)
    return best


@inline
def hunting_ground(field: Field, cell: int, movers: int, sight: int, speed: int, key: Word) -> int:
    """Where foxes go: to the nearest prey they see, or towards it, or else anywhere in reach."""
    prey, distance = _nearest(field, cell, movers, sight, cell, signed(RABBITS), key)
    if prey != NOWHERE and distance <= speed:
        return prey
    to, left = _nearest(field, cell, movers, speed, prey, signed(EMPTY), random_word(key, cell))
    return to if prey == NOWHERE or left < distance else NOWHERE


@inline
def _nearest(
    field: Field, cell: int, movers: int, reach: int, goal: int, wanted: int, key: Word
) -> tuple[int, int]:
    """Of the other cells in reach with room for the foxes, the nearest to `goal`, and how near.

    With no goal, all are equally near. If `wanted` names a kind of animal, the cell must hold one.
    """
    columns, rows = _square(field, cell, reach)
    goal_x, goal_y = place_of(field, goal)
    best, best_rank = NOWHERE, 0
    for y in rows:
        for x in columns:
            option = cell_at(field, x, y)
            crowd = crowd_at(field, option)
            has_room = (crowd & FOXES <= (2 - movers) * FOX) & (option != cell)
            if has_room & ((crowd & wanted != 0) | (wanted == EMPTY)):
                away = max(abs(x - goal_x), abs(y - goal_y)) if goal != NOWHERE else 0
                rank = _rank(_FARTHER_THAN_ANY - away, option, key)
                best, best_rank = (option, rank) if rank > best_rank else (best, best_rank)
    return best, _FARTHER_THAN_ANY + 1 - (best_rank >> 30)


@inline
def lair(field: Field, key: Word) -> int:
    """A random empty cell whose nearest rabbit is exactly two cells away."""
    best, best_rank = NOWHERE, 0
    for cell in range(field.crowd.size):
        rank = _rank(signed(0), cell, key)
        if rank > best_rank and crowd_at(field, cell) == EMPTY:
            rabbit, distance = _nearest(
                field, cell, signed(0), signed(2), cell, signed(RABBITS), key
            )
            if rabbit != NOWHERE and distance == 2:
                best, best_rank = cell, rank
    return best
