"""What Sand starts from: built-in scenes, pictures and arrays."""

from functools import partial
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gridarium as ga
from gridarium.core import limits
from gridarium.core.files.source import Source
from gridarium.core.snapshots.reading import snapshot_in
from gridarium.core.world import build_within, restore
from tests.sand.staging import ID

SAND, WATER = (194, 178, 128), (64, 164, 223)


def test_a_picture_at_scale_1_loads_back_as_the_same_materials():
    cells = np.arange(3 * len(ID)).reshape(3, -1) % len(ID)
    ga.Sand(cells).save("flat.png", scale=1)
    assert_array_equal(ga.Sand("flat.png").cells, cells)


@pytest.mark.parametrize(
    ("mode", "name"),
    [("RGB", "a.png"), ("P", "a.png"), ("RGBA", "a.TGA"), ("P", "a.gif"), ("RGB", "a.bmp")],
)
def test_pictures_are_read_however_they_were_saved(mode, name):
    image = Image.fromarray(np.array([[SAND, WATER], [(0, 0, 0), SAND]], np.uint8))
    image.convert(mode, palette=Image.Palette.ADAPTIVE).save(name)
    assert ga.Sand(name).cells.tolist() == [[1, 2], [0, 1]]


def test_other_colours_become_the_nearest_and_are_counted():
    row = [(*SAND, 255), (*SAND, 0), (60, 160, 230, 255), (60, 160, 230, 255), (*WATER, 40)]
    Image.fromarray(np.array([row], np.uint8)).save("drawn.png")
    with pytest.warns(ga.GridariumWarning, match="3 pixels matched no .*: 2 water, 1 air;"):
        assert ga.Sand("drawn.png").cells.tolist() == [[1, 0, 2, 2, 0]]


def test_a_white_canvas_is_pointed_out():
    Image.new("RGB", (4, 4), "white").save("canvas.png")
    with pytest.warns(ga.GridariumWarning, match="16 snow; .* on black or transparent"):
        ga.Sand("canvas.png")


def test_materials_that_only_smoothing_made_are_named_first():
    row = [SAND] + [(193, 178, 128)] * 5 + [(1, 1, 1)] * 9 + [(60, 60, 66)] * 2
    Image.fromarray(np.array([row], np.uint8)).save("smoothed.png")
    with pytest.warns(ga.GridariumWarning, match="nearest: 2 smoke, 9 air, 5 sand;"):
        ga.Sand("smoothed.png")


def test_a_file_stands_on_the_floor_of_a_larger_size():
    np.save("one.npy", [[1.0]])
    assert ga.Sand("one.npy", size=(3, 2)).cells.tolist() == [[0, 0, 0], [0, 1, 0]]


@pytest.mark.parametrize(
    ("cells", "settings", "message"),
    [
        ([[0, 257]], {}, "257 at x=1, y=0"),
        ([[-1]], {}, "-1 at"),
        ([[1.5]], {}, "1.5 at"),
        ([[np.nan]], {}, "nan at"),
        ([[3]], {"classic": True}, r"to 2 \(water\)"),
        ([[40]], {}, "give the materials file"),
        (np.zeros((2, 2, 3)), {}, r"shape \(2, 2, 3\)"),
        (np.zeros((2, 5)), {"size": 4}, "5x2 and does not fit in 4x4"),
        ("dambreak", {}, "did you mean 'dam-break'"),
        ("empty", {"size": 8193}, "the limit is"),
    ],
)
def test_bad_scenes_are_refused(cells, settings, message):
    with pytest.raises(ga.GridariumError, match=message):
        ga.Sand(cells, **settings)


def test_files_that_are_not_whole_pictures_are_refused():
    ga.Sand("volcano").save("whole.png")
    Path("cut.png").write_bytes(Path("whole.png").read_bytes()[:3000])
    Path("text.png").write_text("sand")
    Image.new("1", (9000, 9000)).save("huge.png")
    for name, message in (("cut", "damaged"), ("text", "not a picture"), ("huge", "the limit")):
        with pytest.raises(ga.GridariumError, match=message):
            ga.Sand(f"{name}.png")


@pytest.mark.kernel
@pytest.mark.parametrize("name", ga.Sand.presets)
@pytest.mark.parametrize("size", [(1, 1), (3, 90), (90, 2)])
def test_scenes_are_drawn_at_any_size(name, size):
    world = ga.Sand(name, size=size)
    world.step(20)
    assert world.cells.shape == size[::-1]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_scenes_do_what_they_say(seed):
    run = partial(story_of, seed=seed)
    assert run("cascade")["moving"].take([1, -1]).min() > 0
    assert run("forest-fire")["plant"][-1] < 500
    assert run("quarry")["gunpowder"][-1] == 0
    assert run("volcano")["steam"].any()
    hourglass = ga.Sand("hourglass", seed=seed)
    hourglass.step(hourglass.default_steps)
    assert not (hourglass.cells[:90] == 1).any()


def story_of(name, seed):
    return ga.record(ga.Sand(name, seed=seed), ga.Sand.presets[name].steps)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_the_scenes_of_heat_do_what_they_say(seed):
    curve = story_of("kettle", seed)["thermometer_1"]
    assert curve[0] < 0
    assert np.count_nonzero(abs(curve) < 0.1) > 500
    assert (curve[-1000:] > 99).all()

    drinks = story_of("iced-drink", seed)
    assert drinks["thermometer_1"][-1] < 8
    assert 15 < drinks["thermometer_2"][-1] < 19

    foundry = story_of("foundry", seed)
    assert foundry["molten_metal"].max() > 0.9 * foundry["metal"][0]
    assert foundry["metal"][-1] > 0.8 * foundry["metal"][0]
    assert foundry["thermometer_2"].max() > 1400

    cycle = story_of("water-cycle", seed)
    assert cycle["steam"][-1] > 300
    assert np.ptp(cycle["water"] + cycle["steam"] + cycle["ice"]) == 0
    assert cycle["water"][-1] > 0.7 * cycle["water"][0]

    circuit = story_of("circuit", seed)
    assert circuit["gunpowder"][-1] == circuit["fuse"][-1] == 0
    assert circuit["thermometer_1"][-1] > 99


@pytest.mark.parametrize("scene", ["wide.png", "wide.npy"])
def test_a_guests_scene_is_held_to_a_guests_limit(scene):
    shape = (1024, 2049)
    Image.new("1", shape[::-1]).save("wide.png")
    np.save("wide.npy", np.zeros(shape, np.uint8))
    assert ga.Sand(scene, classic=True).cells.shape == shape

    with pytest.raises(ga.LimitError, match="the limit is 2,097,152"):
        build_within(limits.GUEST, ga.Sand, scene, classic=True)
    guests = build_within(limits.GUEST, ga.Sand, "empty", classic=True)
    guests.save("state.npz")
    restored = restore(ga.Sand, snapshot_in(Source.read("state.npz"), limits.GUEST))
    for world in (guests, guests.copy(), restored):
        with pytest.raises(ga.LimitError, match="the limit is 2,097,152"):
            world.restarted(scene=scene, size=None)
