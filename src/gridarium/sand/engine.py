"""What the world asks of the rule that it runs: `classic.py` or `sandbox/`."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.pictures.drawing import Picture, Selection
from gridarium.core.snapshots.reading import Snapshot

Ids = NDArray[np.uint8]
"""The material of each cell, indexed [y, x]."""


class Engine(Protocol):
    """`step` is always the world's count of steps so far."""

    def step(self, step: int, threads: int | None) -> tuple[int, bool]:
        """Returns how many cells moved, and whether all was at rest."""

    def ids(self) -> Ids: ...

    def counts(self) -> list[int]:
        """The cells of each material."""

    def colors(self, shown: Selection, step: int) -> Picture: ...

    def inspect(self, x: int, y: int) -> dict[str, Any]: ...

    def paint(self, material: int, xs: Indices, ys: Indices, step: int) -> None: ...

    def set_reacting(self, reacting: bool) -> None: ...

    def state(self) -> dict[str, Any]:
        """What a snapshot needs besides the ids."""

    def restore(self, snapshot: Snapshot, renumbered: NDArray[np.uint8]) -> None:
        """`renumbered` gives today's id for each id in the snapshot."""
