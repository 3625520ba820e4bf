"""Means and spreads that are gathered a value at a time, so that no value need be kept."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Moments:
    """The mean and the spread at each of some places."""

    def __init__(self, size: int) -> None:
        self.counts = np.zeros(size, np.int64)
        self._least = np.full(size, np.inf)
        self._most = np.full(size, -np.inf)
        self._mean = np.zeros(size)
        self._squared_gaps = np.zeros(size)

    def take_in(self, places: Any, values: Any) -> None:
        """Add one finite value at one place, or one at each of several different places."""
        self._least[places] = np.minimum(self._least[places], values)
        self._most[places] = np.maximum(self._most[places], values)
        # This is Welford's method, which loses no digits to a large mean.
        self.counts[places] += 1
        gap_before = values - self._mean[places]
        self._mean[places] += gap_before / self.counts[places]
        gap_after = values - self._mean[places]
        self._squared_gaps[places] += gap_before * gap_after

    @property
    def means(self) -> Floats:
        """The means, which are NaN where there has been no value."""
        return np.where(self.counts > 0, self._mean, np.nan)

    @property
    def spread(self) -> tuple[Floats, Floats]:
        """One standard deviation below and above each mean, but within the values seen."""
        deviations = np.sqrt(self._squared_gaps / np.maximum(self.counts - 1, 1))
        low = np.maximum(self.means - deviations, self._least)
        high = np.minimum(self.means + deviations, self._most)
        return low, high
