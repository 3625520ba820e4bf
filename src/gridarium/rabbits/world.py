"""The ecosystem, as a world."""

import logging
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import NonNegativeInt

from gridarium.core.geometry.bounds import Indices
from gridarium.core.geometry.view import View
from gridarium.core.native.kernel import kernel
from gridarium.core.parts import BLUE, GREEN, ORANGE, Action, Chart, Display, Tool
from gridarium.core.pictures.drawing import Picture
from gridarium.core.snapshots.reading import Snapshot
from gridarium.core.world import World
from gridarium.rabbits.animal import AGE, FEMALE, HEALTH, HEALTH_POINT, NONE, Species, is_fertile
from gridarium.rabbits.ecosystem import Books, Ecosystem
from gridarium.rabbits.field import FOX, GRASS_UNITS, RABBITS, as_grid, both
from gridarium.rabbits.render import BLACK, EARTH, FOX_FUR, GRASS, LEAST_TILE, RABBIT_FUR, render
from gridarium.rabbits.settings import LONGEST_STAGE, PRESETS, RabbitsSettings, idle_fox_settings

_log = logging.getLogger("gridarium")


class Rabbits(World):
    """Grass, rabbits that breed in pairs, and foxes that hunt them.

    Rabbits("fibonacci"); Rabbits(size=(100, 100), foxes=True, seed=1)
    """

    settings: RabbitsSettings
    _extinct_on: int | None = None

    colors = (GRASS, RABBIT_FUR, RABBIT_FUR, *[FOX_FUR] * 6)
    presets = PRESETS
    outcomes = ("settled_at",)
    actions: ClassVar = {"clear": Action("Clear")}
    display = Display(
        about="Each turn the grass grows and the rabbits eat it. A grown couple on grass bears a "
        "new pair in an empty tile nearby. On bare ground rabbits weaken and move on. Foxes eat "
        "rabbits, and starve without them. Zoom in to see the animals: the young are small, males "
        "have blue ears and females pink.",
        readout=("turn", "pairs", "rabbits", "foxes"),
        clock="turn",
        charts=(
            Chart("Population", {"rabbits": BLUE, "foxes": ORANGE}, x="turn"),
            Chart("Foxes against rabbits", {"foxes": ORANGE}, x="rabbits"),
            Chart("Grass", {"grass": GREEN}, x="turn"),
        ),
        rate=15,
        detail=400,
        least_detail=LEAST_TILE,
    )

    @property
    def cells(self) -> NDArray[np.uint8]:
        """The rabbits in each cell, plus three times the foxes."""
        crowd = as_grid(self._ecosystem.field, self._ecosystem.field.crowd)
        return ((crowd & RABBITS) + 3 * (crowd // FOX)).astype(np.uint8)

    @property
    def grass(self) -> NDArray[np.float64]:
        """A copy of the grass in each cell, indexed [y, x]."""
        return self._grass_grid() / GRASS_UNITS

    @property
    def settled(self) -> bool:
        """Whether every animal has died."""
        return self._extinct_on is not None

    @property
    def notice(self) -> str:
        if self.settled:
            return f"no animals since turn {self._extinct_on:,}"
        foxes_are_gone = self._ecosystem.foxes_have_arrived and not self._ecosystem.fox_count
        return "the foxes have died out" if foxes_are_gone else ""

    @property
    def tools(self) -> Mapping[str, Tool]:
        return {
            "rabbits": Tool("Rabbits", RABBIT_FUR),
            "foxes": Tool("Foxes", FOX_FUR),
            "sow": Tool("Sow", GRASS),
            "mow": Tool("Mow", EARTH),
            "erase": Tool("Erase", BLACK, "Takes the animals away, and leaves the grass."),
        }

    def stats(self) -> dict[str, int | float]:
        ecosystem = self._ecosystem
        rabbits = ecosystem.rabbit_count
        young, fertile = _count_stages(ecosystem.rabbits)
        return {
            "turn": self.steps + 1,
            "rabbits": rabbits,
            "pairs": rabbits // 2,
            "young": young,
            "fertile": fertile,
            "old": rabbits - young - fertile,
            "foxes": ecosystem.fox_count,
            "grass": int(self._grass_grid().sum(dtype=np.int64)) / GRASS_UNITS,
            **vars(ecosystem.books),
        }

    def clear(self) -> None:
        """Take every animal away, and leave the grass."""
        self._ecosystem.remove(slice(None), slice(None))
        self._note_extinction(self.steps)

    def _note_extinction(self, step: int) -> None:
        self._extinct_on = (self._extinct_on or step + 1) if self._ecosystem.is_empty else None

    def _grass_grid(self) -> NDArray[np.int32]:
        return as_grid(self._ecosystem.field, self._ecosystem.field.grass)

    def _setup(self) -> None:
        if unused := idle_fox_settings(self.settings):
            _log.info("%s has no effect until there are foxes; --foxes brings some", unused[0])
        ecosystem = self._ecosystem = Ecosystem(self.settings)
        self._grass_grid()[:] = ecosystem.most_grass
        width, height = self.settings.size
        middle = height // 2 * width + width // 2
        cells = np.array([middle][: self.settings.pairs], np.int64)
        if self.settings.pairs > 1:
            rng = np.random.default_rng(self.settings.seed)
            others = rng.choice(width * height - 1, self.settings.pairs - 1, replace=False)
            cells = np.append(cells, others + (others >= middle))
        ecosystem.add(ecosystem.rabbits, cells % width, cells // width)
        self._note_extinction(0)

    def _advance(self, limit: int) -> int:
        if self.settled:
            self._ecosystem.lie_fallow(limit)
            return limit
        self._ecosystem.take_turn(self.steps)
        self._note_extinction(self.steps + 1)
        return 1

    def _facts(self) -> dict[str, Any]:
        return {"settled_at": self._extinct_on} if self.settled else {}

    def _render(self, view: View) -> Picture:
        return render(self._ecosystem, view)

    def _inspect(self, x: int, y: int) -> dict[str, Any]:
        def animals(species: Species) -> list[dict[str, Any]]:
            slots = as_grid(self._ecosystem.field, species.slots)[y, x].tolist()
            return [_describe(species, animal) for animal in slots if animal != NONE]

        return {
            "grass": int(self._grass_grid()[y, x]) / GRASS_UNITS,
            "rabbits": animals(self._ecosystem.rabbits),
            "foxes": animals(self._ecosystem.foxes),
        }

    def _paint(self, tool: str, xs: Indices, ys: Indices) -> None:
        ecosystem = self._ecosystem
        if tool in ("sow", "mow"):
            self._grass_grid()[ys, xs] = ecosystem.most_grass if tool == "sow" else 0
        elif tool == "erase":
            ecosystem.remove(xs, ys)
        else:
            ecosystem.add(ecosystem.rabbits if tool == "rabbits" else ecosystem.foxes, xs, ys)
        self._note_extinction(self.steps)

    def _configure(self, settings: RabbitsSettings) -> None:
        self._ecosystem.configure(settings)
        self.settings = settings

    def _state(self) -> dict[str, Any]:
        ecosystem = self._ecosystem
        return {
            "grass": self._grass_grid(),
            "rabbits": as_grid(ecosystem.field, ecosystem.rabbits.slots),
            "foxes": as_grid(ecosystem.field, ecosystem.foxes.slots),
            "books": asdict(ecosystem.books),
            "foxes_have_arrived": ecosystem.foxes_have_arrived,
            "extinct_on": self._extinct_on,
        }

    def _restore(self, snapshot: Snapshot) -> None:
        shape = self.settings.size[::-1]
        grass = snapshot.array("grass", shape, np.int32)
        ecosystem = self._ecosystem = Ecosystem(self.settings)
        if grass.min() < 0 or grass.max() > ecosystem.most_grass:
            raise snapshot.damaged("its grass is out of range")
        self._grass_grid()[:] = grass
        for name, species in (("rabbits", ecosystem.rabbits), ("foxes", ecosystem.foxes)):
            slots = snapshot.array(name, (*shape, 2), np.int32)
            animals = slots[slots != NONE]
            if not (animals & HEALTH).all() or (animals & AGE > 3 * LONGEST_STAGE).any():
                raise snapshot.damaged(f"some of its {name} have no health or too great an age")
            as_grid(ecosystem.field, species.slots)[:] = slots
        ecosystem.recount()
        ecosystem.books = snapshot.value("books", Books)
        ecosystem.foxes_have_arrived = snapshot.value("foxes_have_arrived", bool)
        if ecosystem.is_empty:
            self._extinct_on = snapshot.value("extinct_on", NonNegativeInt)


def _describe(species: Species, animal: int) -> dict[str, Any]:
    age = animal & AGE
    stage = (
        "young" if age <= species.youth else "fertile" if age <= species.last_fertile_age else "old"
    )
    sex = "female" if animal & FEMALE else "male"
    return {"sex": sex, "stage": stage, "age": age, "health": (animal & HEALTH) // HEALTH_POINT}


@kernel
def _count_stages(species: Species) -> tuple[int, int]:
    """How many are young, and how many fertile."""
    young = fertile = 0
    for cell in range(species.slots.shape[1]):
        for animal in both(species, cell):
            young += (animal != NONE) & (animal & AGE <= species.youth)
            fertile += is_fertile(species, animal)
    return young, fertile
