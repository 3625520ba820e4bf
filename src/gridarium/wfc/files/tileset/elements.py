"""What the XML of a tileset says: its tiles, subsets and neighbours, each checked for mistakes.

`file` is the name of the XML file, which the messages quote.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from gridarium.core.errors import FileError, SettingError, guess, quote, suggest
from gridarium.wfc.files.tileset.symmetry import SYMMETRIES, Symmetry

_ALLOWED_CHILDREN = {
    "set": ("tiles", "neighbors", "subsets"),
    "tiles": ("tile",),
    "neighbors": ("neighbor",),
    "subsets": ("subset",),
    "subset": ("tile",),
}
_OPTIONAL_ATTRIBUTES = ("symmetry", "weight")
_MOVES = ("0", "1", "2", "3", "4", "5", "6", "7")


class Declaration(NamedTuple):
    """What a <tile> element says of its tile."""

    symmetry: Symmetry
    weight: float


Declarations = dict[str, Declaration]
"""The declaration of each tile by its name, in the order of the file."""


class OrientedTile(NamedTuple):
    name: str
    orientation: int

    def __str__(self) -> str:
        return f"{self.name} {self.orientation}"


def check_tags(file: str, parent: Element) -> None:
    """Refuse a misspelt tag, which would otherwise drop its tile or rule without a word."""
    allowed = _ALLOWED_CHILDREN.get(parent.tag)
    if allowed is None:
        return
    for child in parent:
        if child.tag not in allowed:
            raise FileError(
                f"{quote(file)}: <{parent.tag}> cannot hold {quote(child.tag)}; "
                f"{suggest(child.tag, allowed)}"
            )
        check_tags(file, child)


def has_unique_pictures(root: Element) -> bool:
    """Whether each orientation has a picture of its own, instead of a turned copy of the first."""
    return root.get("unique", "").strip().lower() in ("true", "1")


def declared_tiles(file: str, root: Element) -> Declarations:
    tiles = {}
    for element in root.iterfind("tiles/tile"):
        name = element.get("name", "").strip()
        where = f"{quote(file)}: tile {quote(name)}"
        if not name or name in tiles:
            raise FileError(f"{where}: each tile needs a name of its own")
        _check_attributes(where, element)
        tiles[name] = Declaration(_symmetry_of(where, element), _weight_of(where, element))
    if not tiles:
        raise FileError(
            f'{quote(file)} has no tiles; list them as <tiles><tile name="..."/></tiles>'
        )
    return tiles


def _check_attributes(where: str, tile: Element) -> None:
    """Refuse an attribute that looks like a slip for one of ours. Others are the user's own."""
    for attribute in tile.attrib:
        if attribute == "name" or attribute in _OPTIONAL_ATTRIBUTES:
            continue
        if advice := guess(attribute, _OPTIONAL_ATTRIBUTES):
            raise FileError(f"{where}: there is no attribute {quote(attribute)}; {advice}")


def _symmetry_of(where: str, tile: Element) -> Symmetry:
    letter = tile.get("symmetry", "X").strip()
    if letter.upper() not in SYMMETRIES:
        raise FileError(f"{where}: symmetry {quote(letter)} must be one of {' '.join(SYMMETRIES)}")
    return SYMMETRIES[letter.upper()]


def _weight_of(where: str, tile: Element) -> float:
    text = tile.get("weight", "1")
    try:
        weight = float(text)
    except ValueError:
        weight = math.nan
    if not math.isfinite(weight) or weight < 0:
        raise FileError(f"{where}: weight {quote(text)} must be a number from 0 up, like 0.5")
    return weight


def tiles_of_subset(file: str, root: Element, subset: str, declared: Declarations) -> Declarations:
    """The declared tiles that a subset lists."""
    subsets = {each.get("name", "").lower(): each for each in root.iterfind("subsets/subset")}
    element = subsets.get(subset.lower())
    if element is None:
        advice = suggest(subset, subsets)
        raise SettingError(f"{quote(file)} has no subset {quote(subset)}; {advice}")

    where = f"{quote(file)}: subset {quote(subset)}"
    names = {tile.get("name", "").strip() for tile in element.iterfind("tile")}
    if not names:
        raise FileError(f"{where} has no tiles")
    if unknown := names - declared.keys():
        raise FileError(f"{where}: {_no_such_tile(min(unknown), declared)}")
    return {name: declaration for name, declaration in declared.items() if name in names}


def written_neighbors(
    file: str, root: Element, declared: Declarations
) -> Iterator[tuple[OrientedTile, OrientedTile]]:
    """The left and right tile of each <neighbor> element."""
    for neighbor in root.iterfind("neighbors/neighbor"):
        left = _oriented_tile(file, neighbor, "left", declared)
        right = _oriented_tile(file, neighbor, "right", declared)
        yield left, right


def _oriented_tile(file: str, neighbor: Element, side: str, declared: Declarations) -> OrientedTile:
    """The tile on one side of a <neighbor>, which is written as "name" or "name k"."""
    text = neighbor.get(side, "").strip()
    if text in declared or " " not in text:  # A name may itself have a space in it.
        name = text
        move = "0"
    else:
        name, move = text.rsplit(" ", 1)
        name = name.strip()

    where = f"{quote(file)}: neighbor {side}={quote(text)}"
    if name not in declared:
        raise FileError(f"{where}: {_no_such_tile(name, declared)}")
    if move not in _MOVES:
        raise FileError(f"{where}: the number after a name must be from 0 to 7")
    return OrientedTile(name, declared[name].symmetry.orientation_after(int(move)))


def _no_such_tile(name: str, declared: Declarations) -> str:
    return f"there is no tile {quote(name)}; {suggest(name, declared)}"
