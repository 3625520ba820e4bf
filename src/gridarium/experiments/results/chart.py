"""The runs' ends as a picture: mean and spread along one varied setting, or a heat map over two."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.errors import SettingError, counted
from gridarium.core.parts import BLUE, RED
from gridarium.experiments.design.axes import Axis
from gridarium.experiments.design.design import Design
from gridarium.experiments.entries import FALSE, TRUE, as_number, as_text
from gridarium.experiments.results.tally import Tally
from gridarium.output.figures import new_figure, save_figure, tidy

_INCHES = (8, 5.2)
_MOST_MARKERS = 60
_MOST_TICKS = 12
_LONGEST_TICK_LABEL = 24
_MOST_CHARACTERS_ACROSS = 60  # With more in its labels, the x axis slants them.
_MOST_CELLS_WITH_MEANS = 120
_MOST_CELLS_WITH_NOTES = 36
_HEIGHT_OF_CROSSES = 0.025  # as a share of the plot's height
_DARK_PART_OF_THE_COLORS = 0.6


def write_chart(path: Path, design: Design, tally: Tally, y: str, across: str | None) -> None:
    """Draw how the runs ended. `across` may name the setting for the foot of a heat map."""
    figure = new_figure(*_INCHES)
    plot = figure.subplots()
    axes = charted_axes(design)
    if len(axes) == 1:
        _draw_along(plot, axes[0], tally, y)
    else:
        image = _draw_heat_map(plot, axes[0], axes[1], tally, is_turned=across == axes[1].name)
        figure.colorbar(image, label=f"mean {y}")
    seeds = counted(design.seed_count, "seed")
    figure.suptitle(f"{design.kind.__name__}: {y}, over {seeds}", x=0.01, ha="left", weight="bold")
    plot.set_title(_caption(design.run_count, tally), loc="left", fontsize=10)
    save_figure(figure, path)


def charted_axes(design: Design) -> list[Axis]:
    """The settings that take several values, or else the first, though it takes only one."""
    axes = [axis for axis in design.varied if len(axis) > 1] or design.varied[:1]
    if len(axes) not in (1, 2):
        raise SettingError(f"a chart shows one or two varied settings, not {len(axes)}")
    return axes


def _caption(run_count: int, tally: Tally) -> str:
    capped = tally.capped.sum()
    failed = tally.failed.sum()
    left_out = run_count - tally.averaged.sum()
    caption = f"{run_count:,} runs: {capped:,} hit the cap and {failed:,} failed."
    if left_out:
        caption += f" The mean leaves out {left_out:,}."
    return caption


def _draw_along(plot: Any, axis: Axis, tally: Tally, y: str) -> None:
    """Draw one setting: as a line if its values are numbers, and otherwise as separate points."""
    xs = numbers_on(axis)
    if xs is None:
        xs = np.arange(len(axis), dtype=float)
        _draw_points(plot, xs, tally)
        label_ticks(plot.xaxis, axis)
    else:
        _draw_line(plot, xs, tally)
    _draw_crosses(plot, xs[tally.unfinished > 0])
    plot.set(xlabel=axis.name, ylabel=y)
    tidy(plot)
    plot.legend(frameon=False, ncols=3, loc="upper center", bbox_to_anchor=(0.5, -0.13))


def numbers_on(axis: Axis) -> NDArray[np.float64] | None:
    """An axis's values, if all of them are numbers."""
    labels = [axis.label(place) for place in range(len(axis))]
    numbers = [as_number(label) for label in labels]
    if None in numbers or TRUE in labels or FALSE in labels:
        return None
    return np.array(numbers)


def _draw_points(plot: Any, xs: NDArray[np.float64], tally: Tally) -> None:
    low, high = tally.spread
    bar_lengths = np.abs([tally.means - low, high - tally.means])
    label = "mean, and one standard deviation"
    plot.errorbar(xs, tally.means, bar_lengths, fmt="o", color=BLUE, capsize=5, label=label)
    plot.set_xlim(-0.5, len(xs) - 0.5)


def _draw_line(plot: Any, xs: NDArray[np.float64], tally: Tally) -> None:
    # Left to itself, the plot would not make room for values that have no mean.
    margin = (np.ptp(xs) / 30) or 1
    plot.set_xlim(xs.min() - margin, xs.max() + margin)
    order = xs.argsort()
    marker = "o" if len(xs) <= _MOST_MARKERS else ""
    plot.plot(xs[order], tally.means[order], color=BLUE, marker=marker, markersize=4, label="mean")
    low, high = tally.spread
    band = {"color": BLUE, "alpha": 0.2, "linewidth": 0, "label": "one standard deviation"}
    plot.fill_between(xs[order], low[order], high[order], **band)


def _draw_crosses(plot: Any, xs: NDArray[np.float64]) -> None:
    """Mark, along the foot of the plot, the values at which some runs did not finish."""
    if len(xs) == 0:
        return
    plot.scatter(
        xs,
        np.full(len(xs), _HEIGHT_OF_CROSSES),
        transform=plot.get_xaxis_transform(),
        color=RED,
        marker="x",
        label="some hit the cap or failed",
    )


def _draw_heat_map(plot: Any, across: Axis, up: Axis, tally: Tally, is_turned: bool) -> Any:
    """Draw two settings, and return the image, from which a colour bar can be made."""
    shape = (len(across), len(up))
    means = tally.means.reshape(shape)
    unfinished = tally.unfinished.reshape(shape)
    if is_turned:
        across, up = up, across
        means, unfinished = means.T, unfinished.T
    image = plot.imshow(means.T, origin="lower", aspect="auto", cmap="viridis")
    plot.set(xlabel=across.name, ylabel=up.name, facecolor="#dddddd")
    label_ticks(plot.xaxis, across)
    label_ticks(plot.yaxis, up)
    if means.size <= _MOST_CELLS_WITH_MEANS:
        _write_in_cells(plot, image, means, unfinished)
    return image


def _write_in_cells(
    plot: Any, image: Any, means: NDArray[np.float64], unfinished: NDArray[np.int64]
) -> None:
    for (x, y), mean in np.ndenumerate(means):
        text = _in_short(mean)
        if unfinished[x, y] and means.size <= _MOST_CELLS_WITH_NOTES:
            text += f"\n{unfinished[x, y]} unfinished"
        is_dark = not np.isnan(mean) and image.norm(mean) < _DARK_PART_OF_THE_COLORS
        color = "white" if is_dark else "black"
        plot.text(x, y, text, ha="center", va="center", color=color, fontsize=9)


def _in_short(mean: float) -> str:
    if np.isnan(mean):
        return ""
    if 100 <= abs(mean) < 1e6:
        return f"{mean:,.0f}"
    return f"{mean:.3g}"


def label_ticks(ruler: Any, axis: Axis) -> None:
    """Name some of an axis's values along one side of the plot."""
    stride = math.ceil(len(axis) / _MOST_TICKS)
    places = range(0, len(axis), stride)
    labels = [as_text(axis.label(place))[:_LONGEST_TICK_LABEL] for place in places]
    is_crowded = ruler.axis_name == "x" and sum(map(len, labels)) > _MOST_CHARACTERS_ACROSS
    slant = {"rotation": 30, "ha": "right"} if is_crowded else {}
    ruler.set_ticks(places, labels, parse_math=False, **slant)
