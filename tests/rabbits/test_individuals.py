"""Single animals: their ids and parents, their genes, and the table of them."""

import csv
import math
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium.cli.main import exit_code
from tests.rabbits.staging import with_species

VIEW = ga.View(0, 0, 1, 1)


def rows_of(world):
    columns = {name: column.tolist() for name, column in world.animals().items()}
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return {row["id"]: row for row in rows}


def test_the_first_turns_of_fibonacci_as_a_table():
    world = ga.Rabbits("fibonacci")
    world.step(4)
    animals = world.animals()
    assert list(animals)[:9] == "id species x y age sex health mother father".split()  # noqa: SIM905
    assert animals["id"].tolist() == list(range(1, 11))
    assert animals["sex"].tolist() == ["male", "female"] * 5
    assert animals["age"][::2].tolist() == [4, 2, 1, 0, 0]
    assert sorted(animals["mother"][::2]) == [-1, 2, 2, 2, 4]
    assert sorted(animals["father"][::2]) == [-1, 1, 1, 1, 3]


@pytest.mark.kernel
def test_each_animal_keeps_its_identity_and_is_born_of_a_couple_nearby(monkeypatch):
    monkeypatch.setattr("gridarium.rabbits.engine.herd._LEAST_SLACK", 0)
    world = ga.Rabbits(size=24, pairs=40, fox_pairs=6, inherit="speed,fox_youth", seed=2)
    before = rows_of(world)
    ever = set(before)
    for _ in range(40):
        world.step()
        now = rows_of(world)
        stats = world.stats()
        assert len(now) == stats["rabbits"] + stats["foxes"]
        for row in now.values():
            if old := before.get(row["id"]):
                lasting = ("species", "sex", "mother", "father", "speed", "youth")
                assert [row[key] for key in lasting] == [old[key] for key in lasting]
                assert row["age"] == old["age"] + 1
                assert max(abs(row["x"] - old["x"]), abs(row["y"] - old["y"])) <= math.ceil(
                    row["speed"]
                )
            else:
                mother, father = before[row["mother"]], before[row["father"]]
                assert (mother["sex"], father["sex"], row["age"]) == ("female", "male", 0)
                assert mother["species"] == father["species"] == row["species"]
                assert row["id"] not in ever
        ever |= now.keys()
        before = now
    assert len(ever) > 1000


def test_the_table_is_saved_as_csv():
    world = ga.Rabbits("selection", size=30)
    world.step(5)
    world.save("animals.csv")
    command = "rabbits selection --size 30 --steps 5 -o run.animals.csv -o stats.csv"
    assert exit_code(command.split()) == 0
    assert Path("run.animals.csv").read_text() == Path("animals.csv").read_text()
    assert Path("stats.csv").read_text().startswith("step,turn")
    with Path("animals.csv").open(newline="") as file:
        saved = list(csv.DictReader(file))
    assert saved == [
        {key: str(value) for key, value in row.items()} for row in rows_of(world).values()
    ]


def test_an_empty_field_has_an_empty_table_and_no_mean():
    world = ga.Rabbits(pairs=0, inherit="speed")
    assert {column.size for column in world.animals().values()} == {0}
    assert math.isnan(world.stats()["rabbit_speed_mean"])


def test_the_young_take_after_a_parent_with_the_mutation_that_was_asked_for():
    text = "species.rabbit = { sight = 20, inherits.sight = { mutation = 0.3, cost = 0 } }"
    world = with_species(text, pairs=1000, size=200)
    world.step(2)
    animals = world.animals()
    changes = animals["sight"][animals["age"] == 0] - 20
    assert (changes.mean(), changes.std()) == pytest.approx((0, 0.3), abs=0.02)

    world.step(6)
    world.configure(rabbit_sight_mutation=0)
    parents = rows_of(world)
    world.step()
    newborn = [row for row in rows_of(world).values() if row["age"] == 0]
    after_mother = [row["sight"] == parents[row["mother"]]["sight"] for row in newborn]
    after_father = [row["sight"] == parents[row["father"]]["sight"] for row in newborn]
    assert all(np.logical_or(after_mother, after_father))
    assert np.mean(after_mother) == pytest.approx(np.mean(after_father), abs=0.05)

    sights = world.animals()["sight"]
    stats = world.stats()
    assert stats["rabbit_sight_mean"] == pytest.approx(sights.mean(), abs=1e-4)
    assert stats["rabbit_sight_spread"] == pytest.approx(sights.std(), abs=1e-4)


@pytest.mark.parametrize(("cost", "least", "most"), [(0, 0, 1.5), (3, 3.2, 9)])
def test_early_breeding_is_selected_unless_it_costs_too_much(cost, least, most):
    text = f"species.rabbit = {{ youth = 3, inherits.youth = {{ mutation = 0.3, cost = {cost} }} }}"
    world = with_species(text, size=50, pairs=200)
    world.step(300)
    assert least < world.stats()["rabbit_youth_mean"] < most


def test_animals_are_coloured_by_their_trait_which_changes_nothing():
    world = ga.Rabbits("selection")
    world.step(60)
    twin = world.copy()
    twin.configure(color_by="species")
    red, _, blue = np.moveaxis(world.render().astype(int), 2, 0)
    plain_red, _, plain_blue = np.moveaxis(twin.render().astype(int), 2, 0)
    assert (blue > red + 60).sum() > 100 + (plain_blue > plain_red + 60).sum()
    for one in (world, twin):
        one.step(5)
    assert_array_equal(twin.cells, world.cells)


def test_the_panel_is_told_of_an_animals_family():
    world = ga.Rabbits("year")
    world.step(5)
    x, y = (int(world.animals()[axis][2]) for axis in "xy")
    family = world._through_lens(f"near {x},{y}", VIEW)
    assert family["animal"]["id"] in (3, 4)
    relations = [other["relation"] for other in world._through_lens("id 3", VIEW)["relatives"]]
    expected = ["father", "mother", "sister", *["brother", "sister"] * 3, *["son", "daughter"] * 2]
    assert sorted(relations) == sorted(expected)
    assert [world._through_lens(lens, VIEW) for lens in ("id 99", "near 99,99", "?")] == [None] * 3
