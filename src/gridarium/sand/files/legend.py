"""A *legend* says which material each id in some saved cells stands for.

Ids depend on the materials file and on the classic rule. With a legend, a cell keeps its material
in a world that numbers them otherwise.
"""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from gridarium.core import limits
from gridarium.core.errors import FileError, quote, warn
from gridarium.core.files.toml import NAME_PATTERN
from gridarium.core.parsing.colors import WrittenColor
from gridarium.sand import classic
from gridarium.sand.engine import Ids
from gridarium.sand.materials.reading import read_materials
from gridarium.sand.materials.table import Materials, Phase, Share
from gridarium.sand.sandbox.cell import AIR

GIVE_THE_MATERIALS = (
    "give the materials file that it was saved with, or in the playground open that file first"
)
_MOST_LISTED = 6
_ID_COUNT = 256


class Entry(BaseModel, allow_inf_nan=False, defer_build=True):
    """What is saved of one material: enough to know it again, and to know its shades."""

    name: Annotated[str, Field(pattern=f"^{NAME_PATTERN}$")]
    color: WrittenColor
    phase: Phase
    grain: Share
    glow: WrittenColor | None = None


Legend = dict[Annotated[int, Field(ge=0, lt=limits.MATERIALS)], Entry]


def ids_in(cells: Ids) -> list[int]:
    """The ids that occur in some cells."""
    occurs = np.zeros(_ID_COUNT, np.bool_)
    occurs[cells] = True
    return np.flatnonzero(occurs).tolist()


def legend_of(cells: Ids, materials: Materials) -> Legend:
    """The legend of those materials that occur in the cells."""
    kinds = list(materials.kinds.items())
    legend = {}
    for number in ids_in(cells):
        name, kind = kinds[number]
        legend[number] = Entry(name=name, **dict(kind))
    return legend


def renumbered(cells: Ids, legend: Legend, materials: Materials) -> tuple[Ids, list[str]]:
    """The cells with the ids of `materials`, and the names of those that had to become air.

    A material is known by its name, or if it has been renamed, by its colour. The classic rule has
    so few materials that it takes the others by their phase, as it does in a built-in scene.
    """
    new_ids = np.full(_ID_COUNT, AIR, np.uint8)
    unknown = {}
    for number in ids_in(cells):
        entry = legend[number]
        new_id = _id_of(entry, materials)
        if new_id is None:
            unknown[number] = entry
        else:
            new_ids[number] = new_id

    if unknown and tuple(materials.kinds) == classic.NAMES:
        for number, entry in unknown.items():
            new_ids[number] = classic.ID_OF_PHASE[entry.phase]
        changes = [f"{unknown[n].name} became {classic.NAMES[new_ids[n]]}" for n in unknown]
        warn(f"the classic rule has only air, sand and water, so {listed(changes)}")
        return new_ids[cells], []
    return new_ids[cells], [entry.name for entry in unknown.values()]


def with_ids_of(materials: Materials, cells: Ids, legend: Legend, name: str) -> Ids:
    """Like `renumbered`, but a material that is missing is an error."""
    cells, unknown = renumbered(cells, legend, materials)
    if unknown:
        raise FileError(
            f"{quote(name)} has {listed(unknown)}, which the materials here lack; "
            f"{GIVE_THE_MATERIALS}"
        )
    return cells


def _id_of(entry: Entry, materials: Materials) -> int | None:
    """The id of a saved material. A device and a user's material may have the same name."""
    built_in = read_materials(None)
    if entry.name in materials.devices and entry.color == built_in.kinds[entry.name].color:
        is_users_own = materials.kinds[entry.name].color == entry.color
        return materials.ids[entry.name if is_users_own else materials.devices[entry.name]]
    if entry.name in materials.kinds and entry.name not in materials.devices.values():
        return materials.ids[entry.name]
    return materials.colors.index(entry.color) if entry.color in materials.colors else None


def listed(items: list[str]) -> str:
    """The first few items, for a message."""
    first_few = ", ".join(items[:_MOST_LISTED])
    return f"{first_few} and more" if len(items) > _MOST_LISTED else first_few
