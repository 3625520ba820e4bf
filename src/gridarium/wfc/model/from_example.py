"""Learning a model from an example: a picture, an array, or a map of tiles."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.errors import LimitError, SettingError, quote, warn
from gridarium.core.files.images import rgba_of
from gridarium.core.geometry.bounds import Indices
from gridarium.wfc.model.model import (
    Model,
    Pixels,
    Tiles,
    check_tile_count,
    from_pairs,
    made_up_color,
    number_rows,
)
from gridarium.wfc.model.patterns import TooManyError, find_patterns, overlaps
from gridarium.wfc.model.sample_settings import Reading

_LARGEST_PREVIEW = 256
_LEAST_GREY_RANGE = 32


def from_array(array: NDArray[Any], name: str, reading: Reading) -> Model:
    if array.ndim != 2:
        return from_pixels(rgba_of(array, name), name, reading)
    reading.only(name, "an array of numbers", "n", "symmetry", "periodic_input")
    with np.errstate(invalid="ignore"):
        whole = array.astype(np.int32)
    if not array.size or (whole != array).any() or whole.min() < 0:
        raise SettingError(f"{quote(name)}: a flat sample must hold whole numbers from 0 up")
    cells, counts, ground = _patterns(whole, name, reading)
    values, patterns = np.unique(cells, return_inverse=True)
    is_grey = _LEAST_GREY_RANGE <= values[-1] <= 255
    colors = [(one, one, one, 255) if is_grey else made_up_color(one) for one in values.tolist()]
    pictures = np.array(colors, np.uint8).reshape(-1, 1, 1, 4)
    tiles = Tiles([str(one) for one in values], pictures, values.astype(np.int64))
    return _overlapping(tiles, patterns.reshape(cells.shape), counts, ground)


def from_pixels(pixels: Pixels, name: str, reading: Reading) -> Model:
    preview = pixels if max(pixels.shape) <= _LARGEST_PREVIEW else None
    if reading.tile_size:
        reading.only(name, "cut into tiles", "n", "symmetry", "periodic_input", "tile_size")
        return replace(
            from_map(*_cut_up(pixels, name, *reading.tile_size), name, reading), preview=preview
        )
    reading.only(name, "a picture", "n", "symmetry", "periodic_input")
    # Big-endian, so that colours are numbered in the order of their red, green, blue and alpha.
    cells, counts, ground = _patterns(pixels.view(">u4")[..., 0].astype(np.uint32), name, reading)
    values, patterns = np.unique(cells, return_inverse=True)
    names = [f"#{one:08x}".removesuffix("ff") for one in values.tolist()]
    tiles = Tiles.numbered(names, values.astype(">u4").view(np.uint8).reshape(-1, 1, 1, 4))
    return replace(
        _overlapping(tiles, patterns.reshape(cells.shape), counts, ground), preview=preview
    )


def _cut_up(pixels: Pixels, name: str, width: int, height: int) -> tuple[Indices, Tiles]:
    blocks = cut_into_tiles(pixels, name, width, height)
    flat = blocks.reshape(-1, height, width, 4)
    firsts, numbers = number_rows(flat)
    advice = "; check the tile size, and that the picture is not a photo or a JPEG"
    check_tile_count(len(firsts), quote(name), advice)
    if len(firsts) == len(flat) > 4:
        warn(f"no two of the {len(flat):,} tiles of {quote(name)} are alike{advice}")
    tiles = Tiles.numbered([f"tile{number} 0" for number in range(len(firsts))], flat[firsts])
    return numbers.reshape(blocks.shape[:2]), tiles


def cut_into_tiles(pixels: Pixels, name: str, width: int, height: int) -> Pixels:
    """Indexed [row, column, y, x, channel]."""
    high, wide, _ = pixels.shape
    if wide % width or high % height:
        raise SettingError(
            f"{quote(name)} is {wide}x{high}, which is not a whole number of {width}x{height} tiles"
        )
    return pixels.reshape(high // height, height, wide // width, width, 4).swapaxes(1, 2)


def from_map(grid: Indices, tiles: Tiles, name: str, reading: Reading) -> Model:
    """Tiles may be neighbours as they are in the example; for n above 1, so must whole blocks."""
    reading = reading.filled_in("map")
    if reading.symmetry != 1:
        raise SettingError(f"symmetry must be 1 for {quote(name)}: the tiles of a map do not turn")
    cells, counts, ground = _patterns(grid, name, reading)
    if reading.n != 1:
        return replace(_overlapping(tiles, cells, counts, ground), kind="map")
    end = None if reading.periodic_input else -1
    across = np.stack((grid, np.roll(grid, -1, axis=1)), axis=2)[:, :end]
    down = np.stack((grid, np.roll(grid, -1, axis=0)), axis=2)[:end]
    return replace(from_pairs("map", tiles, counts, across, down), ground=ground)


def _patterns(grid: NDArray[Any], name: str, reading: Reading) -> tuple[NDArray[Any], ...]:
    n, symmetry, periodic, *_ = reading.filled_in("picture")
    assert n
    assert symmetry
    if n > min(grid.shape) and not periodic:
        raise SettingError(f"{quote(name)} is {grid.shape[1]}x{len(grid)}, too small for n = {n}")
    try:
        return find_patterns(grid, n, symmetry, bool(periodic))
    except TooManyError as count:
        factor = _enlargement(grid)
        advice = (
            f"it {_shrinking_advice(grid, factor)}"
            if factor > 1
            else "a sample should be small pixel art in a few flat colours, not a photo or a "
            "smoothed enlargement: shrink it and reduce its colours, lower n or symmetry, "
            "or give a tile size if it is a map"
        )
        raise LimitError(
            f"{quote(name)} has {count} patterns of {n}x{n}, and the limit is "
            f"{limits.WFC_OPTIONS:,}; {advice}"
        ) from None


def _overlapping(
    tiles: Tiles, patterns: Indices, counts: NDArray[Any], ground: NDArray[Any]
) -> Model:
    narrow = patterns.astype(np.int32)
    return Model("picture", tiles, narrow, counts, *overlaps(narrow), ground)


def warn_if_enlarged(model: Model, name: str) -> None:
    if model.kind == "picture" and model.preview is not None:
        factor = _enlargement(model.preview)
        if factor > model.n:
            warn(f"{quote(name)} {_shrinking_advice(model.preview, factor)}")


def _enlargement(grid: NDArray[Any]) -> int:
    """The side of the flat squares that the picture is made of; 1 if it has too few to tell."""
    steps = [
        np.flatnonzero((one[1:] != one[:-1]).any(axis=tuple(range(1, one.ndim)))) + 1
        for one in (grid, grid.swapaxes(0, 1))
    ]
    if min(map(len, steps)) < 3:
        return 1
    return int(np.gcd.reduce(np.concatenate((*steps, grid.shape[:2]))))


def _shrinking_advice(grid: NDArray[Any], factor: int) -> str:
    return (
        f"looks enlarged {factor} times, so patterns see too little of it; shrink it to "
        f"{grid.shape[1] // factor}x{len(grid) // factor} without smoothing"
    )
