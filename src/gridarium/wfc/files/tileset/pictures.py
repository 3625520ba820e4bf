"""The pictures of a tileset's tiles: where their files lie, and how each orientation is drawn."""

import posixpath
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from gridarium.core.errors import FileError, quote, warn
from gridarium.wfc.files.bundle import Bundle, beside
from gridarium.wfc.files.tileset.elements import (
    Declarations,
    OrientedTile,
    declared_tiles,
    has_unique_pictures,
)
from gridarium.wfc.files.tileset.symmetry import QUARTER_TURNS, SYMMETRIES, Symmetry
from gridarium.wfc.model.tiles import Pixels, check_tile_pixels


def gather_pictures(bundle: Bundle, root: Element) -> None:
    """Bring the tiles' pictures into the bundle. A missing one matters only if its tile is used."""
    for name, declaration in declared_tiles(bundle.main, root).items():
        if has_unique_pictures(root):
            stems = [f"{name} {each}" for each in declaration.symmetry.orientations]
        else:
            stems = [name]
        for stem in stems:
            bundle.has(_picture_file(bundle, stem))


def read_pictures(bundle: Bundle, root: Element, tiles: Declarations) -> Pixels:
    """The picture of each orientation of each tile, indexed [oriented tile, y, x, channel]."""
    pictures_of_tile = _own_pictures if has_unique_pictures(root) else _turned_pictures
    pictures: list[Pixels] = []
    for name, declaration in tiles.items():
        for orientation, picture in enumerate(pictures_of_tile(bundle, name, declaration.symmetry)):
            pictures.append(picture)
            _check_same_size(bundle.main, OrientedTile(name, orientation), picture, pictures[0])
            height, width, _ = picture.shape
            check_tile_pixels(bundle.main, len(pictures) * height * width, bundle.allowance)
    return np.stack(pictures)


def _own_pictures(bundle: Bundle, name: str, symmetry: Symmetry) -> Iterator[Pixels]:
    """The pictures of a tile that has a file for each orientation."""
    for orientation in symmetry.orientations:
        yield bundle.picture(_picture_file(bundle, f"{name} {orientation}"))


def _turned_pictures(bundle: Bundle, name: str, symmetry: Symmetry) -> Iterator[Pixels]:
    """The pictures of a tile that has one file, which is turned and mirrored to make the rest."""
    file = _picture_file(bundle, name)
    upright = bundle.picture(file)
    _warn_if_facing_another_way(file, upright, symmetry)
    for orientation in symmetry.orientations:
        turned = np.rot90(upright, orientation % QUARTER_TURNS)
        yield turned if orientation < QUARTER_TURNS else np.fliplr(turned)


def _picture_file(bundle: Bundle, stem: str) -> str:
    """The name of a picture's file, in a folder that is named like the XML file or else beside it.

    If it is in neither place, the name is where it should have been.
    """
    folder, _ = posixpath.splitext(posixpath.basename(bundle.main))
    in_folder = beside(bundle.main, f"{folder}/{stem}.png")
    alongside = beside(bundle.main, f"{stem}.png")
    if bundle.has(in_folder):
        return in_folder
    if folder == "data" or bundle.has(alongside):  # Older sets have a data.xml among the pictures.
        return alongside
    return in_folder


def _check_same_size(file: str, tile: OrientedTile, picture: Pixels, first: Pixels) -> None:
    if picture.shape != first.shape:
        height, width, _ = picture.shape
        first_height, first_width, _ = first.shape
        raise FileError(
            f"{quote(file)}: tile {quote(str(tile))} is {width}x{height} and the first is "
            f"{first_width}x{first_height}; all must be one size, and square if they turn"
        )


def _warn_if_facing_another_way(file: str, picture: Pixels, symmetry: Symmetry) -> None:
    """Warn of an L or T tile that is drawn a quarter turn from the way its rules assume.

    Many tiles are only roughly symmetric, so a tile is doubted only if a turn makes it exactly so.
    """
    if symmetry not in (SYMMETRIES["L"], SYMMETRIES["T"]):
        return
    if not _has_symmetry(picture, symmetry) and _has_symmetry(np.rot90(picture), symmetry):
        warn(
            f"{quote(file)} seems to need a quarter turn: an L tile is drawn like the letter, "
            "joining up and right, and a T tile with its left and right alike"
        )


def _has_symmetry(picture: Pixels, symmetry: Symmetry) -> bool:
    """Whether a picture's mirror image is the orientation that its symmetry says it is."""
    quarter_turns = symmetry.mirrored[0]
    return np.array_equal(np.fliplr(picture), np.rot90(picture, quarter_turns))
