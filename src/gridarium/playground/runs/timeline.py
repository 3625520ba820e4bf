"""The way back through the steps of one run, within a budget of memory.

Now and then a copy of the world is stored as a *keyframe*. Worlds are deterministic, so a later
step can be had by running that copy on, though only to the end of its *stretch*: the part of the
run between two edits. When there are too many keyframes, the one that leaves the smallest gap is
dropped, so they stay spread over the whole run.
"""

import copy
import time
from dataclasses import dataclass
from typing import NamedTuple

from gridarium.core.world import World
from gridarium.playground.runs.stored import StoredWorld, footprint

_MOST_KEYFRAMES = 64
_LEAST_SECONDS_APART = 0.25
_SECONDS_APART_PER_SECOND_SPENT = 25
"""A world that is slow to copy gets fewer keyframes, so that they take little of its time."""


@dataclass
class _Stretch:
    """A part of the run without edits. All the keyframes within it share this one object."""

    last_step: int


class _Keyframe(NamedTuple):
    step: int
    stored: StoredWorld
    stretch: _Stretch


class Timeline:
    """The keyframes of a run. Its owner tells it whenever the world steps or is edited."""

    def __init__(self, world: World, budget: int) -> None:
        self._budget = budget
        self._keyframes: list[_Keyframe] = []
        self._stretch = _Stretch(world.steps)
        self._next_keyframe_at = 0.0
        self._world_fits = self._has_room_for_two(footprint(world))
        self.store(world)

    @property
    def first(self) -> int:
        """The earliest step that can be gone back to."""
        return self._keyframes[0].step if self._keyframes else self.last

    @property
    def last(self) -> int:
        """The latest step that the run has reached."""
        return self._stretch.last_step

    @property
    def stored_worlds(self) -> list[StoredWorld]:
        """The keyframes' worlds, from the earliest to the latest."""
        return [keyframe.stored for keyframe in self._keyframes]

    def copy(self) -> "Timeline":
        """An independent twin. It shares the stored worlds, since they never change."""
        not_to_copy = {id(stored): stored for stored in self.stored_worlds}
        return copy.deepcopy(self, not_to_copy)

    # Following the run

    def before_stepping(self, world: World) -> None:
        """Note that the world will step. If it was wound back, what followed is given up."""
        if world.steps < self.last:
            self._drop_from(world.steps + 1)
            if self._keyframes:
                self._stretch = self._keyframes[-1].stretch
            self._stretch.last_step = world.steps
        elif not self._stretch_has_a_keyframe():
            self._store_if_due(world)

    def after_stepping(self, world: World) -> None:
        """Note that the run has reached the world's step."""
        self._stretch.last_step = world.steps
        self._store_if_due(world)

    def after_edit(self, world: World) -> None:
        """Begin a new stretch, since no keyframe so far leads to the edited world."""
        self._drop_from(world.steps)
        if self._keyframes:
            earlier = self._keyframes[-1].stretch
            earlier.last_step = min(earlier.last_step, world.steps - 1)
        self._stretch = _Stretch(world.steps)

    def store(self, world: World) -> None:
        """Make a keyframe of the world, unless it is too large or there is one as late already."""
        if not self._world_fits:
            return
        if self._keyframes and self._keyframes[-1].step >= world.steps:
            return
        began = time.perf_counter()
        stored = StoredWorld.of(world.copy())
        self._world_fits = self._has_room_for_two(stored.size)
        if self._world_fits:
            self._keyframes.append(_Keyframe(world.steps, stored, self._stretch))
            self._thin()
        else:
            self._keyframes.clear()

        spent = time.perf_counter() - began
        seconds_apart = max(_LEAST_SECONDS_APART, spent * _SECONDS_APART_PER_SECOND_SPENT)
        self._next_keyframe_at = began + seconds_apart

    # Going back

    def route_to(self, step: int, world: World) -> tuple[World, int]:
        """A world to start from, and the step nearest to `step` that it can be run on to.

        That world is the present one, `world`, if it is on the way, and else a keyframe's copy.
        """
        if not self._keyframes:
            return world, world.steps
        earlier = [keyframe for keyframe in self._keyframes if keyframe.step <= step]
        start = earlier[-1] if earlier else self._keyframes[0]
        reachable = max(start.step, min(step, start.stretch.last_step))
        if start.step <= world.steps <= reachable:
            return world, reachable
        return start.stored.world.copy(), reachable

    # Keeping to the budget

    def _has_room_for_two(self, size: int) -> bool:
        return size <= self._budget // 2

    def _stretch_has_a_keyframe(self) -> bool:
        return bool(self._keyframes) and self._keyframes[-1].stretch is self._stretch

    def _store_if_due(self, world: World) -> None:
        if not self._keyframes or time.perf_counter() >= self._next_keyframe_at:
            self.store(world)

    def _drop_from(self, step: int) -> None:
        self._keyframes = [keyframe for keyframe in self._keyframes if keyframe.step < step]

    def _thin(self) -> None:
        """Drop keyframes until they fit. The first and the last stay while there are others."""
        while len(self._keyframes) > _MOST_KEYFRAMES or self._size() > self._budget:
            inner = range(1, len(self._keyframes) - 1)
            least_needed = min(inner, key=self._gap_without, default=0)
            del self._keyframes[least_needed]

    def _gap_without(self, index: int) -> int:
        """The steps that would lie between a keyframe's two neighbours if it were dropped."""
        return self._keyframes[index + 1].step - self._keyframes[index - 1].step

    def _size(self) -> int:
        return sum(stored.size for stored in self.stored_worlds)
