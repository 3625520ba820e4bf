"""A large field, drawn as a landscape.

From one cell to the next, grass and animals vary as noise does, and what matters is how they vary
over the field. So a cell's colour is blended with its neighbours', and the more so the smaller it
is drawn. From afar the animals only tint the ground. Closer to, each is drawn, and closer still so
is the grass.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.geometry.view import View, pixel_places
from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.parts import Color
from gridarium.core.pictures.drawing import Picture, Selection, draw_grid, paint_outside
from gridarium.rabbits.engine.animal import NONE, Species
from gridarium.rabbits.engine.ecosystem import Ecosystem
from gridarium.rabbits.engine.field import (
    BARRIER,
    BURROW,
    FENCED,
    GROUND,
    POOR,
    SIDES,
    Field,
    animals_at,
    cell_at,
    crowd_at,
    grass_at,
    neighbor,
)
from gridarium.rabbits.engine.seasons import warmth_at
from gridarium.rabbits.pictures import palette
from gridarium.rabbits.pictures.animals import draw_animals
from gridarium.rabbits.pictures.blending import blend
from gridarium.rabbits.pictures.coats import Coat, coat_of, fur_of
from gridarium.rabbits.pictures.ovals import mixed, sheet_for
from gridarium.rabbits.pictures.scenery import draw_scenery

_LEAST_SCALE_FOR_FIGURES = 3
_SCALE_AT_WHICH_A_CELL_IS_ITS_OWN = 60

_SHADES = 255
_STOPS = {0: palette.BARE_GROUND, 0.3: palette.THIN_GRASS, 1: palette.DEEP_GRASS}
"""The colour of the ground, by the square root of its share of the tallest grass."""
_MOST_FROST = 0.55

# From afar, a cell takes this much of the colour of each animal in it, and of each beside it.
_GRAZERS_TINT = (0.09, 0.032)
_HUNTERS_TINT = (0.4, 0.05)


class _Turf(NamedTuple):
    """How grass is coloured."""

    shades: NDArray[np.uint8]
    most_grass: int
    own_share: float
    """How far a cell's colour is from its own grass, and not from its neighbours'."""


def draw_landscape(ecosystem: Ecosystem, view: View, step: int) -> Picture:
    field = ecosystem.field
    own_share = min(0.12 + (view.scale / _SCALE_AT_WHICH_A_CELL_IS_ITS_OWN), 0.8)
    turf = _Turf(_shades_at(ecosystem, step), max(ecosystem.most_grass, 1), float(own_share))
    size = (field.width, field.height)
    if view.scale < _LEAST_SCALE_FOR_FIGURES:
        return draw_grid(size, lambda cells: _from_afar(ecosystem, turf, cells), view)

    sheet = sheet_for(view, field.width, field.height)
    picture = np.empty((view.height, view.width, 3), np.uint8)
    xs = pixel_places(view.x, view.width, view.scale)
    ys = pixel_places(view.y, view.height, view.scale)
    columns, rows = np.arange(*sheet.columns), np.arange(*sheet.rows)
    if columns.size and rows.size:
        colors = np.empty((rows.size, columns.size, 4), np.uint8)
        _color_ground(field, turf, rows, columns, colors)
        middle = 0.5 - (0.5 / sheet.side)  # A cell's colour is that of its middle.
        blend(colors, ys - rows[0] - middle, xs - columns[0] - middle, picture)
        draw_scenery(picture, field, sheet, turf.shades, turf.most_grass)
        draw_animals(picture, ecosystem, sheet, is_a_board=False)
    paint_outside(picture, xs, ys, size)
    return picture


def _shades_at(ecosystem: Ecosystem, step: int) -> NDArray[np.uint8]:
    heights = np.linspace(0, 1, _SHADES + 1)
    channels = zip(*_STOPS.values(), strict=True)
    shades = np.column_stack([np.interp(heights, list(_STOPS), channel) for channel in channels])
    cold = max(-warmth_at(ecosystem.settings, step), 0)
    frost = _MOST_FROST * ecosystem.settings.seasons * cold
    return np.asarray(shades + (frost * (palette.WINTER_GRASS - shades)), np.uint8)


def _from_afar(ecosystem: Ecosystem, turf: _Turf, cells: Selection) -> Picture:
    field = ecosystem.field
    rows, columns = (np.ascontiguousarray(each.ravel(), np.int64) for each in cells)
    colors = np.empty((rows.size, columns.size, 4), np.uint8)
    _color_ground(field, turf, rows, columns, colors)
    for herd in ecosystem.herds:
        if herd.count:
            _tint(field, herd.species, coat_of(ecosystem, herd), rows, columns, colors)
    grounds = ecosystem.crowds[cells] & GROUND
    picture = colors[..., :3].copy()
    picture[grounds == BARRIER] = palette.WATER
    picture[grounds == (BARRIER | FENCED)] = palette.FENCE
    picture[grounds == BURROW] = palette.BURROW
    return picture


@kernel
def _color_ground(
    field: Field, turf: _Turf, rows: Indices, columns: Indices, colors: NDArray[np.uint8]
) -> None:
    """Give each cell the colour of its ground, and in a fourth channel 1 if it is water."""
    for row, y in enumerate(rows):
        for column, x in enumerate(columns):
            cell = cell_at(field, x, y)
            crowd = crowd_at(field, cell)
            share = _grass_around(field, cell, turf.own_share) / turf.most_grass
            red, green, blue = turf.shades[Word(_SHADES * math.sqrt(share))]
            color = (signed(red), signed(green), signed(blue))
            if crowd & POOR:
                color = mixed(color, palette.POOR_SOIL, 0.6)
            _set(colors, row, column, color)
            colors[row, column, 3] = (crowd & GROUND) == BARRIER


@inline
def _grass_around(field: Field, cell: int, own_share: float) -> float:
    total = 0
    count = 0
    for side in range(SIDES):
        other = neighbor(field, cell, side)
        total += grass_at(field, other)
        count += (crowd_at(field, other) & BARRIER) == 0
    around = total / max(count, 1)
    if crowd_at(field, cell) & BARRIER:
        return around
    return around + (own_share * (grass_at(field, cell) - around))


@kernel
def _tint(
    field: Field,
    species: Species,
    coat: Coat,
    rows: Indices,
    columns: Indices,
    colors: NDArray[np.uint8],
) -> None:
    own_tint, tint_beside = _HUNTERS_TINT if species.prey else _GRAZERS_TINT
    for row, y in enumerate(rows):
        for column, x in enumerate(columns):
            cell = cell_at(field, x, y)
            own = crowd_at(field, cell) & species.own
            beside = 0
            shown = cell  # The fur is that of an animal in this cell, or else in one beside it.
            for side in range(SIDES):
                other = neighbor(field, cell, side)
                others = crowd_at(field, other) & species.own
                beside += others
                shown = other if (own == 0) & (others != 0) else shown
            if own or beside:
                one, other = animals_at(field, species.number, shown)
                fur = fur_of(species, coat, one if one != NONE else other)
                share = ((own * own_tint) + (beside * tint_beside)) / species.weight
                red, green, blue, _ = colors[row, column]
                under = (signed(red), signed(green), signed(blue))
                _set(colors, row, column, mixed(under, fur, min(share, 1.0)))


@inline
def _set(colors: NDArray[np.uint8], row: int, column: int, color: Color) -> None:
    for channel in range(3):
        colors[Word(row), Word(column), channel] = color[channel]
