"""The engine of the Rabbits world: the field, its herds, and the phases of a turn in order."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word
from gridarium.core.native.random import keys_for
from gridarium.rabbits.engine import arriving, feeding, moving
from gridarium.rabbits.engine.animal import HEALTH, HEALTH_POINT, NONE
from gridarium.rabbits.engine.breeding import breed
from gridarium.rabbits.engine.field import GROUND, as_grid, new_field
from gridarium.rabbits.engine.herd import Herd, in_units
from gridarium.rabbits.engine.newcomers import Newcomers
from gridarium.rabbits.engine.seasons import soils_for
from gridarium.rabbits.engine.surroundings import measure_clearances
from gridarium.rabbits.settings import RabbitsSettings
from gridarium.rabbits.species.numbers import with_settings

_KEYS_PER_HERD = 5  # Three are for its phases, one for its arrival, and one for its place in line.
EVERYWHERE = slice(None)

_Cells = Indices | slice


class Ecosystem:
    """A field and its herds. It starts as a bare meadow, with no animals."""

    def __init__(self, settings: RabbitsSettings) -> None:
        self.settings = settings
        table = with_settings(settings._table, settings)
        self.field = new_field(*settings.size, len(table), wraps=settings.edges == "wrap")
        self.herds = [Herd(name, table, settings.litter_range) for name in table]
        self.rabbits, self.foxes, *_ = self.herds
        self.newcomers = Newcomers(self.herds)
        self._blank_books = {name: 0 for herd in self.herds for name in herd.accounts.names}
        self.books = dict(self._blank_books)
        """Every way in which the numbers changed in the last turn, by its stat."""
        self._eaten = np.zeros(len(table), np.int64)
        self._has_new_ground = self.field.wraps

    @property
    def grass(self) -> NDArray[np.int32]:
        """A view of the grass, in `GRASS_UNITS`, indexed [y, x]."""
        return as_grid(self.field, self.field.grass)

    @property
    def most_grass(self) -> int:
        return in_units(self.settings.grass_max)

    @property
    def crowds(self) -> NDArray[np.uint16]:
        """A view of each cell's crowd, indexed [y, x]."""
        return as_grid(self.field, self.field.crowd)

    def animals(self, herd: Herd) -> NDArray[np.int64]:
        """A view of the animals of one species, indexed [y, x, slot]."""
        return as_grid(self.field, self.field.slots[herd.species.number])

    @property
    def is_lifeless(self) -> bool:
        """Whether there is no animal, and none will come."""
        return not any(herd.count for herd in self.herds) and not self.newcomers.may_yet_come

    # Turns

    def take_turn(self, step: int) -> None:
        """Take the turn after this step."""
        self.survey_ground()
        self.books = dict(self._blank_books)
        all_keys = keys_for(self.settings.seed or 0, step, _KEYS_PER_HERD * len(self.herds))
        keys = iter(all_keys)  # Each random phase that is run takes the next key.

        # The rabbits' phases are run even if there are none, since stored runs count on their keys.
        herds = [herd for herd in self.herds if herd.count or herd is self.rabbits]
        if len(self.herds) > 2:  # Otherwise the first in the table would always eat first.
            herds.sort(key=lambda herd: all_keys[-1 - herd.species.number])
        for herd in herds:
            self._enter_deaths(herd, herd.accounts.age, feeding.age(self.field, herd.species))
        feeding.grow(self.field, *soils_for(self.settings, step, 1))
        self._let_grazers_act([herd for herd in herds if not herd.species.prey], keys)
        self._let_hunters_act([herd for herd in herds if herd.species.prey], keys)

        for herd, arrivals in self.newcomers.admit(self.field, self.settings, step + 2, keys):
            self.books[str(herd.accounts.arrivals)] += arrivals

    def _let_grazers_act(self, herds: list[Herd], keys: Iterator[Word]) -> None:
        for herd in herds:
            deaths = feeding.graze(self.field, herd.species, self.settings.crumbs_heal, next(keys))
            self._enter_deaths(herd, herd.accounts.hunger, deaths)
        for herd in herds:
            moving.move_grazers(self.field, herd.species, self._is_threatened(herd), next(keys))
        self._let_breed(herds, keys)

    def _let_hunters_act(self, herds: list[Herd], keys: Iterator[Word]) -> None:
        for herd in herds:
            moving.move_hunters(self.field, herd.species, self._is_threatened(herd), next(keys))
            starved = feeding.hunt(self.field, herd.species, self._eaten, next(keys))
            self._enter_deaths(herd, herd.accounts.hunger, starved)
            for prey, eaten in zip(self.herds, self._eaten.tolist(), strict=True):
                if eaten:
                    self._enter_deaths(prey, prey.accounts.eaten_by[herd.name], eaten)
        self._let_breed(herds, keys)

    def _let_breed(self, herds: list[Herd], keys: Iterator[Word]) -> None:
        for herd in herds:
            herd.make_room(self.field, (herd.count // 2) * herd.species.litter_pairs)
            births = breed(self.field, herd.species, next(keys))
            self.books[herd.accounts.births] = births
            herd.count += births

    def _is_threatened(self, herd: Herd) -> bool:
        return any(other.count and other.name in herd.kind.flees for other in self.herds)

    def _enter_deaths(self, herd: Herd, account: str, deaths: int) -> None:
        self.books[account] = deaths
        herd.count -= deaths

    def lie_fallow(self, step: int, turns: int) -> None:
        """Take any number of turns at once, on a field with no animals."""
        feeding.grow(self.field, *soils_for(self.settings, step, turns))
        self.books = dict(self._blank_books)

    def survey_ground(self) -> None:
        """Update what the field knows of its obstacles, before any animal looks around."""
        if self._has_new_ground:
            self.field = self.field._replace(has_obstacles=measure_clearances(self.field))
            self._has_new_ground = False

    # Changes from outside

    def configure(self, settings: RabbitsSettings) -> None:
        """Take on new settings. Grass and health that are above a new maximum come down to it."""
        if settings.foxes != self.settings.foxes:
            self.newcomers.switch_foxes(settings)
        self.settings = settings
        table = with_settings(settings._table, settings)
        for herd in self.herds:
            health_before = herd.kind.health
            herd.configure(table, settings.litter_range)
            if herd.kind.health < health_before:
                for slots in self.field.slots[herd.species.number]:
                    slots -= np.maximum((slots & HEALTH) - (herd.kind.health * HEALTH_POINT), 0)
        self.trim_grass()

    def trim_grass(self) -> None:
        """Cut down any grass that is taller than its ground allows."""
        feeding.grow(self.field, *soils_for(self.settings, 0, 0))

    def sow(self, xs: Indices, ys: Indices) -> None:
        """Grow the grass of these cells as tall as their ground allows."""
        self.grass[ys, xs] = self.most_grass
        if (self.crowds[ys, xs] & GROUND).any():
            self.trim_grass()

    def set_ground(self, xs: _Cells, ys: _Cells, ground: NDArray[np.uint16] | int) -> None:
        """Change the ground of some cells. Animals that cannot be there are taken away."""
        crowds = self.crowds[ys, xs]
        crowds &= ~np.uint16(GROUND)
        crowds |= ground
        for herd in self.herds:
            is_barred = (crowds & herd.species.barred) != 0
            if herd.count and is_barred.any():
                animals = self.animals(herd)[ys, xs]
                herd.count -= int(np.count_nonzero(animals[is_barred]))
                animals[is_barred] = NONE
                self.animals(herd)[ys, xs] = animals
                crowds[is_barred] &= ~np.uint16(herd.species.own)
        self.crowds[ys, xs] = crowds
        self._has_new_ground = True
        self.trim_grass()

    def add(self, herd: Herd, xs: Indices, ys: Indices) -> None:
        """Fill these cells with newborns: a pair in each, or a mate for one that is alone."""
        herd.make_room(self.field, xs.size)
        xs, ys = (np.ascontiguousarray(each, np.int64) for each in (xs, ys))
        herd.count += arriving.fill_with_newborns(self.field, herd.species, xs, ys)

    def remove(self, herds: list[Herd], xs: _Cells = EVERYWHERE, ys: _Cells = EVERYWHERE) -> None:
        """Take these species out of these cells."""
        for herd in herds:
            if herd.count:
                herd.count -= int(np.count_nonzero(self.animals(herd)[ys, xs]))
                self.animals(herd)[ys, xs] = NONE
                self.crowds[ys, xs] &= ~np.uint16(herd.species.own)

    def recount(self) -> None:
        """Work out the crowds and the counts, after the slots have been written directly."""
        self.crowds[:] &= GROUND
        for herd in self.herds:
            counts = (self.animals(herd) != NONE).sum(axis=2, dtype=np.uint16)
            self.crowds[:] += counts * herd.species.weight
            herd.count = int(counts.sum())
