"""How the solver's cells lie over the output's."""

from typing import NamedTuple

import numpy as np

from gridarium.core.geometry.bounds import Indices


class Layout(NamedTuple):
    """How the solver's cells lie over the output's.

    Each pattern gives the output its top left cell. Unless the output wraps, patterns stop short of
    the right and bottom edges, and the last ones give the overhang too.
    """

    width: int
    height: int
    overhang: int
    periodic: bool

    @classmethod
    def of(cls, size: tuple[int, int], n: int, periodic: bool) -> "Layout":
        overhang = 0 if periodic else n - 1
        return cls(size[0] - overhang, size[1] - overhang, overhang, periodic)

    def owners(self, ys: Indices, xs: Indices) -> tuple[Indices, Indices, Indices]:
        """For cells of the output: the solver's cell, and the row and column within its pattern."""
        rows, columns = np.minimum(ys, self.height - 1), np.minimum(xs, self.width - 1)
        return rows * self.width + columns, ys - rows, xs - columns
