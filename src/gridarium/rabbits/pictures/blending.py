"""Smooth ground, in which each pixel is a blend of the four cells around it.

We first stretch each row of cells into a *stripe* as wide as the picture. A row of pixels is then a
blend of two stripes in a single proportion, which the processor works out many pixels at a time.
"""

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import Word
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.pictures.drawing import Picture
from gridarium.rabbits.pictures.ovals import mixed
from gridarium.rabbits.pictures.palette import SHALLOWS, WATER

_Places = NDArray[np.float64]
_Stripes = NDArray[np.uint16]

_WHOLE = 64  # A place between two cells is counted in this many parts.
_SHORE = 0.4  # A pixel is water if more than this share of its blend is.
_WETNESS = 3  # This is the channel after red, green and blue.


def blend(colors: NDArray[np.uint8], ys: _Places, xs: _Places, picture: Picture) -> None:
    """Fill a picture whose pixels lie at these places among the cells.

    Each cell has a colour, and in a fourth channel 1 if it is water.
    """
    stripes = np.empty((len(colors), 3 * len(xs)), np.uint16)
    wetness = np.empty((len(colors), len(xs)), np.uint16)
    _stretch(colors, xs, stripes, wetness)
    _blend_stripes(stripes, ys, picture.reshape(len(ys), -1))
    _flood(wetness, ys, picture)


@kernel
def _stretch(colors: NDArray[np.uint8], xs: _Places, stripes: _Stripes, wetness: _Stripes) -> None:
    for row, cells in enumerate(colors):
        for column, x in enumerate(xs):
            left, right, across = _between(x, len(cells))
            for channel in range(3):
                color = _weighed(cells[left, channel], cells[right, channel], across)
                stripes[row, (3 * column) + channel] = color
            wetness[row, column] = _weighed(cells[left, _WETNESS], cells[right, _WETNESS], across)


@kernel
def _blend_stripes(stripes: _Stripes, ys: _Places, channels: NDArray[np.uint8]) -> None:
    for row, y in enumerate(ys):
        top, bottom, down = _between(y, len(stripes))
        for index in range(stripes.shape[1]):
            color = _weighed(stripes[top, index], stripes[bottom, index], down)
            channels[row, index] = color // _WHOLE**2


@kernel
def _flood(wetness: _Stripes, ys: _Places, picture: Picture) -> None:
    for row, y in enumerate(ys):
        top, bottom, down = _between(y, len(wetness))
        for column in range(wetness.shape[1]):
            share = _weighed(wetness[top, column], wetness[bottom, column], down) / _WHOLE**2
            if share > _SHORE:
                depth = min(3 * (share - _SHORE), 1.0)
                picture[row, column] = mixed(SHALLOWS, WATER, depth)


@inline
def _between(place: float, count: int) -> tuple[Word, Word, int]:
    """The two cells on either side of a place, and how far it is towards the second."""
    place = min(max(place, 0.0), count - 1.0)
    first = int(place)
    return Word(first), Word(min(first + 1, count - 1)), int((place - first) * _WHOLE)


@inline
def _weighed(first: int, second: int, towards_second: int) -> int:
    """A blend of two numbers, times `_WHOLE`."""
    return (first * (_WHOLE - towards_second)) + (second * towards_second)
