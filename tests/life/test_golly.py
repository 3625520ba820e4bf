"""bgolly, Golly's command-line program, as the oracle."""

import json
import random
import subprocess
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gridarium as ga
from tests.helpers import COMMAND, cropped, program, require
from tests.reference.life import read_rle

BOUNDED = Path("/usr/share/golly/Patterns/Life/Bounded-Grids")


def golly(path, generation):
    command = [program("bgolly", "golly"), "-q", "-q", "-m", str(generation), "-o", "golly.rle"]
    subprocess.run([*command, path], check=True, capture_output=True)
    return read_rle(Path("golly.rle").read_text())


def collected(name):
    require(BOUNDED.is_dir(), "golly")
    return BOUNDED / name


def test_the_lightspeed_bubble_matches_after_10000_generations():
    pattern = collected("lightspeed-bubble.rle")
    flags = ["--steps", "10000", "-o", "end.rle", "-o", "end.png", "--json"]
    summary = json.loads(subprocess.check_output([*COMMAND, "life", pattern, *flags]))
    expected = golly(pattern, 10000)
    assert_array_equal(read_rle(Path("end.rle").read_text()), expected)
    assert summary["population"] == expected.sum()
    assert Image.open("end.png").size == (600, 136)


@pytest.mark.parametrize("name", ["agar-p3.rle", "herringbone-agar-p14.rle"])
def test_gollys_tori_match(name):
    life = ga.Life(collected(name))
    life.step(101)
    assert_array_equal(cropped(life.cells), golly(collected(name), life.generation))


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("Klein-bottle.rle", "Klein bottles"),
        ("cross-surface.rle", "cross-surfaces"),
        ("sphere.rle", "spheres"),
        ("torus-with-shift.rle", "tori with a shift"),
        ("pulsars-in-tube.rle", "infinite in one direction"),
    ],
)
def test_gollys_other_grids_are_refused_by_name(name, reason):
    with pytest.raises(ga.GridariumError, match=reason):
        ga.Life(collected(name))


@pytest.mark.parametrize("seed", range(60))
def test_soups_match_over_many_rules_sizes_and_edges(seed):
    draw = random.Random(seed)
    # bgolly shows B0 rules inverted, so the reference covers those.
    birth, survival = (
        "".join(d for d in ds if draw.random() < 0.4) for ds in ("12345678", "012345678")
    )
    size = draw.choice([1, 2, 3, 37, 63, 64, 65, 131]), draw.choice([1, 2, 5, 48, 77, 141])
    edges = ["wrap", "dead", "open"][seed % 3]
    life = ga.Life(size=size, rule=f"B{birth}/S{survival}", edges=edges, density=0.4, seed=seed)
    life.save("soup.rle")
    life.step(83)
    assert_array_equal(cropped(life.cells), golly("soup.rle", 83))


@pytest.mark.parametrize("extended", ["", "#CXRLE Pos=-4,1 Gen=7\n"])
@pytest.mark.parametrize("frame", ["x = 3, y = 3", "x = 4, y = 5", "x = 1, y = 1"])
@pytest.mark.parametrize("grid", ["P11,12", "P12,11"])
def test_a_pattern_meets_a_dead_edge_when_it_does_in_golly(extended, frame, grid):
    Path("start.rle").write_text(f"{extended}{frame}, rule = B12/S1:{grid}\nbo$2bo$3o!\n")
    life = ga.Life("start.rle")
    life.step(6)
    life.save("middle.rle")
    life.step(6)
    for saved in ("start.rle", "middle.rle"):
        assert_array_equal(cropped(life.cells), golly(saved, life.generation))


@pytest.mark.parametrize("kind", ["cells", "lif", "life"])
def test_golly_sees_the_same_cells_in_each_format(kind):
    life = ga.Life(size=(190, 30), edges="open", density=0.05, seed=3)
    life.save(f"soup.{kind}")
    life.step(2)
    assert_array_equal(life.cells, golly(f"soup.{kind}", 2))


def test_gollys_life_105_files_match():
    files = [path for path in collected("..").rglob("*.lif") if b"#Life 1.05" in path.read_bytes()]
    assert files
    for path in files:
        life = ga.Life(path)
        life.step(10)
        assert_array_equal(life.cells, golly(path, 10))
