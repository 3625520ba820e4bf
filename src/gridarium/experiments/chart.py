"""A sweep as a picture: mean and spread along one varied setting, or a heat map over two."""

from pathlib import Path
from typing import Any

import numpy as np

from gridarium.core.errors import SettingError
from gridarium.core.parts import BLUE, RED
from gridarium.experiments.axes import Axis
from gridarium.experiments.design import Design
from gridarium.experiments.entries import as_number
from gridarium.experiments.tally import Tally
from gridarium.output.chart import new_figure, save_figure, tidy

_MOST_LABELS = 12
_MOST_CELLS_WRITTEN = 120


def charted_axes(design: Design) -> list[Axis]:
    varied = design.axes[:-1]
    axes = [axis for axis in varied if len(axis.values) > 1] or varied[:1]
    if len(axes) not in (1, 2):
        raise SettingError(f"a chart shows one or two varied settings, not {len(axes)}")
    return axes


def write_chart(path: Path, design: Design, tally: Tally, y: str) -> None:
    figure = new_figure(8, 5.2)
    plot, axes = figure.subplots(), charted_axes(design)
    if len(axes) == 1:
        _draw_line(plot, axes[0], tally, y)
    else:
        figure.colorbar(_draw_map(plot, axes[0], axes[1], tally), label=f"mean {y}")
    seeds = f"{design.seeds:,} seed{'s' * (design.seeds > 1)}"
    figure.suptitle(f"{design.kind.__name__}: {y}, over {seeds}", x=0.01, ha="left", weight="bold")
    missing = tally.runs - tally.counted.sum()
    capped, failed = tally.capped.sum(), tally.failed.sum()
    caption = f"{tally.runs:,} runs: {capped:,} hit the cap and {failed:,} failed."
    plot.set_title(
        caption + f" The mean leaves out {missing:,}." * bool(missing), loc="left", fontsize=10
    )
    save_figure(figure, path)


def _draw_line(plot: Any, axis: Axis, tally: Tally, y: str) -> None:
    numbers = [
        None if label in ("true", "false") else as_number(label)
        for label in map(axis.label, range(len(axis.values)))
    ]
    means, (low, high) = tally.means, tally.spread
    if None in numbers:
        xs = np.arange(len(numbers), dtype=float)
        label = "mean, and one standard deviation"
        plot.errorbar(
            xs,
            means,
            np.abs([means - low, high - means]),
            fmt="o",
            color=BLUE,
            capsize=5,
            label=label,
        )
        plot.set_xlim(-0.5, len(xs) - 0.5)
        _label_ticks(plot.xaxis, axis)
    else:
        xs = np.array(numbers)
        order, margin = xs.argsort(), np.ptp(xs) / 30 or 1
        plot.set_xlim(xs.min() - margin, xs.max() + margin)  # Also those that have no mean.
        low, high = low[order], high[order]
        plot.plot(
            xs[order],
            means[order],
            color=BLUE,
            marker="o" if len(xs) <= 60 else "",
            markersize=4,
            label="mean",
        )
        plot.fill_between(
            xs[order],
            low,
            high,
            color=BLUE,
            alpha=0.2,
            linewidth=0,
            label="one standard deviation",
        )
    if (unfinished := tally.capped + tally.failed > 0).any():
        along_the_foot = {"transform": plot.get_xaxis_transform(), "color": RED, "marker": "x"}
        plot.scatter(
            xs[unfinished],
            [0.025] * unfinished.sum(),
            label="some hit the cap or failed",
            **along_the_foot,
        )
    plot.set(xlabel=axis.name, ylabel=y)
    tidy(plot)
    plot.legend(frameon=False, ncols=3, loc="upper center", bbox_to_anchor=(0.5, -0.13))


def _draw_map(plot: Any, across: Axis, down: Axis, tally: Tally) -> Any:
    shape = len(across.values), len(down.values)
    means, unfinished = tally.means.reshape(shape), (tally.capped + tally.failed).reshape(shape)
    image = plot.imshow(means.T, origin="lower", aspect="auto", cmap="viridis")
    plot.set(xlabel=across.name, ylabel=down.name, facecolor="#dddddd")
    _label_ticks(plot.xaxis, across)
    _label_ticks(plot.yaxis, down)
    if means.size <= _MOST_CELLS_WRITTEN:
        for (x, y), mean in np.ndenumerate(means):
            color = "white" if not np.isnan(mean) and image.norm(mean) < 0.6 else "black"
            note = f"\n{unfinished[x, y]} unfinished" * bool(unfinished[x, y] and means.size <= 36)
            plot.text(
                x, y, _in_short(mean) + note, ha="center", va="center", color=color, fontsize=9
            )
    return image


def _in_short(mean: float) -> str:
    if np.isnan(mean):
        return ""
    return f"{mean:,.0f}" if 100 <= abs(mean) < 1e6 else f"{mean:.3g}"


def _label_ticks(ruler: Any, axis: Axis) -> None:
    places = range(0, len(axis.values), -(-len(axis.values) // _MOST_LABELS))
    labels = [axis.label(place).removeprefix("'")[:24] for place in places]
    is_crowded = ruler.axis_name == "x" and sum(map(len, labels)) > 60
    slant = {"rotation": 30, "ha": "right"} if is_crowded else {}
    ruler.set_ticks(places, labels, parse_math=False, **slant)
