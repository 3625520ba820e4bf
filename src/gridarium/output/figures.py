"""What all our charts share: their look, their files, and how their stats are named."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from gridarium.core.errors import SettingError, quote, suggest
from gridarium.core.files.names import kind_of
from gridarium.core.files.writing import atomic_write
from gridarium.core.parts import BLUE, GRAY, GREEN, ORANGE, RED

CHART_KINDS = (".png", ".svg", ".pdf")
COLORS = (BLUE, ORANGE, GREEN, RED, GRAY, "#9b6fd6", "#a9744f", "#e377c2")


def stat_named(name: object, known: Collection[str]) -> str:
    """The number that a user means by a name, in which - may stand for _."""
    for spelling in (str(name), str(name).strip().replace("-", "_")):
        if spelling in known:
            return spelling
    raise SettingError(f"there is no number {quote(name)} to chart; {suggest(str(name), known)}")


def stats_named(names: object, known: Collection[str]) -> list[str]:
    """The numbers that a user means by a list of names, or by text with commas between them."""
    texts = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    found = []
    for text in map(str, texts):
        parts = [text] if text in known else text.split(",")
        found += [stat_named(part, known) for part in parts]
    return list(dict.fromkeys(found))


def literal(text: str) -> str:
    """Text that Matplotlib will show as it is, and not take for a formula."""
    return text.replace("$", r"\$")


def new_figure(width: float, height: float) -> Any:
    """An empty Matplotlib figure, of a size in inches."""
    from matplotlib.figure import Figure  # Slow to import, and only needed here.

    return Figure(figsize=(width, height), layout="constrained")


def tidy(axes: Any) -> None:
    """Give some axes the look that all our charts share."""
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)


def mark_ends(axes: Any, xs: Any, ys: Any, color: Any) -> None:
    """Show which way a path runs, with a ring where it starts and a dot where it ends."""
    drawn = np.flatnonzero(np.isfinite(xs) & np.isfinite(ys))
    if drawn.size == 0:
        return
    for index, fill in ((drawn[0], "white"), (drawn[-1], color)):
        axes.plot(xs[index], ys[index], "o", color=color, markerfacecolor=fill, zorder=3)


def save_figure(figure: Any, path: Path) -> None:
    with atomic_write(path) as stream:
        figure.savefig(stream, format=kind_of(path, CHART_KINDS).removeprefix("."), dpi=130)
