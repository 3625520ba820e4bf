"""The colours of a *field*: a grid of real numbers, which is drawn through a colour map."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.errors import SettingError, guess, quote
from gridarium.core.parts import Color
from gridarium.core.pictures.drawing import Picture, Selection, palette_for, rows_of

USUAL_COLORS: Sequence[Color] = ((0, 0, 0), (255, 255, 255))
NOT_A_NUMBER: Color = (128, 128, 128)
_USUAL_MAP = "viridis"
_SHADES = 255  # With the colour for NaN, they just fill the palette of a GIF.


def colors_of_cells(
    cells: NDArray[Any], colors: Sequence[Color | str], value_range: Any, owner: str
) -> Callable[[Selection], Picture]:
    """A function that colours some cells: from a palette if they are states, or else as a field."""
    if cells.ndim != 2 or cells.dtype.kind not in "biuf":
        raise SettingError(
            f"{owner}.cells must be real numbers of shape (height, width), but they are "
            f"{cells.dtype} of shape {cells.shape}; to draw anything else, define _render"
        )
    if value_range is None and _are_states(cells, colors):
        states = cells.astype(np.intp) if cells.dtype.kind == "f" else cells
        palette = palette_for(states, colors, owner)
        return lambda shown: palette.take(states[shown], axis=0)

    low, high = _extremes(cells) if value_range is None else _checked_range(value_range, owner)
    shades = np.vstack([_shades(colors), np.array(NOT_A_NUMBER, np.uint8)])
    return lambda shown: shades.take(_shade_numbers(cells[shown], low, high), axis=0)


def _are_states(cells: NDArray[Any], colors: Sequence[Color | str]) -> bool:
    """Whether each value has its own colour. So it is if `np.zeros` made floats of the states."""
    if isinstance(colors, str):
        return False
    if cells.dtype.kind != "f":
        return True
    if colors is USUAL_COLORS:
        return False
    is_a_state = (cells >= 0) & (cells < len(colors)) & (cells == cells.round())
    return bool(is_a_state.all())


def _extremes(cells: NDArray[Any]) -> tuple[float, float]:
    finite = cells[np.isfinite(cells)]
    if finite.size == 0:
        return 0, 1
    low, high = float(finite.min()), float(finite.max())
    if low < high:
        return low, high
    return min(low, 0), max(high, 1)  # An even field is placed by its value.


def _checked_range(value_range: Any, owner: str) -> tuple[float, float]:
    try:
        low, high = map(float, value_range)
    except (TypeError, ValueError):
        low = high = math.nan
    if not (math.isfinite(low) and math.isfinite(high) and low != high):
        raise SettingError(
            f"{owner}.color_range {quote(value_range)}: must be two different numbers, like (0, 1)"
        )
    return low, high


def _shade_numbers(values: NDArray[Any], low: float, high: float) -> NDArray[np.intp]:
    with np.errstate(all="ignore"):  # A model that has blown up is still to be drawn.
        shares = (values.astype(float) - low) / (high - low)
    numbers = (shares.clip(0, 1) * (_SHADES - 1)).round()
    return np.where(np.isnan(numbers), _SHADES, numbers).astype(np.intp)


def _shades(colors: Sequence[Color | str]) -> Picture:
    if colors is USUAL_COLORS:
        return _named_shades(_USUAL_MAP)
    if isinstance(colors, str):
        return _named_shades(colors)
    stops = rows_of(colors)
    if len(stops) < 2:
        raise SettingError(f"colors {quote(colors)}: a field needs two or more, or a colour map")
    places = np.linspace(0, len(stops) - 1, _SHADES)
    channels = [np.interp(places, np.arange(len(stops)), channel) for channel in stops.T]
    return np.stack(channels, axis=1).round().astype(np.uint8)


@cache
def _named_shades(name: str) -> Picture:
    from matplotlib import colormaps  # Slow to import, and only a field needs it.

    if name not in colormaps:
        advice = guess(name, colormaps) or "try 'viridis', 'magma' or 'coolwarm'"
        raise SettingError(f"colors {quote(name)}: there is no such colour map; {advice}")
    with_opacity = colormaps[name](np.linspace(0, 1, _SHADES), bytes=True)
    return np.array(with_opacity[:, :3], np.uint8)
