import math
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gridarium as ga
from gridarium.cli.main import exit_code
from gridarium.core.pictures.shots import Shot
from gridarium.experiments.results import chart as chart_of_ends
from gridarium.experiments.results import course_chart
from gridarium.output import chart
from gridarium.output.files import Outputs
from gridarium.output.plan import Plan
from tests.helpers import Rain, files_here


class SlopeSettings(ga.Settings):
    slope: float = ga.setting(1.0, "How fast it rises.")
    base: int = ga.setting(0, "Where it starts.")


class Slope(ga.World):
    """It rises from its seed, and settles at step 4 + 2 * seed. With seed 0 it has no `trait`."""

    settings: SlopeSettings
    cells = np.zeros((1, 1), np.uint8)

    def _setup(self):
        pass

    def _step(self):
        pass

    @property
    def settled(self):
        return self.steps >= 4 + 2 * self.settings.seed

    def stats(self):
        height = self.settings.base + self.settings.seed + self.settings.slope * self.steps
        trait = height if self.settings.seed else math.nan
        return {"height": height, "square": height**2, "trait": trait}


@pytest.fixture
def figures(monkeypatch):
    """The figures that are drawn, in place of their files."""
    drawn = []
    for module in (chart, course_chart, chart_of_ends):
        monkeypatch.setattr(module, "save_figure", lambda figure, _: drawn.append(figure))
    return drawn


def test_a_phase_plot_has_one_stat_against_another_and_an_earlier_run_behind(figures):
    earlier = ga.record(Slope(seed=1, slope=2), 5)
    points = ga.plot(Slope(seed=1), "phase.png", 5, x="height", y="square", compare=earlier)
    (axes,) = figures[0].axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("height", "square")
    assert_array_equal(axes.lines[0].get_data(), [points["height"], points["height"] ** 2])
    faint = next(line for line in axes.lines if (line.get_alpha() or 1) < 0.5)
    assert_array_equal(faint.get_data(), [earlier["height"], earlier["square"]])


def test_the_command_compares_with_a_table(figures):
    life = ["life", "--size", "16", "--steps", "6"]
    assert exit_code([*life, "--seed", "1", "-o", "first.csv"]) == 0
    assert (
        exit_code([*life, "--plot", "a.png", "--y", "births,deaths", "--compare", "first.csv"]) == 0
    )
    first = ga.record(ga.Life(size=16, seed=1), 6)
    faint = [line.get_ydata() for line in figures[0].axes[0].lines[2:4]]
    assert_array_equal(faint, [first["births"], first["deaths"]])


def test_a_stat_that_is_never_a_number_can_be_charted():
    points = ga.plot(Slope(seed=0), "gaps.svg", 3, x="trait", y=["trait", "height"])
    assert np.isnan(points["trait"]).all()
    assert "<svg" in Path("gaps.svg").read_text()


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        ("--plot a.png --x birth", "did you mean 'births'"),
        ("--x births", "add one, as with --plot"),
        ("--plot a.png --compare absent.csv", "no file 'absent.csv'"),
        ("--plot a.png --compare notes.csv", "no column 'step'"),
        ("--plot a.png --compare other.csv", "has no 'population'"),
    ],
)
def test_a_chart_that_cannot_be_drawn_is_refused_before_the_run(flags, reason, capsys):
    Path("notes.csv").write_text("a,b\n1,2\n")
    Path("other.csv").write_text("step,sheep\n1,2\n")
    assert exit_code(["life", "-o", "a.csv", *flags.split()]) == 2
    assert reason in capsys.readouterr().err
    assert files_here() == ["notes.csv", "other.csv"]


def test_a_sweeps_course_is_the_mean_over_the_seeds_in_a_band(figures):
    how = {"seeds": 3, "every": 2, "until_settled": True, "jobs": 1, "plot": "a.png"}
    ga.sweep(Slope, vary={"slope": [1, 10]}, y=["height", "trait"], **how)
    heights, traits = figures[0].axes
    # The runs end at steps 4, 6 and 8, and each then keeps its last value.
    runs = np.array([[0, 2, 4, 4, 4], [1, 3, 5, 7, 7], [2, 4, 6, 8, 10]])
    assert_allclose(heights.lines[0].get_data(), [[0, 2, 4, 6, 8], runs.mean(axis=0)])
    assert_allclose(traits.lines[0].get_ydata(), runs[1:].mean(axis=0))
    band = heights.collections[0].get_paths()[0].vertices
    assert set(band[band[:, 0] == 8, 1]) == {4, 10}
    assert [text.get_text() for text in figures[0].legends[0].texts] == ["1.0", "10.0"]


def test_x_chooses_between_a_phase_plot_and_the_ends(figures):
    how = {"vary": {"slope": [1, 2], "base": [0, 5, 9]}, "steps": 2, "jobs": 1, "plot": "a.png"}
    ga.sweep(Slope, every=1, x="height", y="square", **how)
    assert [axes.get_title("left") for axes in figures[0].axes] == [
        f"base = {n}" for n in (0, 5, 9)
    ]
    assert_array_equal(figures[0].axes[1].lines[0].get_data(), [[5, 6, 7], [25, 36, 49]])
    ga.sweep(Slope, every=1, x="base", **how)
    assert_array_equal(figures[1].axes[0].images[0].get_array(), [[2, 7, 11], [4, 9, 13]])


def test_a_setting_called_x_is_still_a_setting_in_a_sweep():
    class PlacedSettings(SlopeSettings):
        x: int = ga.setting(0, "Where.")

    class Placed(Slope):
        settings: PlacedSettings

        def stats(self):
            return {"place": self.settings.x}

    assert ga.sweep(Placed, x=7, steps=1, jobs=1)["place"].tolist() == [7]


def test_a_world_whose_save_takes_only_a_scale_still_saves_pictures():
    class Older(Rain):
        def save(self, path, *, scale=None):
            super().save(path, scale=scale)

    def outputs(shot):
        world = Older(size=4)
        return Outputs(world, Plan.of(world, 0, None, False), [Path("a.png")], None, shot, None)

    outputs(Shot.of(2, None, None, False)).save_stills()
    assert files_here() == ["a.png"]
    with pytest.raises(ga.SettingError, match="takes no caption"):
        outputs(Shot.of(2, None, None, True))


def test_a_chart_against_a_worlds_own_clock_is_not_drawn_as_a_path(figures):
    assert exit_code(["rabbits", "--size", "9", "--steps", "3", "--plot", "a.png"]) == 0
    marks = [bool(axes.get_title(loc="right")) for axes in figures[0].axes]
    assert marks == [False, True, False]
