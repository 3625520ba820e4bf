"""What a user's world may be made of: fields, tables of agents, and settings of many types."""

import enum
import json
import random
import warnings
from pathlib import Path
from typing import Literal

import numpy as np
import pytest
from matplotlib import colormaps
from numpy.testing import assert_array_equal
from pydantic import field_validator

import gridarium as ga
from gridarium.core.settings.specs import specs
from gridarium.playground.setups.controls import controls_of
from tests.helpers import Rain, RainSettings


def drawn(values, **attributes):
    members = {"_setup": lambda _: None, "cells": np.array([values]), **attributes}
    world = type("Field", (ga.World,), members)(size=(len(values), 1))
    return world.render(ga.View(0, 0, len(values), 1))[0].tolist()


def test_a_field_is_drawn_from_its_least_value_to_its_greatest():
    low, middle, high = colormaps["viridis"]([0, 0.5, 1.0], bytes=True)[:, :3].tolist()
    assert drawn([-3, 2, 7, np.nan, np.inf]) == [low, middle, high, [128] * 3, high]
    assert drawn([0.0, 0.0]) == [low, low]


def test_a_field_may_have_its_own_gradient_and_range():
    colors = ("black", "red", "white")
    shades = [[0, 0, 0], [255, 0, 0], [255, 255, 255]]
    assert drawn([-9, 5, 10], colors=colors, color_range=(0, 10)) == shades
    assert drawn([0.0, 1.0], colors=colors) == shades[:2]
    assert drawn([3, 900], colors="gray") == shades[::2]


@pytest.mark.parametrize(
    ("attributes", "reason"),
    [
        ({"colors": "magam"}, "did you mean 'magma'"),
        ({"color_range": (1, 1)}, "two different numbers"),
        ({"cells": np.array([[1j]])}, "must be real numbers"),
    ],
)
def test_a_field_that_cannot_be_drawn_says_why(attributes, reason):
    with pytest.raises(ga.SettingError, match=reason):
        drawn([0.5], **attributes)


AGENT = [("place", "f4", (2,)), ("name", "U5"), ("genes", [("bold", "?"), ("größe λ", ">i2")])]


@pytest.mark.parametrize(
    "table",
    [
        np.array([((1, 2), "Ann", (True, 7)), ((3, 4), "Bo", (False, -1))], AGENT),
        np.zeros(0, AGENT),
        np.ones(3, np.dtype([("a", "u1"), ("b", "f8")], align=True)),
        np.rec.fromrecords([(1, 2.5)], names="id,wealth"),
        np.array(["fox", "hen"]),
        np.array([[1j]]),
    ],
)
def test_a_table_survives_a_snapshot(table):
    world = Rain(size=4)
    world.agents = table
    world.save("a.npz")
    agents = ga.load("a.npz", world=Rain).agents
    assert_array_equal(agents, table, strict=True)
    assert (type(agents), agents.flags.writeable) == (type(table), True)


def test_a_state_of_ones_own_may_have_a_table_of_any_length():
    class Flock(Rain):
        def _state(self):
            return {"birds": self.birds, "count": np.int64(5)}

        def _restore(self, snapshot):
            self.birds = snapshot.array("birds", (None,), AGENT)
            self.count = snapshot.value("count", int)

    world = Flock(size=4)
    world.birds = np.ones(5, AGENT)
    world.save("a.npz")
    twin = ga.load("a.npz", world=Flock)
    assert (len(twin.birds), twin.count) == (5, 5)
    world.birds = np.ones(5, object)
    with pytest.raises(ga.SettingError, match="array of objects"):
        world.save("a.npz")


class Mood(enum.Enum):
    CALM = "calm"


class Rich(RainSettings):
    wind: tuple[float, float] = ga.setting((1, 0), "", low=-5, high=5)
    born: frozenset[int] = ga.setting(frozenset({3}), "")
    names: list[str] = ga.setting(["a,b"], "")
    walls: tuple[tuple[int, int], ...] = ga.setting((), "")
    near: Literal[4, 8] = ga.setting(4, "")
    mood: Mood = ga.setting(Mood.CALM, "")
    log: Path = ga.setting(Path("log"), "")


class WithRichSettings(Rain):
    settings: Rich


class WithItsOwnInit(Rain):
    def __init__(self, **settings):
        self.depth = 3
        super().__init__(**settings)

    def _setup(self):
        super()._setup()
        self.wet[: self.depth] = 1


class WithAnotherGenerator(Rain):
    def _step(self):
        if self.steps == 0:
            self.rng = np.random.Generator(np.random.MT19937(1))
        super()._step()


@pytest.mark.parametrize("kind", [WithRichSettings, WithItsOwnInit, WithAnotherGenerator])
def test_a_snapshot_that_saves_without_a_warning_loads(kind):
    world = kind(size=6, chance=0.5)
    world.step(2)
    with warnings.catch_warnings(action="error"):
        world.save("a.npz")
    twin = ga.load("a.npz", world=kind)
    for each in (world, twin):
        each.step(3)
    assert twin.settings == world.settings
    assert_array_equal(twin.cells, world.cells)


@pytest.mark.parametrize(("given", "reason"), [(0.2, "comes back as 0.8"), (0.4, "will not open")])
def test_saving_warns_of_a_setting_that_would_not_come_back(given, reason):
    class Doubling(RainSettings):
        @field_validator("chance", mode="before")
        @classmethod
        def _double(cls, value):
            return 2 * value

    class Storm(Rain):
        settings: Doubling

    with pytest.warns(ga.GridariumWarning, match=reason):
        Storm(size=4, chance=given).save("a.npz")


def test_saving_warns_of_random_numbers_that_it_cannot_hold():
    world = Rain(size=4)
    world.rng = random.Random(1)
    with pytest.warns(ga.GridariumWarning, match=r"cannot hold Rain\.rng"):
        world.save("a.npz")


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        *(
            ("wind", text, (2, -0.5))
            for text in ["2,-.5", "(2, -0.5)", "[2,-.5]", "2 -.5", "2x-.5"]
        ),
        ("born", "3", {3}),
        ("born", "", set()),
        ("names", "ox, red fox", ["ox", "red fox"]),
        ("names", "('a,b',)", ["a,b"]),
        ("walls", "(1,2),(3,4)", ((1, 2), (3, 4))),
        ("near", "8", 8),
        ("mood", "calm", Mood.CALM),
        ("log", "a", Path("a")),
    ],
)
def test_a_setting_can_be_typed_and_is_shown_in_a_form_that_reads_back(name, text, value):
    assert getattr(Rich(**{name: text}), name) == value
    shown = json.loads(json.dumps(specs(Rich)[name].as_typed(value)))
    assert getattr(Rich(**{name: shown}), name) == value


@pytest.mark.parametrize("text", ["1", "1,2,3", "1,,2", "a,b", "1,6", "1,nan", "(1,2", "1,5 2,5"])
def test_a_tuple_that_is_mistyped_is_refused(text):
    with pytest.raises(ga.SettingError, match=r"must be 2 numbers from -5 to 5, like \(1, 0\)"):
        Rich(wind=text)


def test_the_page_gets_no_control_for_a_path():
    assert specs(Rich).keys() - controls_of(Rich).keys() == {"log"}


def test_a_misspelt_preset_gets_a_warning():
    class Named(RainSettings):
        argument = "start"
        start: str = ga.setting("", "A preset.")

    class Weather(Rain):
        settings: Named
        presets = {"storm": ga.Preset("Heavy.", {"chance": 0.9})}  # noqa: RUF012

    with pytest.warns(ga.GridariumWarning, match="did you mean 'storm'"):
        Weather("strom")
