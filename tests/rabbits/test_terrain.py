"""Terrain, edges and seasons: what they do to the animals and the grass, and how a map is read."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, ImageDraw

import gridarium as ga
from tests.rabbits.staging import land, places_of

FAR_REACHING = {"fox_speed": 5, "fox_sight": 7, "rabbit_speed": 3, "litter_range": 6}


@pytest.mark.kernel
@pytest.mark.parametrize("barrier", ["water", "fence"])
@pytest.mark.parametrize("slant", [0, 12, 29])
def test_nothing_walks_hunts_or_is_born_across_a_line_one_cell_thick(barrier, slant):
    world = ga.Rabbits(size=30, pairs=0, seed=slant, fox_hunger=False, **FAR_REACHING)
    world.paint(barrier, 15 - (slant // 2), 0, to=(15 + (slant // 2), 29))
    line = world.terrain.argmax(axis=1)
    world.paint("rabbits", 1, 28)
    world.paint("foxes", 28, 1)
    for _ in range(60):
        world.step()
        assert world.stats()["deaths_fox"] == 0
        assert all(x < line[y] for x, y in places_of(world, "rabbit"))
        assert all(x > line[y] for x, y in places_of(world, "fox"))
    assert min(world.stats()["rabbits"], world.stats()["foxes"]) > 100


def test_prey_pass_through_a_burrow_and_hunters_do_not():
    terrain = land(*["....#...."] * 2, "....o....", *["....#...."] * 2)
    world = ga.Rabbits(terrain=terrain, pairs=0, seed=1, fox_hunger=False, fox_youth=99)
    world.paint("rabbits", 0, 0)
    world.paint("foxes", 8, 4)
    eaten = 0
    for _ in range(40):
        world.step()
        eaten += world.stats()["deaths_fox"]
        assert all(x > 4 for x, _ in places_of(world, "fox"))
    assert eaten > 0


def test_a_threatened_rabbit_makes_for_a_burrow_and_stays_there():
    for seed in range(10):
        world = ga.Rabbits(
            terrain=land(".o.", "...", "..."), seed=seed, rabbit_youth=9, fox_speed=0
        )
        world.paint("foxes", 0, 1)
        world.step(2)
        assert places_of(world, "rabbit") == {(1, 0)}


def test_painting_ground_takes_away_those_that_cannot_stand_on_it():
    world = ga.Rabbits(size=(4, 1), pairs=4)
    world.paint("foxes", 0, 0, to=(3, 0))
    for x, tool in enumerate(("water", "fence", "burrow", "poor_soil")):
        world.paint(tool, x, 0)
    world.paint("foxes", 0, 0, to=(3, 0))
    world.paint("sow", 0, 0, to=(3, 0))
    assert world.terrain.tolist() == [[1, 2, 3, 4]]
    assert world.cells.tolist() == [[0, 0, 2, 8]]
    assert world.grass.tolist() == [[0, 0, 10, 2.5]]
    assert (world.stats()["rabbits"], world.stats()["foxes"]) == (4, 2)
    assert world.inspect(3, 0)["terrain"] == "poor_soil"


def test_poor_soil_grows_a_share_of_the_grass():
    world = ga.Rabbits(terrain=land(".,"), pairs=0, poor_soil=0.2)
    world.grass = 0
    world.step(3)
    assert world.grass.tolist() == [[1.5, 0.3]]


def test_hunters_start_outside_a_reserve_and_rabbits_on_open_ground():
    terrain = land("..#....", "..#....", "###~...", ".......")
    world = ga.Rabbits(terrain=terrain, pairs=22, fox_pairs=18, seed=1)
    assert_array_equal(world.cells % 3 > 0, terrain == 0)
    assert not (world.cells[:2, :2] // 3).any()
    with pytest.raises(ga.GridariumError, match="fox_pairs 19: must be from 0 to 18"):
        world.restarted(fox_pairs=19)
    with pytest.raises(ga.GridariumError, match="pairs 23: must be from 0 to 22"):
        world.restarted(pairs=23)


@pytest.mark.parametrize(("edges", "crosses"), [("wrap", True), ("closed", False)])
def test_animals_cross_edges_that_wrap(edges, crosses):
    world = ga.Rabbits(terrain=land("..#.."), pairs=0, edges=edges, seed=1)
    world.paint("rabbits", 0, 0)
    world.step(6)
    assert world.cells[0, 3:].any() == crosses


@pytest.mark.parametrize(("edges", "share"), [("wrap", 1), ("closed", 0.83)])
def test_on_a_field_that_wraps_the_rim_is_as_crowded_as_the_middle(edges, share):
    world = ga.Rabbits(size=24, pairs=100, edges=edges, seed=1, grass_max=3, grass_growth=0.8)
    visits = np.zeros((24, 24))
    for _ in range(1000):
        world.step()
        visits += world.cells
    assert visits[0].mean() / visits[12].mean() == pytest.approx(share, abs=0.04)


def test_seasons_make_the_grass_rise_and_fall_and_a_jump_equals_its_turns():
    world = ga.Rabbits(size=1, pairs=0, seasons=1, year_length=4, grass_max=100)
    world.grass = 0
    twin = world.copy()
    assert np.diff(ga.record(world, 9)["grass"]).tolist() == [1, 0.5, 0, 0.5] * 2 + [1]
    twin.step(9)
    assert twin.stats() == world.stats()


def test_the_grass_can_be_set():
    world = ga.Rabbits(terrain=land(".~,"))
    world.grass *= 0.5
    assert world.grass.tolist() == [[5, 0, 1.25]]
    for amounts, fault in ((11, "grass_max, 10"), (np.nan, "nan at x=0"), ([1, 2], "shape")):
        with pytest.raises(ga.GridariumError, match=fault):
            world.grass = amounts
    assert world.stats()["grass"] == 6.25


DRAWN = ["white", "#22b14c", "blue", "#00a2e8", "black", "#7f7f7f", "saddlebrown", "yellow", "tan"]


@pytest.mark.parametrize(("mode", "name"), [("RGB", "a.png"), ("P", "a.gif"), ("RGBA", "a.tiff")])
def test_a_picture_is_read_by_its_colours_and_gives_the_size(mode, name):
    image = Image.new("RGB", (len(DRAWN), 1))
    for x, color in enumerate(DRAWN):
        ImageDraw.Draw(image).point((x, 0), color)
    image.convert(mode, palette=Image.Palette.ADAPTIVE).save(name)
    assert ga.Rabbits(terrain=name).terrain.tolist() == [[0, 0, 1, 1, 2, 2, 3, 4, 4]]


def test_an_array_is_read_however_it_was_saved():
    terrain = land(".~#", "o,.")
    np.save("floats.npy", np.asfortranarray(terrain, float))
    Image.fromarray(terrain.astype(np.uint8)).save("greys.png")
    for given in (terrain.tolist(), "floats.npy", "greys.png"):
        assert_array_equal(ga.Rabbits(terrain=given).terrain, terrain)
    world = ga.Rabbits(size=(3, 2))
    world.terrain = terrain
    assert_array_equal(world.terrain, terrain)
    assert ga.Rabbits().restarted(terrain=terrain).cells.shape == (2, 3)


def test_a_thin_fence_stays_whole_when_its_picture_is_reduced():
    image = Image.new("RGBA", (500, 500))
    ImageDraw.Draw(image).ellipse((50, 50, 450, 450), outline="black")
    image.save("ring.png")
    world = ga.Rabbits(terrain="ring.png", size=40, seed=1)
    world.step(80)
    assert world.stats()["rabbits"] > 300
    assert all(np.hypot(x - 19.5, y - 19.5) < 16 for x, y in places_of(world, "rabbit"))


def test_blended_colours_get_a_warning():
    Image.linear_gradient("L").save("blurred.png")
    with pytest.warns(ga.GridariumWarning, match="blended colours"):
        ga.Rabbits(terrain="blurred.png")


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"terrain": [[0, 5]]}, "has 5 at x=1, y=0; each cell must be 0 meadow"),
        ({"terrain": [[0, 0.5]]}, "has 0.5 at x=1, y=0"),
        ({"terrain": [0, 1]}, r"has shape \(2,\)"),
        ({"terrain": [[0, 1]], "size": (1, 2)}, r"a field of 1x2 needs \(2, 1\)"),
        ({"terrain": [[1, 2]]}, "pairs 1: must be from 0 to 0"),
        ({"terrain": "red.png"}, "#ff0000 at x=0, y=0 is the colour of no ground; use green"),
        ({"terrain": "black.png"}, "all fence"),
        ({"terrain": "notes.txt"}, "terrain: 'notes.txt' is not a picture"),
        ({"terrain": "missing.png"}, "there is no file"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(settings, fault):
    for color in ("red", "black"):
        Image.new("RGB", (4, 4), color).save(f"{color}.png")
    Path("notes.txt").write_text("a lake in the middle")
    with pytest.raises(ga.GridariumError, match=fault):
        ga.Rabbits(**settings)
