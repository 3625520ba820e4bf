"""A run's stats as a chart on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from typing import Any

from gridarium.core.errors import LimitError
from gridarium.core.files.names import kind_of
from gridarium.core.files.writing import atomic_write
from gridarium.core.parts import BLUE, GRAY, GREEN, ORANGE, RED, Chart
from gridarium.core.world import World
from gridarium.output.plan import Plan
from gridarium.output.recorder import Recorder
from gridarium.output.table import row_of

CHART_KINDS = (".png", ".svg", ".pdf")
_MOST_POINTS = 8000
_POINTS_WITHOUT_EDGES = 500
_MOST_POINTS_MARKED = 40
_LAST_STEP = 2**500  # Past this, the square of a step is no longer a float.
_COLORS = (BLUE, ORANGE, GREEN, RED, GRAY)


def charts_of(world: World) -> list[Chart]:
    """The world's charts, less any series that it does not report; or else one for each stat."""
    stats = world.stats()
    charts = []
    for chart in world.display.charts:
        series = {name: color for name, color in chart.series.items() if name in stats}
        if series:
            charts.append(replace(chart, series=series))
    return charts or [Chart(name, {name: color}) for name, color in zip(stats, cycle(_COLORS))]


def new_figure(width: float, height: float) -> Any:
    """An empty Matplotlib figure, of a size in inches."""
    from matplotlib.figure import Figure  # Slow to import, and only needed here.

    return Figure(figsize=(width, height), layout="constrained")


def tidy(axes: Any) -> None:
    """Give some axes the look that all our charts share."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)


def save_figure(figure: Any, path: Path) -> None:
    with atomic_write(path) as stream:
        figure.savefig(stream, format=kind_of(path, CHART_KINDS).removeprefix("."), dpi=130)


def _first_gap(world: World, plan: Plan) -> int:
    """The steps between a chart's samples: a multiple of `every` that leaves few enough points."""
    known_length = 0 if plan.until_settled else plan.steps
    thinning = (known_length // (plan.every * _MOST_POINTS)) + 1
    gap = plan.every * thinning
    if gap > 1 and not world.bounded and not plan.is_every_given:
        # A world without edges leaps from sample to sample, fastest by a power of two steps.
        return 1 << (known_length // _POINTS_WITHOUT_EDGES).bit_length()
    return gap


class ChartFile(Recorder):
    """A recorder that keeps the stats, and draws them when the run ends.

    It takes samples ever further apart as a run goes on, so a run may be of any length.
    """

    def __init__(self, path: Path, world: World, plan: Plan) -> None:
        super().__init__(_first_gap(world, plan))
        if plan.steps > _LAST_STEP:
            raise LimitError("a chart can show at most 2^500 steps")
        kind_of(path, CHART_KINDS)
        self._path = path
        self._rows: list[dict[str, int | float]] = []

    @contextmanager
    def open(self, world: World) -> Iterator[None]:
        yield
        save_figure(self._figure(world), self._path)

    def sample(self, world: World) -> None:
        if len(self._rows) > _MOST_POINTS:
            self._rows = self._rows[::2]
            self.every *= 2
        self._rows.append(row_of(world))

    def _figure(self, world: World) -> Any:
        charts = charts_of(world)
        figure = new_figure(8, 0.6 + (2.7 * len(charts)))
        facts = (type(world).__name__, f"seed {world.settings.seed}", world.notice)
        figure.suptitle(" \N{MIDDLE DOT} ".join(filter(None, facts)), parse_math=False)
        all_axes = figure.subplots(len(charts), squeeze=False).flat
        for axes, chart in zip(all_axes, charts, strict=True):
            self._draw(axes, chart)
        return figure

    def _draw(self, axes: Any, chart: Chart) -> None:
        xs = [float(row[chart.x]) for row in self._rows]
        marker = "o" if len(xs) <= _MOST_POINTS_MARKED else ""
        # A series that is zero throughout is left out, unless they all are.
        shown = [name for name in chart.series if any(row[name] for row in self._rows)]
        for name in shown or list(chart.series)[:1]:
            ys = [float(row[name]) for row in self._rows]
            axes.plot(
                xs,
                ys,
                color=chart.series[name],
                label=name,
                linewidth=1.2,
                alpha=0.8,
                marker=marker,
                markersize=4,
            )
        axes.set_title(chart.title, loc="left", fontsize=11)
        axes.set_xlabel(chart.x)
        axes.set_ylim(bottom=min(0, axes.dataLim.y0))
        axes.locator_params(axis="x", integer=True)
        tidy(axes)
        if len(chart.series) == 1:
            axes.set_ylabel(*chart.series)
        else:
            axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
