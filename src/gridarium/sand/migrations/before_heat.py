"""Upgrading a snapshot of format 1 or 2, from before Sand had heat, to format 3.

Both hold the user's file of materials, if there was one, and format 1 lacks the built-in materials
that it was laid over. So those are frozen in `before_heat.toml`, and the defaults of their keys
here. Neither may follow today's.

The run gains today's `heat.toml` and `devices.toml`. They have no part in it until its user turns
heat on or draws a device, so they need no frozen copy while they name only materials that it has.
"""

from pathlib import Path

from gridarium.core import limits
from gridarium.core.files.source import Source
from gridarium.core.settings.model import Settings
from gridarium.core.snapshots.layout import Upgrade
from gridarium.core.snapshots.reading import Snapshot
from gridarium.sand.materials import stored
from gridarium.sand.materials.reading import BuiltIns

_BUILT_INS = BuiltIns(
    Path(__file__).with_name("before_heat.toml"),
    material_defaults={
        "density": 1000,
        "flow": 1,
        "decay": {},
        "copies": 0,
        "breaks_into": None,
        "tags": [],
        "grain": 0.08,
        "glow": None,
        "about": "",
        "repose": 45,
    },
    reaction_defaults={"chance": 1, "where": "anywhere", "blast": 0},
)
_CLASSIC_NAMES = ("air", "sand", "water")


class _SettingsOfTheTable(Settings, extra="ignore"):
    """The saved settings that decide the table. A user's subclass of Sand may have any others."""

    most_cells = limits.SAND_CELLS

    classic: bool = False
    materials: Source | None = None


def from_before_heat(snapshot: Snapshot) -> Upgrade:
    """Give the run its whole table of materials, with heat and air pressure off."""
    settings = snapshot.settings(_SettingsOfTheTable)
    materials = _BUILT_INS.combined_with(settings.materials)
    if settings.classic:
        materials = materials.only(_CLASSIC_NAMES)
    state = {"names": tuple(materials.kinds), **stored.as_state(materials)}
    state |= {"ledger": [0, 0, 0, 0], "thermometers": [None, None, None, None]}
    return Upgrade(settings={"air_pressure": False}, state=state)
