"""A run's stats as a chart on disk: through time, or one against another."""

import csv
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np

from gridarium.core.errors import LimitError, SettingError, listed, warn
from gridarium.core.files.names import PathLike, as_path, kind_of
from gridarium.core.files.writing import check_writable
from gridarium.core.parts import Chart
from gridarium.core.world import World
from gridarium.output.chart_drawing import draw_charts
from gridarium.output.figures import CHART_KINDS, COLORS, save_figure, stat_named, stats_named
from gridarium.output.past import Columns, columns_in_text, columns_of
from gridarium.output.plan import Plan
from gridarium.output.recorder import Recorder
from gridarium.output.run import run
from gridarium.output.table import row_of

_MOST_POINTS = 8000
_POINTS_WITHOUT_EDGES = 500
_LAST_STEP = 2**500  # Past this, the square of a step is no longer a float.


def plot(
    world: World,
    path: PathLike,
    steps: int | None = None,
    *,
    x: str | None = None,
    y: str | Sequence[str] | None = None,
    compare: Any = None,
    every: int | None = None,
    until_settled: bool = False,
) -> Columns:
    """Run the world, chart its stats in a .png, .svg or .pdf, and return the points as arrays.

    `y` chooses one stat or several, and `x` a stat to draw them against in place of the step.
    `compare` is an earlier run, to be drawn faintly: what `plot` or `record` returned, or a .csv.
    """
    plan = Plan.of(world, steps, every, until_settled)
    file = ChartFile(as_path(path), world, plan, ChartChoice(x, y, compare))
    check_writable(as_path(path))
    run(world, plan, [file])
    return file.columns()


@dataclass(frozen=True)
class ChartChoice:
    """What the user wants on a chart, as for `plot`. What is None is left to the world."""

    x: object = None
    y: object = None
    compare: object = None


def charts_of(world: World) -> list[Chart]:
    """The world's charts, less any series that it does not report; or else one for each stat."""
    stats = world.stats()
    charts = []
    for chart in world.display.charts:
        series = {name: color for name, color in chart.series.items() if name in stats}
        if series:
            charts.append(replace(chart, series=series))
    return charts or [Chart(name, {name: color}) for name, color in zip(stats, cycle(COLORS))]


def _chosen_charts(world: World, choice: ChartChoice) -> list[Chart]:
    usual = charts_of(world)
    if choice.x is None and not choice.y:
        return usual
    known = list(row_of(world))
    x = "step" if choice.x is None else stat_named(choice.x, known)
    if not choice.y:
        return _against(x, usual, world.display.clock)

    names = stats_named(choice.y, known)
    colors = {name: color for chart in usual for name, color in chart.series.items()}
    spare = cycle([color for color in COLORS if color not in map(colors.get, names)] or COLORS)
    series = {name: colors.get(name) or next(spare) for name in names}
    title = ", ".join(names) if x == "step" else f"{', '.join(names)} against {x}"
    return [Chart(title, series, x)]


def _against(x: str, usual: list[Chart], clock: str) -> list[Chart]:
    """The world's charts of the time, with another stat along the bottom."""
    charts = []
    for chart in usual:
        series = {name: color for name, color in chart.series.items() if name != x}
        if series and chart.x in ("step", clock):
            charts.append(replace(chart, series=series, x=x))
    if not charts:
        raise SettingError(f"name a stat to draw against {x}, with --y (in Python, y=)")
    return charts


def _check_can_compare(earlier: Columns, charts: list[Chart]) -> None:
    needed = dict.fromkeys(name for chart in charts for name in (chart.x, *chart.series))
    missing = [name for name in needed if name not in earlier]
    if not any(chart.x in earlier and earlier.keys() & chart.series for chart in charts):
        raise SettingError(f"the run to compare with has no {listed(missing)}")
    if missing:
        warn(f"the run to compare with has no {listed(missing)}")


def _first_gap(world: World, plan: Plan) -> int:
    """The steps between a chart's samples: a multiple of `every` that leaves few enough points."""
    known_length = 0 if plan.until_settled else plan.steps_done + plan.steps
    thinning = (known_length // (plan.every * _MOST_POINTS)) + 1
    gap = plan.every * thinning
    if gap > 1 and not world.bounded and not plan.is_every_given:
        # A world without edges leaps from sample to sample, fastest by a power of two steps.
        return 1 << (known_length // _POINTS_WITHOUT_EDGES).bit_length()
    return gap


def _plainest(value: float) -> int | float:
    """A number that was read back, as a whole one if it can be, as it was written."""
    return int(value) if float(value).is_integer() else float(value)


class ChartFile(Recorder):
    """A recorder that keeps the stats, and draws them when the run ends.

    It takes samples ever further apart as a run goes on, so a run may be of any length.
    """

    def __init__(
        self, path: Path, world: World, plan: Plan, choice: ChartChoice | None = None
    ) -> None:
        super().__init__(_first_gap(world, plan))
        if plan.steps > _LAST_STEP:
            raise LimitError("a chart can show at most 2^500 steps")
        kind_of(path, CHART_KINDS)
        self._path = path
        self._rows: list[dict[str, int | float]] = []
        self._choice = choice or ChartChoice()
        charts = _chosen_charts(world, self._choice)
        self._compared: Columns = {}
        if self._choice.compare is not None:
            self._compared = columns_of(self._choice.compare)
            _check_can_compare(self._compared, charts)

    @contextmanager
    def open(self, world: World) -> Iterator[None]:
        yield
        save_figure(self._figure(world), self._path)

    def sample(self, world: World) -> None:
        if len(self._rows) > _MOST_POINTS:
            self._rows = self._rows[::2]
            self.every *= 2
        self._rows.append(row_of(world))

    def columns(self) -> Columns:
        """The points so far."""
        names = [name for name, value in self._rows[-1].items() if not isinstance(value, str)]
        return {name: np.array([row.get(name) for row in self._rows], float) for name in names}

    def carry_on_from(self, table: str) -> None:
        if not table:
            return
        columns = columns_in_text(table)
        count = len(columns["step"])
        for index in range(0, count, (count // _MOST_POINTS) + 1):
            self._rows.append({name: _plainest(each[index]) for name, each in columns.items()})

    def table_so_far(self) -> str:
        text = io.StringIO()
        if self._rows:
            writer = csv.DictWriter(
                text, self._rows[-1], lineterminator="\n", extrasaction="ignore"
            )
            writer.writeheader()
            writer.writerows(self._rows)
        return text.getvalue()

    def _figure(self, world: World) -> Any:
        facts = (type(world).__name__, f"seed {world.settings.seed}", world.notice)
        return draw_charts(
            " \N{MIDDLE DOT} ".join(filter(None, facts)),
            _chosen_charts(world, self._choice),
            self.columns(),
            self._compared,
            shows_every_series=bool(self._choice.y),
            clock=world.display.clock,
        )
