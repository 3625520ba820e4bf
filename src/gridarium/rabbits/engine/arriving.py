"""The ways in which animals come from outside: released, painted, or as foxes come to a lair."""

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import ZERO, Word, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.random import random_below, random_word
from gridarium.rabbits.engine.animal import FEMALE, NONE, Species
from gridarium.rabbits.engine.choices import lair
from gridarium.rabbits.engine.field import (
    ANIMALS,
    NOWHERE,
    SIDES,
    Field,
    animals_at,
    cell_at,
    crowd_at,
    put,
)
from gridarium.rabbits.engine.pedigree import newborn_male, put_new_pair
from gridarium.rabbits.engine.surroundings import step_from
from gridarium.rabbits.engine.visiting import inner_cells

_NO_PARENT = signed(NONE)

# `Field.marks` has these while the largest region is found.
_UNSEEN, _SEEN, _CHOSEN = (signed(each) for each in range(3))
# These are the kinds of cell that animals may be released in.
_WITH_PREY, _EMPTY, _ANY = (signed(each) for each in range(3))


@kernel
def fill_with_newborns(field: Field, species: Species, xs: Indices, ys: Indices) -> int:
    """Put a pair in each of these cells, or a mate for one that is alone. Returns how many."""
    added = 0
    for index in range(xs.size):
        cell = cell_at(field, xs[index], ys[index])
        one, other = animals_at(field, species.number, cell)
        if (crowd_at(field, cell) & species.barred) or (one != NONE and other != NONE):
            continue
        male = newborn_male(field, species, _NO_PARENT, _NO_PARENT, ZERO)
        if one == NONE:
            one = male if other & FEMALE else male | FEMALE
        if other == NONE:
            other = male if one & FEMALE else male | FEMALE
        added += put(field, species.number, cell, one, other)
    return added


@kernel
def arrive_at_a_lair(field: Field, species: Species, key: Word) -> int:
    """A new pair of hunters appears near their prey, if there is a place. Returns how many."""
    cell = lair(field, species, key)
    if cell == NOWHERE:
        return 0
    return put_new_pair(field, species, cell, _NO_PARENT, _NO_PARENT, key)


@kernel
def release(field: Field, species: Species, pairs: int, among_prey: bool, key: Word) -> int:
    """Put so many new pairs in random cells, as far as there is room. Returns the animals.

    They take empty cells if they can, or first those with prey. Hunters keep to the largest region
    that they can walk about in, and so are never put inside a reserve.
    """
    field.marks[:] = _CHOSEN
    if species.prey and field.has_obstacles:
        _choose_largest_region(field, species.barred)

    pairs_left = pairs
    for kind in range(_WITH_PREY if among_prey else _EMPTY, _ANY + 1):
        cells_left = 0
        for cell in inner_cells(field):
            cells_left += _may_take(field, species, cell, kind)
        # Each cell is taken with just the chance that leaves all equally likely.
        for cell in inner_cells(field):
            if _may_take(field, species, cell, kind):
                if random_below(random_word(key, cell), cells_left) < pairs_left:
                    put_new_pair(field, species, cell, _NO_PARENT, _NO_PARENT, key)
                    pairs_left -= 1
                cells_left -= 1
    return 2 * (pairs - pairs_left)


@inline
def _may_take(field: Field, species: Species, cell: int, kind: int) -> bool:
    crowd = crowd_at(field, cell)
    if field.marks[cell] != _CHOSEN or (crowd & (species.own | species.barred)):
        return False
    if kind == _WITH_PREY:
        return (crowd & species.prey) != 0
    return kind == _ANY or (crowd & ANIMALS) == 0


@inline
def _choose_largest_region(field: Field, barred: int) -> None:
    field.marks[:] = _UNSEEN
    best_start = NOWHERE
    best_size = 0
    for cell in inner_cells(field):
        if field.marks[cell] == _UNSEEN and (crowd_at(field, cell) & barred) == 0:
            size = _flood(field, barred, cell, _SEEN)
            if size > best_size:
                best_start = cell
                best_size = size
    if best_start != NOWHERE:
        _flood(field, barred, best_start, _CHOSEN)


@inline
def _flood(field: Field, barred: int, start: int, mark: int) -> int:
    """Mark every cell that can be walked to from one, and return how many there are."""
    field.marks[start] = mark
    field.queue[0] = start
    size = 1
    done = 0
    while done < size:
        cell = signed(field.queue[done])
        done += 1
        for side in range(SIDES):
            other = step_from(field, barred, cell, side)
            if other != NOWHERE and field.marks[other] != mark:
                field.marks[other] = mark
                field.queue[size] = other
                size += 1
    return size
