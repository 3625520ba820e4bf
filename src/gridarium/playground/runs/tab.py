"""A *tab*: one world as the playground holds it, to be run, edited, wound back and undone.

A tab is in one of three states. It is paused, or *running* at its pace, or *jumping* to a
destination as fast as it can go. It steps only within `step` and `catch_up`.
"""

import itertools
import math
import time
from collections.abc import Callable
from fractions import Fraction
from typing import TypeVar

from gridarium.core.errors import SettingError
from gridarium.core.parsing.numbers import parse_count
from gridarium.core.world import World
from gridarium.playground.runs.pace import Pace
from gridarium.playground.runs.stats import StatsLog
from gridarium.playground.runs.stepping import goal_when_jumping, goal_when_running, step_towards
from gridarium.playground.runs.stored import StoredWorld
from gridarium.playground.runs.timeline import Timeline
from gridarium.playground.runs.undo import Entry, UndoHistory

Result = TypeVar("Result")

# These are the seconds of each frame that go to stepping. The rest is for drawing and sending.
_SECONDS_WHEN_RUNNING = 0.011
_SECONDS_WHEN_JUMPING = 0.03

_run_numbers = itertools.count()


class Tab:
    """A world with its pace, timeline, stats and undo. `budget` is the bytes for its past."""

    world: World
    run: int
    """A number that is new whenever the world starts over, by which the page can tell."""
    is_edited: bool
    """Whether the world may differ from a plain run of its settings."""
    running: bool
    pace: Pace
    destination: int | None
    """The step that the world is jumping to, if it is jumping."""

    def __init__(self, world: World, budget: int) -> None:
        self._timeline_budget = budget // 2
        self.history = UndoHistory(budget // 2)
        self._begin_run(world)
        self._take_the_worlds_pace()

    @property
    def is_jumping(self) -> bool:
        return self.destination is not None

    def set_pace(self, running: bool, rate: float) -> None:
        """Run or pause, at so many steps a second. It ends any jump."""
        self.running = running
        self.pace = Pace(rate)
        self.destination = None

    def _begin_run(self, world: World) -> None:
        self.world = world
        self.run = next(_run_numbers)
        self.timeline = Timeline(world, self._timeline_budget)
        self.stats = StatsLog(world)
        self.is_edited = world.steps > 0
        self.destination = None

    def _take_the_worlds_pace(self) -> None:
        preset = self.world.preset
        starts_paused = preset is not None and preset.paused
        self.set_pace(running=not starts_paused, rate=self.world.rate)

    # Changes that can be undone. Each has a label, in words that follow "Undo".

    def restart(self, label: str, world: World) -> None:
        """Begin a new run with this world, at the same pace."""
        self.history.push(self._entry(label, self.world))
        self._begin_run(world)

    def load(self, label: str, world: World) -> None:
        """Begin a new run with this world, at the pace that suits it."""
        self.restart(label, world)
        self._take_the_worlds_pace()

    def edit(self, label: str | None, change: Callable[[World], Result]) -> Result:
        """Apply a change to the world. Without a label, it is undone along with the edit before."""
        before = self._entry(label, self.world.copy()) if label else None
        self.destination = None
        result = change(self.world)
        if before:
            self.history.push(before)
        self.is_edited = True
        self.timeline.after_edit(self.world)
        self.stats.add(self.world)
        return result

    def undo(self) -> None:
        if self.history.undos:
            self._return_to(self.history.undo(present=self._entry("", self.world)))

    def redo(self) -> None:
        if self.history.redos:
            self._return_to(self.history.redo(present=self._entry("", self.world)))

    def _entry(self, label: str, world: World) -> Entry:
        """The tab as it stands. The entry keeps `world` itself, so that must no longer change."""
        return Entry(
            label=label,
            stored=StoredWorld.of(world),
            timeline=self.timeline.copy(),
            stats=self.stats.copy(),
            run=self.run,
            rate=self.pace.rate,
            is_edited=self.is_edited,
        )

    def _return_to(self, entry: Entry) -> None:
        self.world = entry.stored.world
        self.timeline = entry.timeline
        self.stats = entry.stats
        self.run = entry.run
        self.is_edited = entry.is_edited
        # A world that was wound back is paused, since running on would give up what followed.
        is_at_the_latest = self.world.steps == self.timeline.last
        self.set_pace(self.running and is_at_the_latest, entry.rate)

    # Choosing a step to jump to

    def go_to_share(self, share: float) -> None:
        """Jump to the step that lies a share of the way along the timeline, from 0 to 1."""
        length = self.timeline.last - self.timeline.first
        # A timeline can be longer than any float, so the step is rounded in exact fractions.
        steps_along = math.floor((Fraction(share) * length) + Fraction(1, 2))
        self.go_to_step(self.timeline.first + steps_along)

    def go_to_time(self, text: str) -> None:
        """Jump to a time that the user has typed. The world's clock need not start at 0."""
        clock = self.world.display.clock
        time_at_step_0 = self.world.summary()[clock] - self.world.steps
        step = parse_count(clock, text) - time_at_step_0
        if step < self.timeline.first:
            earliest = time_at_step_0 + self.timeline.first
            raise SettingError(f"the timeline goes back only to {clock} {earliest:,}")
        self.go_to_step(step)

    def go_to_step(self, step: int) -> None:
        """Jump to a step, or to the nearest before it if an edit lies after its keyframe."""
        self.running = False
        self.destination = step
        last = self.timeline.last
        if self.world.steps == last:
            if step >= last:
                return
            self.timeline.store(self.world)  # The user may want to come back to the latest step.
        self.world, reachable = self.timeline.route_to(min(step, last), self.world)
        if step <= last:
            self.destination = reachable

    # Stepping

    def step(self) -> None:
        """Pause, and take one step."""
        self.running = False
        self.destination = None
        self._advance(self.world.steps + 1, seconds=math.inf)

    def seconds_until_due(self) -> float | None:
        """How long it is until `catch_up` has something to do, or None if the tab is paused."""
        if self.is_jumping:
            return 0
        return self.pace.seconds_until_due() if self.running else None

    def catch_up(self) -> None:
        """Take the steps that have fallen due, as far as one frame's time allows."""
        if self.destination is not None:
            self._jump_on(self.destination)
        elif self.running and self.pace.seconds_until_due() == 0:
            self._run_on()

    def _run_on(self) -> None:
        deadline = time.perf_counter() + _SECONDS_WHEN_RUNNING
        while time.perf_counter() < deadline:
            goal = goal_when_running(self.world, self.pace.stride)
            has_ended = self._advance(goal, deadline - time.perf_counter())
            is_stride_complete = (self.world.steps % self.pace.stride) == 0
            if is_stride_complete or has_ended:
                self.pace.note_stride()
                if has_ended or not self.pace.is_behind:
                    return

    def _jump_on(self, destination: int) -> None:
        deadline = time.perf_counter() + _SECONDS_WHEN_JUMPING
        last = self.timeline.last
        has_ended = False
        while self.world.steps < destination and not has_ended:
            seconds_left = deadline - time.perf_counter()
            if seconds_left <= 0:
                return
            if self.world.steps < last:  # These steps are in the timeline and the stats already.
                has_ended = step_towards(self.world, min(destination, last), seconds_left)
            else:
                has_ended = self._advance(goal_when_jumping(self.world, destination), seconds_left)
        self.destination = None

    def _advance(self, goal: int, seconds: float) -> bool:
        """Take new steps and record them, and say whether the world has ended."""
        step_before = self.world.steps
        if step_before < self.timeline.last:  # What followed is given up, and that can be undone.
            latest = self.timeline.stored_worlds[-1].world
            self.history.push(self._entry("rewind", latest.copy()))
        self.timeline.before_stepping(self.world)
        try:
            return step_towards(self.world, goal, seconds)
        finally:
            if self.world.steps > step_before:
                self.timeline.after_stepping(self.world)
                self.stats.add(self.world)
