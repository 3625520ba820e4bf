"""What a sweep's runs come to for each combination. It is gathered a row at a time."""

import math

import numpy as np
from numpy.typing import NDArray

from gridarium.experiments.entries import ERROR, SETTLED, TRUE, as_number
from gridarium.experiments.table.table import Table


class Tally:
    """Counts of runs, and the mean of one column. Each array has an item for each combination."""

    def __init__(self, table: Table, y: str, has_cap: bool) -> None:
        """`table` has every run, in order. `y` is the column to average over the seeds."""
        design = table.columns.design
        size = design.combination_count
        self.failed = np.zeros(size, np.int64)
        self.capped = np.zeros(size, np.int64)
        self.averaged = np.zeros(size, np.int64)
        """The number of runs that have a value of `y`."""
        self._least = np.full(size, np.inf)
        self._most = np.full(size, -np.inf)
        self._mean = np.zeros(size)
        self._squared_gaps = np.zeros(size)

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
                self._take_in(combination, value)

    @property
    def unfinished(self) -> NDArray[np.int64]:
        """The number of runs that hit the cap or failed."""
        return self.capped + self.failed

    @property
    def means(self) -> NDArray[np.float64]:
        """The mean of `y`, which is NaN where no run has a value."""
        return np.where(self.averaged > 0, self._mean, np.nan)

    @property
    def spread(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """One standard deviation below and above each mean, but within the values seen."""
        deviations = np.sqrt(self._squared_gaps / np.maximum(self.averaged - 1, 1))
        low = np.maximum(self.means - deviations, self._least)
        high = np.minimum(self.means + deviations, self._most)
        return low, high

    def _take_in(self, combination: int, value: float) -> None:
        self._least[combination] = min(self._least[combination], value)
        self._most[combination] = max(self._most[combination], value)
        # This is Welford's method, which loses no digits to a large mean.
        self.averaged[combination] += 1
        gap_before = value - self._mean[combination]
        self._mean[combination] += gap_before / self.averaged[combination]
        gap_after = value - self._mean[combination]
        self._squared_gaps[combination] += gap_before * gap_after
