"""The nine phases of a turn, a kernel for each. docs/rabbits.md states the same rules in words.

A phase in which animals get in each other's way visits the cells in a random order, with the help
of `visiting.py`. Each `key` seeds the random choices of one phase in one turn.

Conditions are often joined with `&` and `|` rather than `and` and `or`, because on a crowded field
a branch is a coin toss that the processor keeps losing.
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
    SIDES,
    Field,
    animals_at,
    crowd_at,
    grass_at,
    move_couple,
    move_one,
    neighbor,
    put,
    put_new_pair,
)
from gridarium.rabbits.visiting import inner_cells, line_up, mark, visit

# These are how many animals move together.
_ALONE = signed(1)
_COUPLE = signed(2)


@kernel
def age(field: Field, species: Species) -> int:
    """1. Every animal grows a turn older, and dies at its lifespan. Returns the deaths."""
    deaths = 0
    for cell in range(field.crowd.size):
        one, other = animals_at(species, cell)
        change = put(field, species, cell, _aged(species, one), _aged(species, other))
        deaths -= change
    return deaths


@inline
def _aged(species: Species, animal: int) -> int:
    """The animal a turn older, or no animal if its life is over."""
    older = a_turn_older(animal)
    lives_on = (animal != NONE) & ((older & AGE) < species.lifespan)
    return older if lives_on else NONE


@kernel
def grow(field: Field, growth: int, most: int) -> None:
    """2. The grass grows."""
    for cell in range(field.grass.size):
        field.grass[cell] = min(most, field.grass[cell] + growth)


@kernel
def graze(field: Field, rabbits: Species, meal: int, crumbs_heal: bool, key: Word) -> int:
    """3. A cell's rabbits eat in turn. If that leaves it bare, they weaken. Returns the deaths."""
    enough_to_heal = min(meal, 1) if crumbs_heal else meal
    deaths = 0
    for cell in range(field.crowd.size):
        grass = grass_at(field, cell)
        first, second = _in_random_order(rabbits, cell, key)
        first, grass = _grazed(rabbits, first, grass, meal, enough_to_heal)
        second, grass = _grazed(rabbits, second, grass, meal, enough_to_heal)
        field.grass[Word(cell)] = grass
        if grass == 0:
            first = weakened(first)
            second = weakened(second)
        change = put(field, rabbits, cell, first, second)
        deaths -= change
    return deaths


@inline
def _grazed(
    rabbits: Species, rabbit: int, grass: int, meal: int, enough_to_heal: int
) -> tuple[int, int]:
    """The rabbit after its meal, and the grass that is left."""
    eaten = min(meal, grass) if rabbit != NONE else 0
    if (rabbit != NONE) & (eaten >= enough_to_heal):
        rabbit = healed(rabbits, rabbit)
    return rabbit, grass - eaten


@kernel
def move_rabbits(field: Field, rabbits: Species, key: Word) -> None:
    """4. Rabbits leave bare ground, and flee a fox in their cell or next to it."""
    for cell in inner_cells(field):
        crowd = crowd_at(field, cell)
        nearby = crowd
        for side in range(SIDES):
            nearby |= crowd_at(field, neighbor(field, cell, side))
        has_rabbits = (crowd & RABBITS) != 0
        is_bare = grass_at(field, cell) == 0
        is_near_a_fox = (nearby & FOXES) != 0
        mark(field, cell, has_rabbits & (is_bare | is_near_a_fox))
    count = line_up(field, key)

    for place in range(count):
        cell, cell_key = visit(field, rabbits, place, count, key)
        if _is_unmoved_couple(rabbits, cell):
            to = refuge(field, cell, _COUPLE, cell_key)
            if to != NOWHERE:
                move_couple(field, rabbits, cell, to)
                continue
        for slot in _slots_in_random_order(cell_key):
            if may_move(rabbits.slots[slot, cell]):
                to = refuge(field, cell, _ALONE, _key_of_slot(cell_key, slot))
                if to != NOWHERE:
                    move_one(field, rabbits, cell, slot, to)


@kernel
def breed_rabbits(field: Field, rabbits: Species, litter_range: int, key: Word) -> int:
    """5. A fertile couple on grass bears a new pair, if there is room. Returns the births."""
    for cell in inner_cells(field):
        one, other = animals_at(rabbits, cell)
        has_grass = grass_at(field, cell) > 0
        mark(field, cell, is_fertile_couple(rabbits, one, other) & has_grass)
    no_rest = signed(0)
    return _bear_litters(field, rabbits, litter_range, no_rest, key)


@kernel
def move_foxes(field: Field, foxes: Species, sight: int, speed: int, key: Word) -> None:
    """6. Foxes with no rabbit in their cell go looking for one. A couple never splits."""
    for cell in inner_cells(field):
        crowd = crowd_at(field, cell)
        has_foxes = (crowd & FOXES) != 0
        has_no_rabbit = (crowd & RABBITS) == 0
        mark(field, cell, has_foxes & has_no_rabbit)
    count = line_up(field, key)

    for place in range(count):
        cell, cell_key = visit(field, foxes, place, count, key)
        together = _is_unmoved_couple(foxes, cell)
        movers = _COUPLE if together else _ALONE
        for slot in _slots_in_random_order(cell_key):
            if not may_move(foxes.slots[slot, cell]):
                continue
            to = hunting_ground(field, cell, movers, sight, speed, _key_of_slot(cell_key, slot))
            if to == NOWHERE:
                continue
            if together:
                move_couple(field, foxes, cell, to)
            else:
                move_one(field, foxes, cell, slot, to)


@kernel
def hunt(
    field: Field, foxes: Species, rabbits: Species, hunger: bool, key: Word
) -> tuple[int, int]:
    """7. Each fox eats a rabbit of its cell, or weakens. Returns the eaten and the starved."""
    eaten = 0
    starved = 0
    rabbits_key = ~key  # The rabbits' order must not follow the foxes'.
    for cell in inner_cells(field):
        if crowd_at(field, cell) & FOXES:
            first, second = _in_random_order(foxes, cell, key)
            prey, next_prey = _in_random_order(rabbits, cell, rabbits_key)
            first, prey, next_prey = _hunted(foxes, first, prey, next_prey, hunger)
            second, prey, next_prey = _hunted(foxes, second, prey, next_prey, hunger)
            change_in_rabbits = put(field, rabbits, cell, prey, next_prey)
            change_in_foxes = put(field, foxes, cell, first, second)
            eaten -= change_in_rabbits
            starved -= change_in_foxes
    return eaten, starved


@inline
def _hunted(
    foxes: Species, fox: int, prey: int, next_prey: int, hunger: bool
) -> tuple[int, int, int]:
    """The fox after its try at a meal, and what is left in the two slots of the rabbits."""
    if fox != NONE and (prey != NONE or next_prey != NONE):
        fed_fox = healed(foxes, fox) | ATE
        survivor = next_prey if prey != NONE else NONE
        return fed_fox, survivor, NONE
    if hunger:
        fox = weakened(fox)
    return fox, prey, next_prey


@kernel
def breed_foxes(
    field: Field, foxes: Species, litter_range: int, gap: int, hunger: bool, key: Word
) -> int:
    """8. A fertile, rested couple of which one has just eaten bears a pair. Returns the births."""
    for cell in inner_cells(field):
        one, other = animals_at(foxes, cell)
        is_rested = min(turns_since_litter(one), turns_since_litter(other)) >= gap
        has_eaten = ((one | other) & ATE) != 0
        is_fed = has_eaten | (not hunger)
        mark(field, cell, is_fertile_couple(foxes, one, other) & is_rested & is_fed)
    return _bear_litters(field, foxes, litter_range, signed(REST), key)


@kernel
def arrive(field: Field, foxes: Species, key: Word) -> int:
    """9. A new pair of foxes appears near the rabbits, if there is a place. Returns how many."""
    cell = lair(field, key)
    if cell == NOWHERE:
        return 0
    return put_new_pair(field, foxes, cell)


@inline
def _bear_litters(field: Field, species: Species, reach: int, rest: int, key: Word) -> int:
    """Let each marked couple bear a pair if it finds room, and return the births.

    The bits of `rest` are set in both parents of a litter.
    """
    count = line_up(field, key)
    births = 0
    for place in range(count):
        cell, cell_key = visit(field, species, place, count, key)
        birthplace = nest(field, cell, reach, cell_key)
        if birthplace != NOWHERE:
            births += put_new_pair(field, species, birthplace)
            one, other = animals_at(species, cell)
            put(field, species, cell, one | rest, other | rest)
    return births


@inline
def _is_unmoved_couple(species: Species, cell: int) -> bool:
    one, other = animals_at(species, cell)
    neither_has_moved = ((one | other) & MOVED) == 0
    return is_couple(one, other) & neither_has_moved


@inline
def _key_of_slot(cell_key: Word, slot: int) -> Word:
    """A key for the choices of one of a cell's animals. No cell has a negative index to clash."""
    return random_word(cell_key, -2 - slot)


@inline
def _slots_in_random_order(cell_key: Word) -> tuple[int, int]:
    first = random_below(cell_key, 2)
    return first, 1 - first


@inline
def _in_random_order(species: Species, cell: int, key: Word) -> tuple[int, int]:
    """What is in a cell's two slots, in the order that a coin decides."""
    one, other = animals_at(species, cell)
    is_heads = random_below(random_word(key, cell), 2) == 1
    return (one, other) if is_heads else (other, one)
