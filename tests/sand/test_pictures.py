"""A picture that Sand saves reopens as its scene, whatever has become of the file since."""

import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, PngImagePlugin

import gridarium as ga
from gridarium.core import limits
from gridarium.core.files.png_notes import note_in, with_note
from gridarium.core.files.source import Source
from gridarium.core.world import build_within
from tests.sand.staging import ID, NEW

SLIME = b'materials.slime = { color = "#55cc66", phase = "liquid", density = 1400 }\n'
CHALK = b'materials.chalk = { color = "#fefefe", phase = "solid" }\n'
WALL_COLOR = (100, 107, 122)


def every_material(count=None):
    return np.random.default_rng(1).integers(count or len(ID), size=(12, 18), dtype=np.uint8)


def saved(cells, scale, **settings):
    ga.Sand(cells, seed=1, **settings).save("a.png", scale=scale)
    return cells.copy()


def resave(change=lambda pixels: pixels, keeps_note=True):
    """Do to a.png what a paint program would."""
    chunks = PngImagePlugin.PngInfo()
    with Image.open("a.png") as image:
        pixels = np.array(image.convert("RGB"))
        for chunk_type, data, *_ in image.private_chunks if keeps_note else ():
            chunks.add(chunk_type, data)
    Image.fromarray(change(pixels)).convert("RGBA").save("a.png", pnginfo=chunks)
    assert bool(note_in(Path("a.png").read_bytes())) == keeps_note


def painted(where, color):
    def paint(pixels):
        pixels[where] = color
        return pixels

    return paint


@pytest.mark.parametrize("scale", [None, 1, 2, 7])
@pytest.mark.parametrize("classic", [False, True])
def test_a_picture_reopens_as_its_scene(scale, classic):
    cells = saved(every_material(3 if classic else None), scale, classic=classic)
    assert_array_equal(ga.Sand("a.png", classic=classic).cells, cells)
    assert_array_equal(ga.Sand("a.png", size=(20, 13)).cells, np.pad(cells, ((1, 0), (1, 1))))
    resave()
    assert_array_equal(ga.Sand("a.png", classic=classic).cells, cells)


def test_a_zoomed_out_picture_reopens_whole_and_takes_edits():
    cells = saved(np.tile(every_material(), (1, 1000)), None)
    assert_array_equal(ga.Sand("a.png").cells, cells)
    resave(painted(np.s_[:, :2], WALL_COLOR))
    cells[:, :18] = ID["wall"]  # There are nine cells to a pixel.
    with pytest.warns(ga.GridariumWarning, match="was edited"):
        assert_array_equal(ga.Sand("a.png").cells, cells)


def test_a_scene_may_be_within_a_limit_that_its_picture_is_over():
    cells = saved(every_material(), 100)
    assert_array_equal(build_within(limits.GUEST, ga.Sand, "a.png").cells, cells)


def test_materials_are_known_by_name_and_missing_ones_are_asked_for():
    saved(np.array([[NEW, 1]]), 3, materials=Source("mine.toml", SLIME))
    world = ga.Sand("a.png", materials=Source("new.toml", CHALK + SLIME.replace(b"55", b"11")))
    assert [world.materials[number] for number in world.cells[0]] == ["slime", "sand"]
    with pytest.raises(ga.FileError, match=r"has slime, .* give the materials file"):
        ga.Sand("a.png")


@pytest.mark.parametrize("keeps_note", [True, False])
def test_a_thin_stroke_and_an_erasure_in_a_paint_program_are_kept(keeps_note):
    cells = saved(every_material(), 4)
    resave(painted(np.s_[8, 5:30], WALL_COLOR), keeps_note)
    resave(painted(np.s_[20:28, :8], 0), keeps_note)
    cells[2, 1:8] = ID["wall"]
    cells[5:7, :2] = ID["air"]
    with pytest.warns(ga.GridariumWarning, match="was edited"):
        assert_array_equal(ga.Sand("a.png").cells, cells)


@pytest.mark.parametrize("thermal", [False, True])
def test_a_picture_that_shows_heat_reopens_as_its_scene_and_takes_edits(thermal):
    cells = saved(np.full((12, 18), ID["metal"]), 4, temperature=1000, thermal=thermal)
    assert_array_equal(ga.Sand("a.png").cells, cells)
    resave(painted(np.s_[8], WALL_COLOR))
    cells[2] = ID["wall"]
    with pytest.warns(ga.GridariumWarning, match="only edits in exact colours|was edited"):
        assert_array_equal(ga.Sand("a.png").cells, cells)


def test_editing_a_picture_at_scale_1_is_just_drawing():
    cells = saved(every_material(), 1)
    resave(painted(np.s_[3], WALL_COLOR))
    cells[3] = ID["wall"]
    assert_array_equal(ga.Sand("a.png").cells, cells)


@pytest.mark.parametrize(
    ("change", "same_change"),
    [
        (np.fliplr, np.fliplr),
        (np.rot90, np.rot90),
        (lambda pixels: pixels[5:, 2:-4], lambda cells: cells[1:, :-1]),
        (lambda pixels: pixels.repeat(2, 0).repeat(2, 1), lambda cells: cells),
    ],
)
def test_a_picture_that_was_turned_cropped_or_enlarged_comes_back_so(change, same_change):
    cells = saved(every_material(), 4)
    resave(change)
    with pytest.warns(ga.GridariumWarning, match="was edited|has changed size"):
        assert_array_equal(ga.Sand("a.png").cells, same_change(cells))


@pytest.mark.parametrize("scale", [None, 2, 3, 12])
def test_without_its_note_a_picture_is_known_by_its_shades(scale):
    materials = Source("mine.toml", SLIME)
    cells = saved(every_material(len(ID) + 1), scale, materials=materials)
    resave(keeps_note=False)
    assert_array_equal(ga.Sand("a.png", materials=materials).cells, cells)
    with pytest.warns(ga.GridariumWarning, match="matched no material"):
        assert ga.Sand("a.png").cells.shape == cells.shape


def test_shades_that_two_materials_share_get_a_warning():
    twins = b'materials.a = { color = "#646464", phase = "solid", grain = 0.07 }\n'
    twins += b'materials.b = { color = "#6a6a6a", phase = "solid", grain = 0.066 }'
    saved(np.tile([NEW, NEW + 1], (20, 10)), 2, materials=Source("mine.toml", twins))
    resave(keeps_note=False)
    with pytest.warns(ga.GridariumWarning, match="a, b share shades"):
        ga.Sand("a.png", materials=Source("mine.toml", twins))


def test_a_shaded_picture_of_no_clear_scale_gets_a_warning():
    saved(every_material(), 2)
    resave(lambda pixels: pixels[::2, ::2], keeps_note=False)
    with pytest.warns(ga.GridariumWarning, match="its scale cannot be told"):
        ga.Sand("a.png")


def test_a_flat_picture_of_blocks_is_reduced_only_when_the_size_says_so():
    cells = saved(every_material(3), 3, classic=True)
    resave(keeps_note=False)
    with pytest.warns(ga.GridariumWarning, match="3x3 blocks.* set size to 18x12"):
        assert ga.Sand("a.png").cells.shape == (36, 54)
    assert_array_equal(ga.Sand("a.png", size=(18, 12)).cells, cells)
    with pytest.raises(ga.SettingError, match="does not fit"):
        ga.Sand("a.png", size=(27, 18))


def forge_note(packed_cells=None, **changes):
    header, _, true_cells = note_in(Path("a.png").read_bytes()).content.partition(b"\n")
    header = json.dumps(json.loads(header) | changes).encode()
    resave(keeps_note=False)
    note = header + b"\n" + (packed_cells or true_cells)
    Path("a.png").write_bytes(with_note(Path("a.png").read_bytes(), note))


@pytest.mark.parametrize(
    "forgery",
    [
        {"size": [18, 11]},
        {"size": [0, 12]},
        {"scale": 0},
        {"scale": 10_000},
        {"legend": {}},
        {"world": "life"},
        {"packed_cells": b"rubbish"},
        {"packed_cells": zlib.compress(bytes(10**7))},
    ],
    ids=lambda forgery: str(forgery)[:30],
)
def test_a_damaged_note_gives_way_to_the_pixels(forgery):
    cells = saved(every_material(), 2)
    forge_note(**forgery)
    with pytest.warns(ga.GridariumWarning, match="is damaged, so only its pixels are read"):
        assert_array_equal(ga.Sand("a.png").cells, cells)


def test_a_note_is_held_to_the_limit_on_cells():
    saved(every_material(), 2)
    forge_note(size=[9000, 9000])
    with pytest.raises(ga.LimitError, match="the limit is 67,108,864"):
        ga.Sand("a.png")
