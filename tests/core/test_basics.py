import signal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridarium as ga
from gridarium.core.geometry.bounds import Bounds
from gridarium.core.geometry.brush import stroke
from gridarium.core.parsing.numbers import parse_count, parse_size
from gridarium.core.pictures.framing import whole_view
from tests.helpers import Rain


@pytest.mark.parametrize(
    ("text", "count"),
    [
        *((text, 1000) for text in ["1000", " 1,000 ", "1_000", "1E3", "10^3", "10**3", 1e3]),
        ("2.5e6", 2_500_000),
        ("1e30", 10**30),
        (np.int8(3), 3),
    ],
)
def test_counts_are_exact(text, count):
    assert parse_count("steps", text) == count


@pytest.mark.parametrize(
    "text", ["", "-1", "1.5", "1.000", "1,5", "1e-3", "2.55e1", "inf", "9^9999", "2^2^40", True]
)
def test_doubtful_counts_are_refused(text):
    with pytest.raises(ga.GridariumError, match="steps"):
        parse_count("steps", text)


@pytest.mark.parametrize(
    "steps",
    ["2^10000", "2**99999999999999", "10^3011", "1e3011", "1.5e99999", "9" * 5000, 2**10000],
    ids=lambda steps: str(steps)[:20],
)
def test_a_count_past_the_limit_is_told_the_limit(steps):
    with pytest.raises(ga.SettingError, match=r"must be below 2\^10000"):
        parse_count("steps", steps)


def test_counts_just_within_the_limit_are_exact():
    assert parse_count("steps", "2^9999") == 2**9999
    assert parse_count("steps", "1e3010") == parse_count("steps", str(10**3010)) == 10**3010
    assert parse_count("steps", "1^99999") == 1


def test_sizes_are_read_as_people_type_them():
    for text in ("20x15", "20 X 15", "20\N{MULTIPLICATION SIGN}15", (20, 15), np.array([20, 15])):
        assert parse_size(text) == (20, 15)
    assert parse_size("64") == parse_size(64) == (64, 64)


@pytest.mark.parametrize("size", ["0", "5x0", "-3", "5x", "1x2x3", "1,000", (2.5, 2), (1, 2, 3)])
def test_doubtful_sizes_are_refused(size):
    with pytest.raises(ga.GridariumError, match="like 200x150"):
        Rain(size=size)


@pytest.mark.parametrize("chance", [1.5, -0.1, float("nan"), "0,5", "often"])
def test_a_setting_out_of_range_is_refused_by_name_with_its_range(chance):
    with pytest.raises(ga.GridariumError, match=r"^chance .*: must be a number from 0 to 1$"):
        Rain(chance=chance)


def test_a_live_setting_changes_mid_run():
    rain = Rain(size=(10, 2), chance=0)
    rain.step()
    rain.configure(chance=1)
    rain.step()
    assert rain.cells.sum(axis=1).tolist() == [10, 0]


points = st.tuples(st.integers(-30, 30), st.integers(-30, 30))


@given(points, points, st.integers(0, 5))
def test_a_stroke_is_unbroken_and_names_each_cell_once(start, end, radius):
    cells = list(zip(*(axis.tolist() for axis in stroke(start, end, radius)), strict=True))
    assert len(cells) == len(set(cells))
    assert {start, end, (end[0] + radius, end[1]), (start[0], start[1] - radius)} <= set(cells)
    line = np.linspace(start, end, 500)
    distances = np.linalg.norm(line[:, None] - np.array(cells), axis=2)
    assert distances.min(axis=1).max() < 1.01
    assert distances.min(axis=0).max() < radius + 1.3


def test_a_world_larger_than_the_largest_picture_is_zoomed_out():
    view = whole_view(Bounds(0, 0, 40_000, 300), 1, ga.Display())
    assert (view.width, view.height, view.scale) == (13_334, 100, 1 / 3)
    view = whole_view(Bounds(0, 0, 40_000, 300), None, ga.Display())
    assert (view.width, view.height, view.scale) == (2000, 15, 1 / 20)


def test_ctrl_c_waits_for_the_step_to_end():
    class Interrupted(Rain):
        def _step(self):
            if self.steps == 4:
                signal.raise_signal(signal.SIGINT)
            super()._step()

    world, unbroken = Interrupted(seed=1), Rain(seed=1)
    with pytest.raises(KeyboardInterrupt):
        world.step(100)
    unbroken.step(5)
    assert world.steps == 5
    assert np.array_equal(world.cells, unbroken.cells)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_every_public_name_resolves_and_is_documented():
    assert all(getattr(ga, name).__doc__ for name in ga.__all__)
    assert not hasattr(ga, "Bitmap")
