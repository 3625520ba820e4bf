"""The engine of the Rabbits world: the field, its animals, and a turn's nine phases in order."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word
from gridarium.core.native.random import keys_for
from gridarium.rabbits import phases
from gridarium.rabbits.animal import FEMALE, HEALTH, HEALTH_POINT, NONE, Slots, Species
from gridarium.rabbits.field import (
    EMPTY,
    FOX,
    GRASS_UNITS,
    RABBIT,
    RABBITS,
    as_grid,
    new_field,
    new_slots,
)
from gridarium.rabbits.settings import RabbitsSettings

_RANDOM_PHASES = 7


@dataclass
class Books:
    """Every way in which the numbers changed in one turn. The first four count rabbits."""

    births: int = 0
    deaths_hunger: int = 0
    deaths_age: int = 0
    deaths_fox: int = 0
    fox_births: int = 0
    fox_arrivals: int = 0
    fox_deaths_hunger: int = 0
    fox_deaths_age: int = 0


class Ecosystem:
    """A field, its two species, and their counts. It starts bare, with no animals."""

    def __init__(self, settings: RabbitsSettings) -> None:
        self._settings = settings
        self.field = new_field(*settings.size)
        self.rabbits = _rabbits(settings, new_slots(self.field))
        self.foxes = _foxes(settings, new_slots(self.field))
        self.books = Books()
        self.rabbit_count = 0
        self.fox_count = 0
        self.foxes_have_arrived = False

    @property
    def grass(self) -> NDArray[np.int32]:
        """A view of the grass, in `GRASS_UNITS`, indexed [y, x]."""
        return as_grid(self.field, self.field.grass)

    @property
    def most_grass(self) -> int:
        return _in_units(self._settings.grass_max)

    @property
    def crowds(self) -> NDArray[np.uint8]:
        """A view of each cell's crowd, indexed [y, x]."""
        return as_grid(self.field, self.field.crowd)

    def animals(self, species: Species) -> NDArray[np.int32]:
        """A view of the animals of one species, indexed [y, x, slot]."""
        return as_grid(self.field, species.slots)

    @property
    def is_empty(self) -> bool:
        return self.rabbit_count == 0 and self.fox_count == 0

    # Turns

    def take_turn(self, step: int) -> None:
        # Each random phase that is run takes the next key.
        keys = iter(keys_for(self._settings.seed or 0, step, _RANDOM_PHASES))
        self.books = Books()
        self._age_and_grow()
        self._let_rabbits_act(keys)
        if self.fox_count > 0:
            self._let_foxes_act(keys)
        self._update_counts()
        if self._foxes_are_due():
            self._let_foxes_arrive(next(keys))

    def _age_and_grow(self) -> None:
        self.books.deaths_age = phases.age(self.field, self.rabbits)
        if self.fox_count > 0:
            self.books.fox_deaths_age = phases.age(self.field, self.foxes)
        phases.grow(self.field, _in_units(self._settings.grass_growth), self.most_grass)

    def _let_rabbits_act(self, keys: Iterator[Word]) -> None:
        settings = self._settings
        self.books.deaths_hunger = phases.graze(
            self.field, self.rabbits, _in_units(settings.meal), settings.crumbs_heal, next(keys)
        )
        phases.move_rabbits(self.field, self.rabbits, next(keys))
        self.books.births = phases.breed_rabbits(
            self.field, self.rabbits, settings.litter_range, next(keys)
        )

    def _let_foxes_act(self, keys: Iterator[Word]) -> None:
        settings = self._settings
        field = self.field
        hunger = settings.fox_hunger
        phases.move_foxes(field, self.foxes, settings.fox_sight, settings.fox_speed, next(keys))
        eaten, starved = phases.hunt(field, self.foxes, self.rabbits, hunger, next(keys))
        self.books.deaths_fox = eaten
        self.books.fox_deaths_hunger = starved
        self.books.fox_births = phases.breed_foxes(
            field, self.foxes, settings.litter_range, settings.fox_litter_gap, hunger, next(keys)
        )

    def _update_counts(self) -> None:
        books = self.books
        rabbit_deaths = books.deaths_hunger + books.deaths_age + books.deaths_fox
        fox_deaths = books.fox_deaths_hunger + books.fox_deaths_age
        self.rabbit_count += books.births - rabbit_deaths
        self.fox_count += books.fox_births - fox_deaths

    def _foxes_are_due(self) -> bool:
        settings = self._settings
        if not settings.foxes or self.rabbit_count <= settings.fox_threshold:
            return False
        if not self.foxes_have_arrived:
            return True
        return settings.fox_return and self.fox_count == 0

    def _let_foxes_arrive(self, key: Word) -> None:
        arrivals = phases.arrive(self.field, self.foxes, key)
        self.books.fox_arrivals = arrivals
        self.fox_count += arrivals
        if arrivals > 0:
            self.foxes_have_arrived = True

    def lie_fallow(self, turns: int) -> None:
        """Take any number of turns at once, on a field with no animals."""
        growth = min(turns * _in_units(self._settings.grass_growth), self.most_grass)
        phases.grow(self.field, growth, self.most_grass)
        self.books = Books()

    # Changes from outside

    def configure(self, settings: RabbitsSettings) -> None:
        """Take on new settings. Grass and health that are above a new maximum come down to it."""
        self._settings = settings
        self.rabbits = _rabbits(settings, self.rabbits.slots)
        self.foxes = _foxes(settings, self.foxes.slots)
        np.minimum(self.field.grass, self.most_grass, out=self.field.grass)
        for species in (self.rabbits, self.foxes):
            excess = (species.slots & HEALTH) - (species.full_health * HEALTH_POINT)
            species.slots[:] -= np.maximum(excess, 0)

    def add(self, species: Species, xs: Indices, ys: Indices) -> None:
        """Fill these cells with newborns: a pair in each, or a mate for one that is alone."""
        animals = self.animals(species)
        present = animals[ys, xs]
        first, second = present.T
        first = np.where(first == NONE, _newborn_mates(species, second), first)
        second = np.where(second == NONE, _newborn_mates(species, first), second)
        animals[ys, xs] = np.column_stack([first, second])

        added = (present == NONE).sum(axis=1, dtype=np.uint8)
        self.crowds[ys, xs] += added * species.weight
        if species.weight == RABBIT:
            self.rabbit_count += int(added.sum())
        else:
            self.fox_count += int(added.sum())

    def remove(self, xs: Indices | slice, ys: Indices | slice) -> None:
        """Take every animal out of these cells."""
        for species in (self.rabbits, self.foxes):
            self.animals(species)[ys, xs] = NONE
        crowds = self.crowds[ys, xs]
        self.rabbit_count -= int((crowds & RABBITS).sum())
        self.fox_count -= int((crowds // FOX).sum())
        self.crowds[ys, xs] = EMPTY

    def recount(self) -> None:
        """Work out the crowds and the counts, after the slots have been written directly."""
        rabbits = (self.animals(self.rabbits) != NONE).sum(axis=2, dtype=np.uint8)
        foxes = (self.animals(self.foxes) != NONE).sum(axis=2, dtype=np.uint8)
        self.crowds[:] = (rabbits * RABBIT) + (foxes * FOX)
        self.rabbit_count = int(rabbits.sum())
        self.fox_count = int(foxes.sum())


def _newborn_mates(species: Species, animals: NDArray[np.int32]) -> NDArray[np.int32]:
    """For each animal a newborn of the other sex, and for each empty slot a female."""
    male = np.int32(species.full_health * HEALTH_POINT)
    return np.where(animals & FEMALE, male, male | FEMALE)


def _in_units(grass: float) -> int:
    """An amount of grass in `GRASS_UNITS`. An amount above 0 never rounds to nothing."""
    if grass == 0:
        return 0
    return max(round(grass * GRASS_UNITS), 1)


def _rabbits(settings: RabbitsSettings, slots: Slots) -> Species:
    last_fertile_age = settings.rabbit_youth + settings.rabbit_fertile
    lifespan = last_fertile_age + settings.rabbit_old
    return Species(
        slots, RABBIT, settings.rabbit_youth, last_fertile_age, lifespan, settings.rabbit_health
    )


def _foxes(settings: RabbitsSettings, slots: Slots) -> Species:
    last_fertile_age = settings.fox_youth + settings.fox_fertile
    lifespan = last_fertile_age + settings.fox_old
    return Species(slots, FOX, settings.fox_youth, last_fertile_age, lifespan, settings.fox_health)
