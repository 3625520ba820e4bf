"""Species as data: what a file can do, how its numbers become settings, and its mistakes."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium.cli.main import exit_code
from gridarium.rabbits.species.stat_names import accounts_of
from tests.helpers import ROOT
from tests.rabbits.staging import random_settings, with_species

WOLF = '[species.wolf]\neats = ["foxes", "rabbit"]\ncolor = "gray"\npairs = 3\nspeed = 3\n'


def test_a_file_that_repeats_the_built_in_species_changes_nothing():
    built_in = (ROOT / "src/gridarium/rabbits/species/species.toml").read_text()
    worlds = (
        with_species(built_in.replace("meal = 1\nlitter_gap = 2", ""), "foxes"),
        ga.Rabbits("foxes"),
    )
    for world in worlds:
        world.step(40)
    assert worlds[0].summary() == worlds[1].summary()


def test_a_new_species_has_stats_a_line_a_brush_and_a_place_in_the_cells():
    world = with_species(WOLF, size=9, pairs=0, wolf_pairs=0)
    world.paint("wolves", 2, 3)
    assert world.species == ("rabbit", "fox", "wolf")
    assert (world.stats()["wolves"], world.cells[3, 2], len(world.inspect(2, 3)["wolves"])) == (
        2,
        18,
        2,
    )
    assert {"wolf_births", "wolf_deaths_hunger", "fox_deaths_wolf", "deaths_wolf"} <= set(
        world.stats()
    )
    assert "wolves" in world.display.charts[0].series
    assert (world.render() == (128, 128, 128)).all(axis=2).any()


def test_an_argument_wins_over_the_file_and_the_file_over_the_built_in():
    text = WOLF + "[species.fox]\nspeed = 4\nsight = 5"
    settings = with_species(text, fox_sight=6, wolf_health=9, wolf_old=None).settings
    assert (settings.fox_speed, settings.fox_sight, settings.fox_youth) == (4, 6, 7)
    assert (settings.wolf_speed, settings.wolf_health, settings.wolf_old) == (3, 9, 5)


def test_a_new_species_numbers_can_change_mid_run_and_are_checked():
    world = with_species(WOLF + "health = 9")
    world.configure(wolf_health=4)
    assert world.animals()["health"].max() == 4
    with pytest.raises(
        ga.GridariumError, match="wolf_speed 51: must be a whole number from 0 to 50"
    ):
        world.configure(wolf_speed=51)
    with pytest.raises(ga.GridariumError, match="wolf_pairs cannot change mid-run"):
        world.configure(wolf_pairs=1)
    with pytest.raises(ga.GridariumError, match="did you mean 'wolf_speed'"):
        with_species(WOLF, wolf_sped=1)


def test_restarting_with_another_file_keeps_only_the_numbers_that_were_chosen():
    world = with_species(WOLF + "[species.fox]\nspeed = 4", fox_sight=6, wolf_health=9)
    assert world.restarted().settings == world.settings
    Path("other.toml").write_text("species.fox.speed = 1")
    other = world.restarted(species="other.toml")
    assert (other.species, other.settings.fox_speed, other.settings.fox_sight) == (
        ("rabbit", "fox"),
        1,
        6,
    )


def test_any_number_can_be_swept_on_several_workers():
    Path("wolf.toml").write_text(WOLF)
    runs = ga.sweep(
        "rabbits", species="wolf.toml", vary={"wolf_pairs": "1:3:1"}, wolf_health=5, steps=2, jobs=2
    )
    assert runs["wolves"].tolist() == [2, 4, 6]
    runs = ga.sweep("rabbits", "competition", vary={"vole_pairs": [1, 2]}, steps=0, jobs=1)
    assert runs["voles"].tolist() == [2, 4]


def test_a_new_species_numbers_are_flags(capsys):
    Path("wolf.toml").write_text(WOLF)
    flags = "--species wolf.toml --wolf-pairs 7 --no-wolf-hunger --steps 4 --seed 1 --json"
    assert exit_code(["rabbits", *flags.split()]) == 0
    assert json.loads(capsys.readouterr().out)["wolves"] == 14


def test_a_hunter_that_is_given_no_start_waits_for_its_prey():
    world = with_species('species.wolf.eats = "rabbit"')
    assert world.notice == "wolves will come when they have 300 prey"
    columns = ga.record(world, 60)
    (step,) = columns["wolf_arrivals"].nonzero()[0]
    assert columns["rabbits"][step - 1] < 300 <= columns["rabbits"][step]
    assert columns["wolves"][-1] > 0


def test_a_field_that_awaits_a_species_has_not_settled():
    world = with_species('species.deer = { eats = "grass", pairs = 4, arrives = 9 }', pairs=0)
    assert not world.settled
    assert ga.record(world, 8)["deer"].tolist() == [0] * 8 + [8]


def test_two_grazers_that_are_alike_do_equally_well():
    text = 'species.vole = { eats = "grass", pairs = 150 }'
    world = with_species(text, size=40, pairs=150)
    ends = [ga.record(world.restarted(seed=seed), 40) for seed in range(40)]
    share = np.mean([end["voles"][-1] / (end["voles"][-1] + end["rabbits"][-1]) for end in ends])
    assert share == pytest.approx(0.5, abs=0.04)


@pytest.mark.kernel
@pytest.mark.parametrize("seed", range(25))
def test_the_books_balance_and_a_snapshot_has_the_same_future(seed):
    world = ga.Rabbits(seed=seed, foxes=True, **random_settings(seed))
    table = world.settings._table
    world.step(3)
    world.save("state.npz")
    for _ in range(15):
        before = world.stats()
        world.step()
        now = world.stats()
        animals = world.animals()
        for name, kind in table.items():
            births, arrivals, *deaths = (accounts := accounts_of(table, name))[:4]
            lost = sum(now[key] for key in (*deaths, *accounts.eaten_by.values()))
            gained = now[births] + now.get(arrivals, 0)
            assert now[kind.plural] - before[kind.plural] == gained - lost
            assert now[kind.plural] == np.count_nonzero(animals["species"] == name)
            is_own = animals["species"] == name
            grounds = world.terrain[animals["y"][is_own], animals["x"][is_own]]
            assert set(grounds) <= ({0, 3, 4} if kind.burrows else {0, 4})

    Path("random.toml").unlink()
    for twin in (ga.load("state.npz"), pickle.loads(pickle.dumps(ga.load("state.npz")))):
        twin.step(15)
        assert twin.summary() == pytest.approx(world.summary(), nan_ok=True)
        for name, column in world.animals().items():
            assert_array_equal(twin.animals()[name], column)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", r"the file has none; each species goes under a heading like \[species.wolf\]"),
        ('[wolf]\neats = "fox"', "'wolf': each species goes under a heading"),
        ("[species.wolf]\nspeed = 3", "species.wolf: a new species needs eats"),
        ("[species.rabit]\nspeed = 3", "needs eats.*did you mean 'rabbit'"),
        ("[species.foxes]\nspeed = 3", "species.foxes: write the name in the singular, 'fox'"),
        ('[species.Red Deer]\neats = "grass"', "write it as 'red_deer'"),
        ('[species.wolf]\neat = "fox"', "species.wolf: there is no key 'eat'; did you mean 'eats'"),
        ('[species.wolf]\neats = "fax"', "species.wolf.eats: there is no species 'fax'.*'fox'"),
        ('[species.wolf]\neats = "wolves"', "species.wolf.eats: this may name only other species"),
        ("[species.wolf]\neats = []", r"species.wolf.eats = \[\]"),
        ("species.fox.speed = -1", "species.fox.speed = -1: must be greater than or equal to 0"),
        ("species.fox.speed = 1.5", "species.fox.speed = 1.5"),
        ('species.fox.color = "organge"', "species.fox.color.*did you mean 'orange'"),
        ('species.fox.shape = "wolf"', "species.fox.shape = 'wolf'"),
        ("species.fox.meal = 2", "species.fox.meal: this is an amount of grass"),
        ('species.fox.inherits = ["sped"]', "'sped' cannot be inherited; did you mean 'speed'"),
        ("species.fox.inherits.speed.mutaton = 1", "inherits.speed: .*did you mean 'mutation'"),
        ("species.fox.inherits.speed.highest = 1", "fox_speed_highest 1: must be from fox_speed"),
        ('species.grass.eats = "grass"', "species.grass: that name has another meaning"),
        ('species.pair.eats = "grass"', "its plural, 'pairs', has another meaning"),
        ("\n".join(f'species.s{n}.eats = "grass"' for n in range(5)), "the limit is 6"),
    ],
)
def test_a_mistake_is_told_with_its_key_and_its_cause(text, fault):
    with pytest.raises(ga.GridariumError, match=fault):
        with_species(text)


def test_the_manuals_examples_work():
    examples = (ROOT / "docs/species.md").read_text().split("```toml")[1:]
    assert examples
    for example in examples:
        world = with_species(example.split("```")[0], "foxes")
        world.step(150)
        assert all(world.stats()[kind.plural] > 0 for kind in world.settings._table.values())
