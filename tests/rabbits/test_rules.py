"""Each rule on a tiny staged field."""

from collections import Counter

import pytest

import gridarium as ga
from gridarium.rabbits.engine.animal import FEMALE, HEALTH_POINT
from gridarium.rabbits.engine.field import GRASS_UNITS

pytestmark = pytest.mark.kernel

# In a drawing: r and f are a lone male, R and F a couple, and M two male rabbits.
SEXES = {"r": [0], "R": [0, FEMALE], "M": [0, 0], "f": [0], "F": [0, FEMALE]}


def staged(*rows, grass=10, age=0, health=2, seed=0, **settings):
    """A world whose animals are as the rows draw them.

    `grass` is one amount, or a digit for each cell. It does not grow unless a setting says so.
    """
    size = (len(rows[0]), len(rows))
    world = ga.Rabbits(size=size, pairs=0, seed=seed, **{"grass_growth": 0} | settings)
    ecosystem = world._ecosystem
    for y, row in enumerate(rows):
        for x, letter in enumerate(row):
            amount = int(grass[y][x]) if isinstance(grass, list) else grass
            ecosystem.grass[y, x] = round(amount * GRASS_UNITS)
            species = ecosystem.foxes if letter in "fF" else ecosystem.rabbits
            for slot, sex in enumerate(SEXES.get(letter, [])):
                ecosystem.animals(species)[y, x, slot] = age + (health * HEALTH_POINT) + sex
    ecosystem.recount()
    world._extinct_on = None
    return world


def outcomes(*rows, turns=1, seeds=60, **staging):
    """How often each field results. A cell is rabbits + 3 x foxes."""

    def result(seed):
        world = staged(*rows, seed=seed, **staging)
        world.step(turns)
        return " ".join("".join(map(str, row)) for row in world.cells).replace("0", ".")

    return Counter(map(result, range(seeds)))


def healths(world, x=0, kind="rabbits"):
    return sorted(animal["health"] for animal in world.inspect(x, 0)[kind])


def test_a_rabbit_passes_through_its_stages_and_dies_at_its_lifespan():
    columns = ga.record(staged("r", grass_growth=1), steps=19)
    assert columns["young"].tolist() == [1] * 2 + [0] * 18
    assert columns["fertile"].tolist() == [0] * 2 + [1] * 8 + [0] * 10
    assert columns["old"].tolist() == [0] * 10 + [1] * 9 + [0]
    assert columns["deaths_age"].tolist() == [0] * 19 + [1]


def test_grass_grows_exactly_up_to_its_maximum():
    world = staged(".", grass=0, grass_growth=0.1, grass_max=1.25)
    assert ga.record(world, steps=14)["grass"].tolist()[9:] == [0.9, 1, 1.1, 1.2, 1.25, 1.25]


@pytest.mark.parametrize(
    ("grass", "crumbs_heal", "left", "expected"),
    [
        (2.5, False, 0.5, [3, 3]),  # Both fed.
        (2, False, 0, [2, 2]),  # Both fed, and then the ground is bare.
        (1.5, False, 0, [1, 2]),
        (1.5, True, 0, [2, 2]),
        (1, True, 0, [1, 2]),  # No crumb at all for the second.
    ],
)
def test_meals_heal_and_bare_ground_weakens(grass, crumbs_heal, left, expected):
    world = staged("R", grass=grass, rabbit_health=5, crumbs_heal=crumbs_heal)
    world.step()
    assert (world.grass[0, 0], healths(world)) == (left, expected)


def test_either_rabbit_may_eat_first_and_the_other_starves():
    survivors = Counter()
    for seed in range(200):
        world = staged("R", grass=1, health=1, seed=seed)
        world.step()
        (survivor,) = world.inspect(0, 0)["rabbits"]
        survivors[survivor["sex"]] += world.stats()["deaths_hunger"]
    assert 70 < survivors["male"] == 200 - survivors["female"] < 130


@pytest.mark.parametrize(
    ("rows", "grass", "possible"),
    [
        ([".R."], ["939"], {".2."}),  # On grass they stay.
        ([".R."], ["503"], {"2.."}),  # A couple goes together, to the greenest.
        ([".R."], ["000"], {"2..", "..2"}),  # Even if that is bare; and only once.
        (["rR."], ["901"], {"1.2"}),  # An empty cell, rather than a greener one to share.
        (["rRr"], ["909"], {"2.2"}),  # With no empty cell, they split.
        (["rM."], ["901"], {"2.1"}),  # Two males are no couple.
        (["MRM"], ["909"], {"222"}),
    ],
)
def test_rabbits_leave_bare_ground(rows, grass, possible):
    assert set(outcomes(*rows, grass=grass)) == possible


def test_ties_are_broken_uniformly():
    counts = outcomes("...", ".r.", "...", grass=0, seeds=1600).values()
    assert len(counts) == 8
    assert all(150 < count < 250 for count in counts)


def test_cells_are_visited_in_a_random_order():
    counts = outcomes("R.R", grass=["090"], seeds=200)
    assert set(counts) == {".22", "22."}
    assert min(counts.values()) > 70


@pytest.mark.parametrize(
    ("rows", "grass", "possible"),
    [
        ([".f.", ".r.", "..."], ["999", "999", "121"], {".3. ... .1."}),
        (["f..", ".r.", "..."], ["991", "991", "111"], 5),  # Any cell that the fox does not touch.
        (["f.", ".r"], ["19", "59"], {"31 .."}),  # No cell is safe, so the greenest.
        (["f.r."], ["9999"], {"3.1."}),  # Too far to notice.
    ],
)
def test_rabbits_flee_to_safety_before_grass(rows, grass, possible):
    results = set(outcomes(*rows, grass=grass, fox_speed=0))
    assert (len(results) if isinstance(possible, int) else results) == possible


@pytest.mark.parametrize(
    ("rows", "staging", "possible"),
    [
        ([".R..."], {"age": 1}, {".22.."}),  # The roomiest cell.
        ([".R..."], {"age": 0}, {".2..."}),
        ([".R..."], {"age": 8}, {".22.."}),
        ([".R..."], {"age": 9}, {".2..."}),
        ([".M..."], {"age": 1}, {".2..."}),
        (["R.."], {"age": 1, "grass": ["000"]}, {".2."}),  # Not on bare ground.
        (["Rr..."], {"age": 1}, {"21..."}),
        (["Rr..."], {"age": 1, "litter_range": 3}, {"21.2."}),
        (["R.R"], {"age": 1}, {"222"}),
    ],
)
def test_a_fertile_couple_on_grass_bears_a_pair(rows, staging, possible):
    assert set(outcomes(*rows, **staging)) == possible


def test_a_litter_is_a_newborn_male_and_female_at_full_health():
    world = staged("R.", age=1, health=1, rabbit_health=7)
    world.step()
    newborn = {"stage": "young", "age": 0, "health": 7}
    assert world.inspect(1, 0)["rabbits"] == [{"sex": sex} | newborn for sex in ("male", "female")]


@pytest.mark.parametrize(
    ("row", "settings", "possible"),
    [
        ("f.M", {}, {"..4"}),  # One rabbit each.
        ("F.M", {}, {"..6"}),
        ("F.r", {}, {"..6"}),
        ("M.f..M", {"fox_speed": 3, "fox_sight": 3}, {"4....2"}),  # The nearest.
        ("F...M", {}, {".6..2", "..6.2"}),  # Out of sight: they wander, together.
        ("F....M", {"fox_sight": 5}, {"..6..2"}),  # Seen but out of reach: they head for it.
        ("F.M", {"fox_sight": 1}, {".62", "..6"}),
        ("Ff", {"fox_speed": 1}, {"63"}),  # No room, and a couple never splits.
    ],
)
def test_foxes_hunt(row, settings, possible):
    assert set(outcomes(row, **settings)) == possible


def test_a_fox_stays_with_its_prey_and_a_meal_heals_it():
    world = staged("f", health=1)
    world.paint("rabbits", 0, 0)
    history = []
    for _ in range(4):
        world.step()
        history.append((healths(world, kind="foxes"), world.stats()["deaths_fox"]))
    assert history == [([2], 1), ([2], 1), ([1], 0), ([], 0)]
    assert (world.stats()["fox_deaths_hunger"], world.summary()["settled_at"]) == (1, 5)


def test_without_hunger_foxes_live_out_their_lives():
    columns = ga.record(staged("f", fox_hunger=False), until_settled=True)
    assert (columns["step"][-1], columns["fox_deaths_age"][-1]) == (22, 1)


@pytest.mark.parametrize(("gap", "turns"), [(1, [8, 9, 10, 11]), (2, [8, 10]), (3, [8, 11])])
def test_foxes_breed_when_fertile_and_rested(gap, turns):
    world = staged("F.....", fox_hunger=False, fox_speed=0, fox_litter_gap=gap, litter_range=5)
    assert ga.record(world, steps=11)["fox_births"].nonzero()[0].tolist() == turns


def test_hungry_foxes_breed_only_after_a_meal():
    assert set(outcomes("F..", age=7, fox_speed=0)) == {"6.."}
    assert set(outcomes("F.r", age=7)) == {".66"}


def test_foxes_arrive_two_cells_from_the_nearest_rabbit_once_there_are_enough():
    assert set(outcomes("...M...", foxes=True, fox_threshold=1)) == {".6.2...", "...2.6."}
    assert set(outcomes("...M...", foxes=True, fox_threshold=2)) == {"...2..."}
    assert set(outcomes("...M...", foxes=False, fox_threshold=1)) == {"...2..."}
    assert set(outcomes("M..M", foxes=True, fox_threshold=1)) == {"2..2"}


@pytest.mark.parametrize(("fox_return", "arrivals"), [(False, [1]), (True, [1, 3, 5])])
def test_foxes_return_only_if_asked(fox_return, arrivals):
    world = staged("M..", foxes=True, fox_threshold=1, fox_speed=0, fox_return=fox_return, meal=0)
    assert ga.record(world, steps=6)["fox_arrivals"].nonzero()[0].tolist() == arrivals


def test_erasing_and_clearing_take_the_animals_and_leave_the_grass():
    world = ga.Rabbits(size=(4, 1), pairs=4, seed=1)
    world.step()
    world.paint("foxes", 0, 0, to=(3, 0))
    grass = world.grass
    world.paint("erase", 1, 0, to=(2, 0))
    assert world.cells.tolist() == [[8, 0, 0, 8]]
    assert (world.stats()["rabbits"], world.stats()["foxes"], world.settled) == (4, 4, False)
    world.act("clear")
    assert (world.cells.any(), world.summary()["settled_at"]) == (False, 2)
    assert (world.grass == grass).all()
