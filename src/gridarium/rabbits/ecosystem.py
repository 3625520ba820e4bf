"""The field with its animals, and a turn: the nine phases in order."""

from dataclasses import dataclass

import numpy as np

from gridarium.core.geometry.bounds import Indices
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


@dataclass
class Books:
    """Every way in which the numbers changed in one turn."""

    births: int = 0
    deaths_hunger: int = 0
    deaths_age: int = 0
    deaths_fox: int = 0
    fox_births: int = 0
    fox_arrivals: int = 0
    fox_deaths_hunger: int = 0
    fox_deaths_age: int = 0


class Ecosystem:
    def __init__(self, settings: RabbitsSettings) -> None:
        """A bare field with no animals."""
        self.field = new_field(*settings.size)
        self.books = Books()
        self.rabbit_count = self.fox_count = 0
        self.foxes_have_arrived = False
        self._take_on(settings, new_slots(self.field), new_slots(self.field))

    def configure(self, settings: RabbitsSettings) -> None:
        """Grass and health that are above a new maximum come down to it."""
        self._take_on(settings, self.rabbits.slots, self.foxes.slots)
        self.field.grass.clip(None, self.most_grass, out=self.field.grass)
        for species in (self.rabbits, self.foxes):
            excess = (species.slots & HEALTH) - species.full_health * HEALTH_POINT
            species.slots[:] -= excess.clip(0)

    def _take_on(self, settings: RabbitsSettings, rabbits: Slots, foxes: Slots) -> None:
        s = self._settings = settings
        self.most_grass = _units(s.grass_max)
        self.rabbits = _species(
            rabbits, RABBIT, (s.rabbit_youth, s.rabbit_fertile, s.rabbit_old), s.rabbit_health
        )
        self.foxes = _species(foxes, FOX, (s.fox_youth, s.fox_fertile, s.fox_old), s.fox_health)

    def take_turn(self, step: int) -> None:
        s, field, rabbits, foxes = self._settings, self.field, self.rabbits, self.foxes
        key = iter(keys_for(s.seed or 0, step, count=7)).__next__
        books = self.books = Books()

        books.deaths_age = phases.age(field, rabbits)
        if self.fox_count:
            books.fox_deaths_age = phases.age(field, foxes)
        phases.grow(field, _units(s.grass_growth), self.most_grass)
        books.deaths_hunger = phases.graze(field, rabbits, _units(s.meal), s.crumbs_heal, key())
        phases.move_rabbits(field, rabbits, key())
        books.births = phases.breed_rabbits(field, rabbits, s.litter_range, key())
        if self.fox_count:
            phases.move_foxes(field, foxes, s.fox_sight, s.fox_speed, key())
            books.deaths_fox, books.fox_deaths_hunger = phases.hunt(
                field, foxes, rabbits, s.fox_hunger, key()
            )
            books.fox_births = phases.breed_foxes(
                field, foxes, s.litter_range, s.fox_litter_gap, s.fox_hunger, key()
            )

        self.rabbit_count += (
            books.births - books.deaths_hunger - books.deaths_age - books.deaths_fox
        )
        self.fox_count += books.fox_births - books.fox_deaths_hunger - books.fox_deaths_age
        is_first_or_return = not self.foxes_have_arrived or (s.fox_return and not self.fox_count)
        if s.foxes and is_first_or_return and self.rabbit_count > s.fox_threshold:
            books.fox_arrivals = phases.arrive(field, foxes, key())
            self.fox_count += books.fox_arrivals
            self.foxes_have_arrived |= books.fox_arrivals > 0

    def lie_fallow(self, turns: int) -> None:
        """Any number of turns at once, for a field with no animals."""
        growth = min(turns * _units(self._settings.grass_growth), self.most_grass)
        phases.grow(self.field, growth, self.most_grass)
        self.books = Books()

    def add(self, species: Species, xs: Indices, ys: Indices) -> None:
        """Fill these cells with newborns: a pair in each, or a mate for one that is alone."""
        grid = as_grid(self.field, species.slots)
        present = grid[ys, xs]
        male = species.full_health * HEALTH_POINT
        first = np.where(present[:, 0], present[:, 0], male | ~present[:, 1] & FEMALE)
        second = np.where(present[:, 1], present[:, 1], male | ~first & FEMALE)
        grid[ys, xs] = np.column_stack([first, second])
        added = (present == NONE).sum(axis=1, dtype=np.uint8)
        as_grid(self.field, self.field.crowd)[ys, xs] += added * species.weight
        if species.weight == RABBIT:
            self.rabbit_count += int(added.sum())
        else:
            self.fox_count += int(added.sum())

    def remove(self, xs: Indices | slice, ys: Indices | slice) -> None:
        """Take every animal out of these cells."""
        for species in (self.rabbits, self.foxes):
            as_grid(self.field, species.slots)[ys, xs] = NONE
        crowds = as_grid(self.field, self.field.crowd)
        self.rabbit_count -= int((crowds[ys, xs] & RABBITS).sum())
        self.fox_count -= int((crowds[ys, xs] // FOX).sum())
        crowds[ys, xs] = EMPTY

    @property
    def is_empty(self) -> bool:
        return not (self.rabbit_count or self.fox_count)

    def recount(self) -> None:
        """Work out the crowds and the totals from the slots."""
        rabbits, foxes = (
            (as_grid(self.field, species.slots) != NONE).sum(axis=2, dtype=np.uint8)
            for species in (self.rabbits, self.foxes)
        )
        as_grid(self.field, self.field.crowd)[:] = rabbits * RABBIT + foxes * FOX
        self.rabbit_count, self.fox_count = int(rabbits.sum()), int(foxes.sum())


def _units(grass: float) -> int:
    """An amount above 0 never rounds to nothing."""
    return max(round(grass * GRASS_UNITS), int(grass > 0))


def _species(slots: Slots, weight: int, stages: tuple[int, int, int], health: int) -> Species:
    youth, fertile, old = stages
    return Species(slots, weight, youth, youth + fertile, youth + fertile + old, health)
