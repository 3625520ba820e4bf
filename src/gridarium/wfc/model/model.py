"""What every kind of sample boils down to: options, their weights, and which fit together.

An option is what the solver may put in a cell: a tile, or an n x n pattern of them. A plain
picture's tiles are its colours. Each side of an option is a face, and two options may be neighbours
if the faces that meet are linked. Many options share a face, so this is far smaller than a table of
all pairs.
"""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.errors import LimitError, quote
from gridarium.core.geometry.bounds import Indices
from gridarium.wfc.model.tiled_map import TiledMap

OPEN = -1
Given = NDArray[np.int32]
"""The tile that each cell of the output must have, or `OPEN`."""


Pixels = NDArray[np.uint8]
"""RGBA along the last axis."""

RIGHT, DOWN, LEFT, UP = range(4)
SIDE_NAMES = ("to its right", "below it", "to its left", "above it")


@dataclass(frozen=True, eq=False)
class Tiles:
    """What an output is made of."""

    names: Sequence[str]
    pictures: Pixels
    """Indexed [tile, y, x, channel]."""
    values: Indices
    """What stands for each in `cells`."""
    tiled: "TiledMap | None" = None
    """The map that they came from, whose tilesets and ids an output keeps."""

    @classmethod
    def numbered(
        cls, names: Sequence[str], pictures: Pixels, tiled: "TiledMap | None" = None
    ) -> "Tiles":
        return cls(names, pictures, np.arange(len(names)), tiled)

    @cached_property
    def colors(self) -> Pixels:
        """The mean of each picture."""
        return np.asarray(self.pictures.mean(axis=(1, 2)).round(), np.uint8)


@dataclass(frozen=True, eq=False)
class Model:
    kind: Literal["picture", "map", "tileset"]
    tiles: Tiles
    patterns: NDArray[np.int32]
    """The tiles of each option, indexed [option, y, x]."""
    weights: NDArray[np.float64]
    faces: Indices
    """Indexed [option, side]. No face is on two different sides."""
    links: Indices
    """Pairs of faces that may meet, each pair both ways round, in order."""
    ground: NDArray[np.bool_] | None = None
    """[j, option]: seen with the sample's bottom row as its row j; for j = n, without that row."""
    preview: Pixels | None = None
    """The sample, if it is a picture."""

    def __deepcopy__(self, memo: object) -> "Model":
        return self

    @property
    def n(self) -> int:
        return int(self.patterns.shape[1])

    @cached_property
    def dead_ends(self) -> Indices:
        """Each (option, side) on which nothing fits."""
        return np.argwhere(
            np.bincount(self.links[:, 0], minlength=self.faces.max() + 1)[self.faces] == 0
        )


def join(sides: Sequence[Indices], across: Indices, down: Indices) -> tuple[Indices, Indices]:
    """A model's faces and links, from faces that are numbered from 0 on each side.

    `across` pairs right faces with left ones, and `down` bottom faces with top ones.
    """
    firsts = np.cumsum([0, *(side.max() + 1 for side in sides)])[:4]
    links = np.concatenate((across + firsts[[RIGHT, LEFT]], down + firsts[[DOWN, UP]]))
    return np.stack(sides, axis=1) + firsts, distinct_pairs(np.concatenate((links, links[:, ::-1])))


def from_pairs(
    kind: Literal["map", "tileset"], tiles: Tiles, weights: Any, across: Indices, down: Indices
) -> Model:
    """One option for each tile. `across` lists (left, right) pairs, and `down` (above, below)."""
    count = len(tiles.names)
    pairs = [distinct_pairs(some) for some in (across, down)]
    # Tiles with the same neighbours on a side share a face, which a sum of random tags finds.
    tags = np.random.default_rng(0).integers(2**64, size=count, dtype=np.uint64)
    sides = []
    for own, other in (*(some.T for some in pairs), *(some.T[::-1] for some in pairs)):
        sums = np.zeros(count, np.uint64)
        np.add.at(sums, own, tags[other])
        sides.append(np.unique(sums, return_inverse=True)[1])
    across, down = (
        np.stack((sides[side][some[:, 0]], sides[side + 2][some[:, 1]]), axis=1)
        for side, some in zip((RIGHT, DOWN), pairs, strict=True)
    )
    patterns = np.arange(count, dtype=np.int32).reshape(-1, 1, 1)
    return Model(kind, tiles, patterns, np.array(weights, float), *join(sides, across, down))


def distinct_pairs(pairs: Any) -> Indices:
    first, second = np.asarray(pairs, np.int64).reshape(-1, 2).T
    return np.stack(np.divmod(np.unique(first << 32 | second), 2**32), axis=1)


def number_rows(rows: NDArray[Any]) -> tuple[Indices, Indices]:
    """Where each distinct item along the first axis first occurs, and each item's number."""
    flat = np.ascontiguousarray(rows).reshape(len(rows), -1)
    if not flat.size:
        return np.zeros(1, np.int64), np.zeros(len(rows), np.int64)
    as_bytes = flat.view(f"V{flat[0].nbytes}").ravel()
    _, firsts, numbers = np.unique(as_bytes, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    return firsts[order], np.argsort(order)[numbers]


def check_tile_count(count: int, what: str, advice: str = "") -> None:
    if count > limits.WFC_OPTIONS:
        raise LimitError(f"{what} has {count:,} tiles; the limit is {limits.WFC_OPTIONS:,}{advice}")


def made_up_color(number: int) -> tuple[int, int, int, int]:
    """For a tile without a picture. The golden ratio keeps the hues apart."""
    color = colorsys.hsv_to_rgb((0.58 + 0.618034 * number) % 1, 0.6, 0.9 - 0.2 * (number % 3))
    red, green, blue = (round(255 * part) for part in color)
    return red, green, blue, 255


def check_tile_pixels(name: str, count: int, height: int, width: int) -> None:
    if count * height * width > limits.WFC_SAMPLE_PIXELS:
        raise LimitError(
            f"the tiles of {quote(name)} have over {limits.WFC_SAMPLE_PIXELS:,} pixels, the limit"
        )
