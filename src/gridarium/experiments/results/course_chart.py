"""A sweep's courses as a picture: a line for each value of one setting, in a band over the seeds.

Any other varied settings get a *panel* for each of their combinations.
"""

import math
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from gridarium.core.errors import counted
from gridarium.core.parts import GRAY
from gridarium.experiments.design.axes import Axis
from gridarium.experiments.design.design import Design
from gridarium.experiments.entries import STEP, as_text
from gridarium.experiments.results.chart import label_ticks, numbers_on
from gridarium.experiments.results.courses import Course
from gridarium.experiments.results.tally import Tally
from gridarium.output.figures import COLORS, literal, mark_ends, new_figure, save_figure, tidy

MOST_PANELS = 12
_MOST_PANELS_ACROSS = 3
_MOST_LINES_IN_A_LEGEND = 12
_MOST_MARKED_POINTS = 25
_LONGEST_LABEL = 32
_LIGHTEST_SHADE = 0.9  # The very end of the colour map hardly shows on white.


def panel_count(design: Design) -> int:
    lines = _axis_of_lines(design)
    return design.combination_count // (len(lines) if lines else 1)


def write_course_chart(
    path: Path, design: Design, tally: Tally, courses: dict[int, Course], x: str, ys: list[str]
) -> None:
    """Draw each of `ys` against `x`. In a sweep without samples, each run is a dot at its end."""
    lines = _axis_of_lines(design)
    colors = _colors_for(lines)
    panels = _panels(design, lines)
    figure, plots = _new_plots(len(ys), len(panels))
    for y, row in zip(ys, plots, strict=True):
        for (title, combinations), plot in zip(panels, row, strict=True):
            for combination, color in zip(combinations, colors, strict=True):
                if combination in courses:
                    _draw(plot, design, courses[combination], x, y, color, len(colors))
            plot.set(xlabel=literal(x), ylabel=literal(y))
            plot.set_title(literal(title), loc="left", fontsize=10)
            tidy(plot)
            if plot is not row[0]:
                plot.sharex(row[0])
                plot.sharey(row[0])
        row[0].autoscale()
    if lines:
        _draw_key(figure, lines, colors)

    what = ", ".join(ys) if x == STEP else f"{', '.join(ys)} against {x}"
    heading = f"{design.kind.__name__}: {what}, over {counted(design.seed_count, 'seed')}"
    figure.suptitle(literal(heading), x=0.01, ha="left", weight="bold")
    figure.supxlabel(_caption(design, tally, courses, x), x=0.01, ha="left", fontsize=9)
    save_figure(figure, path)


def _axis_of_lines(design: Design) -> Axis | None:
    """The first setting that takes several values, or the longest if that saves many panels."""
    axes = [axis for axis in design.varied if len(axis) > 1] or design.varied
    if not axes:
        return None
    if design.combination_count // len(axes[0]) <= MOST_PANELS:
        return axes[0]
    return max(axes, key=len)


def _panels(design: Design, lines: Axis | None) -> list[tuple[str, list[int]]]:
    """Each panel's title, and the combination of each of its lines."""
    panels: dict[str, list[int]] = {}
    all_places = product(*(range(len(axis)) for axis in design.varied))
    for combination, places in enumerate(all_places):
        choices = [
            f"{axis.name} = {as_text(axis.label(place))}"
            for axis, place in zip(design.varied, places, strict=True)
            if axis is not lines
        ]
        panels.setdefault(", ".join(choices), []).append(combination)
    return list(panels.items())


def _new_plots(stat_count: int, panel_count: int) -> tuple[Any, list[list[Any]]]:
    """A figure, and for each stat a plot for each panel."""
    across = 2 if panel_count == 4 else min(panel_count, _MOST_PANELS_ACROSS)
    rows_per_stat = math.ceil(panel_count / across)
    down = stat_count * rows_per_stat
    figure = new_figure(max(8, 1.4 + 3.6 * across), max(5.2, 1 + 2.8 * down))
    plots = []
    for stat in range(stat_count):
        first = 1 + (stat * rows_per_stat * across)
        plots.append([figure.add_subplot(down, across, first + i) for i in range(panel_count)])
    return figure, plots


def _colors_for(lines: Axis | None) -> list[Any]:
    """Numbers get shades that run in their order, and a few of anything else get distinct hues."""
    from matplotlib import colormaps

    if lines is None:
        return [COLORS[0]]
    numbers = numbers_on(lines)
    if len(lines) <= (len(COLORS) if numbers is None else 3):
        return list(COLORS[: len(lines)])
    is_in_a_legend = len(lines) <= _MOST_LINES_IN_A_LEGEND
    ranks = np.arange(len(lines))
    if numbers is not None and is_in_a_legend:
        ranks = numbers.argsort().argsort()
    return list(colormaps["viridis"](_LIGHTEST_SHADE * ranks / ranks.max()))


def _draw(
    plot: Any, design: Design, course: Course, x: str, y: str, color: Any, line_count: int
) -> None:
    if design.every is None:
        ends = [(end[x], end[y]) for end in course.ends]
        plot.scatter(*zip(*ends, strict=True), color=color, s=18, alpha=0.7, linewidth=0)
        return
    xs = course.steps if x == STEP else course.stats[x].means
    means = course.stats[y].means
    marker = "o" if len(xs) <= _MOST_MARKED_POINTS and x == STEP else ""
    plot.plot(xs, means, color=color, linewidth=1.5, marker=marker, markersize=3)
    if x != STEP:
        mark_ends(plot, xs, means, color)
    elif design.seed_count > 1:
        opacity = min(0.2, 1 / line_count)  # Many bands, one over another, would hide the lines.
        plot.fill_between(xs, *course.stats[y].spread, color=color, alpha=opacity, linewidth=0)


def _draw_key(figure: Any, lines: Axis, colors: list[Any]) -> None:
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import ListedColormap, Normalize
    from matplotlib.lines import Line2D

    if len(lines) > _MOST_LINES_IN_A_LEGEND:
        shades = ScalarMappable(Normalize(-0.5, len(lines) - 0.5), ListedColormap(colors))
        bar = figure.colorbar(shades, ax=figure.axes, label=lines.name)
        bar.outline.set_edgecolor(GRAY)
        label_ticks(bar.ax.yaxis, lines)
        return
    handles = [Line2D([], [], color=color, linewidth=2.5) for color in colors]
    labels = [literal(as_text(lines.label(place))[-_LONGEST_LABEL:]) for place in range(len(lines))]
    figure.legend(handles, labels, title=lines.name, frameon=False, loc="outside right center")


def _caption(design: Design, tally: Tally, courses: dict[int, Course], x: str) -> str:
    if design.every is None:
        notes = ["Each dot is the end of a run."]
    elif x != STEP:
        notes = ["Each line is the mean over the seeds, from its ring to its dot."]
    elif design.seed_count > 1:
        notes = ["Each line is the mean over the seeds, in a band of one standard deviation."]
    else:
        notes = ["Each line is one run. With more seeds, it would have a band."]

    counts = f"{tally.capped.sum():,} hit the cap and {tally.failed.sum():,} failed"
    notes.append(f"{counted(design.run_count, 'run')}: {counts}.")
    short_count = sum(course.short_count for course in courses.values())
    if short_count and design.every:
        notes[-1] += f" The last values of {short_count:,} that ended early are carried on."
    if tally.failed.any() or any(course.has_gaps for course in courses.values()):
        notes.append("Failed runs, and values that are not numbers, are left out.")
    return "\n".join(notes)
