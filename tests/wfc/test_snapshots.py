"""A stored run must not depend on today's built-in samples, presets or defaults.

`data/format_1/` has a half-solved snapshot of each preset, as the release that wrote format 1 saved
it, and the picture that this release finished it with. They cannot be made again.
"""

import hashlib
import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gridarium as ga
from gridarium.core import limits
from gridarium.wfc import built_in
from gridarium.wfc.migrations.format_1 import FROZEN_SAMPLES
from gridarium.wfc.model import sample_settings
from tests.helpers import drop_for_now
from tests.wfc.staging import SAMPLES, picture, pixels, solved

FORMAT_1 = Path(__file__).parent / "data" / "format_1"
RELEASED = sorted(path.stem for path in FORMAT_1.glob("*.npz"))


@pytest.fixture
def redraw(tmp_path, monkeypatch):
    """A function that changes every built-in sample, as a later release might."""

    def redraw_samples():
        folder = Path(shutil.copytree(SAMPLES, tmp_path / "redrawn"))
        for path in folder.rglob("*.png"):
            redrawn = pixels(path)
            redrawn[..., :3] = 255 - redrawn[..., :3]
            Image.fromarray(redrawn).save(path)
        for path in folder.glob("*.xml"):
            path.write_text(path.read_text().replace('weight="', 'weight="1'))
        monkeypatch.setattr(built_in, "SAMPLES", folder)

    return redraw_samples


def half_solved(name):
    world = ga.Wfc(name, size=(20, 14), seed=4)
    while world.progress < 0.5:
        world.step()
    assert not world.settled
    return world


def saved_and_opened(world):
    world.save("again.npz")
    return ga.load("again.npz")


def finished_picture(world):
    world.solve()
    return picture(world)


def rewrite(path, change):
    """Open a copy of a snapshot after `change(header, arrays)`."""
    arrays = dict(np.load(path))
    header = json.loads(arrays["header"].tobytes())
    change(header, arrays)
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez("changed.npz", **arrays)
    return ga.load("changed.npz")


@pytest.mark.parametrize("name", ga.Wfc.presets)
def test_a_snapshot_finishes_alike_after_its_sample_is_redrawn(name, redraw):
    unbroken = half_solved(name)
    unbroken.save("half.npz")
    expected = finished_picture(unbroken)
    redraw()
    assert not np.array_equal(finished_picture(half_solved(name)), expected)

    opened = ga.load("half.npz")
    for world in (saved_and_opened(opened), opened.copy(), opened.restarted(), opened):
        assert world.preset is ga.Wfc.presets[name]
        assert_array_equal(finished_picture(world), expected)
        assert_array_equal(world.cells, unbroken.cells)


@pytest.mark.parametrize("name", RELEASED)
def test_a_snapshot_of_format_1_finishes_alike_after_its_sample_is_redrawn(name, redraw):
    redraw()
    opened = ga.load(FORMAT_1 / f"{name}.npz")
    assert 0.5 <= opened.progress < 1
    for world in (saved_and_opened(opened), opened):
        assert world.preset is ga.Wfc.presets.get(name)
        assert_array_equal(finished_picture(world), pixels(FORMAT_1 / f"{name}.png"))


@pytest.mark.parametrize("name", ["lava", "coast"])
def test_snapshots_of_both_formats_outlive_their_preset(name, tmp_path, monkeypatch):
    ga.load(FORMAT_1 / f"{name}.npz").save("format_2.npz")
    drop_for_now(monkeypatch, ga.Wfc.presets, name)
    monkeypatch.setattr(built_in, "SAMPLES", tmp_path / "gone")
    with pytest.raises(ga.FileError, match="no built-in sample"):
        ga.Wfc(name)

    for path in (FORMAT_1 / f"{name}.npz", "format_2.npz"):
        opened = ga.load(path)
        for world in (saved_and_opened(opened), opened.restarted(), opened):
            assert world.description == f"From {name}."
            assert_array_equal(finished_picture(world), pixels(FORMAT_1 / f"{name}.png"))


def test_the_samples_of_format_1_are_never_redrawn():
    digest = hashlib.sha256()
    for path in sorted(FROZEN_SAMPLES.rglob("*.*"), key=Path.as_posix):
        digest.update(pixels(path).tobytes() if path.suffix == ".png" else path.read_bytes())
    assert digest.hexdigest()[:12] == "3a5889b76cd9"


@pytest.mark.parametrize("tile_size", [None, 16])
def test_a_snapshot_does_not_depend_on_the_defaults(tile_size, monkeypatch):
    sample = picture(solved("pipes", size=8)) if tile_size else pixels(SAMPLES / "maze.png")
    unbroken = ga.Wfc(sample, tile_size=tile_size, seed=1)
    unbroken.step(20)
    unbroken.save("early.npz")

    for kind in ("picture", "map"):
        other_defaults = {"n": 2, "symmetry": 1, "periodic_input": kind == "map"}
        monkeypatch.setitem(sample_settings._DEFAULTS, kind, other_defaults)
    assert ga.Wfc(sample, tile_size=tile_size).settings.n == 2
    assert_array_equal(finished_picture(ga.load("early.npz")), finished_picture(unbroken))


@pytest.mark.parametrize("is_flat", [False, True])
def test_an_array_that_is_too_large_for_a_file_is_held_in_fewer_bytes(is_flat, monkeypatch):
    maze = pixels(SAMPLES / "maze.png")
    sample = maze[..., 0].astype(float) if is_flat else maze / 255
    expected = picture(solved(sample, size=12))

    sample = np.tile(sample, (4, 4) if is_flat else (4, 4, 1))
    monkeypatch.setattr(limits, "FILE_BYTES", sample.nbytes - 1)
    opened = saved_and_opened(ga.Wfc(sample, size=12, seed=1))
    assert_array_equal(finished_picture(opened), expected)


def test_a_pickled_world_keeps_its_built_in_sample(redraw):
    world = half_solved("pipes")
    pickled = pickle.dumps(world)
    redraw()
    twin = saved_and_opened(pickle.loads(pickled))
    assert_array_equal(finished_picture(twin), finished_picture(world))


def test_a_snapshot_without_its_sample_is_refused():
    ga.Wfc("pipes", size=4).save("state.npz")
    with pytest.raises(ga.FileError, match="damaged: it lacks its sample"):
        rewrite("state.npz", lambda _, arrays: arrays.pop("state.built_in_sample"))


@pytest.mark.parametrize("name", ["moon", "*", "pipes/bend", "../format_1", None])
def test_a_snapshot_of_format_1_that_names_no_released_sample_is_refused(name):
    with pytest.raises(ga.FileError, match="damaged: it lacks its sample"):
        rewrite(FORMAT_1 / "pipes.npz", lambda header, _: header["settings"].update(sample=name))


@pytest.mark.parametrize(
    ("name", "value"),
    [("options", 1 << 60), ("options", 0), ("trail_cells", 999), ("choices", 99), ("given", 99)],
)
def test_a_snapshot_with_impossible_state_is_refused(name, value):
    world = ga.Wfc("pipes", size=6)
    world.step(5)
    world.save("state.npz")
    with pytest.raises(ga.FileError, match="damaged"):
        rewrite("state.npz", lambda _, arrays: arrays[f"state.{name}"].fill(value))
