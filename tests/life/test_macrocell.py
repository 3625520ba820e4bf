import gzip
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import gridarium as ga
from tests.helpers import drawn

pytestmark = pytest.mark.kernel

GLIDER = drawn(".#.", "..#", "###")
HEAD = "[M2] (golly 3.3)\n#R B3/S23\n.*$..*$***$\n"


@given(
    st.integers(0, 99), st.integers(1, 90), st.integers(0, 50), st.sampled_from(["open", "dead"])
)
def test_it_round_trips_with_position_rule_grid_and_generation(seed, width, steps, edges):
    life = ga.Life(size=(width, 21), rule="B2-a/S12", edges=edges, seed=seed)
    life.step(steps)
    life.save("saved.mc")
    again = ga.Life("saved.mc")
    assert_array_equal(again.cells, life.cells)
    assert (again.bounds, again.generation) == (life.bounds, steps)
    assert (again.settings.rule, again.settings.edges) == ("B2-a/S12", edges)


@pytest.mark.parametrize(
    ("text", "corner"),
    [
        (HEAD, (-4, -3)),
        (HEAD + "4 0 0 0 1", (0, 1)),
        (HEAD + "4 1 0 0 0\n5 2 0 0 0\n", (-16, -15)),
        (HEAD + "4 0 0 0 0\n4 1 0 0 0\n5 2 0 0 3\n", (0, 1)),
        ("\ufeff\r\n  [M2]\r\n  .*$..*$***$$$$$$ \r\n\r\n#C between\r\n  4  0 0 0 1\r\n", (0, 1)),
        (f"[code]{HEAD}4 0 0 0 1[/code]", (0, 1)),
    ],
)
def test_it_is_read_as_people_paste_it(text, corner):
    life = ga.Life.parse(text)
    assert_array_equal(life.cells, GLIDER)
    assert life.bounds[:2] == corner


def test_comments_are_kept_and_the_name_of_the_file_does_not_matter():
    Path("in.txt").write_bytes(gzip.compress(f"{HEAD}#N Glider\n#C x = 1, y = 1\n".encode()))
    ga.Life("in.txt").save("out.mc")
    ga.Life("out.mc").save("out.rle")
    assert "#N Glider\n#C x = 1, y = 1\nx = 3" in Path("out.rle").read_text()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (HEAD + "4 2 0 0 0", "line 4.*only of those above it"),
        (HEAD + "5 1 0 0 0", "line 4.*one more than its quarters"),
        (HEAD + "99999 0 0 0 0", "line 4.*from 4 to 12,000"),
        (HEAD + "4 1 0 0", "line 4.*expected"),
        (HEAD + "4 1 0 0 -1", "line 4.*expected"),
        (HEAD + ".........*$", "line 4.*expected"),
        (HEAD + "$$$$$$$$*$", "line 4.*expected"),
        (HEAD + "4 1 0 0 0\n**$", "cut short"),
        (HEAD + "4 1 0 0 0\n4 0 1 0 0", "cut short"),
        (HEAD + "#G soon", "line 4.*a generation"),
        (HEAD + "#FRAMES 2 0 1^1", "timeline"),
        ("[M2]\n#R B3/S23\n1 0 1 1 0", "more than two states"),
        ("[M2]\n#R WireWorld\n1 0 1 3 0", "WireWorld"),
        ("[M2] #R B3/S23 .*$..*$***$ 4 0 0 0 1", "line breaks"),
    ],
)
def test_what_cannot_be_is_refused(text, reason):
    with pytest.raises(ga.GridariumError, match=reason):
        ga.Life.parse(text)


def test_a_small_file_may_hold_more_cells_than_there_are_atoms():
    lines = [
        "[M2]",
        "**$**$",
        *(f"{level} {' '.join([str(level - 3)] * 4)}" for level in range(4, 300)),
    ]
    life = ga.Life.parse("\n".join(lines))
    life.step(2**100)
    assert life.stats() == {"population": 4**297}
    with pytest.raises(ga.GridariumError, match="the limit is"):
        ga.Life.parse("\n".join(lines), size=100)


def test_a_snapshot_whose_nodes_do_not_fit_is_refused():
    ga.Life("gosper-gun").save("state.npz")
    arrays = dict(np.load("state.npz"))
    arrays["state.now_branches"][-1, 1] = 999
    np.savez("state.npz", **arrays)
    with pytest.raises(ga.GridariumError, match="damaged"):
        ga.load("state.npz")


def test_every_cut_of_a_file_is_noticed():
    life = ga.Life("gosper-gun")
    life.step(100)
    life.save("whole.mc.gz")
    lines = gzip.decompress(Path("whole.mc.gz").read_bytes()).decode().splitlines()
    first_node = next(index for index, line in enumerate(lines) if line[0] in ".*$")
    for count in range(first_node + 2, len(lines)):
        with pytest.raises(ga.GridariumError, match="cut short"):
            ga.Life.parse("\n".join(lines[:count]))
