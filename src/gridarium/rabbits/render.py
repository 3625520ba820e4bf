"""The field's picture. Zoomed in, bordered tiles with a disc for each animal; else plain cells."""

import math
from typing import NamedTuple

import numpy as np

from gridarium.core.geometry.view import View, pixel_edges
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.parts import Color
from gridarium.core.pictures.drawing import Picture, Selection, draw_grid
from gridarium.rabbits.animal import AGE, FEMALE, NONE, Species
from gridarium.rabbits.ecosystem import Ecosystem
from gridarium.rabbits.field import FOXES, RABBITS, Field, as_grid, both, cell_at, crowd_at

EARTH: Color = (112, 84, 56)
GRASS: Color = (62, 160, 68)
RABBIT_FUR: Color = (255, 255, 255)
FOX_FUR: Color = (255, 122, 20)
BLACK: Color = (0, 0, 0)
_LONE_RABBIT: Color = (222, 218, 206)
_MALE_EARS: Color = (120, 190, 255)
_FEMALE_EARS: Color = (255, 130, 180)

# In pixels.
LEAST_TILE = 12
_LEAST_RADIUS_FOR_EYES = 5

_GRASS_SHADES = np.linspace(EARTH, GRASS, 256).round().astype(np.uint8)

# As shares of a tile's side.
_BORDER = 0.02
_GROWN_RADIUS, _YOUNG_RADIUS = 0.2, 0.13
_SPREAD = 0.22
_SHARED_SIZE = 0.7


class _Look(NamedTuple):
    fur: Color
    ear_length: float


_RABBIT, _FOX = _Look(RABBIT_FUR, 0.9), _Look(FOX_FUR, 0.45)


class _Tile(NamedTuple):
    """In pixels."""

    left: float
    top: float
    side: float


def render(ecosystem: Ecosystem, view: View) -> Picture:
    field, as_tiles = ecosystem.field, view.scale >= LEAST_TILE

    def colors(cells: Selection) -> Picture:
        share = as_grid(field, field.grass)[cells] / max(ecosystem.most_grass, 1)
        # The root keeps thin grass, which is what a crowded meadow has, apart from bare earth.
        picture: Picture = _GRASS_SHADES[(255 * np.sqrt(share)).astype(np.uint8)]
        if not as_tiles:
            crowd = as_grid(field, field.crowd)[cells]
            picture[crowd & RABBITS == 1] = _LONE_RABBIT
            picture[crowd & RABBITS == 2] = RABBIT_FUR
            picture[crowd & FOXES != 0] = FOX_FUR
        return picture

    picture = draw_grid((field.width, field.height), colors, view)
    if as_tiles:
        xs, ys = pixel_edges(view)
        columns = max(xs[0], 0), min(xs[-1] + 1, field.width)
        rows = max(ys[0], 0), min(ys[-1] + 1, field.height)
        origin = _Tile(-float(view.x) * view.scale, -float(view.y) * view.scale, float(view.scale))
        _draw_tiles(field, ecosystem.rabbits, ecosystem.foxes, columns, rows, origin, picture)
    return picture


@kernel
def _draw_tiles(
    field: Field,
    rabbits: Species,
    foxes: Species,
    columns: tuple[int, int],
    rows: tuple[int, int],
    origin: _Tile,
    picture: Picture,
) -> None:
    for y in range(*rows):
        for x in range(*columns):
            tile = _Tile(origin.left + x * origin.side, origin.top + y * origin.side, origin.side)
            _draw_border(picture, tile, x == field.width - 1, y == field.height - 1)
            cell = cell_at(field, x, y)
            # Where both species meet, they are drawn smaller, with the rabbits on top.
            is_shared = crowd_at(field, cell) & RABBITS and crowd_at(field, cell) & FOXES
            apart, size = (_SPREAD, _SHARED_SIZE) if is_shared else (0.0, 1.0)
            _draw_animals(picture, tile, rabbits, cell, _RABBIT, 0.5 - apart / 1.3, size)
            _draw_animals(picture, tile, foxes, cell, _FOX, 0.5 + apart * 1.3, size)


@inline
def _draw_border(picture: Picture, tile: _Tile, is_last_column: bool, is_last_row: bool) -> None:
    """A tile draws its top and left lines. Those at the field's far edges close the grid."""
    line = max(1.0, round(_BORDER * tile.side))
    right, bottom = tile.left + tile.side, tile.top + tile.side
    _fill(picture, tile.left, tile.top, right, tile.top + line)
    _fill(picture, tile.left, tile.top, tile.left + line, bottom)
    if is_last_column:
        _fill(picture, right - line, tile.top, right, bottom)
    if is_last_row:
        _fill(picture, tile.left, bottom - line, right, bottom)


@inline
def _draw_animals(
    picture: Picture,
    tile: _Tile,
    species: Species,
    cell: int,
    look: _Look,
    down: float,
    size: float,
) -> None:
    """One stands in the middle, and two side by side, the male on the left."""
    one, other = both(species, cell)
    apart = _SPREAD if one != NONE and other != NONE else 0.0
    if one & FEMALE > other & FEMALE:
        one, other = other, one
    for animal, across in ((one, 0.5 - apart), (other, 0.5 + apart)):
        if animal != NONE:
            is_young = animal & AGE <= species.youth
            radius = (_YOUNG_RADIUS if is_young else _GROWN_RADIUS) * size * tile.side
            x, y = tile.left + across * tile.side, tile.top + down * tile.side
            _draw_face(picture, x, y, radius, look, _FEMALE_EARS if animal & FEMALE else _MALE_EARS)


@inline
def _draw_face(picture: Picture, x: float, y: float, r: float, look: _Look, ears: Color) -> None:
    for side in (-1, 1):
        _draw_oval(picture, x + side * 0.48 * r, y - r, 0.33 * r, look.ear_length * r, ears)
    _draw_oval(picture, x, y, r, r, look.fur)
    if r >= _LEAST_RADIUS_FOR_EYES:
        for side in (-1, 1):
            _draw_oval(picture, x + side * 0.36 * r, y - 0.28 * r, 0.11 * r, 0.11 * r, BLACK)


@inline
def _pixels(low: float, high: float, size: int) -> range:
    return range(math.ceil(max(0.0, min(low, size))), math.ceil(max(0.0, min(high, size))))


@inline
def _fill(picture: Picture, left: float, top: float, right: float, bottom: float) -> None:
    for row in _pixels(top, bottom, picture.shape[0]):
        for column in _pixels(left, right, picture.shape[1]):
            for channel in range(3):
                picture[row, column, channel] = BLACK[channel]


@inline
def _draw_oval(picture: Picture, x: float, y: float, rx: float, ry: float, color: Color) -> None:
    for row in _pixels(y - ry - 1, y + ry + 1, picture.shape[0]):
        for column in _pixels(x - rx - 1, x + rx + 1, picture.shape[1]):
            away = math.sqrt((column + 0.5 - x) ** 2 + ((row + 0.5 - y) * rx / ry) ** 2)
            # In sixteenths, so that rounding errors do not depend on where the view begins.
            cover = int(16 * max(0.0, min(rx + 0.5 - away, 1.0)) + 0.4999)
            for channel in range(3):
                under = picture[row, column, channel]
                picture[row, column, channel] = (
                    under * (16 - cover) + color[channel] * cover
                ) // 16
