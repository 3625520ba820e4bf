"""The `Rabbits` class that users see. It leaves the turns to `engine/`."""

import logging
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import NonNegativeInt

from gridarium.core.files.names import ANIMALS_TABLE, PathLike, as_path, extension_of
from gridarium.core.geometry.bounds import Indices
from gridarium.core.geometry.view import View
from gridarium.core.parts import Action, Format, Tool
from gridarium.core.pictures.drawing import Picture
from gridarium.core.settings.arguments import Arguments, name_arguments
from gridarium.core.settings.model import Settings
from gridarium.core.snapshots.reading import Snapshot
from gridarium.core.world import World, with_files_read
from gridarium.rabbits import families, individuals, saving
from gridarium.rabbits import terrain as land
from gridarium.rabbits.census import stats_of
from gridarium.rabbits.display import ERASE, MOW, SOW, display_of, tools_of
from gridarium.rabbits.engine.ecosystem import EVERYWHERE, Ecosystem
from gridarium.rabbits.engine.field import BITS_PER_SPECIES, COUNT, GRASS_UNITS
from gridarium.rabbits.engine.seasons import season_at
from gridarium.rabbits.migrations.before_species import from_before_species
from gridarium.rabbits.pictures.coats import color_key
from gridarium.rabbits.pictures.palette import GRASS
from gridarium.rabbits.pictures.render import render
from gridarium.rabbits.settings import (
    PRESETS,
    RabbitsSettings,
    idle_fox_settings,
    settings_to_carry_over,
    with_species,
)
from gridarium.rabbits.species.table import Table
from gridarium.rabbits.start import first_ecosystem

_COUNTS_IN_A_CELL = 3
_LESSONS_WITH_A_TREE = ("fibonacci", "year")

_log = logging.getLogger("gridarium")


def _colors_of(table: Table) -> tuple[tuple[int, int, int], ...]:
    """The colour of each value in `cells`, which is that of the last species that it counts."""
    colors = [GRASS]
    for kind in table.values():
        colors += [kind.color] * (len(colors) * (_COUNTS_IN_A_CELL - 1))
    return tuple(colors)


class Rabbits(World):
    """Grass, rabbits that breed in pairs, foxes that hunt them, and any other species.

    Rabbits("fibonacci"); Rabbits(foxes=True, seed=1); Rabbits(species="wolves.toml", wolf_speed=3)
    """

    settings: RabbitsSettings
    _ecosystem: Ecosystem
    _extinct_on: int | None = None
    """The turn since which there has been no animal. The start is turn 1, at step 0."""

    colors = _colors_of(RabbitsSettings._table)
    presets = PRESETS
    outcomes = ("settled_at",)
    formats: ClassVar = {
        **World.formats,
        ANIMALS_TABLE: Format(
            "a table of the animals",
            lambda world, path: individuals.write_animals(world.animals(), path),
        ),
    }
    actions: ClassVar = {"clear": Action("Clear"), "remove_foxes": Action()}
    display = display_of(RabbitsSettings())
    _snapshot_migrations: ClassVar = {2: from_before_species}
    _actions_on_switching_off: ClassVar = {"foxes": "remove_foxes"}

    # Looking

    @property
    def species(self) -> tuple[str, ...]:
        """The name of each species, in the order in which `cells` counts them."""
        return tuple(self.settings._table)

    @property
    def cells(self) -> NDArray[np.unsignedinteger[Any]]:
        """The rabbits in each cell, plus 3 times the foxes, 9 times the next species, and so on."""
        crowds = self._ecosystem.crowds
        cells = np.zeros(crowds.shape, np.min_scalar_type(_COUNTS_IN_A_CELL ** len(self.species)))
        for number in range(len(self.species)):
            counts = (crowds >> (number * BITS_PER_SPECIES)) & COUNT
            cells += (counts * _COUNTS_IN_A_CELL**number).astype(cells.dtype)
        return cells

    @property
    def grass(self) -> NDArray[np.float64]:
        """A copy of each cell's grass, indexed [y, x]. Assign a number or an array to set it."""
        return self._ecosystem.grass / GRASS_UNITS

    @grass.setter
    def grass(self, amounts: ArrayLike) -> None:
        checked = land.checked_grass(amounts, self.settings.size, self.settings.grass_max)
        self._ecosystem.grass[:] = np.rint(checked * GRASS_UNITS)
        self._ecosystem.trim_grass()

    @property
    def terrain(self) -> NDArray[np.uint8]:
        """A copy of each cell's ground, as in the setting `terrain`. Assign an array to set it."""
        return land.terrain_of(self._ecosystem.crowds)

    @terrain.setter
    def terrain(self, kinds: ArrayLike) -> None:
        source = with_files_read(type(self), {"terrain": kinds})["terrain"]
        grounds = land.GROUNDS[land.terrain_in(source, self.settings.size)]
        self._ecosystem.set_ground(EVERYWHERE, EVERYWHERE, grounds)
        self._note_extinction(self.steps)

    def animals(self) -> dict[str, NDArray[Any]]:
        """A table of the living animals, as a dict of columns, with a row for each.

        The columns are id, species, x, y, age, sex, health, mother and father, and then the traits
        speed, sight and youth. A parent is an id, or -1 for an animal that was not born here.
        """
        return individuals.table_of_animals(self._ecosystem)

    def stats(self) -> dict[str, int | float]:
        return {"turn": self.steps + 1} | stats_of(self._ecosystem)

    @property
    def settled(self) -> bool:
        """Whether every animal has died, and no more are to come."""
        return self._extinct_on is not None

    @property
    def notice(self) -> str:
        if self.settled:
            return f"no animals since turn {self._extinct_on:,}"
        notes = self._ecosystem.newcomers.notes(self.settings)
        if self.settings.seasons:
            notes.append(season_at(self.settings, self.steps))
        return "; ".join(notes)

    # Changing

    @property
    def tools(self) -> Mapping[str, Tool]:
        return tools_of(self.settings._table)

    def clear(self) -> None:
        """Take every animal away, and leave the grass and the terrain."""
        self._ecosystem.remove(self._ecosystem.herds)
        self._note_extinction(self.steps)

    def remove_foxes(self) -> None:
        """Take the foxes away. They come again when `foxes` is next turned on."""
        self._ecosystem.remove([self._ecosystem.foxes])
        self._note_extinction(self.steps)

    def save(self, path: PathLike, **options: Any) -> None:
        """Write one of `formats`, by the extension. A `.csv` is the table of `animals`."""
        if extension_of(as_path(path).name) == ".csv":
            individuals.write_animals(self.animals(), as_path(path))
        else:
            super().save(path, **options)

    def _note_extinction(self, step: int) -> None:
        """Bring `_extinct_on` up to date with the animals as they are at this step."""
        if not self._ecosystem.is_lifeless:
            self._extinct_on = None
        elif self._extinct_on is None:
            self._extinct_on = step + 1

    # Hooks

    @classmethod
    def _fill_in_arguments(cls, arguments: Arguments) -> Arguments:
        if "terrain" not in arguments or "size" in arguments:
            return arguments
        arguments = with_files_read(cls, arguments)
        return arguments | {"size": land.size_of(arguments["terrain"])}

    def _arguments_to_restart(self, changes: Arguments) -> Arguments:
        changes |= with_files_read(type(self), name_arguments(type(self.settings), None, changes))
        return settings_to_carry_over(self.settings, changes) | changes

    def _setup(self) -> None:
        idle = idle_fox_settings(self.settings)
        if idle:
            _log.info("%s has no effect until there are foxes; --foxes brings some", idle[0])
        self._ecosystem = first_ecosystem(self.settings)
        self._note_extinction(0)
        self._dress()

    def _dress(self) -> None:
        """Take on the colours and the display that go with the settings, unless a subclass has."""
        if type(self).display is Rabbits.display:
            self.display = display_of(self.settings)
        if type(self).colors is Rabbits.colors:
            self.colors = _colors_of(self.settings._table)

    def _advance(self, limit: int) -> int:
        if self.settled:
            self._ecosystem.lie_fallow(self.steps, limit)
            return limit
        self._ecosystem.take_turn(self.steps)
        self._note_extinction(self.steps + 1)
        return 1

    def _facts(self) -> dict[str, Any]:
        return {"settled_at": self._extinct_on} if self.settled else {}

    def _render(self, view: View) -> Picture:
        return render(self._ecosystem, view, self.steps)

    def _inspect(self, x: int, y: int) -> dict[str, Any]:
        ecosystem = self._ecosystem
        facts: dict[str, Any] = {"grass": int(ecosystem.grass[y, x]) / GRASS_UNITS}
        if ground := land.terrain_of(ecosystem.crowds[y, x : x + 1]).item():
            facts["terrain"] = land.NAMES[ground]
        for herd in ecosystem.herds:
            facts[herd.kind.plural] = individuals.animals_in_cell(ecosystem, herd, x, y)
        return facts

    def _for_panel(self) -> dict[str, Any]:
        return {"countsPairs": len(self.species) == 2, "key": color_key(self._ecosystem)}

    def _overlay(self, view: View) -> dict[str, Any] | None:
        if self.settings.lesson not in _LESSONS_WITH_A_TREE:
            return None
        return {"turn": self.steps + 1, "tree": families.tree_of_pairs(self._ecosystem)}

    def _through_lens(self, lens: str, view: View) -> dict[str, Any] | None:
        return families.seen_through(self._ecosystem, lens)

    def _paint(self, tool: str, xs: Indices, ys: Indices) -> None:
        ecosystem = self._ecosystem
        herds = {herd.kind.plural: herd for herd in ecosystem.herds}
        if tool in herds:
            ecosystem.add(herds[tool], xs, ys)
        elif tool in land.NAMES:
            ecosystem.set_ground(xs, ys, land.GROUNDS[land.NAMES.index(tool)])
        elif tool == SOW:
            ecosystem.sow(xs, ys)
        elif tool == MOW:
            ecosystem.grass[ys, xs] = 0
        elif tool == ERASE:
            ecosystem.remove(ecosystem.herds, xs, ys)
        self._note_extinction(self.steps)

    def _configure(self, settings: RabbitsSettings) -> None:
        self._ecosystem.configure(settings)
        self.settings = settings
        self._dress()

    def _state(self) -> dict[str, Any]:
        return saving.state_of(self._ecosystem) | {"extinct_on": self._extinct_on}

    @classmethod
    def _settings_model_in(cls, snapshot: Snapshot) -> type[Settings]:
        assert issubclass(cls.settings_model, RabbitsSettings)
        return with_species(cls.settings_model, saving.table_in(snapshot))

    def _restore(self, snapshot: Snapshot) -> None:
        self._ecosystem = saving.ecosystem_in(snapshot, self.settings)
        if self._ecosystem.is_lifeless:
            self._extinct_on = snapshot.value("extinct_on", NonNegativeInt)
        self._dress()
