"""A setting that takes a number, a file or an array: in Python, on the command line, in sweeps."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gridarium as ga
from gridarium.cli.main import exit_code
from gridarium.core.files.source import Source
from tests.experiments.carrying_on import TABLE, refusal, use_pool_in_this_process
from tests.helpers import posix_only
from tests.plate import RAMP, Plate, add_to_the_catalog

BOTH_FORMS = "must be a number from -273.15 to 3000, or a file or an array of numbers"


@pytest.fixture(autouse=True)
def pool(monkeypatch, _work_in_a_scratch_folder):
    np.save("ramp.npy", RAMP)
    add_to_the_catalog(monkeypatch)
    return use_pool_in_this_process(monkeypatch)


@pytest.mark.parametrize("given", [90, "90", " 9e1 ", np.float32(90), np.int64(90), np.array(90)])
def test_any_number_becomes_a_float_even_beside_a_file_of_its_name(given):
    Path("90").write_text("")
    warmth = Plate(warmth=given).settings.warmth
    assert type(warmth) is float
    assert warmth == 90


@pytest.mark.parametrize("given", [RAMP, RAMP.tolist(), "ramp.npy", Path("ramp.npy")])
def test_an_array_or_a_file_travels_with_the_world(given):
    world = Plate(warmth=given)
    Path("ramp.npy").unlink()
    world.save("plate.npz")
    loaded = ga.load("plate.npz")
    for twin in (world, world.copy(), pickle.loads(pickle.dumps(world)), loaded):
        twin.configure(cooling=True)
        assert isinstance(twin.settings.warmth, Source)
        assert_array_equal(twin.restarted().degrees, RAMP)
    assert world.restarted(warmth=3).settings.warmth == 3
    assert world.restarted(warmth=None).settings.warmth is None


@pytest.mark.parametrize("warmth", [None, -10.5])
def test_a_snapshot_keeps_a_number_or_the_lack_of_one(warmth):
    Plate(warmth=warmth).save("plate.npz")
    assert ga.load("plate.npz").settings.warmth == warmth


@pytest.mark.parametrize(
    "given", [-274, "3001", float("nan"), "nan", "inf", 10**400, "warm", "lost.npy", "", {}, 1j]
)
def test_a_bad_value_gets_one_line_that_names_both_forms(given):
    with pytest.raises(ga.SettingError, match=rf"^warmth .*{BOTH_FORMS}$"):
        Plate(warmth=given)


@pytest.mark.parametrize(
    ("flags", "total"),
    [
        ("--warmth 90", 1080),
        ("--warmth -10", -120),
        ("--warmth ramp.npy", 66),
        ("--cooling", 228),
        ("--no-cooling", 240),
        ("", 240),
    ],
)
def test_the_flags_take_each_form(flags, total, capsys):
    assert exit_code(f"plate {flags} --steps 1 --json".split()) == 0
    assert json.loads(capsys.readouterr().out)["total"] == total


def test_the_help_shows_both_forms(capsys):
    assert exit_code(["plate", "--help"]) == 0
    assert "X|FILE" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("values", "labels", "totals"),
    [
        ("-25:25:25", [-25, 0, 25], [-300, 0, 300]),
        (np.array([1, 2]), [1, 2], [12, 24]),
        ("5,ramp.npy", ["5.0", "ramp.npy"], [60, 66]),
        ([RAMP, 2 * RAMP, None], ["array 0", "array 1", ""], [66, 132, 240]),
    ],
)
def test_a_sweep_varies_it_and_carries_on(values, labels, totals, pool):
    for runs_left in (len(totals), 0):
        runs = ga.sweep(Plate, vary={"warmth": values}, steps=1, output=TABLE, plot="chart.svg")
        assert runs["warmth"].tolist() == labels
        assert runs["total"].tolist() == totals
        assert len(pool.runs) == runs_left


@posix_only
def test_a_file_with_a_colon_in_its_name_is_no_range():
    np.save("c:ramp.npy", RAMP)
    assert ga.sweep(Plate, vary={"warmth": "c:ramp.npy"}, steps=1)["total"].tolist() == [66]


@pytest.mark.parametrize(
    ("first", "same", "other"),
    [(90, "90.0", 91), (RAMP, RAMP.tolist(), RAMP + 1), ("ramp.npy", Path("ramp.npy"), "more.npy")],
)
def test_a_fixed_value_is_a_part_of_a_sweeps_set_up(first, same, other, pool):
    def sweep(warmth):
        ga.sweep(Plate, warmth=warmth, steps=1, output=TABLE)

    np.save("more.npy", RAMP + 1)
    sweep(first)
    sweep(same)
    assert pool.runs == []
    assert "another set-up" in refusal(lambda: sweep(other))
