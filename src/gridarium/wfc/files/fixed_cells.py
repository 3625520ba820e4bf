"""Reading the cells that an output must keep."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.errors import FileError, SettingError, quote
from gridarium.core.files.arrays import array_in
from gridarium.core.files.images import may_be_image, read_image, rgba_of
from gridarium.core.files.source import Source
from gridarium.core.geometry.bounds import Indices
from gridarium.wfc.files.bundle import Bundle, is_bundle, unpack
from gridarium.wfc.files.tile_text import read_text
from gridarium.wfc.files.tiled.reading import read_tmx
from gridarium.wfc.model.from_example import cut_into_tiles
from gridarium.wfc.model.model import OPEN, Given, Pixels, Tiles, number_rows


def read_fixed(source: Source, tiles: Tiles, layer: str | None) -> Given:
    """`layer` is that of a Tiled sample, and so of a Tiled map to go with it."""
    array = array_in(source)
    if array is not None and array.ndim == 2 and array.size:
        return _from_values(array, source, tiles)
    if array is not None:
        return _from_pixels(rgba_of(array, source), source, tiles)
    assert isinstance(source.content, bytes)
    if is_bundle(source.content):
        return _from_tiled(unpack(source.content, source), tiles, layer)
    if not may_be_image(source.content):
        return read_text(source.content, source, tiles)
    return _from_pixels(read_image(source.content, source, limits.WFC_SAMPLE_PIXELS), source, tiles)


def _from_values(array: NDArray[Any], name: str, tiles: Tiles) -> Given:
    limits.check_grid(quote(name), array.shape[1], len(array), limits.WFC_CELLS)
    numbers = tiles.values.searchsorted(array).clip(max=tiles.values.size - 1)
    is_open = array == OPEN
    for y, x in np.argwhere((tiles.values[numbers] != array) & ~is_open)[:1]:
        raise SettingError(
            f"{quote(name)} has {array[y, x]} at x={x}, y={y}, which the sample does not have; "
            "-1 leaves a cell open"
        )
    return np.where(is_open, OPEN, numbers).astype(np.int32)


def _from_tiled(bundle: Bundle, tiles: Tiles, layer: str | None) -> Given:
    """Its tiles are known by their pictures, and its empty cells are open."""
    name, root = bundle.main, bundle.xml(bundle.main)
    if root.tag != "map":
        raise FileError(f"{quote(name)} is not a Tiled map, a picture or a text map")
    if root.get("infinite") == "1":
        raise FileError(f"{quote(name)} has no size; in its Map Properties, turn Infinite off")
    grid, own = read_tmx(bundle, root, layer)
    if own.pictures.shape[1:] != tiles.pictures.shape[1:]:
        raise SettingError(f"the tiles of {quote(name)} are not the size of the sample's")
    # By the sample's own names or ids, tiles that look alike are told apart too.
    numbers = {tile: number for number, tile in enumerate(tiles.names)}
    same = np.array([numbers.get(tile, OPEN) for tile in own.names], np.int32)
    is_drawn = own.pictures[..., 3].any(axis=(1, 2))
    if (same[is_drawn] != OPEN).all() and (tiles.pictures[same] == own.pictures)[is_drawn].all():
        return np.where(is_drawn, same, OPEN)[grid]
    return _matched(own.pictures, grid, name, tiles)


def _from_pixels(pixels: Pixels, name: str, tiles: Tiles) -> Given:
    _, height, width, _ = tiles.pictures.shape
    blocks = cut_into_tiles(pixels, name, width, height)
    limits.check_grid(quote(name), blocks.shape[1], len(blocks), limits.WFC_CELLS)
    grid = np.arange(len(blocks) * blocks.shape[1]).reshape(blocks.shape[:2])
    return _matched(blocks.reshape(-1, height, width, 4), grid, name, tiles)


def _matched(pictures: Pixels, grid: Indices, name: str, tiles: Tiles) -> Given:
    """`grid` says which of the pictures is in each cell."""
    count, is_given = len(tiles.pictures), pictures[..., 3].any(axis=(1, 2))
    firsts, numbers = number_rows(np.concatenate((tiles.pictures, pictures[is_given])))
    matches = np.full(len(pictures), OPEN, np.int32)
    matches[is_given] = firsts[numbers[count:]]
    given: Given = matches[grid]
    for y, x in np.argwhere(given >= count)[:1]:
        pixels = pictures[grid[y, x]].tobytes()
        what = f"#{pixels.hex()}".removesuffix("ff") if len(pixels) == 4 else "a tile"
        raise SettingError(
            f"{quote(name)} has {what} at x={x}, y={y}, which the sample does not have; "
            "leave open cells wholly transparent"
        )
    twins = np.flatnonzero(firsts[numbers[:count]] != np.arange(count))
    for twin in twins[np.isin(firsts[numbers[twins]], given)][:1]:
        alike = " and ".join(quote(tiles.names[one]) for one in (firsts[numbers[twin]], twin))
        raise SettingError(
            f"{quote(name)}: {alike} look the same, so fix them in a .txt map instead"
        )
    return given
