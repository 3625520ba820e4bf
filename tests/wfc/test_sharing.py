"""Worlds of one sample share the work of reading it, but each gets its warnings and its limits."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import gridarium as ga
from gridarium.core import limits, machine
from gridarium.core.errors import collecting_warnings
from gridarium.core.files.images import png_bytes
from gridarium.core.files.source import Source
from gridarium.core.snapshots.reading import snapshot_in
from gridarium.core.world import build_within, restore
from gridarium.wfc import start
from tests.wfc.staging import SAMPLES, copy_of_pipes, pixels

GB = 2**30
MANY_PATTERNS = np.arange(1600).reshape(40, 40)  # A cell takes about 5 kB.


def turned_tile():
    path = copy_of_pipes()
    Image.fromarray(np.rot90(pixels("pipes/bend.png"))).save("pipes/bend.png")
    return path


def enlarged_picture():
    Image.fromarray(pixels(SAMPLES / "lava.png").repeat(8, 0).repeat(8, 1)).save("large.png")
    return "large.png"


def noise():
    colors = np.random.default_rng(1).integers(256, size=(12, 12, 3), dtype=np.uint8)
    Image.fromarray(colors).save("noise.png")
    return "noise.png"


@pytest.mark.parametrize(
    ("make_sample", "settings", "doubt"),
    [
        (turned_tile, {}, "seems to need a quarter turn"),
        (enlarged_picture, {}, "looks enlarged"),
        (noise, {"tile_size": 4}, "no two of the 9 tiles"),
    ],
)
def test_every_load_of_a_doubtful_sample_is_warned(make_sample, settings, doubt):
    sample = make_sample()
    with pytest.warns(ga.GridariumWarning, match=doubt) as caught:
        worlds = [ga.Wfc(sample, size=3, **settings) for _ in range(2)]
    assert len(caught) == 2

    worlds[0].save("state.npz")
    with collecting_warnings() as messages:
        ga.load("state.npz").restarted(seed=2)
    assert [doubt in message for message in messages] == [True, True]


def test_a_doubt_is_told_even_if_an_error_follows():
    with (
        pytest.warns(ga.GridariumWarning, match="no two of the 9 tiles"),
        pytest.raises(ga.SettingError, match="too small for n = 4"),
    ):
        ga.Wfc(noise(), tile_size=4, n=4)


def test_variations_of_one_sample_read_it_once(monkeypatch):
    reads = []
    read_sample = start.read_sample

    def counted(*arguments):
        reads.append(arguments)
        return read_sample(*arguments)

    monkeypatch.setattr(start, "read_sample", counted)
    path = copy_of_pipes().rename("pipes/data.xml")
    first = ga.Wfc(path, seed=1)
    ga.Wfc(path, seed=2, size=5)
    first.restarted(seed=3)
    assert len(reads) == 1


def as_zip(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return Source("upload.zip", stream.getvalue())


def blank_png(width, height):
    return png_bytes(np.zeros((height, width, 4), np.uint8))


def tileset(side, symmetry="X", padding=0):
    xml = f'<set><tiles><tile name="a" symmetry="{symmetry}"/></tiles></set>{" " * padding}'
    return as_zip({"data.xml": xml, "a.png": blank_png(side, side)})


def tiled_map(cells=1, cell_side=1, sheet_side=1):
    xml = f"""<map width="{cells}" height="1" tilewidth="{cell_side}" tileheight="{cell_side}">
        <tileset firstgid="1" tilewidth="1" tileheight="1"><image source="a.png"/></tileset>
        <layer><data encoding="csv">{"1," * cells}</data></layer></map>"""
    return as_zip({"a.tmx": xml, "a.png": blank_png(sheet_side, sheet_side)})


# A guest may have 131,072 cells, 2,097,152 pixels, 8 MB of files and 128 MB of memory.
TOO_MUCH_FOR_A_GUEST = {
    "size": lambda: {"sample": "pipes", "size": 400},
    "memory": lambda: {"sample": MANY_PATTERNS, "size": 170},
    "picture": lambda: {"sample": Source("a.png", blank_png(1500, 1500)), "tile_size": 100},
    "zip": lambda: {"sample": tileset(1, padding=9 * 2**20)},
    "one tile": lambda: {"sample": tileset(1500)},
    "all the tiles": lambda: {"sample": tileset(600, "F")},
    "map": lambda: {"sample": tiled_map(cells=140_000)},
    "map's tiles": lambda: {"sample": tiled_map(cell_side=1500)},
    "map's sheet": lambda: {"sample": tiled_map(sheet_side=1500)},
    "fixed array": lambda: {"sample": "pipes", "fixed": np.full((400, 400), -1)},
    "fixed cells": lambda: {"sample": "maze", "fixed": Source("a.png", blank_png(400, 400))},
    "fixed pixels": lambda: {"sample": "pipes", "fixed": Source("a.png", blank_png(1600, 1600))},
    "fixed text": lambda: {"sample": "pipes", "fixed": Source("a.txt", b"?," * 140_000)},
    "fixed map": lambda: {"sample": tiled_map(), "fixed": tiled_map(cells=140_000)},
}


@pytest.mark.parametrize("make_settings", TOO_MUCH_FOR_A_GUEST.values(), ids=TOO_MUCH_FOR_A_GUEST)
def test_a_guest_is_refused_what_the_host_has_just_loaded(make_settings):
    settings = make_settings()
    ga.Wfc(**settings)
    with pytest.raises(ga.LimitError):
        build_within(limits.GUEST, ga.Wfc, **settings)


def restored_for_a_guest(world):
    world.save("state.npz")
    upload = Source("state.npz", Path("state.npz").read_bytes())
    return restore(ga.Wfc, snapshot_in(upload, limits.GUEST))


def test_a_guests_world_hands_on_its_allowance():
    world = build_within(limits.GUEST, ga.Wfc, MANY_PATTERNS, size=4)
    for heir in (world, world.copy(), world.restarted(), restored_for_a_guest(world)):
        with pytest.raises(ga.LimitError, match=r"the limit is 0\.12 GB"):
            heir.restarted(size=170)


def test_a_guest_is_refused_a_snapshot_whose_sample_is_too_large():
    with pytest.raises(ga.LimitError, match="the limit is 2,097,152"):
        restored_for_a_guest(ga.Wfc(tileset(1500), size=1))


def test_a_job_too_large_for_a_small_container_is_refused(monkeypatch):
    monkeypatch.setattr(machine, "memory", lambda: 2 * GB)
    message = r"about 1\.6 GB.* or 1 GB with the 2 GB of memory .*try a size of 469 or less"
    with pytest.raises(ga.LimitError, match=message):
        ga.Wfc(MANY_PATTERNS, size=600)
    assert ga.Wfc(MANY_PATTERNS, size=130).cells.shape == (130, 130)
