"""The phases in which nothing moves: ageing, the growth of the grass, grazing and the kill."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.random import random_below, random_word
from gridarium.rabbits.engine.animal import AGE, ATE, NONE, Species, a_turn_older, healed, weakened
from gridarium.rabbits.engine.field import (
    BARRIER,
    BITS_PER_SPECIES,
    COUNT,
    POOR,
    Field,
    animals_at,
    crowd_at,
    grass_at,
    put,
)
from gridarium.rabbits.engine.traits import appetite_of, rounded_by_chance
from gridarium.rabbits.engine.visiting import gather, in_random_order, inner_cells, mark


class Soil(NamedTuple):
    """How grass grows on one kind of ground, in `GRASS_UNITS`."""

    growth: int
    most: int


class _Needs(NamedTuple):
    """What one animal needs in this turn."""

    meal: int
    hunger: int
    """The points of health that it loses if it goes hungry."""


@kernel
def age(field: Field, species: Species) -> int:
    """Every animal grows a turn older, and dies at its lifespan. Returns the deaths."""
    deaths = 0
    for cell in range(field.crowd.size):
        one, other = animals_at(field, species.number, cell)
        deaths -= put(field, species.number, cell, _aged(species, one), _aged(species, other))
    return deaths


@inline
def _aged(species: Species, animal: int) -> int:
    """The animal a turn older, or no animal if its life is over."""
    older = a_turn_older(animal)
    lives_on = (animal != NONE) & ((older & AGE) < species.lifespan)
    return older if lives_on else NONE


@kernel
def grow(field: Field, good: Soil, poor: Soil) -> None:
    """The grass grows, and any that is taller than its ground allows is cut down to that."""
    for cell in range(field.grass.size):
        crowd = crowd_at(field, cell)
        growth = poor.growth if crowd & POOR else good.growth
        most = poor.most if crowd & POOR else good.most
        field.grass[cell] = 0 if crowd & BARRIER else min(most, field.grass[cell] + growth)


@kernel
def graze(field: Field, species: Species, crumbs_heal: bool, key: Word) -> int:
    """A cell's grazers eat in turn. If that leaves it bare, they weaken. Returns the deaths."""
    deaths = 0
    # Without genes to look up, the loop is vectorised.
    if not species.inherits:
        needs = _Needs(species.meal, signed(1))
        for cell in range(field.crowd.size):
            grazers = in_random_order(field, species.number, cell, key)
            deaths += _graze_cell(field, species, cell, grazers, (needs, needs), crumbs_heal)
        return deaths

    for cell in inner_cells(field):
        mark(field, cell, (crowd_at(field, cell) & species.own) != 0)
    for place in range(gather(field)):
        cell = signed(field.queue[Word(place)])
        first, second = grazers = in_random_order(field, species.number, cell, key)
        luck = random_word(~key, cell)
        both = (_needs_of(species, first, luck), _needs_of(species, second, luck >> Word(32)))
        deaths += _graze_cell(field, species, cell, grazers, both, crumbs_heal)
    return deaths


@inline
def _needs_of(species: Species, animal: int, luck: Word) -> _Needs:
    if not species.inherits:
        return _Needs(species.meal, signed(1))
    appetite = appetite_of(species, animal)
    return _Needs(signed((species.meal * appetite) + 0.5), rounded_by_chance(appetite, luck))


@inline
def _graze_cell(
    field: Field,
    species: Species,
    cell: int,
    grazers: tuple[int, int],
    needs: tuple[_Needs, _Needs],
    crumbs_heal: bool,
) -> int:
    grass = grass_at(field, cell)
    first, grass = _grazed(species, grazers[0], grass, needs[0].meal, crumbs_heal)
    second, grass = _grazed(species, grazers[1], grass, needs[1].meal, crumbs_heal)
    field.grass[Word(cell)] = grass
    is_bare = grass == 0
    first = weakened(first, needs[0].hunger * is_bare)
    second = weakened(second, needs[1].hunger * is_bare)
    return -put(field, species.number, cell, first, second)


@inline
def _grazed(
    species: Species, grazer: int, grass: int, meal: int, crumbs_heal: bool
) -> tuple[int, int]:
    """The grazer after its meal, and the grass that is left."""
    eaten = min(meal, grass) * (grazer != NONE)
    enough_to_heal = min(meal, 1) if crumbs_heal else meal
    is_fed = (grazer != NONE) & (eaten >= enough_to_heal)
    return healed(species, grazer, is_fed), grass - eaten


@kernel
def hunt(field: Field, species: Species, eaten: NDArray[np.int64], key: Word) -> int:
    """Each hunter eats one animal of its cell, or else weakens. Returns those that starve.

    `eaten` gets the number that each species has lost.
    """
    eaten[:] = 0
    starved = 0
    prey_key = ~key  # The order of the prey must not follow that of the hunters.
    for cell in inner_cells(field):
        crowd = crowd_at(field, cell)
        if (crowd & species.own) == 0:
            continue
        for number in range(eaten.size):
            if _count_of(crowd & species.prey, number) > 0:
                one, other = in_random_order(field, number, cell, prey_key)
                put(field, number, cell, one, other)

        first, second = in_random_order(field, species.number, cell, key)
        first = _hunted(field, species, cell, first, eaten, random_word(key, -cell))
        second = _hunted(field, species, cell, second, eaten, random_word(prey_key, -cell))
        starved -= put(field, species.number, cell, first, second)
    return starved


@inline
def _count_of(crowd: int, number: int) -> int:
    return (crowd >> (number * BITS_PER_SPECIES)) & COUNT


@inline
def _hunted(
    field: Field, species: Species, cell: int, hunter: int, eaten: NDArray[np.int64], luck: Word
) -> int:
    """The hunter after its try at a meal. One that also grazes falls back on the grass."""
    if hunter == NONE:
        return NONE
    prey = crowd_at(field, cell) & species.prey
    if prey:
        number = _species_of_one_at_random(prey, eaten.size, luck)
        victim, other = animals_at(field, number, cell)
        put(field, number, cell, other if victim != NONE else signed(NONE), signed(NONE))
        eaten[number] += 1
        return healed(species, hunter, True) | ATE

    needs = _needs_of(species, hunter, luck)
    if species.grazes and grass_at(field, cell) >= needs.meal:
        field.grass[Word(cell)] -= needs.meal
        return healed(species, hunter, True) | ATE
    return weakened(hunter, needs.hunger) if species.hunger else hunter


@inline
def _species_of_one_at_random(crowd: int, species_count: int, luck: Word) -> int:
    total = 0
    for number in range(species_count):
        total += _count_of(crowd, number)
    chosen = random_below(luck, total)
    number = 0
    while chosen >= _count_of(crowd, number):
        chosen -= _count_of(crowd, number)
        number += 1
    return number
