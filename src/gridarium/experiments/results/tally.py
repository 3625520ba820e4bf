"""What a sweep's runs come to for each combination. It is gathered a row at a time."""

import math

import numpy as np
from numpy.typing import NDArray

from gridarium.experiments.entries import ERROR, SETTLED, TRUE, as_number
from gridarium.experiments.results.moments import Floats, Moments
from gridarium.experiments.table.table import Table


class Tally:
    """Counts of runs, and the mean of one column. Each array has an item for each combination."""

    def __init__(self, table: Table, y: str, has_cap: bool) -> None:
        """`table` has every run, in order. `y` is the column to average over the seeds."""
        design = table.columns.design
        size = design.combination_count
        self.failed = np.zeros(size, np.int64)
        self.capped = np.zeros(size, np.int64)
        self._moments = Moments(size)

        final_rows = filter(table.columns.is_final, table.rows())
        for run, row in enumerate(final_rows):
            combination = run // design.seed_count
            if row[ERROR]:
                self.failed[combination] += 1
                continue
            if has_cap and row[SETTLED] != TRUE:
                self.capped[combination] += 1
            value = as_number(row.get(y, ""))
            if value is not None and math.isfinite(value):
                self._moments.take_in(combination, value)

    @property
    def unfinished(self) -> NDArray[np.int64]:
        """The number of runs that hit the cap or failed."""
        return self.capped + self.failed

    @property
    def averaged(self) -> NDArray[np.int64]:
        """The number of runs that have a value of `y`."""
        return self._moments.counts

    @property
    def means(self) -> Floats:
        """The mean of `y`, which is NaN where no run has a value."""
        return self._moments.means

    @property
    def spread(self) -> tuple[Floats, Floats]:
        return self._moments.spread
