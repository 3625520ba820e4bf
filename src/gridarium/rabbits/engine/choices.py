"""Where a hunter goes, where a litter is born, and where foxes arrive.

Each allowed cell gets a score, the highest wins, and ties are broken uniformly at random by `key`.
A choice returns `NOWHERE` if no cell was allowed. `movers` is how many animals go together.
"""

from typing import NamedTuple

from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.random import random_word
from gridarium.rabbits.engine.animal import Species
from gridarium.rabbits.engine.field import (
    ANIMALS,
    NOWHERE,
    SIDES,
    Field,
    crowd_at,
    has_room,
    neighbor,
    neighbor_past_edges,
)
from gridarium.rabbits.engine.surroundings import Patch, cell_in, patch_around

_FARTHER_THAN_ANY = 1 << 16
_LAIR_DISTANCE = 2
_TIE_BITS = 30


class _Spot(NamedTuple):
    """A cell of a patch, and how far across and down it lies."""

    cell: int
    across: int
    down: int


@inline
def nest(field: Field, species: Species, cell: int, key: Word) -> int:
    """The roomiest empty cell within a litter's range: the one with the most empty neighbours."""
    patch = patch_around(field, species.barred, cell, species.litter_range)
    occupied = ANIMALS | species.barred
    best = NOWHERE
    best_rank = 0
    for down in range(patch.top, patch.bottom + 1):
        for across in range(patch.left, patch.right + 1):
            option = cell_in(field, patch, across, down)
            if crowd_at(field, option) & occupied:
                continue
            rank = _rank(_room_around(field, patch, option, occupied), option, key)
            if rank > best_rank:
                best = option
                best_rank = rank
    return best


@inline
def _room_around(field: Field, patch: Patch, cell: int, occupied: int) -> int:
    room = signed(0)
    if patch.is_open:
        for side in range(SIDES):
            room += (crowd_at(field, neighbor(field, cell, side)) & occupied) == 0
    else:
        for side in range(SIDES):
            room += (crowd_at(field, neighbor_past_edges(field, cell, side)) & occupied) == 0
    return room


@inline
def hunting_ground(
    field: Field, species: Species, cell: int, movers: int, sight: int, speed: int, key: Word
) -> int:
    """Where hunters go: to the nearest prey they see, or towards it, or else anywhere in reach."""
    here = _Spot(cell, signed(0), signed(0))
    in_sight = patch_around(field, species.barred, cell, sight)
    prey = _nearest(field, species, in_sight, movers, here, species.prey, key)
    is_near = prey.cell != NOWHERE and _distance(here, prey) <= speed
    if is_near and (in_sight.is_open or sight <= speed):
        return prey.cell

    in_reach = patch_around(field, species.barred, cell, speed)
    to = _nearest(field, species, in_reach, movers, prey, signed(0), random_word(key, cell))
    if prey.cell == NOWHERE or _distance(to, prey) < _distance(here, prey):
        return to.cell
    return NOWHERE


@inline
def lair(field: Field, species: Species, key: Word) -> int:
    """A random empty cell whose nearest prey is exactly two cells away."""
    no_movers = signed(0)
    best = NOWHERE
    best_rank = 0
    for cell in range(field.crowd.size):
        rank = _rank(signed(0), cell, key)
        # The rank comes first, so that few cells need the costly look around.
        if rank > best_rank and (crowd_at(field, cell) & (ANIMALS | species.barred)) == 0:
            here = _Spot(cell, signed(0), signed(0))
            patch = patch_around(field, species.barred, cell, signed(_LAIR_DISTANCE))
            prey = _nearest(field, species, patch, no_movers, here, species.prey, key)
            if prey.cell != NOWHERE and _distance(here, prey) == _LAIR_DISTANCE:
                best = cell
                best_rank = rank
    return best


@inline
def _nearest(
    field: Field, species: Species, patch: Patch, movers: int, goal: _Spot, wanted: int, key: Word
) -> _Spot:
    """The other cell of a patch that is nearest to `goal`, of those that these hunters fit in.

    If the mask `wanted` is not 0, a cell must have some of that in it. If the goal is `NOWHERE`,
    all cells are equally near.
    """
    shunned = species.barred | (species.threats & ~species.prey)
    best = _Spot(signed(NOWHERE), signed(0), signed(0))
    best_rank = 0
    for down in range(patch.top, patch.bottom + 1):
        for across in range(patch.left, patch.right + 1):
            option = _Spot(cell_in(field, patch, across, down), across, down)
            crowd = crowd_at(field, option.cell)
            is_allowed = has_room(species, crowd, movers) & ((crowd & shunned) == 0)
            is_wanted = ((crowd & wanted) != 0) | (wanted == 0)
            distance = _distance(option, goal) if goal.cell != NOWHERE else 0
            rank = _rank(_FARTHER_THAN_ANY - distance, option.cell, key)
            rank *= is_allowed & is_wanted & (option.cell != patch.cell)
            best = option if rank > best_rank else best
            best_rank = max(rank, best_rank)
    return best


@inline
def _distance(one: _Spot, other: _Spot) -> int:
    return max(abs(one.across - other.across), abs(one.down - other.down))


@inline
def _rank(score: int, cell: int, key: Word) -> int:
    """A cell's score, of 0 or more, with random bits below it to break ties. It is never 0."""
    tie_breaker = signed(random_word(key, cell) >> Word(64 - _TIE_BITS))
    return ((score + 1) << _TIE_BITS) | tie_breaker
