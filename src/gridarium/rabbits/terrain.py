"""The kinds of ground, and reading a map of them, or of the grass, from what a user gives."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from gridarium.core import limits
from gridarium.core.errors import FileError, SettingError, quote, warn
from gridarium.core.files.arrays import array_in
from gridarium.core.files.images import read_image
from gridarium.core.files.source import Source
from gridarium.rabbits.engine import field

Terrain = NDArray[np.uint8]
"""The kind of ground in each cell, indexed [y, x]."""

NAMES = ("meadow", "water", "fence", "burrow", "poor_soil")
MEADOW, WATER, FENCE, BURROW, POOR_SOIL = range(len(NAMES))
GROUNDS = np.array(
    [0, field.BARRIER, field.BARRIER | field.FENCED, field.BURROW, field.POOR], np.uint16
)
"""For each kind, its bits in a cell's crowd."""

_KINDS_IN_WORDS = "0 meadow, 1 water, 2 fence, 3 burrow or 4 poor soil"
_COLORS_IN_WORDS = (
    "use green or white for meadow, blue for water, black for a fence, brown for a burrow, "
    "and yellow for poor soil"
)
_UNKNOWN = len(NAMES)
_MOST_PLAIN_COLORS = 32
_MOST_STRAY_SHARE = 0.002


def terrain_of(crowds: NDArray[np.uint16]) -> Terrain:
    terrain = np.zeros(crowds.shape, np.uint8)
    for kind, ground in enumerate(GROUNDS):
        terrain[(crowds & field.GROUND) == ground] = kind
    return terrain


def size_of(source: Source) -> tuple[int, int]:
    array = array_in(source)
    if array is None:
        array = _pixels_in(source)[..., 0]
    _check_is_a_grid(array, source)
    height, width = array.shape
    return width, height


def terrain_in(source: Source, size: tuple[int, int]) -> Terrain:
    """The terrain of a field. A picture is stretched to its size, and an array must have it."""
    array = array_in(source)
    if array is not None:
        return _checked_terrain(array, size, source)
    return _stretched(_terrain_of_picture(_pixels_in(source), source), size)


def checked_grass(amounts: ArrayLike, size: tuple[int, int], most: float) -> NDArray[np.float64]:
    """The grass in each cell, from such an array or from one number for all."""
    width, height = size
    try:
        grass = np.asarray(amounts, np.float64)
    except (TypeError, ValueError):
        raise SettingError(f"grass {quote(amounts)}: expected a number, or an array") from None
    if grass.shape not in ((), (height, width)):
        raise SettingError(
            f"grass has shape {grass.shape}; give one number, or an array of {(height, width)}"
        )
    grass = np.broadcast_to(grass, (height, width))
    is_allowed = (grass >= 0) & (grass <= most)
    if not is_allowed.all():
        y, x = np.unravel_index(is_allowed.argmin(), grass.shape)
        raise SettingError(
            f"grass has {grass[y, x]} at x={x}, y={y}; it must be from 0 to grass_max, {most:g}"
        )
    return grass


def _checked_terrain(array: NDArray[Any], size: tuple[int, int], name: str) -> Terrain:
    _check_is_a_grid(array, name)
    width, height = size
    if array.shape != (height, width):
        raise SettingError(
            f"terrain {quote(name)} has shape {array.shape}, and a field of {width}x{height} "
            f"needs {(height, width)}, which is (height, width)"
        )
    is_known = np.isin(array, range(len(NAMES)))
    if not is_known.all():
        y, x = np.unravel_index(is_known.argmin(), array.shape)
        raise SettingError(
            f"terrain {quote(name)} has {array[y, x]} at x={x}, y={y}; "
            f"each cell must be {_KINDS_IN_WORDS}"
        )
    return array.astype(np.uint8)


def _check_is_a_grid(array: NDArray[Any], name: str) -> None:
    if array.ndim != 2 or array.size == 0:
        raise SettingError(
            f"terrain {quote(name)} has shape {array.shape}; it must be (height, width), "
            f"with each cell {_KINDS_IN_WORDS}"
        )


def _pixels_in(source: Source) -> NDArray[np.uint8]:
    assert isinstance(source.content, bytes)
    try:
        return read_image(source.content, source, limits.RABBITS_CELLS)
    except FileError as error:
        raise FileError(f"terrain: {error}") from None


def _terrain_of_picture(pixels: NDArray[np.uint8], name: str) -> Terrain:
    colors = pixels[..., :3]
    is_clear = pixels[..., 3] < 128
    is_an_array_saved_as_greys = 0 < colors.max() < len(NAMES) and np.ptp(colors, axis=2).max() == 0
    if is_an_array_saved_as_greys:
        return colors[..., 0].copy()

    image = Image.fromarray(colors)
    terrain = _kinds_of(np.asarray(image.convert("HSV")))
    terrain[is_clear] = MEADOW
    is_unknown = terrain == _UNKNOWN
    if is_unknown.any():
        y, x = np.unravel_index(is_unknown.argmax(), terrain.shape)
        fault = f"terrain {quote(name)}: #{colors[y, x].tobytes().hex()} at x={x}, y={y}"
        if is_unknown.mean() > _MOST_STRAY_SHARE:
            raise FileError(f"{fault} is the colour of no ground; {_COLORS_IN_WORDS}")
        warn(f"{fault} is the colour of no ground, and is read as meadow; {_COLORS_IN_WORDS}")
        terrain[is_unknown] = MEADOW
    elif image.getcolors(_MOST_PLAIN_COLORS) is None:
        warn(
            f"terrain {quote(name)} has blended colours, so its edges may be other ground than "
            "was meant; draw without smoothing, and save it as PNG"
        )
    if (terrain == FENCE).all():
        raise FileError(f"terrain {quote(name)} is all dark, and so all fence; {_COLORS_IN_WORDS}")
    return terrain


def _kinds_of(hsv: NDArray[np.uint8]) -> Terrain:
    """The kind of ground that each colour looks like. Pillow's hue goes round from 0 to 255."""
    hue, saturation, value = np.moveaxis(hsv, 2, 0)
    is_grey = saturation < 36
    is_warm = (hue >= 8) & (hue < 48)  # From orange to yellow, and their dark shades, the browns.
    cases = (
        ((value < 48) | (is_grey & (value < 170)), FENCE),
        (is_grey, MEADOW),
        (is_warm & (hue < 30) & (value < 200), BURROW),
        (is_warm, POOR_SOIL),
        ((hue >= 48) & (hue < 120), MEADOW),
        ((hue >= 120) & (hue < 185), WATER),
    )
    terrain = np.full(hue.shape, _UNKNOWN, np.uint8)
    for looks_like, kind in reversed(cases):
        terrain[looks_like] = kind
    return terrain


def _stretched(terrain: Terrain, size: tuple[int, int]) -> Terrain:
    """The terrain at another size. A fence stays whole, however thin it was drawn."""
    width, height = size
    if terrain.shape == (height, width):
        return terrain
    stretched = np.array(Image.fromarray(terrain).resize(size, Image.Resampling.NEAREST))
    has_fence = terrain == FENCE
    for axis, cells in enumerate((height, width)):
        starts = (np.arange(cells) * terrain.shape[axis]) // cells
        has_fence = np.logical_or.reduceat(has_fence, starts, axis)
    stretched[has_fence] = FENCE
    return stretched
