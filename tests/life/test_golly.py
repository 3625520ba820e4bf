"""bgolly, Golly's command-line program, as the oracle."""

import json
import random
import subprocess
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image

import gridarium as ga
from tests.helpers import COMMAND, cropped, require
from tests.life.golly import golly, opened_by_golly, run_golly
from tests.reference.life import read_rle

pytestmark = pytest.mark.slow

BOUNDED = Path("/usr/share/golly/Patterns/Life/Bounded-Grids")
LIFE_AS_LARGER = "R1,C0,M0,S2..3,B3..3,NM"


def collected(name):
    require(BOUNDED.is_dir(), "golly")
    return BOUNDED / name


def test_the_lightspeed_bubble_matches_after_10000_generations():
    pattern = collected("lightspeed-bubble.rle")
    flags = ["--steps", "10000", "-o", "end.rle", "-o", "end.png", "--json"]
    summary = json.loads(subprocess.check_output([*COMMAND, "life", pattern, *flags]))
    # Golly is far quicker on a torus if the rule is spelt as one of Larger than Life.
    Path("respelt.rle").write_text(pattern.read_text().replace("B3/S23:", f"{LIFE_AS_LARGER}:"))
    run_golly("respelt.rle", "Larger than Life", 10000, "golly.rle")
    expected = read_rle(Path("golly.rle").read_text())
    assert_array_equal(read_rle(Path("end.rle").read_text()), expected)
    assert summary["population"] == expected.sum()
    assert Image.open("end.png").size == (600, 136)


@pytest.mark.parametrize("name", ["agar-p3.rle", "herringbone-agar-p14.rle"])
def test_gollys_tori_match(name):
    life = ga.Life(collected(name))
    life.step(101)
    assert_array_equal(cropped(life.cells), golly(collected(name), life.generation))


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


@pytest.mark.parametrize("kind", ["cells", "lif", "life", "mc"])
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


@pytest.mark.parametrize("count", range(1, 8))
def test_each_of_hensels_letters_means_what_it_does_in_golly(count):
    # Every block stands once, so one generation shows the whole table.
    blocks = np.zeros((16, 5, 32, 5), np.uint8)
    for number in range(512):
        bits = [number >> bit & 1 for bit in range(9)]
        blocks[number // 32, :3, number % 32, :3] = np.reshape(bits, (3, 3))
    for letter in "ceaiknjqrytwz"[: {1: 2, 2: 6, 3: 10, 4: 13}[min(count, 8 - count)]]:
        rule = f"B{count}{letter}/S{count}-{letter}"
        life = ga.Life(blocks.reshape(80, 160), rule=rule, edges="open")
        life.save("blocks.rle")
        text = Path("blocks.rle").read_text()
        Path("blocks.rle").write_text(text.replace(life.settings.rule, rule))
        life.step()
        assert_array_equal(life.cells, golly("blocks.rle", 1), rule)


@pytest.mark.parametrize("edges", ["wrap", "open"])
@pytest.mark.parametrize(
    "rule",
    [
        *("B2/S34H", "B245/S3H", "B13/S012V", "B2/S013V", "W30", "W110", "B2-3/S1e"),
        *("MAPFgFoF2gXgH5oF4B+gH4A6A", "MAPHmlphg", "MAPHmlphg=="),
        "MAPARYBFxZpF38WaRd/aZZ//hZpF39pln/+aZZ//pZp/ukWaRd/aZZ//mmWf/6Waf7paZZ//pZp/umWaf7paZbplg",
    ],
)
def test_other_families_of_rules_match(rule, edges):
    grid = ":T50,40" if edges == "wrap" else ""
    ga.Life(size=(50, 40), density=0.3, seed=1, edges=edges).save("soup.rle")
    text = Path("soup.rle").read_text()
    Path("soup.rle").write_text(text.replace(f"B3/S23{grid}", f"{rule}{grid}"))
    life = ga.Life("soup.rle")
    life.save("ours.rle")  # with our spelling of the rule
    life.step(45)
    for name in ("soup.rle", "ours.rle"):
        assert_array_equal(cropped(life.cells), golly(name, 45))


def test_golly_puts_a_macrocell_where_we_do():
    """bgolly's output has no position, but a dead edge shows where the pattern was."""
    life = ga.Life.parse("#CXRLE Pos=-4,1 Gen=7\nx = 3, y = 3, rule = B12/S1:P11,12\nbo$2bo$3o!")
    life.save("start.mc")
    again = ga.Life("start.mc")
    for world in (life, again):
        world.step(5)
        assert_array_equal(cropped(world.cells), golly("start.mc", 12))


@pytest.mark.parametrize(
    "lines",
    [
        "#CXRLE Pos=-4,1\n#CXRLE Gen=7",
        "#CXRLE Gen=7\n#CXRLE Pos=-4,1",
        "#CXRLE Pos=2,2 Gen=3\n#CXRLE Pos=-4,1\n#CXRLE Gen=7\n#CXRLE",
        "#CXRLE Pos=2,2 Gen=3 Pos=-4,1 Gen=7",
        "\n#CXRLE Pos=-4,1\r\n#CXRLE Gen=7",
        "#CXRLE Gen=3\n\n#CXRLE Pos=-4,1 Gen=7",
        "#CXRLE Gen=3\n#C between\n#CXRLE Pos=-4,1 Gen=7",
        "#C first\n#CXRLE Pos=-4,1 Gen=7",
    ],
)
def test_the_same_extended_lines_count_as_in_golly(lines):
    text = f"{lines}\nx = 3, y = 3, rule = B3/S23:P11,12\nbo$2bo$3o!\n"
    Path("start.rle").write_bytes(text.encode())
    ours = ga.Life("start.rle")
    theirs = opened_by_golly("start.rle")
    assert ours.generation == theirs.generation
    assert_array_equal(ours.cells, theirs.cells)


@pytest.mark.parametrize("letter", "pqrstuvw")
def test_the_letters_that_golly_takes_for_alive_are_alive(letter):
    Path("marked.rle").write_text(f"x = 7, y = 2\no4{letter}bo${letter}b2o{letter}!\n")
    with pytest.warns(ga.GridariumWarning, match=f"'{letter}' was read as alive"):
        life = ga.Life("marked.rle")
    assert_array_equal(life.cells, golly("marked.rle", 0))
