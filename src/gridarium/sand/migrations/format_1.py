"""Upgrading a snapshot of format 1 to format 2.

Format 1 holds the user's file of materials, if there was one, but not the built-in materials that
it was laid over. So those are frozen in `format_1.toml`, and the defaults of their keys here.
Neither may follow today's.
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
    Path(__file__).with_name("format_1.toml"),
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
    },
    reaction_defaults={"chance": 1, "where": "anywhere", "blast": 0},
)
_CLASSIC_NAMES = ("air", "sand", "water")

# These are the keys of format 2. Any that came later are for a later migration to supply.
_MATERIAL_KEYS = ("color", "phase", *_BUILT_INS.material_defaults)
_REACTION_KEYS = ("gives", *_BUILT_INS.reaction_defaults)


class _SettingsOfTheTable(Settings, extra="ignore"):
    """The saved settings that decide the table. A user's subclass of Sand may have any others."""

    most_cells = limits.SAND_CELLS

    classic: bool = False
    materials: Source | None = None


def from_format_1(snapshot: Snapshot) -> Upgrade:
    """Add the whole table of materials that the run had when it was saved."""
    settings = snapshot.settings(_SettingsOfTheTable)
    materials = _BUILT_INS.combined_with(settings.materials)
    if settings.classic:
        materials = materials.only(_CLASSIC_NAMES)
    return Upgrade(state=stored.with_keys(materials, _MATERIAL_KEYS, _REACTION_KEYS))
