"""Tiles, weights and neighbours as plain data: from Python, or the same as a JSON file."""

import json
from collections.abc import Iterable, Mapping
from enum import Enum
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from gridarium.core.errors import SettingError, quote, suggest
from gridarium.core.parsing.colors import WrittenColor
from gridarium.core.parsing.validation import first_mistake
from gridarium.wfc.model.model import Model, Tiles, check_tile_count, from_pairs, made_up_color

_Direction = Literal["right", "down", "left", "up"]
_Weight = Annotated[float, Field(ge=0)]


class _Rules(BaseModel, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True):
    tiles: Annotated[list[str], Field(min_length=1)]
    neighbors: dict[_Direction, dict[str, list[str]] | list[tuple[str, str]]]
    weights: dict[str, _Weight] | list[_Weight] = {}
    colors: dict[str, WrittenColor] = {}


def as_json(**rules: Any) -> bytes:
    def plain(value: Any) -> Any:
        if isinstance(value, Enum):
            return value.value
        if isinstance(value, Mapping):
            return {str(plain(key)): plain(item) for key, item in value.items()}
        if isinstance(value, Iterable) and not isinstance(value, str):
            return [plain(item) for item in value]
        return value.item() if isinstance(value, np.generic) else value

    given = {key: plain(value) for key, value in rules.items() if value is not None}
    return json.dumps(given, default=str).encode()


def read_rules(content: bytes, name: str) -> Model:
    try:
        rules = _Rules.model_validate_json(content.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        mistake = first_mistake(error, _Rules)
        where = f"{quote(name)}: {quote(mistake.path)}" if mistake.keys else quote(name)
        raise SettingError(f"{where}: {mistake.reason}") from None
    check_tile_count(len(rules.tiles), quote(name))
    numbers = {tile: number for number, tile in enumerate(rules.tiles)}
    if len(numbers) < len(rules.tiles) or any(not tile.strip("? ") for tile in numbers):
        raise SettingError(f"{quote(name)}: each tile needs a name of its own")

    weights = rules.weights
    if isinstance(weights, list):
        if len(weights) != len(numbers):
            raise SettingError(f"{quote(name)} has {len(numbers)} tiles but {len(weights)} weights")
        weights = dict(zip(numbers, weights, strict=True))
    across, down = _axis(rules, name, "right", "left"), _axis(rules, name, "down", "up")
    for tile in sorted({*weights, *rules.colors, *(one for pair in across | down for one in pair)}):
        if tile not in numbers:
            raise SettingError(
                f"{quote(name)}: there is no tile {quote(tile)}; {suggest(tile, numbers)}"
            )

    colors = [
        (*rules.colors[tile], 255) if tile in rules.colors else made_up_color(number)
        for tile, number in numbers.items()
    ]
    tiles = Tiles.numbered(rules.tiles, np.array(colors, np.uint8).reshape(-1, 1, 1, 4))
    pairs = (np.array([(numbers[a], numbers[b]) for a, b in axis]) for axis in (across, down))
    return from_pairs("tileset", tiles, [weights.get(tile, 1) for tile in numbers], *pairs)


def _axis(rules: _Rules, name: str, forwards: _Direction, back: _Direction) -> set[tuple[str, str]]:
    """Either direction says it all. If both are given they must agree."""

    def pairs(direction: _Direction) -> set[tuple[str, str]]:
        given = rules.neighbors.get(direction, [])
        if isinstance(given, dict):
            return {(tile, other) for tile, others in given.items() for other in others}
        return set(given)

    if not {forwards, back} & set(rules.neighbors):
        raise SettingError(f"{quote(name)}: neighbors needs {forwards!r} or {back!r}")
    ahead, behind = pairs(forwards), {pair[::-1] for pair in pairs(back)}
    if {forwards, back} <= set(rules.neighbors) and ahead != behind:
        one, other = min(ahead ^ behind)
        raise SettingError(
            f"{quote(name)}: {forwards!r} and {back!r} disagree on whether {quote(other)} may be "
            f"{forwards} from {quote(one)}; mend that, or give only one of the two"
        )
    return ahead | behind
