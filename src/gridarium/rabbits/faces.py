"""The animals of a zoomed-in picture, each drawn on its tile as a disc with ears and eyes."""

import math
from typing import NamedTuple

from gridarium.core.geometry.view import View, pixel_edges
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.parts import Color
from gridarium.core.pictures.drawing import Picture
from gridarium.rabbits.animal import FEMALE, NONE, Species, is_young
from gridarium.rabbits.ecosystem import Ecosystem
from gridarium.rabbits.field import FOXES, RABBITS, Field, animals_at, cell_at, crowd_at
from gridarium.rabbits.palette import BLACK, FEMALE_EARS, FOX_FUR, MALE_EARS, RABBIT_FUR

# These lengths are shares of a tile's side.
_GROWN_RADIUS = 0.2
_YOUNG_RADIUS = 0.13
_MIDDLE = 0.5
_OFF_MIDDLE = 0.22  # Two animals side by side each stand this far from the middle.

# These lengths are shares of a face's radius.
_EAR_ACROSS = 0.48
_EAR_RADIUS = 0.33
_EYE_ACROSS = 0.36
_EYE_UP = 0.28
_EYE_RADIUS = 0.11

_LEAST_PIXELS_FOR_EYES = 5  # of a face's radius
_SHRINKING_WHEN_SHARED = 0.7
_COVER_LEVELS = 16


class _Look(NamedTuple):
    """How one species is drawn."""

    fur: Color
    ear_length: float
    """An ear's upright radius, as a share of the face's."""
    down_when_shared: float
    """How far down a tile it stands, as a share, if the other species is there too."""


_RABBIT = _Look(RABBIT_FUR, ear_length=0.9, down_when_shared=_MIDDLE - (_OFF_MIDDLE / 1.3))
_FOX = _Look(FOX_FUR, ear_length=0.45, down_when_shared=_MIDDLE + (_OFF_MIDDLE * 1.3))


class _Tile(NamedTuple):
    """Where a cell lies in the picture, in pixels."""

    left: float
    top: float
    side: float


def draw_faces(picture: Picture, ecosystem: Ecosystem, view: View) -> None:
    """Draw every animal that is in view."""
    field = ecosystem.field
    xs, ys = pixel_edges(view)
    columns = (max(xs[0], 0), min(xs[-1] + 1, field.width))
    rows = (max(ys[0], 0), min(ys[-1] + 1, field.height))
    side = float(view.scale)
    first_tile = _Tile(left=-float(view.x) * side, top=-float(view.y) * side, side=side)
    _draw_tiles(picture, field, ecosystem.rabbits, ecosystem.foxes, columns, rows, first_tile)


@kernel
def _draw_tiles(
    picture: Picture,
    field: Field,
    rabbits: Species,
    foxes: Species,
    columns: tuple[int, int],
    rows: tuple[int, int],
    first_tile: _Tile,
) -> None:
    """Draw the animals in these ranges of cells. `first_tile` is that of the cell (0, 0)."""
    side = first_tile.side
    for y in range(*rows):
        for x in range(*columns):
            tile = _Tile(first_tile.left + (x * side), first_tile.top + (y * side), side)
            cell = cell_at(field, x, y)
            crowd = crowd_at(field, cell)
            is_shared = (crowd & RABBITS) != 0 and (crowd & FOXES) != 0
            _draw_species(picture, tile, rabbits, cell, _RABBIT, is_shared)
            _draw_species(picture, tile, foxes, cell, _FOX, is_shared)


@inline
def _draw_species(
    picture: Picture, tile: _Tile, species: Species, cell: int, look: _Look, is_shared: bool
) -> None:
    """Draw a cell's animals of one species: one in the middle, or two with the male on the left."""
    down = look.down_when_shared if is_shared else _MIDDLE
    size = _SHRINKING_WHEN_SHARED if is_shared else 1.0
    on_left, on_right = animals_at(species, cell)
    if (on_left & FEMALE) and not (on_right & FEMALE):
        on_left, on_right = on_right, on_left
    apart = _OFF_MIDDLE if on_left != NONE and on_right != NONE else 0.0

    for animal, across in ((on_left, _MIDDLE - apart), (on_right, _MIDDLE + apart)):
        if animal == NONE:
            continue
        radius = _YOUNG_RADIUS if is_young(species, animal) else _GROWN_RADIUS
        ears = FEMALE_EARS if animal & FEMALE else MALE_EARS
        x = tile.left + (across * tile.side)
        y = tile.top + (down * tile.side)
        _draw_face(picture, x, y, radius * size * tile.side, look, ears)


@inline
def _draw_face(
    picture: Picture, x: float, y: float, radius: float, look: _Look, ears: Color
) -> None:
    for side in (-1, 1):
        ear_x = x + (side * _EAR_ACROSS * radius)
        _draw_oval(picture, ear_x, y - radius, _EAR_RADIUS * radius, look.ear_length * radius, ears)
    _draw_oval(picture, x, y, radius, radius, look.fur)
    if radius >= _LEAST_PIXELS_FOR_EYES:
        eye_y = y - (_EYE_UP * radius)
        eye_radius = _EYE_RADIUS * radius
        for side in (-1, 1):
            eye_x = x + (side * _EYE_ACROSS * radius)
            _draw_oval(picture, eye_x, eye_y, eye_radius, eye_radius, BLACK)


@inline
def _draw_oval(
    picture: Picture, x: float, y: float, x_radius: float, y_radius: float, color: Color
) -> None:
    """Draw an oval about (x, y), with its edge blended into what lies under it."""
    height, width, _ = picture.shape
    for row in _pixels_between(y - y_radius - 1, y + y_radius + 1, height):
        for column in _pixels_between(x - x_radius - 1, x + x_radius + 1, width):
            # Measure to the pixel's middle, as if the oval were squeezed into a circle.
            across = column + 0.5 - x
            down = (row + 0.5 - y) * x_radius / y_radius
            distance = math.sqrt((across**2) + (down**2))
            share = max(0.0, min(x_radius + 0.5 - distance, 1.0))
            # Rounding to a few levels, just short of a half, hides errors that vary with the view.
            cover = int((_COVER_LEVELS * share) + 0.4999)
            for channel in range(3):
                under = picture[row, column, channel]
                blend = (under * (_COVER_LEVELS - cover)) + (color[channel] * cover)
                picture[row, column, channel] = blend // _COVER_LEVELS


@inline
def _pixels_between(low: float, high: float, size: int) -> range:
    """The pixels from `low` up to `high`, along a side of the picture that has `size` of them."""
    first = math.ceil(max(0.0, min(low, size)))
    end = math.ceil(max(0.0, min(high, size)))
    return range(first, end)
