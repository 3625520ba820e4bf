"""When steps fall due."""

import math
import time

_FRAMES_PER_SECOND = 60
_MOST_SECONDS_OWED = 0.1
# The page asks for a frame as it paints one. A stride that is nearly due must not miss that paint.
_SECONDS_EARLY = 0.75 / _FRAMES_PER_SECOND


class Pace:
    """Steps come in strides of a power of two, one to a frame, which suits every engine."""

    def __init__(self, rate: float) -> None:
        self.rate = rate
        self.stride: int = 2 ** max(0, round(math.log2(rate / _FRAMES_PER_SECOND)))
        self._period = self.stride / rate
        self._due: float = time.perf_counter() + self._period

    def seconds_until_due(self) -> float:
        return max(0.0, self._due - _SECONDS_EARLY - time.perf_counter())

    @property
    def is_behind(self) -> bool:
        return time.perf_counter() > self._due

    def paid(self) -> None:
        """A stride was taken. A world that cannot keep up is let off its debt."""
        self._due = max(self._due + self._period, time.perf_counter() - _MOST_SECONDS_OWED)
