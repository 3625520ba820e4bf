"""The `Sand` class that users see. It keeps the table of materials, and an engine does the rest."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import NonNegativeInt

from gridarium.core.errors import SettingError, warn
from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.core.geometry.view import View
from gridarium.core.parts import Action, Format, Tool
from gridarium.core.pictures.drawing import Picture, Selection, draw_grid
from gridarium.core.settings.arguments import Arguments
from gridarium.core.snapshots.reading import Snapshot
from gridarium.core.world import World
from gridarium.sand import classic, instruments, tools
from gridarium.sand.display import display_of
from gridarium.sand.engine import Engine, Ids
from gridarium.sand.files.drawing import as_drawing, write_cells
from gridarium.sand.files.noted import note_of
from gridarium.sand.files.temperatures import checked_temperatures
from gridarium.sand.materials import stored
from gridarium.sand.materials.reading import read_materials
from gridarium.sand.materials.table import AIR_NAME, ERASE, Materials, unused_name
from gridarium.sand.migrations.before_heat import from_before_heat
from gridarium.sand.sandbox.cell import AIR
from gridarium.sand.sandbox.render import THERMAL_SCALE
from gridarium.sand.sandbox.sandbox import Sandbox
from gridarium.sand.sandbox.thermal import in_units
from gridarium.sand.settings import PRESETS, SandSettings, usual_scene
from gridarium.sand.start import start_of

_FIRST_MATERIALS = (*classic.NAMES, "wall")
"""The materials whose ids are the same in every sandbox."""


class Sand(World):
    """Falling sand, water, fire and much else.

    Sand("hourglass"); Sand("drawing.png", materials="mine.toml"); Sand(array, classic=True)
    """

    settings: SandSettings

    presets = PRESETS
    outcomes = ("settled_at",)
    # Sand can start from every kind of file that it saves.
    formats: ClassVar = {
        extension: replace(kind, readable=True) for extension, kind in World.formats.items()
    } | {".npy": Format("the cells", lambda world, path: world._save_cells(path), readable=True)}
    actions: ClassVar = {"clear": Action("Clear")}
    _snapshot_migrations: ClassVar = {2: from_before_heat}
    _playground_settings: ClassVar = {"heat": True}

    _materials: Materials
    _tools: Mapping[str, Tool]
    _engine: Engine
    _thermometers: instruments.Places
    _moving: int
    """How many cells moved in the last step."""
    _settled_at: int | None
    _counts: list[int] | None
    """The engine's counts, if they have been asked for since the cells last changed."""

    @property
    def materials(self) -> tuple[str, ...]:
        """The name of each id in `cells`."""
        return tuple(self._materials.kinds)

    @property
    def cells(self) -> NDArray[np.uint8]:
        """Material ids: 0 air, 1 sand, 2 water, 3 wall, and the rest as in `materials`."""
        return self._engine.ids()

    @property
    def temperature(self) -> NDArray[np.float64]:
        """A copy of each cell's temperature in °C. Assign a number or an array to change them."""
        _, _, width, height = self.bounds
        return self._sandbox("temperatures").temperatures(np.arange(height), np.arange(width))

    @temperature.setter
    def temperature(self, degrees: ArrayLike) -> None:
        _, _, width, height = self.bounds
        temperatures = checked_temperatures(degrees, (width, height))
        self._with_heat("a temperature").set_temperatures(temperatures)
        self._note_change()

    @property
    def sparks(self) -> NDArray[np.bool_]:
        """Whether each cell is a wire that has a spark in it now."""
        return self._sandbox("sparks").live_wires()

    @property
    def thermometers(self) -> tuple[tuple[int, int] | None, ...]:
        """The x and y of each thermometer, or None for one that has not been placed."""
        return tuple(self._thermometers)

    @property
    def settled(self) -> bool:
        """Whether nothing can move or react any more, and no heat flows."""
        return self._settled_at is not None

    @property
    def notice(self) -> str:
        return f"at rest since step {self._settled_at:,}" if self.settled else ""

    @property
    def tools(self) -> Mapping[str, Tool]:
        return dict(self._tools)

    def paint(self, tool: str, x: int, y: int, **stroke: Any) -> None:
        """Draw with a material, by its name, or use "erase", "warm", "cool" or "spark".

        A solid replaces whatever it is drawn on. Powders, liquids and gases go round solids.
        "thermometer" places one, or drags one `to` another cell.
        """
        super().paint(ERASE if tool == AIR_NAME else tool, x, y, **stroke)
        if tools.job_of(tool, self._materials) == tools.THERMOMETER:
            end_x, end_y = map(int, stroke.get("to") or (x, y))
            self._drag_thermometer((int(x), int(y)), (end_x, end_y))

    def _drag_thermometer(self, start: instruments.Place, end: instruments.Place) -> None:
        if self.bounds.contains(Bounds(*end, 1, 1)):
            places = instruments.after_stroke(self._thermometers, start, end)
            self._with_heat("a thermometer")
            self._use_thermometers(places)

    def stats(self) -> dict[str, int | float]:
        counts = self._current_counts()
        by_name: dict[str, int | float] = dict(zip(self.materials, counts, strict=True))
        if not isinstance(self._engine, Sandbox):
            return by_name | {"moving": self._moving}

        readings = instruments.readings_of(
            self._engine, self._materials, counts, self._thermometers
        )
        # The devices come after `moving`, so that the earlier stats keep their columns in a table.
        devices = {name: by_name.pop(name) for name in self._materials.devices.values()}
        own_names = {unused_name(name, self.materials): value for name, value in readings.items()}
        return by_name | {"moving": self._moving} | devices | own_names

    def _current_counts(self) -> list[int]:
        if self._counts is None:
            self._counts = self._engine.counts()
        return self._counts

    def clear(self) -> None:
        """Turn every cell to air, and take up the thermometers."""
        self._engine.clear()
        self._use_thermometers(instruments.with_spares([]))
        self._moving = 0
        self._note_change()

    def _sandbox(self, needed: str) -> Sandbox:
        if not isinstance(self._engine, Sandbox):
            raise SettingError(f"the classic rule has no {needed}; turn classic off")
        return self._engine

    def _with_heat(self, needer: str) -> Sandbox:
        """The engine, with heat turned on, unless the user has turned it off."""
        sandbox = self._sandbox("heat")
        if self.settings.heat is False:
            raise SettingError(f"{needer} needs heat, which has been turned off; turn it on")
        if not self.settings.heat:
            self._configure(self.settings.model_copy(update={"heat": True}))
        return sandbox

    @property
    def _started_from(self) -> object:
        return self.settings.scene or usual_scene(self.settings)

    def _as_start(self) -> Arguments:
        places = ";".join(f"{x},{y}" for x, y in filter(None, self._thermometers))
        return {"scene": as_drawing(self.cells, self._materials), "thermometers": places or None}

    def _restarted_with_drawing(self, **changes: Any) -> Self:
        if changes.keys() & {"size", "classic"}:  # There may be no place for the thermometers.
            changes = {"thermometers": None} | changes
        return super()._restarted_with_drawing(**changes)

    def _setup(self) -> None:
        materials = read_materials(self.settings.materials)
        if self.settings.classic:
            materials = materials.only(classic.NAMES)
        start = start_of(self.settings, materials, self._memory_allowance)
        self.settings = start.settings
        self._begin(materials, start.cells, instruments.with_spares(start.thermometers))
        if start.temperatures is not None:
            self._sandbox("heat").set_temperatures(start.temperatures, is_the_start=True)
        self._warn_if_thermal_is_idle()

    def _begin(self, materials: Materials, ids: Ids, thermometers: instruments.Places) -> None:
        self._materials = materials
        self._tools = tools.tools_of(materials, self.settings.classic)
        self.colors = materials.colors
        self._use_thermometers(thermometers)
        if self.settings.classic:
            self._engine = classic.Classic(ids, materials)
        else:
            self._engine = Sandbox(ids, materials, self.settings)
        self._moving = 0
        self._note_change()

    def _use_thermometers(self, places: instruments.Places) -> None:
        self._thermometers = places
        self.display = display_of(self._materials, self.settings, places)

    @property
    def _has_heat(self) -> bool:
        return bool(self.settings.heat) and not self.settings.classic

    @property
    def _is_thermal(self) -> bool:
        return self.settings.thermal and self._has_heat

    def _warn_if_thermal_is_idle(self) -> None:
        if self.settings.thermal and self.settings.heat is None:
            warn("there is no thermal view until heat is on; turn it on too")

    def _note_change(self) -> None:
        """Forget what was known about the cells as they were."""
        self._settled_at = None
        self._counts = None

    def _advance(self, limit: int) -> int:
        if self.settled:
            return limit
        result = self._engine.step(self.steps, self.threads)
        self._note_change()
        self._moving = result.moves
        if result.was_at_rest:
            self._settled_at = self.steps
        return 1

    def _facts(self) -> dict[str, Any]:
        return {"settled_at": self._settled_at} if self.settled else {}

    def _render(self, view: View) -> Picture:
        def colors(shown: Selection) -> Picture:
            if self._is_thermal:
                picture = self._sandbox("heat").thermal_colors(shown)
            else:
                picture = self._engine.colors(shown, self.steps)
            if self._has_heat:
                instruments.draw_rings(picture, shown, self._thermometers)
            return picture

        _, _, width, height = self.bounds
        return draw_grid((width, height), colors, view)

    def _is_flat_in(self, view: View) -> bool:
        """At one pixel a cell, a still's colours are flat, so a user can paint in the same ones."""
        return view.scale == 1 and not self._is_thermal

    def _still(self, view: View) -> Picture:
        return super()._render(view) if self._is_flat_in(view) else self._render(view)

    def _png_note(self, view: View) -> bytes:
        is_tinted = False
        if isinstance(self._engine, Sandbox) and not self._is_flat_in(view):
            is_marked = self._is_thermal or any(self._thermometers)
            is_tinted = is_marked or self._engine.has_tints()
        return note_of(self.cells, self._materials, view, is_tinted)

    def _save_cells(self, path: Path) -> None:
        write_cells(self.cells, self._materials, path)

    def _for_panel(self) -> dict[str, Any] | None:
        return {"stops": list(THERMAL_SCALE.items())} if self._is_thermal else None

    def _inspect(self, x: int, y: int) -> dict[str, Any]:
        facts = self._engine.inspect(x, y)
        if self._has_heat:
            facts["temperature"] = instruments.temperature_at(self._sandbox("heat"), (x, y))
        return facts

    def _paint(self, tool: str, xs: Indices, ys: Indices) -> None:
        match tools.job_of(tool, self._materials):
            case tools.THERMOMETER:
                return  # It needs the two ends of the stroke, and so `paint` sees to it.
            case tools.SPARK:
                self._sandbox("sparks").strike_sparks(xs, ys)
            case tools.WARM:
                self._with_heat("warming").warm(in_units(tools.JOULES_PER_DAB), xs, ys)
            case tools.COOL:
                self._with_heat("cooling").warm(-in_units(tools.JOULES_PER_DAB), xs, ys)
            case _ if tool == ERASE:
                self._engine.paint(AIR, xs, ys, self.steps)
                if any(self._thermometers):
                    self._use_thermometers(instruments.after_erasing(self._thermometers, xs, ys))
            case _:
                if self._materials.kinds[tool].needs_heat and self.settings.heat is None:
                    self._with_heat(tool)
                self._engine.paint(self.materials.index(tool), xs, ys, self.steps)
        self._note_change()

    def _configure(self, settings: SandSettings) -> None:
        if settings.heat is None and (self.settings.heat or settings._speaks_of_heat):
            settings = settings.model_copy(update={"heat": True})
        if settings.model_copy(update={"thermal": self.settings.thermal}) != self.settings:
            self._engine.configure(settings)
            self._note_change()
        self.settings = settings
        self._use_thermometers(self._thermometers)
        self._warn_if_thermal_is_idle()

    def _state(self) -> dict[str, Any]:
        return {
            "cells": self.cells,
            "names": self.materials,
            "thermometers": self._thermometers,
            "moving": self._moving,
            "settled_at": self._settled_at,
            **stored.as_state(self._materials),
            **self._engine.state(),
        }

    def _restore(self, snapshot: Snapshot) -> None:
        if self.settings.size is None:
            raise snapshot.damaged("it has no size")
        materials = stored.materials_in(snapshot)
        self._check_names(tuple(materials.kinds), snapshot)
        width, height = self.settings.size
        ids = snapshot.array("cells", (height, width), np.uint8)
        if ids.max() >= len(materials.kinds):
            raise snapshot.damaged("it holds materials that it does not define")
        self._begin(materials, ids, instruments.places_in(snapshot, self.bounds))
        self._engine.restore(snapshot)
        self._moving = snapshot.value("moving", NonNegativeInt)
        self._settled_at = snapshot.value("settled_at", NonNegativeInt | None)

    def _check_names(self, names: tuple[str, ...], snapshot: Snapshot) -> None:
        """Check that a snapshot's materials have the ids that its cells and the engine assume."""
        if names != snapshot.value("names", tuple[str, ...]):
            raise snapshot.damaged("the materials that it names are not those that it defines")
        if self.settings.classic:
            if names != classic.NAMES:
                raise snapshot.damaged(f"its materials must be {', '.join(classic.NAMES)}")
        elif names[: len(_FIRST_MATERIALS)] != _FIRST_MATERIALS:
            raise snapshot.damaged(f"its materials must begin with {', '.join(_FIRST_MATERIALS)}")
