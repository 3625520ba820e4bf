"""Falling sand, as a world."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeInt

from gridarium.core import limits
from gridarium.core.geometry.bounds import Indices
from gridarium.core.geometry.view import View
from gridarium.core.parts import BLUE, Action, Chart, Display, Tool
from gridarium.core.pictures.drawing import Picture, draw_grid
from gridarium.core.snapshots.reading import Snapshot
from gridarium.core.world import World
from gridarium.sand import classic
from gridarium.sand.engine import Engine, Ids
from gridarium.sand.materials import ERASE
from gridarium.sand.materials_file import read_materials
from gridarium.sand.sandbox.cell import AIR
from gridarium.sand.sandbox.sandbox import Sandbox
from gridarium.sand.settings import PRESETS, SandSettings, usual_scene
from gridarium.sand.start import first_cells

_SANDBOX = Display(
    about="Choose a material and draw; hold the button to pour. Powders pile up, liquids find "
    "their level and gases rise, the heavy below the light. Neighbours react: try lava on water, "
    "fire on wood, seeds in a pond, or a source touched with oil.",
    readout=("step", "moving"),
    rate=60,
    tool="sand",
    brush=3,
)
_CLASSIC = replace(
    _SANDBOX,
    about="A grain of sand moves into the first free cell among below, below left and below "
    "right. Water does not move. Cells are visited from left to right, so the sand drifts.",
)
_UNCHARTED = ("air", "wall", "source", "drain")
_SavedNames = Annotated[list[str], Field(max_length=limits.MATERIALS)]


class Sand(World):
    """Falling sand, water, fire and much else.

    Sand("hourglass"); Sand("drawing.png", materials="mine.toml"); Sand(array, classic=True)
    """

    settings: SandSettings
    _counts: list[int] | None

    presets = PRESETS
    outcomes = ("settled_at",)
    formats: ClassVar = {kind: replace(one, readable=True) for kind, one in World.formats.items()}
    actions: ClassVar = {"clear": Action("Clear")}

    @property
    def materials(self) -> tuple[str, ...]:
        """The name of each id in `cells`."""
        return tuple(self._materials.kinds)

    @property
    def cells(self) -> NDArray[np.uint8]:
        """Material ids: 0 air, 1 sand, 2 water, 3 wall, and the rest as in `materials`."""
        return self._engine.ids()

    @property
    def settled(self) -> bool:
        """Whether nothing can move or react any more."""
        return self._settled_at is not None

    @property
    def notice(self) -> str:
        return f"at rest since step {self._settled_at:,}" if self.settled else ""

    @property
    def tools(self) -> Mapping[str, Tool]:
        air, *kinds = self._materials.kinds.items()
        tools = {
            name: Tool(name.replace("_", " ").capitalize(), kind.color, kind.about, repeats=True)
            for name, kind in kinds
        }
        return tools | {ERASE: Tool("Erase", air[1].color, repeats=True)}

    def paint(self, tool: str, x: int, y: int, **stroke: Any) -> None:
        """A material's name, or "erase". Powders, liquids and gases go round solids."""
        super().paint(ERASE if tool == self.materials[AIR] else tool, x, y, **stroke)

    def stats(self) -> dict[str, int | float]:
        counts = self._counts = self._counts or self._engine.counts()
        return {**dict(zip(self.materials, counts, strict=True)), "moving": self._moving}

    def clear(self) -> None:
        """Turn every cell to air."""
        self._begin(np.zeros_like(self.cells))

    @property
    def _started_from(self) -> object:
        return self.settings.scene or usual_scene(self.settings)

    def _setup(self) -> None:
        self._load_materials()
        ids = first_cells(self.settings, self._materials)
        self.settings = self.settings.model_copy(update={"size": ids.shape[::-1]})
        self._begin(ids)

    def _load_materials(self) -> None:
        materials = read_materials(self.settings.materials)
        self._materials = materials.only(classic.NAMES) if self.settings.classic else materials
        self.colors = self._materials.colors
        lines = {
            name: f"#{bytes(kind.color).hex()}"
            for name, kind in self._materials.kinds.items()
            if name not in _UNCHARTED
        }
        charts = Chart("Materials", lines), Chart("Moving", {"moving": BLUE})
        self.display = replace(_CLASSIC if self.settings.classic else _SANDBOX, charts=charts)

    def _begin(self, ids: Ids) -> None:
        self._engine: Engine = (
            classic.Classic(ids, self._materials)
            if self.settings.classic
            else Sandbox(ids, self._materials, self.settings.seed or 0, self.settings.reactions)
        )
        self._moving = 0
        self._disturb()

    def _disturb(self) -> None:
        self._settled_at: int | None = None
        self._counts = None

    def _advance(self, limit: int) -> int:
        if self.settled:
            return limit
        self._moving, was_at_rest = self._engine.step(self.steps, self.threads)
        self._settled_at, self._counts = self.steps if was_at_rest else None, None
        return 1

    def _facts(self) -> dict[str, Any]:
        return {"settled_at": self._settled_at} if self.settled else {}

    def _render(self, view: View) -> Picture:
        return draw_grid(
            self.bounds[2:], lambda shown: self._engine.colors(shown, self.steps), view
        )

    def _still(self, view: View) -> Picture:
        """At one pixel a cell the colours are flat, so that the picture loads back as it was."""
        return super()._render(view) if view.scale == 1 else self._render(view)

    def _inspect(self, x: int, y: int) -> dict[str, Any]:
        return self._engine.inspect(x, y)

    def _paint(self, tool: str, xs: Indices, ys: Indices) -> None:
        self._engine.paint(AIR if tool == ERASE else self.materials.index(tool), xs, ys, self.steps)
        self._disturb()

    def _configure(self, settings: SandSettings) -> None:
        if settings.reactions != self.settings.reactions:
            self._engine.set_reacting(settings.reactions)
            self._disturb()
        self.settings = settings

    def _state(self) -> dict[str, Any]:
        return {
            "cells": self.cells,
            "names": self.materials,
            "moving": self._moving,
            "settled_at": self._settled_at,
            **self._engine.state(),
        }

    def _restore(self, snapshot: Snapshot) -> None:
        if not self.settings.size:
            raise snapshot.damaged("it has no size")
        self._load_materials()
        # Going by name, because a new built-in material would shift the ids of a user's.
        names, known = snapshot.value("names", _SavedNames), self._materials.ids
        ids = snapshot.array("cells", self.settings.size[::-1], np.uint8)
        if ids.max() >= len(names) or not set(names) <= set(known):
            raise snapshot.damaged("it holds materials that it does not define")
        renumbered = np.array([known[name] for name in names], np.uint8)
        self._begin(renumbered[ids])
        self._engine.restore(snapshot, renumbered)
        self._moving = snapshot.value("moving", NonNegativeInt)
        self._settled_at = snapshot.value("settled_at", NonNegativeInt | None)
