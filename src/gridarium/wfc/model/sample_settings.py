"""The settings that decide how a sample is read, and which of them each kind takes."""

from itertools import zip_longest
from typing import Any, NamedTuple

from gridarium.core.errors import SettingError, quote
from gridarium.wfc.model.model import Model


class Reading(NamedTuple):
    """None leaves one to the kind of sample."""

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


def unused_by(model: Model) -> tuple[str, ...]:
    """Those that could not be changed without a refusal."""
    is_tileset, is_tiled = model.kind == "tileset", model.tiles.tiled is not None
    applies = {
        **dict.fromkeys(("n", "periodic_input", "ground"), not is_tileset),
        "symmetry": model.kind == "picture",
        "tile_size": not (is_tileset or is_tiled),
        "subset": is_tileset,
        "layer": is_tiled,
    }
    return tuple(name for name, does in applies.items() if not does)
