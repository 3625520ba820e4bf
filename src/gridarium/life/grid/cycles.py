"""Finding when a bounded grid first repeats, exactly and in bounded memory.

The kernel hashes every generation, and a hash that was seen before raises a suspicion. The cells
then decide: a copy runs on until it is the same again, which gives the period. Two more copies,
one period apart, replay the history from its start until they first agree, and that is where the
cycle begins. So a hash collision costs time but never gives a wrong answer.

When too many hashes have piled up, only every second one is kept from then on, then every fourth,
and so on. The cycle is still met, a few generations late, and the answer is still exact.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from gridarium.core.errors import FileError
from gridarium.core.interrupts import checkpoint
from gridarium.life.grid.bitmap import Bitmap
from gridarium.life.grid.grid import Grid

_MOST_HASHES = 2**18
_LONGEST_BATCH = 257


class Cycle(NamedTuple):
    start: NonNegativeInt
    """The first step whose grid recurs."""
    period: PositiveInt


class Watch:
    """The search for a cycle in one history. An edit, or a change of rule, starts a new one."""

    def __init__(self, origin: Callable[[], Bitmap], origin_step: int) -> None:
        """`origin()` gives the cells at `origin_step`. A soup makes them anew, to save memory."""
        self.origin, self.origin_step = origin, origin_step
        self.cycle: Cycle | None = None
        self.watched = 0
        self._seen: dict[int, int] = {}
        self._stride = 1

    def advance(self, grid: Grid, step: int, limit: int, threads: int | None) -> tuple[Grid, int]:
        """The grid up to `limit` generations after `step`, and how many; fewer if it repeats.

        `grid` is left as it is, so that Ctrl-C during a long replay loses nothing.
        """
        ahead = grid.copy()
        count = grid.slice_of(min(limit, _LONGEST_BATCH))
        hashes = ahead.trace(count, threads).tolist()
        self.watched += count
        if not self._seen:
            hashes.insert(0, grid.now.fingerprint())
        for when, fingerprint in enumerate(hashes, step + count + 1 - len(hashes)):
            earlier = self._seen.get(fingerprint, when)
            if earlier < when:
                suspect = _after(grid, when - step, threads)
                if period := _period(suspect, when - earlier, threads):
                    self.cycle = Cycle(self._first_recurring(grid, period, when, threads), period)
                    self._seen = {}
                    return suspect, when - step
            if when % self._stride == 0:
                self._seen[fingerprint] = when
        if len(self._seen) > _MOST_HASHES:
            self._stride *= 2
            self._seen = {key: when for key, when in self._seen.items() if when % self._stride == 0}
        return ahead, count

    def _first_recurring(self, like: Grid, period: int, latest: int, threads: int | None) -> int:
        """The first step at which the grid equals the one `period` later. It does by `latest`."""
        origin = self.origin()
        early = Grid(origin, origin.copy(), like.rule, like.wraps)
        late = _after(early, period, threads)
        if early.now == late.now:
            return self.origin_step
        # Once equal they stay equal: leap while they differ, and halve any leap that overshoots.
        step, leap = self.origin_step, max(1, (latest - self.origin_step) // 16)
        while step < latest:
            next_early, next_late = _after(early, leap, threads), _after(late, leap, threads)
            if next_early.now != next_late.now:
                early, late, step = next_early, next_late, step + leap
            elif leap == 1:
                return step + 1
            else:
                leap //= 2
        raise FileError("the snapshot is damaged: its first generation does not lead to its last")


def _period(grid: Grid, longest: int, threads: int | None) -> int | None:
    """After how many generations the grid is first the same again, if within `longest`."""
    target = grid.now.fingerprint()
    scout, done = grid.copy(), 0
    while done < longest:
        checkpoint()
        hashes = scout.trace(scout.slice_of(longest - done), threads)
        for period in (done + 1 + np.flatnonzero(hashes == target)).tolist():
            if _after(grid, period, threads).now == grid.now:
                return int(period)
        done += hashes.size
    return None


def _after(grid: Grid, count: int, threads: int | None) -> Grid:
    later = grid.copy()
    later.run(count, threads)
    return later
