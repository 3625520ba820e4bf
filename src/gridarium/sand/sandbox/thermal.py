"""What the materials do with heat, as arrays that kernels can read. `heat/` explains the terms."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.sand.engine import Conditions
from gridarium.sand.materials.table import AIR_NAME, Change, Material, Materials
from gridarium.sand.sandbox.cell import EDGE

UNITS_PER_JOULE = 50_000

# These are the two ends of a material's range.
COOLING, WARMING = range(2)

_LEAST_LATENT = 0.05
"""Every change takes this many joules, so that a cell is seen to reach its point before it goes."""
_LEAST_CONDUCTANCE = 8
"""With less, heat could rise through a fluid in which none is conducted, and so while it slept."""

_TRAITS = np.dtype(
    [
        ("capacity", np.int64),  # units for each kelvin
        ("base", np.int64),  # the energy of a cell whose heat is 0
        ("fresh", np.int64),  # the heat of a cell that has just been drawn
        ("power", np.int64),
        ("thermostat", np.float64),
        ("kelvins_per_unit", np.float32),
        ("lowest", np.float32),  # the ends of its range, in kelvins above the room
        ("highest", np.float32),
        ("conductance", np.float32),  # units a step for each kelvin
        ("has_own_temperature", np.bool_),
        ("is_held", np.bool_),  # at room temperature
        ("is_restless", np.bool_),  # even with a heat of 0, it has something to do
        ("is_sensitive", np.bool_),  # it is in a reaction that needs a temperature
        ("needs_tending", np.bool_),  # it is sensitive, or has power
    ],
    align=True,
)
_END = np.dtype(
    [
        ("reached", np.int64),  # the heat at which a cell gets to this end
        ("paid", np.int64),  # the heat at which it has also paid the latent heat
        ("into", np.int64),  # its own id, if the end is only that of the scale
        ("leaves", np.int64),
        ("restart", np.int64),  # the heat with which `into` then begins
    ]
)


class Thermal(NamedTuple):
    """All that kernels know of heat."""

    traits: NDArray[np.void]
    """A record of `_TRAITS` for each material."""
    ends: NDArray[np.void]
    """A record of `_END` for [material, `COOLING` or `WARMING`]."""
    room: float
    is_on: bool
    """While heat is off, the books count every cell as having its `fresh` heat."""


def in_units(joules: float) -> int:
    return round(joules * UNITS_PER_JOULE)


def tabulate_heat(
    materials: Materials, settings: Conditions, sensitive: Collection[str]
) -> Thermal:
    """The tables for these settings. `sensitive` are the materials whose reactions feel heat."""
    room = float(settings.room_temperature)
    thermal = Thermal(
        traits=np.zeros(EDGE + 1, _TRAITS),
        ends=np.zeros((EDGE + 1, 2), _END),
        room=room,
        is_on=bool(settings.heat),
    )
    thermal.traits[EDGE]["lowest"] = -np.inf
    thermal.traits[EDGE]["highest"] = np.inf

    bases = _bases(materials, room)
    for material, (name, kind) in enumerate(materials.kinds.items()):
        ends = thermal.ends[material]
        for end in (COOLING, WARMING):
            ends[end] = _end(materials, name, end, room, may_change=settings.reactions)
        lowest, highest = ends["reached"].tolist()

        traits = thermal.traits[material]
        capacity = in_units(kind.capacity)
        traits["capacity"] = capacity
        traits["base"] = bases[name]
        start = room if kind.temperature is None else kind.temperature
        traits["fresh"] = min(max(_heat_at(kind, start, room), lowest), highest)
        traits["power"] = in_units(kind.power)
        traits["thermostat"] = _thermostat(kind)

        traits["kelvins_per_unit"] = 1 / capacity
        traits["lowest"] = lowest / capacity
        traits["highest"] = highest / capacity
        if kind.conductivity > 0:
            traits["conductance"] = max(in_units(kind.conductivity), _LEAST_CONDUCTANCE)

        is_held = name == AIR_NAME and not settings.air_conducts
        traits["is_held"] = is_held
        traits["has_own_temperature"] = kind.temperature is not None or is_held
        traits["is_restless"] = kind.power != 0 or not lowest < 0 < highest
        traits["is_sensitive"] = name in sensitive and not is_held
        traits["needs_tending"] = kind.power != 0 or traits["is_sensitive"]
    return thermal


def _heat_at(kind: Material, temperature: float, room: float) -> int:
    return round(in_units(kind.capacity) * (temperature - room))


def _thermostat(kind: Material) -> float:
    if kind.thermostat is not None:
        return kind.thermostat
    return limits.HOTTEST if kind.power > 0 else limits.COLDEST


def _end(
    materials: Materials, name: str, end: int, room: float, may_change: bool = True
) -> tuple[int, int, int, int, int]:
    """The record of one end of a material's range."""
    ids = materials.ids
    kind = materials.kinds[name]
    change = _change_at(kind, end)
    if change is None or not may_change:
        limit = _heat_at(kind, limits.HOTTEST if end == WARMING else limits.COLDEST, room)
        return limit, limit, ids[name], ids[name], limit

    reached = _heat_at(kind, change.at, room)
    latent = in_units(max(change.latent, _LEAST_LATENT))
    paid = reached + latent if end == WARMING else reached - latent
    product = materials.kinds[change.into]
    temperature = change.at
    if change is kind.ignites and product.temperature is not None:
        temperature = product.temperature
    restart = _heat_at(product, temperature, room)
    return reached, paid, ids[change.into], ids[change.leaves or change.into], restart


def _change_at(kind: Material, end: int) -> Change | None:
    return kind.on_warming if end == WARMING else kind.on_cooling


def _bases(materials: Materials, room: float) -> dict[str, int]:
    """The energy of a cell of each material when its heat is 0.

    The first of a family, such as water among ice and steam, has no energy at 0 °C. The others
    follow from it, so that melting, boiling and their reverses leave a cell's energy as it was.
    """
    rises: dict[str, list[tuple[str, int]]] = {name: [] for name in materials.kinds}
    for name, product, rise in _changes_of_phase(materials, room):
        rises[name].append((product, rise))
        rises[product].append((name, -rise))

    bases: dict[str, int] = {}
    for first, kind in materials.kinds.items():
        if first in bases:
            continue
        bases[first] = -_heat_at(kind, 0, room)
        family = [first]
        for member in family:  # The list grows as relatives are found.
            for relative, rise in rises[member]:
                if relative not in bases:
                    bases[relative] = bases[member] + rise
                    family.append(relative)
    return bases


def _changes_of_phase(materials: Materials, room: float) -> Iterator[tuple[str, str, int]]:
    """Each material that changes other than by burning, its product, and the rise in the base."""
    for name, kind in materials.kinds.items():
        for end in (COOLING, WARMING):
            change = _change_at(kind, end)
            if change and change is not kind.ignites:
                _, paid, _, _, restart = _end(materials, name, end, room)
                yield name, change.into, paid - restart
