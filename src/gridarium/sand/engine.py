"""What the Sand world asks of its engine, which is either `classic.py` or `sandbox/`."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.pictures.drawing import Picture, Selection
from gridarium.core.snapshots.reading import Snapshot

Ids = NDArray[np.uint8]
"""The material of each cell, indexed [y, x]."""


class StepResult(NamedTuple):
    """What an engine reports about one step."""

    moves: int
    """How many cells moved."""
    was_at_rest: bool
    """Whether nothing could move or react, so that no later step would change anything."""


class Conditions(Protocol):
    """The settings that an engine reads."""

    @property
    def seed(self) -> int | None: ...
    @property
    def reactions(self) -> bool: ...
    @property
    def heat(self) -> bool | None: ...
    @property
    def room_temperature(self) -> float: ...
    @property
    def air_conducts(self) -> bool: ...
    @property
    def air_pressure(self) -> bool: ...


class Engine(Protocol):
    """A grid of materials, and the rule that moves them.

    An engine keeps no time. Where a method takes `step`, that is the world's count of steps so
    far, which decides the random numbers.
    """

    def step(self, step: int, threads: int | None) -> StepResult:
        """Take one step, on this many threads or on as many as suit the work."""

    def ids(self) -> Ids:
        """A copy of the cells."""

    def counts(self) -> list[int]:
        """The number of cells of each material, by its id."""

    def colors(self, shown: Selection, step: int) -> Picture:
        """A pixel for each of the selected cells."""

    def inspect(self, x: int, y: int) -> dict[str, Any]:
        """The facts about one cell that a user may ask for."""

    def paint(self, material: int, xs: Indices, ys: Indices, step: int) -> None:
        """Put a material into these cells."""

    def clear(self) -> None:
        """Turn every cell to air."""

    def configure(self, settings: Conditions) -> None:
        """Take on settings in which only live ones differ."""

    def state(self) -> dict[str, Any]:
        """What a snapshot must hold besides the ids and the table of materials."""

    def restore(self, snapshot: Snapshot) -> None:
        """Check and take on what `state` gave, in an engine just made from the saved ids."""
