"""The clock of a running world, which says when its next steps are due."""

import math
import time

_FRAMES_PER_SECOND = 60
_MOST_SECONDS_OWED = 0.1
"""A world that cannot keep up never has more than this to make good."""
_SECONDS_EARLY = 0.75 / _FRAMES_PER_SECOND
"""The page asks for a frame as it paints one. A stride that is nearly due must not miss that."""


class Pace:
    """A rate in steps per second, kept by taking a *stride* of steps at regular times.

    A stride is about one frame's worth of steps. It is a power of two, which suits every engine.
    """

    def __init__(self, rate: float) -> None:
        self.rate = rate
        doublings = max(0, round(math.log2(rate / _FRAMES_PER_SECOND)))
        self.stride: int = 2**doublings
        self._seconds_per_stride = self.stride / rate
        self._due_at: float = time.perf_counter() + self._seconds_per_stride

    def seconds_until_due(self) -> float:
        """How long it is until the next stride may be taken, which is 0 if it may be now."""
        return max(0.0, self._due_at - _SECONDS_EARLY - time.perf_counter())

    @property
    def is_behind(self) -> bool:
        """Whether the next stride is already late."""
        return time.perf_counter() > self._due_at

    def note_stride(self) -> None:
        """Set the time of the next stride, now that one has been taken."""
        on_schedule = self._due_at + self._seconds_per_stride
        earliest = time.perf_counter() - _MOST_SECONDS_OWED
        self._due_at = max(on_schedule, earliest)
