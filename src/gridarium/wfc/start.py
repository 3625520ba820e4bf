"""From a sample, of whatever kind, to a model."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.arrays import array_in
from gridarium.core.brush import Indices
from gridarium.core.errors import FileError, GridariumError, LimitError, SettingError, quote, warn
from gridarium.core.files import as_path
from gridarium.core.images import may_be_image, read_image, rgba_of
from gridarium.core.source import Source
from gridarium.wfc.files.bundle import ZIP_MAGIC, Bundle, is_xml, pack, unpack
from gridarium.wfc.files.plain_rules import read_rules
from gridarium.wfc.files.tileset import read_tileset
from gridarium.wfc.files.tmx import read_tmx
from gridarium.wfc.model import (
    Model,
    Pixels,
    Tiles,
    check_tile_count,
    from_pairs,
    made_up_color,
    number_rows,
)
from gridarium.wfc.patterns import TooManyError, find_patterns, overlaps

_BUILT_IN = Path(__file__).with_name("samples")
_LARGEST_PREVIEW = 256
_LEAST_GREY_RANGE = 32


class Reading(NamedTuple):
    """The settings that decide how a sample is read. None leaves one to the kind of sample."""

    n: int | None = None
    symmetry: int | None = None
    periodic_input: bool | None = None
    tile_size: tuple[int, int] | None = None
    subset: str | None = None
    layer: str | None = None

    def filled_in(self, kind: str) -> "Reading":
        """With the defaults for this kind of model."""
        usual = {"picture": (3, 8, True), "map": (1, 1, False)}.get(kind, ())
        values: list[Any] = [b if a is None else a for a, b in zip_longest(self, usual)]
        return Reading(*values)

    def only(self, name: str, kind: str, *allowed: str) -> None:
        for setting, value in self._asdict().items():
            if value is not None and setting not in allowed:
                raise SettingError(f"{setting} does not apply to {quote(name)}, which is {kind}")


def with_its_files(value: object) -> Source:
    """Like `Source.read`, but a tileset, its folder, or a map is packed with what it names."""
    if isinstance(value, Source) or not isinstance(value, str | os.PathLike):
        return Source.read(value)
    path = as_path(value)
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        for main in (path / "data.xml", Path(f"{path}.xml")):
            if main.is_file():
                return with_its_files(main)
    source = Source.read(value)
    if isinstance(source.content, bytes) and is_xml(source.content) and path.is_file():
        return Source(source, pack(path, _gather))
    return source


def _gather(bundle: Bundle) -> None:
    """Read all that any settings could need. Mistakes are reported when the pack is read."""
    root = bundle.xml(bundle.main)
    for subset in (None, *(one.get("name") for one in root.iterfind("subsets/subset"))):
        with suppress(GridariumError):
            _from_xml(bundle, Reading(subset=subset))
            if subset is None:
                return


def model_of(sample: Source, reading: Reading) -> Model:
    if sample.content is None:
        sample = Source(sample, _built_in(sample.lower()).content)
    array = array_in(sample)
    if array is not None:
        return _from_array(array, sample, reading)
    assert isinstance(sample.content, bytes)
    model = _from_bytes(sample.content, str(sample), reading)
    if model.kind == "picture" and model.preview is not None:
        factor = _enlargement(model.preview)
        if factor > model.n:
            warn(f"{quote(sample)} {_shrinking_advice(model.preview, factor)}")
    return model


@cache
def _built_in(name: str) -> Source:
    (path,) = _BUILT_IN.glob(f"{name}.*")
    return with_its_files(path)


@lru_cache(2)  # Variations of one sample share the work.
def _from_bytes(content: bytes, name: str, reading: Reading) -> Model:
    if content.startswith(ZIP_MAGIC) or is_xml(content):
        return _from_xml(unpack(content, name), reading)
    if content[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        reading.only(name, "plain rules")
        return read_rules(content, name)
    if not may_be_image(content):
        raise FileError(
            f"{quote(name)} is not a picture, an XML tileset, a Tiled map or rules as JSON"
        )
    return _from_pixels(read_image(content, name, limits.WFC_SAMPLE_PIXELS), name, reading)


def _from_xml(bundle: Bundle, reading: Reading) -> Model:
    root = bundle.xml(bundle.main)
    if root.tag == "set":
        reading.only(bundle.main, "a tileset", "subset")
        return read_tileset(bundle, root, reading.subset)
    if root.tag == "map":
        reading.only(bundle.main, "a Tiled map", "n", "symmetry", "periodic_input", "layer")
        return _from_map(*read_tmx(bundle, root, reading.layer), bundle.main, reading)
    raise FileError(
        f"{quote(bundle.main)} begins with {quote(root.tag)}; a tileset begins with <set>, "
        "and a Tiled map with <map>"
    )


def _from_array(array: NDArray[Any], name: str, reading: Reading) -> Model:
    if array.ndim != 2:
        return _from_pixels(rgba_of(array, name), name, reading)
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


def _from_pixels(pixels: Pixels, name: str, reading: Reading) -> Model:
    preview = pixels if max(pixels.shape) <= _LARGEST_PREVIEW else None
    if reading.tile_size:
        reading.only(name, "cut into tiles", "n", "symmetry", "periodic_input", "tile_size")
        return replace(
            _from_map(*_cut_up(pixels, name, *reading.tile_size), name, reading), preview=preview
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


def _from_map(grid: Indices, tiles: Tiles, name: str, reading: Reading) -> Model:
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
