"""When heat comes on, how temperatures are given and read, and how mistakes in them are told."""

from pathlib import Path

import numpy as np
import pytest
from numpy import s_
from numpy.testing import assert_array_equal

import gridarium as ga
from tests.sand.staging import ID, after, scene

POND = scene(12, 8, ("water", s_[4:]))


def test_without_heat_the_reactions_on_contact_stand_in_for_it():
    cells = scene(12, 8, ("water", s_[4:]), ("ice", s_[7, 0]))
    world = after(20_000, cells)
    assert not world.settings.heat
    assert world.stats()["water"] == 0


@pytest.mark.parametrize(
    "settings",
    [{"temperature": 20}, {"room_temperature": 5}, {"air_conducts": True}, {"thermometers": "1,1"}],
)
def test_a_setting_that_needs_heat_turns_it_on(settings):
    assert ga.Sand(POND, **settings).settings.heat


@pytest.mark.parametrize("tool", ["warm", "cool", "thermometer", "heater", "cooler", "coil"])
def test_a_tool_that_needs_heat_turns_it_on(tool):
    world = after(3, POND)
    world.paint(tool, 5, 5)
    assert world.settings.heat


def test_a_heater_in_a_scene_turns_heat_on_unless_the_user_has_turned_it_off():
    cells = scene(3, 3, ("heater", s_[1, 1]))
    assert after(1, cells).stats()["from_heaters"] > 0
    assert after(1, cells, heat=False).stats()["from_heaters"] == 0


@pytest.mark.parametrize("dtype", [np.int16, np.float32, ">f8"])
@pytest.mark.parametrize("order", "CF")
def test_a_file_of_temperatures_gives_each_cell_its_own(dtype, order):
    degrees = np.arange(1, 97).reshape(POND.shape).astype(dtype, order=order)
    np.save("degrees.npy", degrees)
    world = ga.Sand(POND, temperature="degrees.npy")
    assert world.temperature == pytest.approx(np.where(POND, degrees, 20), abs=1e-4)


def test_assigning_temperatures_sets_them_and_is_entered_in_the_books():
    world = after(3, POND)
    world.temperature = 30
    assert (world.temperature[4:] == 30).all()
    assert world.stats()["from_tools"] == 48 * 4_180_000 * 10


@pytest.mark.parametrize(
    ("temperature", "fault"),
    [
        (-300, "-273.15"),
        (float("nan"), "temperature"),
        (np.zeros((12, 8)), r"shape \(12, 8\), and the grid has \(8, 12\)"),
        (np.where(POND, np.nan, 20), "nan at x=0, y=4"),
        (np.full(POND.shape, 5000), "5000 at x=0, y=0"),
        ("tepid", "tepid"),
    ],
)
def test_a_bad_temperature_is_refused_and_changes_nothing(temperature, fault):
    with pytest.raises(ga.GridariumError, match=fault):
        ga.Sand(POND, temperature=temperature)
    world = ga.Sand(POND, temperature=40)
    with pytest.raises(ga.GridariumError, match=fault):
        world.temperature = temperature
    assert (world.temperature[4:] == 40).all()


def test_thermometers_are_placed_read_dragged_and_erased():
    world = ga.Sand(POND, temperature=np.tile(np.arange(30, 42), (8, 1)), thermometers="0,6")
    world.paint("thermometer", 6, 6)
    assert [world.stats()[f"thermometer_{number}"] for number in (1, 2, 3)] == [30, 36, 20]
    world.paint("thermometer", 6, 6, to=(11, 7))
    assert world.stats()["thermometer_2"] == 41
    world.paint("erase", 0, 6)
    assert world.thermometers == (None, (11, 7), None, None)
    assert world.stats()["water"] == np.count_nonzero(POND) - 1

    world.save("state.npz")
    assert ga.load("state.npz").thermometers == world.thermometers


@pytest.mark.parametrize(
    ("places", "fault"),
    [("3", "an x and a y"), ("12,0", "outside the 12x8 grid"), ("1,1;" * 5, "the limit is 4")],
)
def test_bad_thermometers_are_refused(places, fault):
    with pytest.raises(ga.GridariumError, match=fault):
        ga.Sand(POND, thermometers=places)


def test_the_thermal_view_shows_temperatures_and_changes_nothing():
    degrees = np.tile([5, 60], (8, 6))
    plain, thermal = (
        ga.Sand(POND, temperature=degrees, thermal=is_on, seed=1) for is_on in (False, True)
    )
    red, _, blue = thermal.render(ga.View(0, 0, 12, 8, 1))[6].astype(int).T
    assert (blue > red)[::2].all()
    assert (red > blue)[1::2].all()
    plain.step(20)
    thermal.step(20)
    assert_array_equal(thermal.temperature, plain.temperature)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("materials.water.capacity = 4180", r"materials\.water\.capacity"),
        ("materials.water.conductivity = 400", r"materials\.water\.conductivity"),
        ("materials.ice.melts = 0", r"materials\.ice\.melts"),
        ('materials.ice.melts = { at = 0, into = "watr" }', "water"),
        ('materials.wall.melts = { into = "lava" }', r"materials\.wall\.melts.*\bat\b"),
        ('materials.water.boils = { at = -5, into = "steam" }', "no temperature at which"),
        ('materials.water.electric = "wire"', r"materials\.water\.electric"),
        ("materials.water.blows = [1, 0]", r"materials\.water\.blows"),
    ],
)
def test_a_mistake_in_a_key_of_heat_is_named(text, fault):
    Path("mine.toml").write_text(text)
    with pytest.raises(ga.GridariumError, match=fault):
        ga.Sand(POND, materials="mine.toml")


def test_a_file_may_take_a_change_away():
    Path("mine.toml").write_text("materials.water.boils = false")
    world = after(5, POND, materials="mine.toml", temperature=300)
    assert (world.cells[4:] == ID["water"]).all()


def test_a_thermometer_over_a_heater_rises_smoothly():
    cells = scene(30, 40, ("water", s_[:]), ("heater", s_[-1]))
    readings = ga.record(ga.Sand(cells, thermometers="15,25", seed=1), 400)["thermometer_1"]
    assert readings[-1] > 50
    assert abs(np.diff(readings)).mean() < 0.5
