"""What stands on the ground of a landscape: tufts of grass, fences and the mouths of burrows."""

import math

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.random import random_below, random_word
from gridarium.core.pictures.drawing import Picture
from gridarium.rabbits.engine.field import (
    ACROSS,
    BURROW,
    DOWN,
    FENCED,
    SIDES,
    Field,
    cell_at,
    crowd_at,
    grass_at,
    neighbor,
)
from gridarium.rabbits.pictures import palette
from gridarium.rabbits.pictures.ovals import Sheet, draw_oval, mixed

_LEAST_SCALE_FOR_BLADES = 14
_MOST_BLADES = 9
_BLADES_KEY = Word(0xB1ADE)
_SUNLIGHT = (214, 240, 130)
_TOP_OF_A_POST = (128, 92, 58)
_DOTS_IN_HALF_A_RAIL = 6


@kernel
def draw_scenery(
    picture: Picture, field: Field, sheet: Sheet, shades: NDArray[np.uint8], most_grass: int
) -> None:
    side = sheet.side
    for y in range(*sheet.rows):
        for x in range(*sheet.columns):
            cell = cell_at(field, x, y)
            middle = (sheet.left + ((x + 0.5) * side), sheet.top + ((y + 0.5) * side))
            crowd = crowd_at(field, cell)
            if crowd & FENCED:
                _draw_fence(picture, field, cell, middle, side)
            elif crowd & BURROW:
                draw_oval(picture, middle[0], middle[1], 0.56 * side, 0.46 * side, palette.BURROW)
                draw_oval(picture, middle[0], middle[1], 0.36 * side, 0.26 * side, (30, 20, 14))
            elif side >= _LEAST_SCALE_FOR_BLADES:
                height = math.sqrt(grass_at(field, cell) / most_grass)
                _draw_blades(picture, cell, middle, side, height, shades)


@inline
def _draw_blades(
    picture: Picture,
    cell: int,
    middle: tuple[float, float],
    side: float,
    height: float,
    shades: NDArray[np.uint8],
) -> None:
    """Draw more blades, and taller ones, the nearer `height` is to 1. A bare cell has none."""
    red, green, blue = shades[-1]
    deep = (signed(red), signed(green), signed(blue))
    for blade in range(math.ceil(_MOST_BLADES * height)):
        luck = random_word(_BLADES_KEY, (cell * _MOST_BLADES) + blade)
        x = middle[0] + (side * (random_below(luck, 61) - 30) / 64)
        y = middle[1] + (side * (random_below(luck << Word(16), 61) - 30) / 64)
        color = mixed(deep, _SUNLIGHT, 0.05 + (0.15 * (blade % 3)))
        draw_oval(picture, x, y, 0.025 * side, (0.07 + (0.11 * height)) * side, color)


@inline
def _draw_fence(
    picture: Picture, field: Field, cell: int, middle: tuple[float, float], side: float
) -> None:
    """Draw a post, with half a rail towards each post or burrow beside it."""
    x, y = middle
    thickness = max(0.11 * side, 1.1)
    for way in range(SIDES):
        # A slanting rail is not needed where two straight ones go round the corner.
        goes_round = way % 2 == 0 and (
            _is_post(field, cell, way + 1) or _is_post(field, cell, (way + SIDES - 1) % SIDES)
        )
        if _is_post(field, cell, way) and not goes_round:
            for dot in range(1, _DOTS_IN_HALF_A_RAIL + 1):
                reach = side * dot / (2 * _DOTS_IN_HALF_A_RAIL)
                dot_x, dot_y = x + (ACROSS[way] * reach), y + (DOWN[way] * reach)
                draw_oval(picture, dot_x, dot_y, thickness, thickness, palette.FENCE)
    draw_oval(picture, x, y, 0.26 * side, 0.26 * side, palette.FENCE)
    draw_oval(picture, x, y, 0.15 * side, 0.15 * side, _TOP_OF_A_POST)


@inline
def _is_post(field: Field, cell: int, way: int) -> bool:
    return (crowd_at(field, neighbor(field, cell, way)) & (FENCED | BURROW)) != 0
