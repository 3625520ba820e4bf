"""Plain rules: tiles, weights and neighbours as JSON.

Rules that are given in Python are written as JSON too, so that one reader checks both, and so that
a snapshot can hold them as it would a file.
"""

import codecs
import json
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from gridarium.core.errors import SettingError, quote, suggest
from gridarium.core.files.arrays import plain
from gridarium.core.geometry.bounds import Indices
from gridarium.core.parsing.colors import WrittenColor
from gridarium.core.parsing.validation import first_mistake
from gridarium.wfc.model.from_pairs import from_pairs
from gridarium.wfc.model.model import Model
from gridarium.wfc.model.tiles import (
    OPAQUE,
    Tiles,
    check_tile_count,
    made_up_color,
    one_pixel_pictures,
)

_Direction = Literal["right", "down", "left", "up"]
_Weight = Annotated[float, Field(ge=0)]
_Pair = tuple[str, str]


class _Rules(BaseModel, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True):
    """The form of the JSON file."""

    tiles: Annotated[list[str], Field(min_length=1)]
    neighbors: dict[_Direction, dict[str, list[str]] | list[_Pair]]
    weights: dict[str, _Weight] | list[_Weight] = {}
    colors: dict[str, WrittenColor] = {}


def rules_as_json(**parts: Any) -> bytes:
    """The file that holds these parts of the rules. A part that is None is left out."""
    document = {name: _as_json_value(part) for name, part in parts.items() if part is not None}
    return json.dumps(document, default=str).encode()


def _as_json_value(value: Any) -> Any:
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return {str(_as_json_value(key)): _as_json_value(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_as_json_value(item) for item in value]
    return plain(value)


def read_rules(content: bytes, name: str) -> Model:
    rules = _parsed(content, name)
    numbers = _tile_numbers(rules, name)
    weights = _weights_by_tile(rules, name)
    across = _pairs_along_axis(rules, name, "right", "left")
    down = _pairs_along_axis(rules, name, "down", "up")

    mentioned = {tile for pair in across | down for tile in pair}
    mentioned.update(weights, rules.colors)
    if unknown := mentioned - numbers.keys():
        tile = min(unknown)
        advice = suggest(tile, numbers)
        raise SettingError(f"{quote(name)}: there is no tile {quote(tile)}; {advice}")

    return from_pairs(
        "tileset",
        _colored_tiles(rules),
        [weights.get(tile, 1) for tile in rules.tiles],
        _as_numbers(across, numbers),
        _as_numbers(down, numbers),
    )


def _parsed(content: bytes, name: str) -> _Rules:
    try:
        return _Rules.model_validate_json(content.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        mistake = first_mistake(error, _Rules)
        where = quote(name)
        if mistake.keys:
            where += f": {quote(mistake.path)}"
        raise SettingError(f"{where}: {mistake.reason}") from None


def _tile_numbers(rules: _Rules, name: str) -> dict[str, int]:
    check_tile_count(name, len(rules.tiles))
    numbers = {tile: number for number, tile in enumerate(rules.tiles)}
    has_repeats = len(numbers) < len(rules.tiles)
    has_blanks = any(not tile.strip("? ") for tile in numbers)  # In a text map, ? is an open cell.
    if has_repeats or has_blanks:
        raise SettingError(f"{quote(name)}: each tile needs a name of its own")
    return numbers


def _weights_by_tile(rules: _Rules, name: str) -> dict[str, float]:
    if isinstance(rules.weights, dict):
        return rules.weights
    if len(rules.weights) != len(rules.tiles):
        raise SettingError(
            f"{quote(name)} has {len(rules.tiles)} tiles but {len(rules.weights)} weights"
        )
    return dict(zip(rules.tiles, rules.weights, strict=True))


def _pairs_along_axis(
    rules: _Rules, name: str, forwards: _Direction, backwards: _Direction
) -> set[_Pair]:
    """The pairs whose second tile may lie `forwards` from the first.

    Either direction is enough to give them all. If both are given, they must agree.
    """
    has_forwards = forwards in rules.neighbors
    has_backwards = backwards in rules.neighbors
    if not has_forwards and not has_backwards:
        raise SettingError(f"{quote(name)}: neighbors needs {forwards!r} or {backwards!r}")

    said_forwards = _pairs_towards(rules, forwards)
    said_backwards = {(first, second) for second, first in _pairs_towards(rules, backwards)}
    if has_forwards and has_backwards and said_forwards != said_backwards:
        first, second = min(said_forwards.symmetric_difference(said_backwards))
        raise SettingError(
            f"{quote(name)}: {forwards!r} and {backwards!r} disagree on whether {quote(second)} "
            f"may be {forwards} from {quote(first)}; mend that, or give only one of the two"
        )
    return said_forwards | said_backwards


def _pairs_towards(rules: _Rules, direction: _Direction) -> set[_Pair]:
    """Each (tile, neighbour) that is written under one direction, in either of its forms."""
    written = rules.neighbors.get(direction, [])
    if isinstance(written, dict):
        return {(tile, neighbor) for tile, neighbors in written.items() for neighbor in neighbors}
    return set(written)


def _as_numbers(pairs: set[_Pair], numbers: dict[str, int]) -> Indices:
    return np.array([(numbers[first], numbers[second]) for first, second in pairs], np.int64)


def _colored_tiles(rules: _Rules) -> Tiles:
    colors = []
    for number, tile in enumerate(rules.tiles):
        if tile in rules.colors:
            colors.append((*rules.colors[tile], OPAQUE))
        else:
            colors.append(made_up_color(number))
    return Tiles.numbered(rules.tiles, one_pixel_pictures(colors))
