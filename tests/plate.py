"""A small world with the less usual kinds of setting, for the tests of every front end."""

from dataclasses import replace
from typing import ClassVar

import numpy as np

import gridarium as ga
from gridarium import catalog
from gridarium.core.files.arrays import array_in
from gridarium.core.files.source import Source

RAMP = np.arange(12.0).reshape(3, 4)
"""A warmth for each cell of a plate."""


class PlateSettings(ga.Settings):
    """A plate that may cool."""

    argument = "shape"
    opens: ClassVar = {".npy": "shape"}

    shape: Source | None = ga.setting(None, "A name or a file, which changes nothing.")
    warmth: float | Source | None = ga.setting(None, "How warm it starts.", low=-273.15, high=3000)
    cooling: bool | None = ga.setting(None, "It loses a degree in each step.", live=True)


class Plate(ga.World):
    settings: PlateSettings
    presets: ClassVar = {
        "bare": ga.Preset("It leaves the cooling unset."),
        "lagged": ga.Preset("It does not cool.", {"cooling": False}),
    }
    tools: ClassVar = {"probe": ga.Tool("Probe", (255, 0, 0)), "idle": ga.Tool("Idle", (0, 0, 0))}
    display = ga.Display(charts=(ga.Chart("Warmth", {"total": "#000000"}),))

    def _setup(self):
        warmth = self.settings.warmth
        if isinstance(warmth, Source):
            warmth = array_in(warmth)
        self.degrees = np.full(RAMP.shape, 20.0 if warmth is None else warmth, float)
        self.settings = self.settings.model_copy(update={"size": RAMP.shape[::-1]})

    def _step(self):
        if self.settings.cooling:
            self.degrees -= 1

    def _paint(self, tool, xs, ys):
        if tool == "probe":
            chart = ga.Chart("Warmth", {"total": "#000000", "corner": "#ff0000"})
            self.display = replace(self.display, charts=(chart,))

    @property
    def cells(self):
        return (self.degrees > 5).astype(np.uint8)

    def stats(self):
        return {"total": float(self.degrees.sum()), "corner": float(self.degrees[0, 0])}


def add_to_the_catalog(monkeypatch):
    """Make it pass for a built-in world, so that it has a command and a tab."""

    def answer_for_it(function, answer):
        usual = getattr(catalog, function)
        monkeypatch.setattr(
            catalog, function, lambda name: answer if name == Plate.name else usual(name)
        )

    monkeypatch.setitem(catalog.WORLDS, Plate.name, "Plate")
    monkeypatch.setattr(ga, "Plate", Plate, raising=False)
    answer_for_it("world_class", Plate)
    answer_for_it("settings_class", PlateSettings)
