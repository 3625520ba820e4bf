"""Heat in the sandbox, measured as a class would measure it, against the textbook's formulas."""

import math
from pathlib import Path

import numpy as np
import pytest
from numpy import s_

import gridarium as ga
from tests.sand.staging import ID, KINDS, after, at_rest, boxed, scene

WATER, ICE, METAL = KINDS["water"], KINDS["ice"], KINDS["metal"]
MICROJOULES = 10**6


def degrees(cells, **by_material):
    """An array of temperatures, with these for some materials and 20 for the rest."""
    temperatures = np.full(cells.shape, 20.0)
    for name, temperature in by_material.items():
        temperatures[cells == ID[name]] = temperature
    return temperatures


def mean_of(world, material):
    return world.temperature[world.cells == ID[material]].mean()


def test_water_and_metal_mix_to_the_mean_that_their_capacities_weight():
    cells = boxed(12, 12, ("water", s_[:]), ("metal", s_[8:]))
    world = at_rest(cells, 60_000, temperature=degrees(cells, water=10, metal=90))
    water, metal = 96 * WATER.capacity, 48 * METAL.capacity
    expected = ((water * 10) + (metal * 90)) / (water + metal)
    assert world.temperature[1:-1, 1:-1] == pytest.approx(expected, abs=0.05)


def test_melting_ice_takes_its_latent_heat_from_the_water():
    cells = boxed(12, 12, ("water", s_[:]), ("ice", s_[:4]))
    world = at_rest(cells, 60_000, temperature=degrees(cells, water=90, ice=-10))
    ice_takes = 48 * ((10 * ICE.capacity) + ICE.melts.latent)
    expected = ((96 * WATER.capacity * 90) - ice_takes) / (144 * WATER.capacity)
    assert world.stats()["water"] == 144
    assert world.temperature[1:-1, 1:-1] == pytest.approx(expected, abs=0.05)


def test_with_too_much_ice_the_mixture_stays_at_the_melting_point():
    cells = boxed(20, 20, ("water", s_[:]), ("ice", s_[:10]))
    world = at_rest(cells, 60_000, temperature=degrees(cells, water=45, ice=-10))
    left_for_melting = 200 * ((45 * WATER.capacity) - (10 * ICE.capacity))
    assert world.temperature[1:-1, 1:-1] == pytest.approx(0, abs=0.05)
    # A cell that is partly melted still counts as ice, and at most one row is.
    assert 0 <= world.stats()["ice"] - (200 - (left_for_melting / ICE.melts.latent)) <= 20


@pytest.mark.parametrize("is_upright", [False, True])
@pytest.mark.parametrize("material", ["metal", "glass", "wood"])
def test_heat_spreads_along_a_bar_as_the_error_function_says(material, is_upright):
    kind = KINDS[material]
    diffusivity = kind.conductivity / kind.capacity
    steps = round(400 / diffusivity)
    cells = boxed(300, 3, (material, s_[:]))
    xs = np.arange(302) - 150.5
    start = np.where(xs < 0, 120.0, 20.0) * np.ones((5, 1))
    turn = np.transpose if is_upright else np.asarray

    world = after(steps, turn(cells), temperature=turn(start))
    spread = 2 * math.sqrt(diffusivity * steps)
    expected = [20 + (50 * math.erfc(x / spread)) for x in xs[1:-1]]
    assert turn(world.temperature)[2, 1:-1] == pytest.approx(expected, abs=0.05)


def test_the_plateaus_of_a_heating_curve_last_as_long_as_the_latent_heats_say():
    Path("slow.toml").write_text("materials.heater = { power = 0.5 }")
    cells = boxed(2, 1, ("heater", s_[:, 0]), ("ice", s_[:, 1]))
    world = ga.Sand(cells, materials="slow.toml", temperature=-10, thermometers="2,1")
    curve = ga.record(world, 6550)["thermometer_1"]
    assert (np.diff(curve) >= 0).all()
    assert np.count_nonzero(curve == 0) == pytest.approx(ICE.melts.latent / 0.5, rel=0.01)
    assert np.count_nonzero(curve == 100) == pytest.approx(WATER.boils.latent / 0.5, rel=0.01)
    assert world.stats()["steam"] == 1


def test_a_heater_gives_its_power_and_a_cooler_takes_it():
    for device in ("heater", "cooler"):
        world = after(10, boxed(20, 10, ("metal", s_[:]), (device, s_[5, 5:8])))
        joules = 10 * 3 * KINDS[device].power
        assert world.stats()["from_heaters"] == joules * MICROJOULES


@pytest.mark.parametrize("device", ["heater", "cooler"])
def test_a_device_stops_at_its_thermostat(device):
    world = at_rest(boxed(3, 3, (device, s_[:])))
    assert mean_of(world, device) == KINDS[device].thermostat


def test_water_over_lava_boils_through_glass_and_not_through_wall():
    def steam_made(floor):
        layers = ("water", s_[20:30]), (floor, s_[30]), ("lava", s_[31:])
        return ga.record(ga.Sand(scene(20, 50, *layers), heat=True, seed=1), 1000)["steam"].max()

    assert steam_made("glass") > 5
    assert steam_made("wall") == 0


def test_ice_melts_in_a_warm_room_and_lasts_in_a_cold_one():
    cube = scene(20, 20, ("ice", s_[14:, 7:13]))
    assert after(3000, cube, heat=True).stats()["water"] == 36
    assert at_rest(cube, 20_000, room_temperature=-5).stats()["ice"] == 36


def test_one_cell_of_ice_melts_in_a_pond():
    pond = scene(30, 20, ("water", s_[5:]), ("ice", s_[10, 15]))
    assert after(300, pond, heat=True).stats()["ice"] == 0


def test_a_pond_freezes_from_the_top_in_a_cold_room():
    world = after(3000, scene(20, 30, ("water", s_[10:])), room_temperature=-40, temperature=2)
    assert (world.cells[10] == ID["ice"]).all()
    assert (world.cells[-1] == ID["water"]).all()


def test_a_pot_is_warmed_throughout_from_below_and_only_at_the_top_from_above():
    def far_end(heater_row, far_row):
        cells = boxed(20, 40, ("water", s_[:]), ("heater", s_[heater_row, ::5]))
        return after(600, cells).temperature[far_row, 1:-1].mean()

    assert far_end(heater_row=-1, far_row=1) > 30
    assert far_end(heater_row=0, far_row=-2) < 20.1


def test_heat_travels_with_its_cell():
    cells = scene(9, 80, ("sand", s_[0, 4]))
    world = after(40, cells, temperature=degrees(cells, sand=400))
    assert world.cells[-1, 4] == ID["sand"]
    assert world.temperature[-1, 4] > 50
    assert world.temperature[0, 4] == 20


def test_air_stays_at_room_temperature_unless_it_conducts():
    cells = boxed(9, 9, ("metal", s_[3:6, 3:6]))
    start = degrees(cells, metal=200)
    held = at_rest(cells, 20_000, temperature=start)
    assert mean_of(held, "metal") == pytest.approx(20, abs=0.05)
    assert mean_of(held, "air") == 20

    closed = at_rest(cells, 20_000, temperature=start, air_conducts=True)
    metal, air = 9 * METAL.capacity, 72 * KINDS["air"].capacity
    assert mean_of(closed, "air") == pytest.approx(20 + (180 * metal / (metal + air)), abs=0.05)
    assert closed.stats()["from_room"] == 0


@pytest.mark.parametrize(
    ("material", "temperature", "product"),
    [
        ("water", -1, "ice"),
        ("water", 101, "steam"),
        ("ice", 1, "water"),
        ("steam", 99, "water"),
        ("metal", 1501, "molten_metal"),
        ("molten_metal", 1499, "metal"),
        ("lava", 700, "stone"),
        ("sand", 1600, "glass"),
        ("wood", 310, "ember"),
    ],
)
def test_a_start_past_a_materials_point_changes_it(material, temperature, product):
    world = after(1, boxed(3, 3, (material, s_[:])), temperature=temperature)
    assert world.stats()[product] == 9


def test_salt_on_ice_makes_brine_colder_than_either():
    cells = boxed(10, 10, ("salt", s_[:5]), ("ice", s_[5:]))
    world = after(200, cells, temperature=-1)
    assert mean_of(world, "brine") < -5


def test_a_users_reaction_may_need_a_temperature_and_give_heat():
    Path("kiln.toml").write_text(
        """
        [materials.clay]
        color = "#b06040"
        phase = "solid"

        [[reactions]]
        between = ["clay", "metal"]
        gives = ["rock", "itself"]
        hotter_than = 200
        heat = 50
        """
    )
    ids = {name: number for number, name in enumerate(ga.Sand(materials="kiln.toml").materials)}
    cells = np.array([[ids["clay"], ids["metal"]]])
    assert at_rest(cells, materials="kiln.toml", temperature=199).stats()["clay"] == 1

    world = after(1, cells, materials="kiln.toml", temperature=201)
    assert world.stats()["rock"] == 1
    capacity = KINDS["rock"].capacity + METAL.capacity
    world.run_until_settled()
    assert world.temperature == pytest.approx(201 + (50 / capacity), abs=0.05)


@pytest.mark.parametrize(
    ("liquid", "solid", "room"), [("molten_metal", "metal", 20), ("water", "ice", -200)]
)
def test_a_drop_that_freezes_on_its_way_down_sets_where_it_lands(liquid, solid, room):
    cells = scene(9, 400, (liquid, s_[0, 4]))
    start = degrees(cells, molten_metal=1510, water=1)
    world = after(200, cells, temperature=start, room_temperature=room)
    assert np.argwhere(world.cells == ID[solid])[:, 0].tolist() == [399]
