"""The nine phases of a turn, a kernel for each. docs/rabbits.md states the same rules in words.

A phase in which animals get in each other's way first lists the cells that qualify, and then visits
them in a random order. Each `key` seeds the random choices of one phase in one turn. Conditions are
often joined with `&` and `|`, because on a crowded field a branch is a coin toss that the processor
keeps losing.
"""

from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.random import random_below, random_word
from gridarium.rabbits.animal import (
    AGE,
    ATE,
    MOVED,
    NONE,
    REST,
    Species,
    a_turn_older,
    healed,
    is_couple,
    is_fertile_couple,
    may_move,
    turns_since_litter,
    weakened,
)
from gridarium.rabbits.choices import NOWHERE, hunting_ground, lair, nest, refuge
from gridarium.rabbits.field import (
    FOXES,
    RABBITS,
    Field,
    both,
    crowd_at,
    grass_at,
    move_couple,
    move_one,
    neighbor,
    put,
    put_new_pair,
)
from gridarium.rabbits.visiting import inner_cells, line_up, mark, visit


@kernel
def age(field: Field, species: Species) -> int:
    """1. Every animal grows a turn older, and dies at its lifespan. Returns the deaths."""
    deaths = 0
    for cell in range(field.crowd.size):
        one, other = both(species, cell)
        deaths -= put(field, species, cell, _aged(species, one), _aged(species, other))
    return deaths


@inline
def _aged(species: Species, animal: int) -> int:
    older = a_turn_older(animal)
    return older if (animal != NONE) & (older & AGE < species.lifespan) else NONE


@kernel
def grow(field: Field, growth: int, most: int) -> None:
    """2. The grass grows."""
    for cell in range(field.grass.size):
        field.grass[cell] = min(most, field.grass[cell] + growth)


@kernel
def graze(field: Field, rabbits: Species, meal: int, crumbs_heal: bool, key: Word) -> int:
    """3. A cell's rabbits eat in turn. If that leaves it bare, they weaken. Returns the deaths."""
    enough = min(meal, 1) if crumbs_heal else meal
    deaths = 0
    for cell in range(field.crowd.size):
        first, second = _in_random_order(rabbits, cell, key)
        first, grass = _grazed(rabbits, first, grass_at(field, cell), meal, enough)
        second, grass = _grazed(rabbits, second, grass, meal, enough)
        field.grass[Word(cell)] = grass
        first, second = (first, second) if grass else (weakened(first), weakened(second))
        deaths -= put(field, rabbits, cell, first, second)
    return deaths


@inline
def _grazed(rabbits: Species, rabbit: int, grass: int, meal: int, enough: int) -> tuple[int, int]:
    """The rabbit after its meal, and the grass that is left."""
    eaten = min(meal, grass) if rabbit != NONE else 0
    is_fed = (rabbit != NONE) & (eaten >= enough)
    return healed(rabbits, rabbit) if is_fed else rabbit, grass - eaten


@kernel
def move_rabbits(field: Field, rabbits: Species, key: Word) -> None:
    """4. Rabbits leave bare ground, and flee a fox in their cell or next to it."""
    for cell in inner_cells(field):
        nearby = crowd_at(field, cell)
        for side in range(8):
            nearby |= crowd_at(field, neighbor(field, cell, side))
        is_restless = (grass_at(field, cell) == 0) | (nearby & FOXES != 0)
        mark(field, cell, is_restless & (crowd_at(field, cell) & RABBITS != 0))
    count = line_up(field, key)

    for place in range(count):
        cell, dice = visit(field, rabbits, place, count, key)
        if _is_unmoved_couple(rabbits, cell):
            to = refuge(field, cell, signed(2), dice)
            if to != NOWHERE:
                move_couple(field, rabbits, cell, to)
                continue
        for slot in _slots_in_random_order(dice):
            if may_move(rabbits.slots[slot, cell]):
                to = refuge(field, cell, signed(1), random_word(dice, -2 - slot))
                if to != NOWHERE:
                    move_one(field, rabbits, cell, slot, to)


@kernel
def breed_rabbits(field: Field, rabbits: Species, litter_range: int, key: Word) -> int:
    """5. A fertile couple on grass bears a new pair, if there is room. Returns the births."""
    for cell in inner_cells(field):
        one, other = both(rabbits, cell)
        is_ready = is_fertile_couple(rabbits, one, other) & (grass_at(field, cell) > 0)
        mark(field, cell, is_ready)
    return _bear_litters(field, rabbits, litter_range, signed(0), key)


@kernel
def move_foxes(field: Field, foxes: Species, sight: int, speed: int, key: Word) -> None:
    """6. Foxes with no rabbit in their cell go looking for one. A couple never splits."""
    for cell in inner_cells(field):
        crowd = crowd_at(field, cell)
        mark(field, cell, (crowd & FOXES != 0) & (crowd & RABBITS == 0))
    count = line_up(field, key)

    for place in range(count):
        cell, dice = visit(field, foxes, place, count, key)
        together = _is_unmoved_couple(foxes, cell)
        for slot in _slots_in_random_order(dice):
            if may_move(foxes.slots[slot, cell]):
                own_dice = random_word(dice, -2 - slot)
                to = hunting_ground(field, cell, 1 + together, sight, speed, own_dice)
                if to != NOWHERE and together:
                    move_couple(field, foxes, cell, to)
                elif to != NOWHERE:
                    move_one(field, foxes, cell, slot, to)


@kernel
def hunt(
    field: Field, foxes: Species, rabbits: Species, hunger: bool, key: Word
) -> tuple[int, int]:
    """7. Each fox eats a rabbit of its cell, or weakens. Returns the eaten and the starved."""
    eaten = starved = 0
    for cell in inner_cells(field):
        if crowd_at(field, cell) & FOXES:
            first, second = _in_random_order(foxes, cell, key)
            prey, next_prey = _in_random_order(rabbits, cell, ~key)
            first, prey, next_prey = _hunted(foxes, first, prey, next_prey, hunger)
            second, prey, next_prey = _hunted(foxes, second, prey, next_prey, hunger)
            eaten -= put(field, rabbits, cell, prey, next_prey)
            starved -= put(field, foxes, cell, first, second)
    return eaten, starved


@inline
def _hunted(foxes: Species, fox: int, prey: int, other: int, hunger: bool) -> tuple[int, int, int]:
    """The fox after its turn, and the rabbits that are left."""
    if fox != NONE and (prey != NONE or other != NONE):
        return healed(foxes, fox) | ATE, other if prey != NONE else NONE, NONE
    return weakened(fox) if hunger else fox, prey, other


@kernel
def breed_foxes(
    field: Field, foxes: Species, litter_range: int, gap: int, hunger: bool, key: Word
) -> int:
    """8. A fertile, rested couple of which one has just eaten bears a pair. Returns the births."""
    for cell in inner_cells(field):
        one, other = both(foxes, cell)
        is_rested = min(turns_since_litter(one), turns_since_litter(other)) >= gap
        is_fed = ((one | other) & ATE != 0) | (not hunger)
        is_ready = is_fertile_couple(foxes, one, other) & is_rested & is_fed
        mark(field, cell, is_ready)
    return _bear_litters(field, foxes, litter_range, signed(REST), key)


@kernel
def arrive(field: Field, foxes: Species, key: Word) -> int:
    """9. A new pair of foxes appears near the rabbits, if there is a place. Returns how many."""
    cell = lair(field, key)
    return put_new_pair(field, foxes, cell) if cell != NOWHERE else 0


@inline
def _bear_litters(field: Field, species: Species, reach: int, rest: int, key: Word) -> int:
    """For the couples that are marked. Those that find room are given `rest`."""
    count = line_up(field, key)
    births = 0
    for place in range(count):
        cell, dice = visit(field, species, place, count, key)
        litter = nest(field, cell, reach, dice)
        if litter != NOWHERE:
            births += put_new_pair(field, species, litter)
            one, other = both(species, cell)
            put(field, species, cell, one | rest, other | rest)
    return births


@inline
def _is_unmoved_couple(species: Species, cell: int) -> bool:
    one, other = both(species, cell)
    return is_couple(one, other) & ((one | other) & MOVED == 0)


@inline
def _slots_in_random_order(dice: Word) -> tuple[int, int]:
    first = random_below(dice, 2)
    return first, 1 - first


@inline
def _in_random_order(species: Species, cell: int, key: Word) -> tuple[int, int]:
    one, other = both(species, cell)
    return (one, other) if random_below(random_word(key, cell), 2) else (other, one)
