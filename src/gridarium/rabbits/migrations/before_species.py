"""Upgrading a snapshot of format 1 or 2, from before there were other species, to format 3.

Its settings have the numbers that could be changed then, and the rest are frozen here. It did not
record who was born to whom, so its animals get new ids, and have no known parents.
"""

from typing import Any

import numpy as np

from gridarium.core import limits
from gridarium.core.settings.model import Settings
from gridarium.core.snapshots.layout import Upgrade
from gridarium.core.snapshots.reading import Snapshot

_FEMALE_SHIFT = 28
_NO_PARENT = -1

_RABBIT = {
    "plural": "rabbits",
    "color": [255, 255, 255],
    "shape": "rabbit",
    "eats": ["grass"],
    "flees": ["fox"],
    "burrows": True,
    "inherits": {},
    "pairs": 1,
    "arrives": 1,
    "waits_for": 0,
    "youth": 1,
    "fertile": 8,
    "old": 10,
    "health": 2,
    "sight": 1,
    "speed": 1,
    "meal": 1,
    "hunger": True,
    "litter_gap": 1,
    "litter_pairs": 1,
    "litter_range": None,
}
_FOX = _RABBIT | {
    "plural": "foxes",
    "color": [255, 122, 20],
    "shape": "fox",
    "eats": ["rabbit"],
    "flees": [],
    "burrows": False,
    "pairs": 0,
    "youth": 7,
    "fertile": 10,
    "old": 5,
    "sight": 2,
    "speed": 2,
    "litter_gap": 2,
}


class _SettingsOfTheField(Settings, extra="ignore"):
    """Of the saved settings, only the size is needed here."""

    most_cells = limits.RABBITS_CELLS


def from_before_species(snapshot: Snapshot) -> Upgrade:
    size = snapshot.settings(_SettingsOfTheField).size
    if size is None:
        raise snapshot.damaged("it has no size")
    width, height = size
    state: dict[str, Any] = {
        "species": {"rabbit": _RABBIT, "fox": _FOX},
        "terrain": np.zeros((height, width), np.uint8),
        "arrived": ["fox"] if snapshot.value("foxes_have_arrived", bool) else [],
        "awaited": [],
        "foxes_are_invited": False,
    }
    next_id = 1
    for plural in ("rabbits", "foxes"):
        slots = snapshot.array(plural, (height, width, 2), np.int32)
        sexes = (slots[slots != 0] >> _FEMALE_SHIFT) & 1
        # Each counts as one of a pair of its own, in which the female has the later id.
        state[f"{plural}.ids"] = next_id + (2 * np.arange(sexes.size, dtype=np.int64)) + sexes
        state[f"{plural}.parents"] = np.full((sexes.size, 2), _NO_PARENT, np.int64)
        state[f"{plural}.genes"] = np.zeros((sexes.size, 0), np.float32)
        next_id += 2 * sexes.size
    return Upgrade(state=state | {"next_id": next_id})
