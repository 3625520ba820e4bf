"""The sandbox's pictures.

In the usual one, each grain has a shade of its own, flames flicker, what is hot glows and wires
show their sparks. In the thermal one, each cell has the colour of its temperature.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL.ImageColor import getrgb

from gridarium.core import limits
from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.parts import Color
from gridarium.core.pictures.drawing import Picture, Selection
from gridarium.sand.materials.table import Materials
from gridarium.sand.sandbox.cell import (
    FIRM,
    MATERIAL,
    MEMORY,
    SHADE,
    SHADE_SHIFT,
    SHADES,
    memory_of,
)
from gridarium.sand.sandbox.dice import roll
from gridarium.sand.sandbox.grid import Grid, get, index_of
from gridarium.sand.sandbox.heat.cells import heat_at, temperature_at
from gridarium.sand.sandbox.rules import WIRE, Rules
from gridarium.sand.sandbox.sparks import LIVE

THERMAL_SCALE = {
    -100: "#e4fbff",
    -20: "#62ccff",
    0: "#2b74e8",
    20: "#4a47a3",
    50: "#a032b0",
    100: "#ea3a5c",
    300: "#ff801a",
    1000: "#ffdc40",
    2000: "#ffffff",
}
"""The thermal picture's colours at some temperatures. It blends them in between."""
_GLOW_SCALE = {500: "#8a1500", 900: "#f0400c", 1300: "#ffa030", 1800: "#fff0b8"}
_GLOW_BEGINS = 450
_GLOW_HIDES_ALL = 1200
_SPARK = np.array((255, 250, 170), np.uint8)
_INSULATOR = np.array((58, 60, 66), np.uint8)
_AIR_BRIGHTNESS = 0.3
"""Air that the room holds is dim in the thermal picture, so that shapes show against it."""


def _by_degree(scale: dict[int, str]) -> NDArray[np.uint8]:
    """A scale's colour for each whole degree, from the coldest up."""
    degrees = np.arange(limits.COLDEST, limits.HOTTEST + 1)
    channels = zip(*map(getrgb, scale.values()), strict=True)
    blended = [np.interp(degrees, list(scale), channel) for channel in channels]
    return np.stack(blended, axis=1).round().astype(np.uint8)


_THERMAL_COLORS = _by_degree(THERMAL_SCALE)
_GLOW_COLORS = _by_degree(_GLOW_SCALE)


class Palette(NamedTuple):
    """How each material is drawn."""

    shades: NDArray[np.uint8]
    """The colours, indexed [material, shade, channel]."""
    flickers: NDArray[np.bool_]
    """For each material, whether a cell of it changes its shade at every step."""


def palette_of(materials: Materials) -> Palette:
    kinds = materials.kinds.values()
    shades = np.array([shades_of(kind.color, kind.grain, kind.glow) for kind in kinds])
    flickers = np.array([kind.glow is not None for kind in kinds])
    return Palette(shades, flickers)


def shades_of(color: Color, grain: float, glow: Color | None) -> NDArray[np.uint8]:
    """A material's colours: from its own to its glow, or else from darker to lighter."""
    if glow is not None:
        shades = np.linspace(color, glow, SHADES)
    else:
        brightness = 1 + (grain * np.linspace(-1, 1, SHADES))
        shades = np.outer(brightness, color)
    return shades.clip(0, 255).round().astype(np.uint8)


def draw_cells(grid: Grid, rules: Rules, palette: Palette, key: Word, shown: Selection) -> Picture:
    """A pixel for each of the selected cells. `key` decides the flicker."""
    ys, xs = shown
    picture = np.empty((ys.size, xs.size, 3), np.uint8)
    _draw_cells(grid, rules, palette, key, ys.ravel(), xs, picture)
    return picture


@kernel
def _draw_cells(
    grid: Grid,
    rules: Rules,
    palette: Palette,
    key: Word,
    ys: Indices,
    xs: Indices,
    picture: Picture,
) -> None:
    for row in range(ys.size):
        for column in range(xs.size):
            at = index_of(grid, xs[column], ys[row])
            cell = get(grid, at)
            material = cell & MATERIAL
            shade = (cell & SHADE) >> SHADE_SHIFT
            if palette.flickers[material]:
                random_shade = roll(key, at) % SHADES
                shade = (shade + random_shade) // 2
            pixel = picture[row, column]
            for channel in range(3):
                pixel[channel] = palette.shades[material, shade, channel]

            if _is_red_hot(grid, rules, palette, at):
                _add_glow(pixel, temperature_at(grid, rules, at))
            if _is_charged(rules, cell):
                _blend(pixel, _SPARK, (memory_of(cell) / LIVE) ** 3)


@kernel
def has_tints(grid: Grid, rules: Rules, palette: Palette) -> bool:
    """Whether any cell is drawn in other than one of its material's shades."""
    for y in range(grid.height):
        for x in range(grid.width):
            at = index_of(grid, x, y)
            if _is_red_hot(grid, rules, palette, at) or _is_charged(rules, get(grid, at)):
                return True
    return False


@inline
def _is_red_hot(grid: Grid, rules: Rules, palette: Palette, at: int) -> bool:
    """Whether a cell is a hot powder or solid, and has no glow of its own."""
    cell = get(grid, at)
    if not (grid.warmth.is_in_play[0] and (cell & FIRM)) or palette.flickers[cell & MATERIAL]:
        return False
    return heat_at(grid, at) > 0 and temperature_at(grid, rules, at) > _GLOW_BEGINS


@inline
def _is_charged(rules: Rules, cell: int) -> bool:
    return bool((cell & MEMORY) and rules.traits[cell & MATERIAL]["electric"] == WIRE)


@inline
def _add_glow(pixel: NDArray[np.uint8], temperature: float) -> None:
    share = min((temperature - _GLOW_BEGINS) / (_GLOW_HIDES_ALL - _GLOW_BEGINS), 1.0)
    _blend(pixel, _GLOW_COLORS[_degree_of(temperature)], share)


@inline
def _degree_of(temperature: float) -> int:
    """The place of a temperature in a table of `_by_degree`."""
    return round(temperature - limits.COLDEST)


@inline
def _blend(pixel: NDArray[np.uint8], color: NDArray[np.uint8], share: float) -> None:
    for channel in range(3):
        pixel[channel] = round(((1 - share) * pixel[channel]) + (share * color[channel]))


def draw_temperatures(grid: Grid, rules: Rules, shown: Selection) -> Picture:
    """A pixel of the thermal picture for each of the selected cells. Heat must be on."""
    ys, xs = shown
    picture = np.zeros((ys.size, xs.size, 3), np.uint8)
    _draw_temperatures(grid, rules, ys.ravel(), xs, picture)
    return picture


@kernel
def _draw_temperatures(
    grid: Grid, rules: Rules, ys: Indices, xs: Indices, picture: Picture
) -> None:
    for row in range(ys.size):
        for column in range(xs.size):
            at = index_of(grid, xs[column], ys[row])
            cell = get(grid, at)
            pixel = picture[row, column]
            if rules.thermal.traits[cell & MATERIAL]["conductance"] == 0:
                _blend(pixel, _INSULATOR, 1.0)
                continue
            color = _THERMAL_COLORS[_degree_of(temperature_at(grid, rules, at))]
            is_held = rules.thermal.traits[cell & MATERIAL]["is_held"]
            _blend(pixel, color, _AIR_BRIGHTNESS if is_held else 1.0)
