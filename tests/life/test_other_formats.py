"""Plaintext, Life 1.05 and 1.06, and apgcodes."""

from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import gridarium as ga
from tests.helpers import drawn

GAPPED = drawn("#.#", "...", ".##")


@pytest.mark.parametrize("kind", ["cells", "lif", "life"])
def test_each_format_round_trips(kind):
    life = ga.Life(size=(170, 9), edges="open", density=0.3, seed=1)
    life.step(20)
    life.save(f"soup.{kind}")
    twin = ga.Life(f"soup.{kind}")
    assert_array_equal(twin.cells, life.cells)
    assert kind == "cells" or twin.bounds == life.bounds


@pytest.mark.parametrize("kind", ["cells", "lif", "life"])
def test_an_empty_pattern_round_trips(kind):
    ga.Life(density=0).save(f"empty.{kind}")
    assert ga.Life(f"empty.{kind}").stats()["population"] == 0


@pytest.mark.parametrize(
    "text",
    [
        "O.O\n\n.OO",
        "\ufeff!x = 9, y = 9 costs $5\r\n\r\nO.O \r\n\r\n.OO\r\n\r\n",
        "[code]\n    *.*\n    ...\n    .**\n[/code]",
        "!a\nO.O\n!between\n.\n.oo",
        "#Life 1.05\n#P 5 -2\n*.*\n#P 6 0\n**",
        "#P 0 0\n*.*\n#P 1 1\n\n**",
        "\n*.*\n#P 9 9\n  ...\n#P 2 2\n *\n#P\n\n\n#D a\n.*",
        "#Life 1.06\n#D note\n-1\t-1\n1 -1\n\n0 1\n+1 1\n1 1\n",
        "0,0\n2, 0\n1,2\n2,2",
    ],
)
def test_they_are_read_as_people_paste_them(text):
    assert_array_equal(ga.Life.parse(text).cells, GAPPED)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("!a\n.O.\n.X.", "line 3.*a row is made of"),
        ("O\nO O", "line 2.*a row is made of"),
        ("O\n  O\nOOO", "line 2.*unevenly indented"),
        ("#P 0 0\n*\n#P 0 2\n *\n*", "line 5.*unevenly indented"),
        ("#Life 1.05\n#P 1\n*", "line 2.*expected a position"),
        ("#Life 1.06\n1 2\n3 4.5", "line 3.*the x and y"),
        ("1 2\n3 4 5", "line 2"),
        ("xs5_33", "draws 4 cells, not 5"),
        ("xp2_7y", "cut short"),
    ],
)
def test_what_is_unclear_is_refused(text, message):
    with pytest.raises(ga.GridariumError, match=message):
        ga.Life.parse(text)


def test_names_and_rules_are_kept_where_the_format_allows():
    life = ga.Life.parse("#N Row\n#O Nobody known\n#C Three.\n3o!", rule="B36/S23")
    life.save("row.lif")
    assert ga.Life("row.lif").settings.rule == "B36/S23"
    with pytest.warns(ga.GridariumWarning, match="cannot hold the rule B36/S23"):
        life.save("row.cells")
    assert Path("row.cells").read_text() == "!Name: Row\n!Author: Nobody known\n!Three.\nOOO\n"
    ga.Life("row.cells").save("row.rle")
    assert "#N Row\n#O Nobody known\n#C Three.\n" in Path("row.rle").read_text()


def test_an_apgcode_may_stand_in_for_a_file():
    pulsar = ga.Life("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401")
    phases = []
    for _ in range(3):
        phases.append(pulsar.cells.tolist())
        pulsar.step()
    assert ga.Life("pulsar").cells.tolist() in phases
    assert ga.Life("xs4_1w1x1y11").cells[0].nonzero()[0].tolist() == [0, 3, 7, 13]
