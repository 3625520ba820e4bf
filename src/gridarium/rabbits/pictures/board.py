"""A small field, drawn as a board on which every animal can be counted.

Zoomed out, a cell is one colour. Zoomed in, it is a **tile**: a square of grass with a black
border.
"""

import numpy as np

from gridarium.core.geometry.bounds import Indices
from gridarium.core.geometry.view import View, pixel_places
from gridarium.core.native.bits import Word
from gridarium.core.native.kernel import kernel
from gridarium.core.pictures.drawing import Picture, Selection, draw_grid
from gridarium.rabbits import terrain
from gridarium.rabbits.engine.ecosystem import Ecosystem
from gridarium.rabbits.engine.field import Field
from gridarium.rabbits.pictures import palette
from gridarium.rabbits.pictures.animals import draw_animals
from gridarium.rabbits.pictures.ovals import sheet_for
from gridarium.rabbits.pictures.palette import BLACK, EARTH, GRASS

_LEAST_TILE = 12
"""The fewest pixels to a cell at which it is drawn as a tile."""
_BORDER_SHARE = 0.02
"""The thickness of a border, as a share of a tile's side."""
_DIMMING_OF_ONE_ALONE = (0.87, 0.855, 0.81)

_GREENEST = 255
_GRASS_SHADES = np.linspace(EARTH, GRASS, _GREENEST + 1).round().astype(np.uint8)
_COLORS_OF_GROUND = {
    terrain.WATER: palette.WATER,
    terrain.FENCE: palette.FENCE,
    terrain.BURROW: palette.BURROW,
}


def draw_board(ecosystem: Ecosystem, view: View) -> Picture:
    field = ecosystem.field
    as_tiles = view.scale >= _LEAST_TILE

    def colors(cells: Selection) -> Picture:
        picture = _ground_colors(ecosystem, cells)
        if not as_tiles:
            _color_by_animals(picture, ecosystem, cells)
        return picture

    picture = draw_grid((field.width, field.height), colors, view)
    if as_tiles:
        _draw_borders(picture, field, view)
        sheet = sheet_for(view, field.width, field.height)
        draw_animals(picture, ecosystem, sheet, is_a_board=True)
    return picture


def _ground_colors(ecosystem: Ecosystem, cells: Selection) -> Picture:
    share = ecosystem.grass[cells] / max(ecosystem.most_grass, 1)
    # The root keeps thin grass, which is what a crowded meadow has, apart from bare earth.
    picture = _GRASS_SHADES.take((_GREENEST * np.sqrt(share)).astype(np.uint8), axis=0)
    kinds = terrain.terrain_of(ecosystem.crowds[cells])
    for kind, color in _COLORS_OF_GROUND.items():
        picture[kinds == kind] = color
    is_poor = kinds == terrain.POOR_SOIL
    picture[is_poor] = (picture[is_poor] + np.array(palette.POOR_SOIL)) // 2
    return picture


def _color_by_animals(picture: Picture, ecosystem: Ecosystem, cells: Selection) -> None:
    """Give each cell that has animals their colour. A later species hides an earlier one."""
    crowds = ecosystem.crowds[cells]
    for herd in ecosystem.herds:
        own = crowds & herd.species.own
        picture[own != 0] = herd.kind.color
        if not herd.species.prey:
            dimmed = np.multiply(herd.kind.color, _DIMMING_OF_ONE_ALONE).round()
            picture[own == herd.species.weight] = dimmed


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
