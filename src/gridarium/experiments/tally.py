"""What a sweep's runs come to, for each combination: gathered a row at a time."""

import math

import numpy as np
from numpy.typing import NDArray

from gridarium.experiments.design import Design
from gridarium.experiments.entries import as_number
from gridarium.experiments.table import ERROR, Table


class Tally:
    def __init__(self, table: Table, design: Design, y: str, has_cap: bool) -> None:
        """`y` is the column to average over the seeds."""
        combinations = design.count // design.seeds
        self.runs = 0
        self.failed, self.capped, self.counted = np.zeros((3, combinations), np.int64)
        self._mean, self._squares = np.zeros((2, combinations))
        self.least, self.most = np.full(combinations, np.inf), np.full(combinations, -np.inf)
        for row in table.rows(only_final=True):
            self.runs += 1
            where = table.run_of(row) // design.seeds
            if row[ERROR]:
                self.failed[where] += 1
                continue
            self.capped[where] += has_cap and row["settled"] != "true"
            value = as_number(row.get(y, ""))
            if value is not None and math.isfinite(value):
                self.least[where] = min(self.least[where], value)
                self.most[where] = max(self.most[where], value)
                # Welford's method, which loses no digits to a large mean.
                self.counted[where] += 1
                gap = value - self._mean[where]
                self._mean[where] += gap / self.counted[where]
                self._squares[where] += gap * (value - self._mean[where])

    @property
    def means(self) -> NDArray[np.float64]:
        return np.where(self.counted > 0, self._mean, np.nan)

    @property
    def spread(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """One standard deviation below and above each mean, but within the values seen."""
        deviations = np.sqrt(self._squares / np.maximum(self.counted - 1, 1))
        means = self.means
        return np.maximum(means - deviations, self.least), np.minimum(means + deviations, self.most)
