"""The way back through a run, within a budget of memory.

Now and then a copy of the world is kept as a **keyframe**. Worlds are deterministic, so any later
step can be had by running that copy on, as far as the next edit. When there are too many keyframes,
the one that leaves the smallest gap is dropped, so they stay spread over the whole run.
"""

import copy
import time
from dataclasses import dataclass
from typing import NamedTuple

from gridarium.core.world import World
from gridarium.playground.runs.stored import Kept, footprint

_MOST_KEYFRAMES = 64
_LEAST_SECONDS_APART = 0.25
_SECONDS_APART_PER_SECOND_SPENT = 25


@dataclass
class _Stretch:
    """A part of the run without edits."""

    end: int


class _Keyframe(NamedTuple):
    step: int
    kept: Kept
    stretch: _Stretch


class Timeline:
    def __init__(self, world: World, budget: int) -> None:
        self._budget = budget
        self._keyframes: list[_Keyframe] = []
        self._stretch = _Stretch(world.steps)
        self._next_time = 0.0
        self._fits = footprint(world) <= budget // 2
        self.keep(world)

    @property
    def first(self) -> int:
        return self._keyframes[0].step if self._keyframes else self.last

    @property
    def last(self) -> int:
        return self._stretch.end

    @property
    def kept(self) -> list[Kept]:
        return [each.kept for each in self._keyframes]

    def copy(self) -> "Timeline":
        """It shares the kept worlds, which never change."""
        return copy.deepcopy(self, {id(each): each for each in self.kept})

    def set_out(self, world: World) -> None:
        """The world is about to step. If it had been wound back, what followed is given up."""
        if world.steps < self.last:
            self._drop_from(world.steps + 1)
            self._stretch = self._keyframes[-1].stretch if self._keyframes else self._stretch
            self._stretch.end = world.steps
        elif not self._keyframes or self._keyframes[-1].stretch is not self._stretch:
            self._keep_if_due(world)

    def note(self, world: World) -> None:
        """The world has stepped."""
        self._stretch.end = world.steps
        self._keep_if_due(world)

    def branch(self, world: World) -> None:
        """The world was edited, so no keyframe so far leads to it."""
        self._drop_from(world.steps)
        if self._keyframes:
            stretch = self._keyframes[-1].stretch
            stretch.end = min(stretch.end, world.steps - 1)
        self._stretch = _Stretch(world.steps)

    def _keep_if_due(self, world: World) -> None:
        if time.perf_counter() >= self._next_time or not self._keyframes:
            self.keep(world)

    def keep(self, world: World) -> None:
        if not self._fits or (self._keyframes and self._keyframes[-1].step >= world.steps):
            return
        began = time.perf_counter()
        self._keyframes.append(_Keyframe(world.steps, Kept.of(world.copy()), self._stretch))
        self._fits = self._keyframes[-1].kept.size <= self._budget // 2
        if not self._fits:
            self._keyframes.clear()
        self._thin()
        spent = time.perf_counter() - began
        self._next_time = began + max(_LEAST_SECONDS_APART, spent * _SECONDS_APART_PER_SECOND_SPENT)

    def route(self, step: int, world: World) -> tuple[World, int]:
        """A world to start from, and the step nearest to `step` that it can be run on to."""
        earlier = [each for each in self._keyframes if each.step <= step] or self._keyframes[:1]
        if not earlier:
            return world, world.steps
        start, kept, stretch = earlier[-1]
        reachable = max(start, min(step, stretch.end))
        return (world if start <= world.steps <= reachable else kept.world.copy()), reachable

    def _drop_from(self, step: int) -> None:
        self._keyframes = [each for each in self._keyframes if each.step < step]

    def _thin(self) -> None:
        frames = self._keyframes
        while (
            len(frames) > _MOST_KEYFRAMES or sum(each.kept.size for each in frames) > self._budget
        ):
            inner = range(1, len(frames) - 1)
            del frames[min(inner, key=lambda i: frames[i + 1].step - frames[i - 1].step, default=0)]
