"""Drawing one run's charts, with an earlier run's lines faint behind them."""

from typing import Any

import numpy as np

from gridarium.core.parts import GRAY, Chart
from gridarium.output.figures import literal, mark_ends, new_figure, tidy
from gridarium.output.past import Columns

_INCHES_ACROSS = 8
_INCHES_FOR_THE_TITLE = 0.6
_INCHES_DOWN = 2.7
_INCHES_DOWN_IF_CHOSEN = 5
_MOST_POINTS_MARKED = 40
_FAINT = {"linewidth": 1.2, "alpha": 0.35, "zorder": 1}


def draw_charts(
    title: str,
    charts: list[Chart],
    run: Columns,
    earlier: Columns,
    shows_every_series: bool,
    clock: str,
) -> Any:
    """A figure with each chart under the one before. `earlier` may be empty.

    `clock` is the world's own stat for the time. A chart against any other is a *path*.
    """
    height = _INCHES_DOWN_IF_CHOSEN if shows_every_series else _INCHES_DOWN * len(charts)
    figure = new_figure(_INCHES_ACROSS, _INCHES_FOR_THE_TITLE + height)
    figure.suptitle(title, parse_math=False)
    all_axes = figure.subplots(len(charts), squeeze=False).flat
    for axes, chart in zip(all_axes, charts, strict=True):
        names = list(chart.series) if shows_every_series else _worth_showing(chart, run, earlier)
        is_a_path = chart.x not in ("step", clock)
        _draw_lines(axes, chart, names, run, is_a_path)
        is_compared = _draw_earlier_lines(axes, chart, names, earlier, is_a_path)
        _label(axes, chart, run, is_a_path, has_legend=is_compared or len(chart.series) > 1)
    return figure


def _worth_showing(chart: Chart, *runs: Columns) -> list[str]:
    """A series that is zero or missing throughout is left out, unless they all are."""
    names = [
        name
        for name in chart.series
        if any(np.nan_to_num(run[name]).any() for run in runs if name in run)
    ]
    return names or list(chart.series)[:1]


def _draw_lines(axes: Any, chart: Chart, names: list[str], run: Columns, is_a_path: bool) -> None:
    xs = run[chart.x]
    for name in names:
        color = chart.series[name]
        axes.plot(
            xs,
            run[name],
            color=color,
            label=literal(name),
            linewidth=1.2,
            alpha=0.8,
            marker="o" if len(xs) <= _MOST_POINTS_MARKED else "",
            markersize=4,
        )
        if is_a_path:
            mark_ends(axes, xs, run[name], color)


def _draw_earlier_lines(
    axes: Any, chart: Chart, names: list[str], earlier: Columns, is_a_path: bool
) -> bool:
    """Draw those that the earlier run has, and say whether there were any."""
    shared = [name for name in names if name in earlier and chart.x in earlier]
    for name in shared:
        # A path crosses the other again and again, so a paler colour would not tell them apart.
        color = GRAY if is_a_path and len(names) == 1 else chart.series[name]
        axes.plot(earlier[chart.x], earlier[name], color=color, **_FAINT)
    if shared:
        axes.plot([], [], color=GRAY, label="earlier run", **_FAINT)
    return bool(shared)


def _label(axes: Any, chart: Chart, run: Columns, is_a_path: bool, has_legend: bool) -> None:
    axes.set_title(literal(chart.title), loc="left", fontsize=11)
    axes.set_xlabel(literal(chart.x))
    if is_a_path:
        ends = "\N{WHITE CIRCLE} start  \N{BLACK CIRCLE} end"
        axes.set_title(ends, loc="right", fontsize=9, color=GRAY)
    else:
        axes.set_ylim(bottom=min(0, axes.dataLim.y0))
    xs = run[chart.x]
    axes.locator_params(axis="x", integer=np.array_equal(xs, xs.round(), equal_nan=True))
    tidy(axes)
    if len(chart.series) == 1:
        axes.set_ylabel(literal(*chart.series))
    if has_legend:
        axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
