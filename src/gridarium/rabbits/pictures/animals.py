"""Drawing the animals, one species at a time."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import Word, popcount, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.random import random_below, random_word
from gridarium.core.parts import Color
from gridarium.core.pictures.drawing import Picture
from gridarium.rabbits.engine.animal import FEMALE, NONE, Species
from gridarium.rabbits.engine.ecosystem import Ecosystem
from gridarium.rabbits.engine.field import ANIMALS, Field, animals_at, cell_at, crowd_at
from gridarium.rabbits.engine.pedigree import id_of
from gridarium.rabbits.engine.traits import is_young
from gridarium.rabbits.pictures.coats import Coat, coat_of, fur_of
from gridarium.rabbits.pictures.ovals import Sheet, draw_oval, mixed
from gridarium.rabbits.pictures.palette import BLACK, FEMALE_EARS, MALE_EARS
from gridarium.rabbits.pictures.shapes import EAR, FUR, PALE, SHADE, ovals_of

# These lengths are shares of a cell's side.
_GROWN_SIZE = 0.2
_YOUNG_SIZE = 0.13
_MIDDLE = 0.5
_OFF_MIDDLE = 0.22  # Two animals side by side each stand this far from the middle.
_STRAYING = 0.36  # In a landscape, an animal stands up to this far from its place.
_LARGER_IN_A_LANDSCAPE = 1.3

_SHRINKING_WHEN_SHARED = 0.7
_LEAST_SIDE_FOR_TWO = 12  # In a landscape of fewer pixels to a cell, one figure stands for both.
_LEAST_FIGURE = 1.75  # In pixels. A smaller one is only a speck.
_LEAST_DETAIL = 0.3  # An oval that is no larger than this many pixels is left out.
_WHITE = (255, 255, 255)
_LOW_BIT_OF_EACH_SPECIES = 0x555


class _Look(NamedTuple):
    """How one species is drawn."""

    ovals: NDArray[np.float64]
    coat: Coat
    is_on_a_board: bool


class _Pose(NamedTuple):
    """Where one animal is drawn, in pixels."""

    x: float
    y: float
    size: float
    facing: int
    """This is 1 for the right, and -1 for the left."""


def draw_animals(picture: Picture, ecosystem: Ecosystem, sheet: Sheet, is_a_board: bool) -> None:
    for herd in ecosystem.herds:
        if herd.count:
            ovals = ovals_of(herd.kind.shape, as_a_face=is_a_board)
            look = _Look(ovals, coat_of(ecosystem, herd), is_a_board)
            _draw_herd(picture, ecosystem.field, herd.species, look, sheet)


@kernel
def _draw_herd(picture: Picture, field: Field, species: Species, look: _Look, sheet: Sheet) -> None:
    """Draw each cell's animals: one in the middle, or two with the male on the left."""
    for y in range(*sheet.rows):
        for x in range(*sheet.columns):
            cell = cell_at(field, x, y)
            crowd = crowd_at(field, cell)
            if (crowd & species.own) == 0:
                continue
            down, shrinking = _row_among_species(species, crowd)
            on_left, on_right = animals_at(field, species.number, cell)
            if (on_left & FEMALE) and not (on_right & FEMALE):
                on_left, on_right = on_right, on_left
            if sheet.side < _LEAST_SIDE_FOR_TWO and on_left != NONE:
                on_right = NONE
            apart = _OFF_MIDDLE if on_left != NONE and on_right != NONE else 0.0

            for animal, across in ((on_left, _MIDDLE - apart), (on_right, _MIDDLE + apart)):
                if animal == NONE:
                    continue
                size = shrinking * (_YOUNG_SIZE if is_young(species, animal) else _GROWN_SIZE)
                pose = _Pose(
                    sheet.left + ((x + across) * sheet.side),
                    sheet.top + ((y + down) * sheet.side),
                    size * sheet.side,
                    1,
                )
                if not look.is_on_a_board:
                    pose = _at_ease(pose, species, animal, cell, sheet.side)
                _draw_one(picture, look, pose, fur_of(species, look.coat, animal), animal)


@inline
def _row_among_species(species: Species, crowd: int) -> tuple[float, float]:
    """How far down a cell a species stands, and how much it shrinks to leave room for others."""
    present = (crowd | (crowd >> 1)) & ANIMALS & _LOW_BIT_OF_EACH_SPECIES
    count = popcount(Word(present))
    if count == 1:
        return _MIDDLE, 1.0
    above = popcount(Word(present & (species.weight - 1)))
    return (above + 0.65) / (count + 0.1), _SHRINKING_WHEN_SHARED


@inline
def _at_ease(pose: _Pose, species: Species, animal: int, cell: int, side: float) -> _Pose:
    """A pose that is a little out of line, in a way that lasts while the animal stays put."""
    luck = random_word(Word(id_of(species, animal)), cell)
    reach = _STRAYING * side
    across = reach * ((random_below(luck, 65) / 32) - 1) / 2
    down = reach * ((random_below(luck << Word(16), 65) / 32) - 1)
    size = max(pose.size * _LARGER_IN_A_LANDSCAPE, min(_LEAST_FIGURE, side / 3))
    return _Pose(pose.x + across, pose.y + down, size, 1 if luck & Word(1) else -1)


@inline
def _draw_one(picture: Picture, look: _Look, pose: _Pose, fur: Color, animal: int) -> None:
    for index in range(len(look.ovals)):
        across, down, x_radius, y_radius, paint = look.ovals[index]
        if (x_radius + y_radius) * pose.size > 2 * _LEAST_DETAIL:
            x = pose.x + (across * pose.size * pose.facing)
            y = pose.y + (down * pose.size)
            color = _color_of(signed(paint), fur, animal)
            draw_oval(picture, x, y, x_radius * pose.size, y_radius * pose.size, color)


@inline
def _color_of(paint: int, fur: Color, animal: int) -> Color:
    if paint == FUR:
        return fur
    if paint == SHADE:
        return mixed(fur, BLACK, 0.35)
    if paint == PALE:
        return mixed(fur, _WHITE, 0.8)
    if paint == EAR:
        return FEMALE_EARS if animal & FEMALE else MALE_EARS
    return BLACK
