"""The field's picture.

Zoomed out, a cell is one colour. Zoomed in, it is a **tile**: a square of grass with a black
border, on which `faces.py` draws each animal.
"""

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.geometry.view import View, pixel_places
from gridarium.core.native.bits import Word
from gridarium.core.native.kernel import kernel
from gridarium.core.pictures.drawing import Picture, Selection, draw_grid
from gridarium.rabbits.ecosystem import Ecosystem
from gridarium.rabbits.faces import draw_faces
from gridarium.rabbits.field import FOXES, RABBIT, RABBITS, Field
from gridarium.rabbits.palette import BLACK, EARTH, FOX_FUR, GRASS, LONE_RABBIT, RABBIT_FUR

LEAST_TILE = 12
"""The fewest pixels to a cell at which it is drawn as a tile."""
_BORDER_SHARE = 0.02
"""The thickness of a border, as a share of a tile's side."""

_GREENEST = 255
_GRASS_SHADES = np.linspace(EARTH, GRASS, _GREENEST + 1).round().astype(np.uint8)


def render(ecosystem: Ecosystem, view: View) -> Picture:
    field = ecosystem.field
    as_tiles = view.scale >= LEAST_TILE

    def colors(cells: Selection) -> Picture:
        picture = _grass_colors(ecosystem, cells)
        if not as_tiles:
            _color_by_animals(picture, ecosystem.crowds[cells])
        return picture

    picture = draw_grid((field.width, field.height), colors, view)
    if as_tiles:
        _draw_borders(picture, field, view)
        draw_faces(picture, ecosystem, view)
    return picture


def _grass_colors(ecosystem: Ecosystem, cells: Selection) -> Picture:
    share = ecosystem.grass[cells] / max(ecosystem.most_grass, 1)
    # The root keeps thin grass, which is what a crowded meadow has, apart from bare earth.
    shades = (_GREENEST * np.sqrt(share)).astype(np.uint8)
    return _GRASS_SHADES.take(shades, axis=0)


def _color_by_animals(picture: Picture, crowds: NDArray[np.uint8]) -> None:
    """Give each cell that has animals their colour. A fox hides any rabbits."""
    picture[(crowds & RABBITS) == RABBIT] = LONE_RABBIT
    picture[(crowds & RABBITS) == 2 * RABBIT] = RABBIT_FUR
    picture[(crowds & FOXES) != 0] = FOX_FUR


def _draw_borders(picture: Picture, field: Field, view: View) -> None:
    inside_columns, border_columns = _inside_and_border(view.x, view.width, view.scale, field.width)
    inside_rows, border_rows = _inside_and_border(view.y, view.height, view.scale, field.height)
    _blacken(picture, border_rows, inside_columns)
    _blacken(picture, inside_rows, border_columns)


def _inside_and_border(
    start: float, pixels: int, scale: float, cells: int
) -> tuple[Indices, Indices]:
    """Along one axis of a view, the pixels that show the field, and those of them on a border.

    Every tile has a border at its start. The last has one at its end too, which closes the grid.
    """
    places = pixel_places(start, pixels, scale)
    is_inside = (places >= 0) & (places < cells)

    thickness_in_pixels = max(1, round(_BORDER_SHARE * scale))
    thickness = thickness_in_pixels / scale
    is_at_start_of_tile = (places - np.floor(places)) < thickness
    is_at_end_of_field = places >= cells - thickness
    is_border = is_inside & (is_at_start_of_tile | is_at_end_of_field)
    return np.flatnonzero(is_inside), np.flatnonzero(is_border)


@kernel
def _blacken(picture: Picture, rows: Indices, columns: Indices) -> None:
    """Make black every pixel that is in one of these rows and one of these columns."""
    for row in rows:
        for column in columns:
            for channel in range(3):
                picture[Word(row), Word(column), channel] = BLACK[channel]
