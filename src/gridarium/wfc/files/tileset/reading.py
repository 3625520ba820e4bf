"""Reading a tileset as a model, in which each written rule also holds when turned or mirrored."""

from xml.etree.ElementTree import Element

import numpy as np

from gridarium.core.geometry.bounds import Indices
from gridarium.wfc.files.bundle import Bundle
from gridarium.wfc.files.tileset.elements import (
    Declarations,
    OrientedTile,
    check_tags,
    declared_tiles,
    tiles_of_subset,
    written_neighbors,
)
from gridarium.wfc.files.tileset.pictures import read_pictures
from gridarium.wfc.model.from_pairs import from_pairs
from gridarium.wfc.model.model import Model
from gridarium.wfc.model.tiles import Tiles, check_tile_count


def read_tileset(bundle: Bundle, root: Element, subset: str | None) -> Model:
    """The model of a tileset, or of only the tiles in one of its subsets."""
    file = bundle.main
    check_tags(file, root)
    declared = declared_tiles(file, root)
    kept = declared if subset is None else tiles_of_subset(file, root, subset, declared)
    numbers = _number_orientations(kept)
    check_tile_count(file, len(numbers))

    written = []
    for left, right in written_neighbors(file, root, declared):
        if left.name in kept and right.name in kept:
            written.append((numbers[left], numbers[right]))
    turned, mirrored = _moves(kept, numbers)
    across, down = _implied_pairs(np.array(written, np.int64).reshape(-1, 2), turned, mirrored)

    names = [str(tile) for tile in numbers]
    weights = [kept[tile.name].weight for tile in numbers]
    tiles = Tiles.numbered(names, read_pictures(bundle, root, kept))
    return from_pairs("tileset", tiles, weights, across, down)


def _number_orientations(tiles: Declarations) -> dict[OrientedTile, int]:
    """The number that each orientation of each tile has in the model."""
    numbers: dict[OrientedTile, int] = {}
    for name, declaration in tiles.items():
        for orientation in declaration.symmetry.orientations:
            numbers[OrientedTile(name, orientation)] = len(numbers)
    return numbers


def _moves(tiles: Declarations, numbers: dict[OrientedTile, int]) -> tuple[Indices, Indices]:
    """The number that each numbered tile has after a quarter turn, and after a mirror."""
    turned = []
    mirrored = []
    for name, orientation in numbers:
        symmetry = tiles[name].symmetry
        turned.append(numbers[OrientedTile(name, symmetry.turned[orientation])])
        mirrored.append(numbers[OrientedTile(name, symmetry.mirrored[orientation])])
    return np.array(turned), np.array(mirrored)


def _implied_pairs(written: Indices, turned: Indices, mirrored: Indices) -> tuple[Indices, Indices]:
    """All the (left, right) pairs and (above, below) pairs that follow from the written ones."""
    # A mirror swaps the two tiles of a pair, and so does half a turn.
    in_a_mirror = mirrored[np.fliplr(written)]
    upright = np.concatenate((written, in_a_mirror))
    upside_down = turned[turned[np.fliplr(upright)]]
    across = np.concatenate((upright, upside_down))
    # A quarter turn anticlockwise puts the right tile above the left one.
    down = turned[np.fliplr(across)]
    return across, down
