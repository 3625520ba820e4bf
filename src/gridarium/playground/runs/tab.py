"""One world as the playground holds it: running, edited, wound back and undone."""

import itertools
import time
from collections.abc import Callable
from typing import TypeVar

from gridarium.core import interrupts
from gridarium.core.errors import SettingError
from gridarium.core.parsing.numbers import parse_count
from gridarium.core.world import World
from gridarium.playground.runs.pace import Pace
from gridarium.playground.runs.stats import StatsLog
from gridarium.playground.runs.stored import Kept
from gridarium.playground.runs.timeline import Timeline
from gridarium.playground.runs.undo import Entry, History

Result = TypeVar("Result")

_STEPPING_SECONDS = 0.011  # of each frame; the rest is for drawing and sending
_TRAVELLING_SECONDS = 0.03
_STEPS_ALL_SAMPLED = 32  # However fast it runs, the opening is reported step by step.
_STAGES, _LONGEST_STAGE = 128, 512
_LONGEST_WATCHED_STRIDE = 2**16

_run_numbers = itertools.count()


class Tab:
    def __init__(self, world: World, budget: int) -> None:
        """`budget` is the bytes for undoing and the timeline together."""
        self._budget = budget // 2
        self.history = History(self._budget)
        self._begin(world, next(_run_numbers))
        self._take_its_own_pace()

    def _begin(self, world: World, run: int) -> None:
        self.world, self.run = world, run
        self.timeline, self.stats = Timeline(world, self._budget), StatsLog(world)
        self.is_edited = world.steps > 0
        """Whether it may differ from a plain run of its settings."""
        self.destination: int | None = None
        """The step that it is on its way to, as fast as it can go."""

    def set_pace(self, running: bool, rate: float) -> None:
        self.running, self.pace, self.destination = running, Pace(rate), None

    def _take_its_own_pace(self) -> None:
        preset = self.world.preset
        self.set_pace(not (preset and preset.paused), self.world.rate)

    # Changes that can be undone

    def restart(self, label: str, world: World) -> None:
        self.history.push(self._entry(label, self.world))
        self._begin(world, next(_run_numbers))

    def load(self, label: str, world: World) -> None:
        """Like `restart`, for a world that brings its own pace."""
        self.restart(label, world)
        self._take_its_own_pace()

    def edit(self, label: str | None, change: Callable[[World], Result]) -> Result:
        """Without a label it is a part of the edit before."""
        before = self._entry(label, self.world.copy()) if label else None
        self.destination = None
        result = change(self.world)
        if before:
            self.history.push(before)
        self.is_edited = True
        self.timeline.branch(self.world)
        self.stats.add(self.world)
        return result

    def undo(self, forwards: bool) -> None:
        if not (self.history.redos if forwards else self.history.undos):
            return
        entry = self.history.exchange(self._entry("", self.world), forwards)
        self.world, self.timeline, self.stats = entry.kept.world, entry.timeline, entry.stats
        self.run, self.is_edited = entry.run, entry.is_edited
        # It does not run on from the past by itself, which would give up what followed.
        self.set_pace(self.running and self.world.steps == self.timeline.last, entry.rate)

    def _entry(self, label: str, world: World) -> Entry:
        records = self.timeline.copy(), self.stats.copy()
        return Entry(label, Kept.of(world), *records, self.run, self.pace.rate, self.is_edited)

    # Time

    def go_to(self, time_or_share: str | float) -> None:
        timeline = self.timeline
        if isinstance(time_or_share, float):
            numerator, denominator = time_or_share.as_integer_ratio()
            length = timeline.last - timeline.first
            self.go_to_step(timeline.first + (2 * length * numerator // denominator + 1) // 2)
            return
        clock = self.world.display.clock
        start = self.world.summary()[clock] - self.world.steps
        step = parse_count(clock, time_or_share) - start
        if step < timeline.first:
            raise SettingError(f"the timeline goes back only to {clock} {start + timeline.first:,}")
        self.go_to_step(step)

    def go_to_step(self, step: int) -> None:
        """Or the nearest before it, if the run was edited between there and its keyframe."""
        timeline, world = self.timeline, self.world
        self.running, self.destination = False, step
        if world.steps == timeline.last:
            if step >= world.steps:
                return
            timeline.keep(world)
        self.world, reachable = timeline.route(min(step, timeline.last), world)
        self.destination = step if step > timeline.last else reachable

    def step(self) -> None:
        self.running, self.destination = False, None
        self._advance(self.world.steps + 1)

    def seconds_until_due(self) -> float | None:
        if self.destination is not None:
            return 0
        return self.pace.seconds_until_due() if self.running else None

    def catch_up(self) -> None:
        """Take the steps that have fallen due, as far as one frame's time allows."""
        if self.destination is not None:
            self._travel(self.destination)
            return
        end = time.perf_counter() + _STEPPING_SECONDS
        is_due = self.running and not self.pace.seconds_until_due()
        while is_due and time.perf_counter() < end:
            before = self.world.steps
            is_opening = before < _STEPS_ALL_SAMPLED and self.world.bounded
            stride = 1 if is_opening else self.pace.stride
            goal = before - before % stride + stride
            is_over = self._advance(goal, end - time.perf_counter())
            if self.world.steps % self.pace.stride == 0 or is_over:
                self.pace.paid()
                is_due = self.pace.is_behind and not is_over

    def _travel(self, destination: int) -> None:
        world, last, end = self.world, self.timeline.last, time.perf_counter() + _TRAVELLING_SECONDS
        is_over = False
        while not is_over and world.steps < destination and (left := end - time.perf_counter()) > 0:
            if world.steps < last:
                is_over = _run(world, min(destination, last), left)
                continue
            # A short way is taken in stages, so that the charts have something to show.
            stride = 1 << max(0, destination.bit_length() - _STAGES.bit_length())
            stage = world.steps - world.steps % stride + stride
            is_over = self._advance(
                min(stage, destination) if stride <= _LONGEST_STAGE else destination, left
            )
        if is_over or world.steps >= destination:
            self.destination = None

    def _advance(self, goal: int, seconds: float = 3600) -> bool:
        """Make new history. True if the world has ended and takes no more steps."""
        world, before = self.world, self.world.steps
        if before < self.timeline.last:  # What followed is given up, and that can be undone.
            self.history.push(self._entry("rewind", self.timeline.kept[-1].world.copy()))
        self.timeline.set_out(world)
        try:
            return _run(world, goal, seconds)
        finally:
            if world.steps > before:
                self.timeline.note(world)
                self.stats.add(world)


def _run(world: World, goal: int, seconds: float) -> bool:
    """Towards a step, for about so long. True if the world has ended before it."""
    with interrupts.for_at_most(seconds):
        count = goal - world.steps
        # Watching for the end is what lets it say "settled". Without edges it would cost too much.
        if world.bounded and not world.settled and count <= _LONGEST_WATCHED_STRIDE:
            world.run_until_settled(count)
        world.step(goal - world.steps)
        return world.steps < goal
    return False
