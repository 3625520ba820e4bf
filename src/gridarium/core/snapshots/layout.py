"""The layout of a snapshot, which its writer and its reader share, and how old ones are upgraded.

A snapshot must hold all the data that decides a world's future, built-in data too, since that may
change from one release to the next. When a world needs to store more, or to store it differently:

1. Raise `FORMAT_VERSION`.
2. In that world's `_snapshot_migrations`, add a `Migration` from the version before. It supplies
   what the older snapshots lack, from a frozen copy of what their release assumed.
3. Store a snapshot of each world in the new format, in `tests/data/snapshots/`.

A world's `_restore` then reads only today's format.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, NonNegativeInt, PositiveInt

FORMAT_VERSION = 3


class Header(BaseModel, strict=True, defer_build=True):
    """The JSON member of a snapshot."""

    format: PositiveInt
    world: str
    settings: dict[str, Any]
    steps: NonNegativeInt
    state: dict[str, Any]


@dataclass(frozen=True)
class Upgrade:
    """What must be added to a snapshot of one format, or replaced in it, to make the next."""

    settings: Mapping[str, Any] = field(default_factory=dict)
    """For a new setting whose default is not how the older release behaved: the value that is."""
    state: Mapping[str, Any] = field(default_factory=dict)
    """Arrays, bytes and plain values, as today's `_state` would give them."""
