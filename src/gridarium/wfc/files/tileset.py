"""Tilesets in the XML format of Maxim Gumin's WaveFunctionCollapse. docs/wfc.md describes it."""

import math
import posixpath
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from gridarium.core import limits
from gridarium.core.errors import FileError, SettingError, guess, quote, suggest, warn
from gridarium.core.files.images import read_image
from gridarium.wfc.files.bundle import Bundle, beside
from gridarium.wfc.model.model import (
    Model,
    Pixels,
    Tiles,
    check_tile_count,
    check_tile_pixels,
    from_pairs,
)

# For each symmetry class, where a quarter turn takes each orientation, and where a mirror does.
_CLASSES = {
    "X": ((0,), (0,)),
    "I": ((1, 0), (0, 1)),
    "\\": ((1, 0), (1, 0)),
    "L": ((1, 2, 3, 0), (1, 0, 3, 2)),
    "T": ((1, 2, 3, 0), (0, 3, 2, 1)),
    "F": ((1, 2, 3, 0, 7, 4, 5, 6), (4, 5, 6, 7, 0, 1, 2, 3)),
}
_CHILDREN = {
    "set": ("tiles", "neighbors", "subsets"),
    "tiles": ("tile",),
    "neighbors": ("neighbor",),
    "subsets": ("subset",),
    "subset": ("tile",),
}


class _Tile(NamedTuple):
    turns: tuple[int, ...]
    mirrors: tuple[int, ...]
    weight: float


def read_tileset(bundle: Bundle, root: Element, subset: str | None) -> Model:
    _check_tags(bundle.main, root)
    known = _declared(bundle.main, root)
    kept = _subset(bundle.main, root, subset, known)
    names = [f"{name} {k}" for name, tile in kept.items() for k in range(len(tile.turns))]
    check_tile_count(len(names), quote(bundle.main))
    firsts = dict(
        zip(kept, np.cumsum([0, *(len(one.turns) for one in kept.values())]), strict=False)
    )
    turn = np.array([firsts[name] + k for name, tile in kept.items() for k in tile.turns])
    mirror = np.array([firsts[name] + k for name, tile in kept.items() for k in tile.mirrors])

    written = []
    for neighbor in root.iterfind("neighbors/neighbor"):
        pair = [_oriented(bundle.main, neighbor, side, known) for side in ("left", "right")]
        if all(name in kept for name, _ in pair):
            written.append([firsts[name] + k for name, k in pair])
    pairs = np.array(written, np.int64).reshape(-1, 2)
    # A pair also holds in a mirror, which swaps left and right, and after half a turn, which does.
    pairs = np.concatenate((pairs, mirror[pairs[:, ::-1]]))
    across = np.concatenate((pairs, turn[turn[pairs[:, ::-1]]]))
    down = turn[across[:, ::-1]]

    weights = [tile.weight for tile in kept.values() for _ in tile.turns]
    tiles = Tiles.numbered(names, _pictures(bundle, root, kept))
    return from_pairs("tileset", tiles, weights, across, down)


def _check_tags(file: str, parent: Element) -> None:
    """A misspelt tag would otherwise drop its tile or rule without a word."""
    for child in parent if parent.tag in _CHILDREN else ():
        if child.tag not in _CHILDREN[parent.tag]:
            advice = suggest(child.tag, _CHILDREN[parent.tag])
            raise FileError(
                f"{quote(file)}: <{parent.tag}> cannot hold {quote(child.tag)}; {advice}"
            )
        _check_tags(file, child)


def _declared(file: str, root: Element) -> dict[str, _Tile]:
    tiles = {}
    for element in root.iterfind("tiles/tile"):
        name, symmetry = element.get("name", "").strip(), element.get("symmetry", "X").strip()
        where = f"{quote(file)}: tile {quote(name)}"
        if not name or name in tiles:
            raise FileError(f"{where}: each tile needs a name of its own")
        for key in set(element.keys()) - {"name", "symmetry", "weight"}:
            if advice := guess(key, ("symmetry", "weight")):
                raise FileError(f"{where}: there is no attribute {quote(key)}; {advice}")
        if symmetry.upper() not in _CLASSES:
            raise FileError(
                f"{where}: symmetry {quote(symmetry)} must be one of {' '.join(_CLASSES)}"
            )
        try:
            weight = float(element.get("weight", 1))
        except ValueError:
            weight = math.nan
        if not 0 <= weight < math.inf:
            text = quote(element.get("weight"))
            raise FileError(f"{where}: weight {text} must be a number from 0 up, like 0.5")
        tiles[name] = _Tile(*_CLASSES[symmetry.upper()], weight)
    if not tiles:
        raise FileError(
            f'{quote(file)} has no tiles; list them as <tiles><tile name="..."/></tiles>'
        )
    return tiles


def _subset(
    file: str, root: Element, wanted: str | None, known: dict[str, _Tile]
) -> dict[str, _Tile]:
    if wanted is None:
        return known
    subsets = {one.get("name", "").lower(): one for one in root.iterfind("subsets/subset")}
    if wanted.lower() not in subsets:
        raise SettingError(
            f"{quote(file)} has no subset {quote(wanted)}; {suggest(wanted, subsets)}"
        )
    names = {tile.get("name", "").strip() for tile in subsets[wanted.lower()].iterfind("tile")}
    for name in sorted(names - set(known) if names else {""}):
        raise FileError(f"{quote(file)}: subset {quote(wanted)}: {_no_tile(name, known)}")
    return {name: tile for name, tile in known.items() if name in names}


def _oriented(file: str, neighbor: Element, side: str, known: dict[str, _Tile]) -> tuple[str, int]:
    """A tile's name and orientation, from "name" or "name k"."""
    text = neighbor.get(side, "").strip()
    name, _, count = (text, "", "0") if text in known or " " not in text else text.rpartition(" ")
    where, name = f"{quote(file)}: neighbor {side}={quote(text)}", name.strip()
    if name not in known:
        raise FileError(f"{where}: {_no_tile(name, known)}")
    if count not in list("01234567"):
        raise FileError(f"{where}: the number after a name must be from 0 to 7")
    orientation = 0
    for _ in range(int(count) % 4):
        orientation = known[name].turns[orientation]
    return name, known[name].mirrors[orientation] if int(count) >= 4 else orientation


def _no_tile(name: str, known: dict[str, _Tile]) -> str:
    return f"there is no tile {quote(name)}; {suggest(name, known)}"


def gather_pictures(bundle: Bundle, root: Element) -> None:
    """Read those that there are. One that is missing matters only if its tile is used."""
    for name, tile in _declared(bundle.main, root).items():
        for k in range(len(tile.turns) if _is_unique(root) else 1):
            bundle.has(_picture_file(bundle, root, name, k))


def _is_unique(root: Element) -> bool:
    return root.get("unique", "").strip().lower() in ("true", "1")


def _picture_file(bundle: Bundle, root: Element, name: str, k: int) -> str:
    """In a folder with the name of the XML file, or else beside that."""
    file = f"{name} {k}.png" if _is_unique(root) else f"{name}.png"
    folder = posixpath.splitext(posixpath.basename(bundle.main))[0]
    within, alongside = beside(bundle.main, f"{folder}/{file}"), beside(bundle.main, file)
    is_alongside = not bundle.has(within) and (folder == "data" or bundle.has(alongside))
    return alongside if is_alongside else within


def _pictures(bundle: Bundle, root: Element, tiles: dict[str, _Tile]) -> Pixels:
    is_unique = _is_unique(root)
    pictures: list[Pixels] = []
    for name, tile in tiles.items():
        for k in range(len(tile.turns)):
            if is_unique or k == 0:
                file = _picture_file(bundle, root, name, k)
                picture = read_image(bundle.read(file), file, limits.WFC_SAMPLE_PIXELS)
            else:
                picture = np.rot90(pictures[-1]) if k < 4 else pictures[-4][:, ::-1]
            if pictures and picture.shape != pictures[0].shape:
                (height, width), (high, wide) = picture.shape[:2], pictures[0].shape[:2]
                raise FileError(
                    f"{quote(bundle.main)}: tile {quote(f'{name} {k}')} is {width}x{height} and "
                    f"the first is {wide}x{high}; all must be one size, and square if they turn"
                )
            if k == 0 and not is_unique:
                _check_facing(file, tile, picture)
            pictures.append(picture)
            check_tile_pixels(bundle.main, len(pictures), *picture.shape[:2])
    return np.stack(pictures)


def _check_facing(file: str, tile: _Tile, picture: Pixels) -> None:
    """Many tiles are only roughly symmetric, so doubt only one that a turn makes exactly so."""

    def fits(pixels: Pixels) -> bool:
        return np.array_equal(pixels[:, ::-1], np.rot90(pixels, tile.mirrors[0]))

    if len(tile.turns) == 4 and not fits(picture) and fits(np.rot90(picture)):
        warn(
            f"{quote(file)} seems to need a quarter turn: an L tile is drawn like the letter, "
            "joining up and right, and a T tile with its left and right alike"
        )
