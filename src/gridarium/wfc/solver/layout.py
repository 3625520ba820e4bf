"""How the solver's cells, each of which holds a pattern, lie over the cells of the output."""

from typing import NamedTuple, Self

import numpy as np

from gridarium.core.geometry.bounds import Indices


class Layout(NamedTuple):
    """The solver's grid.

    Each of its cells gives the output one cell: the top left tile of its pattern. Unless the output
    wraps, a pattern must lie wholly within it, so the solver's grid stops short of the right and
    bottom edges. The output's cells beyond are the *overhang*, which the last patterns fill too.
    """

    width: int
    height: int
    overhang: int
    periodic: bool

    @classmethod
    def of(cls, output_size: tuple[int, int], n: int, periodic: bool) -> Self:
        width, height = output_size
        overhang = 0 if periodic else n - 1
        return cls(width - overhang, height - overhang, overhang, periodic)

    @property
    def cell_count(self) -> int:
        return self.width * self.height

    @property
    def output_size(self) -> tuple[int, int]:
        return self.width + self.overhang, self.height + self.overhang

    def owners(self, ys: Indices, xs: Indices) -> tuple[Indices, Indices, Indices]:
        """The solver's cell that decides each output cell, and the y and x within its pattern."""
        rows = np.minimum(ys, self.height - 1)
        columns = np.minimum(xs, self.width - 1)
        cells = (rows * self.width) + columns
        return cells, ys - rows, xs - columns
