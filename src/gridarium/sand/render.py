"""The sandbox's picture: each grain in a shade of its own, and flames that flicker."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word
from gridarium.core.native.kernel import kernel
from gridarium.core.pictures.drawing import Picture, Selection
from gridarium.sand.materials import Materials
from gridarium.sand.sandbox.cell import MATERIAL, SHADE, SHADE_SHIFT, SHADES
from gridarium.sand.sandbox.grid import Grid, get, index_of
from gridarium.sand.sandbox.rules import roll


class Palette(NamedTuple):
    shades: NDArray[np.uint8]
    """Indexed [material, shade, channel]."""
    flickers: NDArray[np.bool_]


def palette_of(materials: Materials) -> Palette:
    kinds = materials.kinds.values()
    shades = [
        np.linspace(kind.color, kind.glow, SHADES)
        if kind.glow
        else np.outer(1 + kind.grain * np.linspace(-1, 1, SHADES), kind.color)
        for kind in kinds
    ]
    flickers = np.array([kind.glow is not None for kind in kinds])
    return Palette(np.clip(shades, 0, 255).round().astype(np.uint8), flickers)


def paint_cells(grid: Grid, palette: Palette, key: Word, shown: Selection) -> Picture:
    ys, xs = shown[0].ravel(), shown[1]
    picture = np.empty((ys.size, xs.size, 3), np.uint8)
    _paint_cells(grid, palette, key, ys, xs, picture)
    return picture


@kernel
def _paint_cells(
    grid: Grid,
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
            material, shade = cell & MATERIAL, (cell & SHADE) >> SHADE_SHIFT
            if palette.flickers[material]:
                shade = (shade + roll(key, at) % SHADES) // 2
            for channel in range(3):
                picture[row, column, channel] = palette.shades[material, shade, channel]
