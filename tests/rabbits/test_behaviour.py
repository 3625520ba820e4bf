"""The ecosystem as a whole: its invariants, its statistics, its lessons and its picture."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium.core import limits
from gridarium.core.world import build_within
from gridarium.rabbits.pictures.palette import BLACK, EARTH, FOX_FUR, GRASS, RABBIT_FUR

FIBONACCI = [1, 1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144]

small = st.integers(0, 4)
any_settings = st.fixed_dictionaries(
    {
        "size": st.tuples(st.integers(1, 9), st.integers(1, 9)),
        "seed": st.integers(0, 999),
        "foxes": st.booleans(),
        **dict.fromkeys(["crumbs_heal", "fox_return", "fox_hunger"], st.booleans()),
        **dict.fromkeys(["grass_growth", "grass_max", "meal"], st.floats(0, 5)),
        **dict.fromkeys(["rabbit_youth", "rabbit_old", "fox_youth", "fox_old"], small),
        **dict.fromkeys(["fox_threshold", "fox_sight", "fox_speed"], small),
        **dict.fromkeys(["rabbit_fertile", "fox_fertile"], st.integers(1, 9)),
        **dict.fromkeys(["rabbit_health", "fox_health"], st.integers(1, 4)),
        **dict.fromkeys(["litter_range", "fox_litter_gap"], st.integers(1, 3)),
    }
)


def assert_in_order(world):
    """Check the invariants that hold at every turn."""
    s = world.settings
    stats = world.stats()
    cells = world.cells
    assert 0 <= world.grass.min() <= world.grass.max() <= s.grass_max + 1e-5
    assert (stats["rabbits"], stats["foxes"]) == ((cells % 3).sum(), (cells // 3).sum())
    terms = {
        "rabbits": (s.rabbit_health, s.rabbit_youth + s.rabbit_fertile + s.rabbit_old),
        "foxes": (s.fox_health, s.fox_youth + s.fox_fertile + s.fox_old),
    }
    for y, x in np.ndindex(cells.shape):
        here = world.inspect(x, y)
        assert cells[y, x] == len(here["rabbits"]) + 3 * len(here["foxes"])
        for kind, (health, lifespan) in terms.items():
            assert all(1 <= one["health"] <= health and one["age"] < lifespan for one in here[kind])


def within(counts, reach):
    """For each cell, the sum of `counts` over the cells in reach."""
    side = 2 * reach + 1
    return np.lib.stride_tricks.sliding_window_view(np.pad(counts, reach), (side, side)).sum((2, 3))


@pytest.mark.kernel
@settings(max_examples=150)
@given(any_settings, st.booleans())
@pytest.mark.slow
def test_the_invariants_hold_and_the_books_balance(chosen, add_foxes):
    world = ga.Rabbits(pairs=max(1, np.prod(chosen["size"]) // 3), **chosen)
    if add_foxes:
        world.paint("foxes", 0, 0, radius=1)
    for _ in range(12):
        before = world.stats()
        was = world.cells
        world.step()
        now = world.stats()
        assert_in_order(world)
        deaths = now["deaths_hunger"] + now["deaths_age"] + now["deaths_fox"]
        assert now["rabbits"] - before["rabbits"] == now["births"] - deaths
        gained = now["fox_births"] + now["fox_arrivals"]
        lost = now["fox_deaths_hunger"] + now["fox_deaths_age"]
        assert now["foxes"] - before["foxes"] == gained - lost
        assert now["births"] % 2 == now["fox_births"] % 2 == 0
        assert now["deaths_fox"] <= before["foxes"]
        assert min(now["young"], now["fertile"], now["old"]) >= 0
        if not now["births"]:
            assert (world.cells % 3 <= within(was % 3, 1)).all()
        if not gained:
            assert (world.cells // 3 <= within(was // 3, chosen["fox_speed"])).all()


def test_nine_tiles_count_like_fibonacci_then_fill_and_die_out():
    ends = []
    for seed in range(300):
        world = ga.Rabbits("fibonacci", seed=seed, foxes=True)
        columns = ga.record(world, until_settled=True)
        assert columns["pairs"][:7].tolist() == [*FIBONACCI[:6], 9]
        assert not columns["foxes"].any()
        ends.append(world.summary()["settled_at"])
        assert ends[-1] == columns["turn"][-1]
    assert 29 <= np.median(ends) <= 35


def test_the_first_two_lessons_end_on_their_answers():
    assert ga.record(ga.Rabbits("fibonacci"))["pairs"].tolist() == FIBONACCI[:6]
    for seed in range(200):
        assert ga.record(ga.Rabbits("year", seed=seed))["pairs"].tolist() == FIBONACCI


def test_on_the_meadow_fibonacci_holds_to_turn_8_and_mostly_to_9():
    pairs = np.array([ga.record(ga.Rabbits(seed=seed), steps=8)["pairs"] for seed in range(400)])
    assert (pairs[:, :8] == FIBONACCI[:8]).all()
    assert (pairs[:, 8] == 34).mean() == pytest.approx(0.68, abs=0.08)


def test_the_meadow_settles_at_about_6990_rabbits():
    columns = ga.record(ga.Rabbits("meadow"), steps=2000)
    late = {key: values[500:] for key, values in columns.items()}
    assert late["rabbits"].mean() == pytest.approx(6990, abs=25)
    assert late["grass"].mean() / 100**2 == pytest.approx(0.73, abs=0.02)
    assert late["deaths_hunger"].sum() / late["births"].sum() == pytest.approx(0.95, abs=0.01)


@pytest.mark.slow
def test_rabbits_and_foxes_coexist_for_2000_turns():
    runs = [ga.record(ga.Rabbits("foxes", seed=seed), steps=2000, every=5) for seed in range(20)]
    lasting = [run for run in runs if run["rabbits"][-1] and run["foxes"][-1]]
    assert len(lasting) >= 18
    assert runs[ga.Rabbits("foxes").settings.seed]["foxes"][-1] > 0
    assert 2570 < np.mean([run["rabbits"][40:] for run in lasting]) < 3140
    assert 930 < np.mean([run["foxes"][40:] for run in lasting]) < 1100


def test_with_no_lesson_the_settings_are_the_meadows():
    plain = ga.Rabbits(seed=1)
    meadow = ga.Rabbits("meadow")
    assert dict(plain.settings) == dict(meadow.settings) | {"lesson": None}
    assert plain.default_steps == meadow.default_steps


def test_starting_pairs_take_the_middle_first_and_may_fill_the_field():
    assert ga.Rabbits(size=(4, 1)).cells.tolist() == [[0, 0, 2, 0]]
    assert (ga.Rabbits(size=(4, 3), pairs=12).cells == 2).all()
    assert ga.Rabbits(pairs=0).summary()["settled_at"] == 1


@pytest.mark.parametrize(
    ("chosen", "reason"),
    [
        ({"size": 3, "pairs": 10}, "pairs 10: must be from 0 to 9"),
        ({"fox_speed": 51}, "fox_speed 51: must be a whole number from 0 to 50"),
        ({"rabbit_health": 1.5}, "rabbit_health 1.5: must be a whole number from 1 to 250"),
        ({"grass_growth": -1}, "grass_growth -1: must be a number from 0 to 10000"),
        ({"lesson": "wolves"}, "must be one of fibonacci, year, meadow, foxes"),
        ({"size": 4097}, "the limit is 16,777,216"),
    ],
)
def test_a_setting_out_of_range_is_refused_by_name(chosen, reason):
    with pytest.raises(ga.GridariumError, match=reason):
        ga.Rabbits(**chosen)


def test_lowering_a_maximum_mid_run_applies_at_once():
    world = ga.Rabbits(size=9, pairs=9, rabbit_health=9, seed=1)
    world.step(3)
    world.configure(grass_max=2, rabbit_health=3)
    assert_in_order(world)


def test_an_empty_field_grows_back_in_one_jump_and_can_be_restocked():
    world = ga.Rabbits(size=2, pairs=0)
    world.paint("mow", 0, 0, to=(1, 0))
    world.step(3)
    assert world.grass.tolist() == [[1.5, 1.5], [10, 10]]
    world.step(10**30)
    assert world.stats()["grass"] == 40
    world.paint("rabbits", 1, 1)
    assert not world.settled
    world.step(2)
    assert world.stats()["pairs"] == 2


@pytest.mark.parametrize("lost", [0, 1])
def test_the_rabbit_tool_gives_a_lone_rabbit_a_mate(lost):
    world = ga.Rabbits(size=1)
    world._ecosystem.field.slots[0, lost] = 0
    world._ecosystem.recount()
    world.paint("rabbits", 0, 0)
    assert sorted(one["sex"] for one in world.inspect(0, 0)["rabbits"]) == ["female", "male"]
    assert_in_order(world)


def test_the_first_lesson_is_nine_bordered_tiles_with_the_pair_in_the_middle():
    world = ga.Rabbits("fibonacci", grass_growth=10)
    young = (world.render() == RABBIT_FUR).all(axis=2).sum()
    world.step(2)
    picture = world.render()
    assert picture.shape == (150, 150, 3)
    for line in (0, 50, 100, 149):
        assert (picture[line] == BLACK).all()
        assert (picture[:, line] == BLACK).all()
    white = (picture[51:100, 51:100] == RABBIT_FUR).all(axis=2)
    assert white[25].sum() == pytest.approx(2 * 20, abs=4)
    assert young < white.sum() / 2


def test_zoomed_out_a_cell_is_one_colour():
    world = ga.Rabbits(size=(4, 1))
    world.paint("mow", 0, 0)
    world.paint("foxes", 3, 0)
    assert_array_equal(world.render(ga.View(0, 0, 4, 1))[0], [EARTH, GRASS, RABBIT_FUR, FOX_FUR])


@pytest.mark.parametrize("scale", [12, 12.5, 30])
def test_a_border_begins_on_the_pixel_where_its_cell_does(scale):
    world = ga.Rabbits(size=(40, 3), pairs=0)
    for x in range(0, 40, 2):
        world.paint("mow", x, 1)
    for tenths in range(1, 60):
        row = world.render(ga.View(tenths / 10, 1.5, 400, 1, scale))[0]
        is_earth = (row == EARTH).all(axis=1)
        is_grass = (row == GRASS).all(axis=1)
        is_border = (row == BLACK).all(axis=1)
        assert (is_earth | is_grass | is_border).all()
        # No sliver of a tile's colour comes before its border.
        assert not (is_earth[:-1] & is_grass[1:]).any()
        assert not (is_grass[:-1] & is_earth[1:]).any()


def test_a_stored_run_owes_nothing_to_its_lesson_or_to_a_default(monkeypatch):
    world = ga.Rabbits("foxes", size=40)
    world.step(30)
    world.save("state.npz")
    header = json.loads(np.load("state.npz")["header"].tobytes())
    assert list(header["settings"]) == list(ga.Rabbits.settings_model.model_fields)
    assert list(header["state"]["species"]) == ["rabbit", "fox"]

    monkeypatch.setitem(ga.Rabbits.presets, "foxes", ga.Preset("Another.", {"meal": 3, "seed": 2}))
    twin = ga.load("state.npz")
    for one in (world, twin):
        one.step(300)
    assert twin.summary() == world.summary()
    assert_array_equal(twin.cells, world.cells)
    assert_array_equal(twin.grass, world.grass)


def test_a_guests_field_is_held_to_a_guests_limit():
    world = build_within(limits.GUEST, ga.Rabbits, size=10)
    with pytest.raises(ga.LimitError, match="the limit is 524,288"):
        world.copy().restarted(size=725)
