"""What the world asks of the space that it runs in: `bounded.py` or `unbounded.py`."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.core.geometry.view import View
from gridarium.core.pictures.drawing import Picture
from gridarium.life.grid.cycles import Cycle
from gridarium.life.plane.tree import Tree
from gridarium.life.rules.rule import Rule
from gridarium.life.settings import LifeSettings
from gridarium.life.sparse import Sparse


class Space(Protocol):
    """`step` is always the world's count of steps so far. An edit starts a new history there."""

    @property
    def rule(self) -> Rule: ...
    @property
    def bounds(self) -> Bounds: ...
    def cells(self) -> NDArray[np.uint8]: ...
    def stats(self) -> dict[str, int | float]: ...
    def render(self, view: View) -> Picture: ...
    def inspect(self, x: int, y: int) -> dict[str, Any]: ...

    def as_saved(self) -> Sparse | Tree:
        """The live cells where Golly would have them."""

    def near(self, box: Bounds) -> Sparse:
        """The live cells in a box, and perhaps some just outside it."""

    def cycle(self, step: int) -> Cycle | None:
        """The cycle, if it is known that it has been entered."""

    def advance(self, step: int, limit: int, threads: int | None) -> int: ...
    def advance_watching(self, step: int, limit: int, threads: int | None) -> int: ...
    def identify(self, generation: int, cap: int | None) -> dict[str, Any]: ...

    def paint(self, step: int, xs: Indices, ys: Indices, alive: bool) -> None: ...
    def clear(self, step: int) -> None: ...
    def configure(self, step: int, rule: Rule, settings: LifeSettings) -> None: ...
    def state(self) -> dict[str, Any]: ...
