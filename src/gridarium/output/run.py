"""The loop that steps a world and stops wherever a recorder wants to look."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from gridarium.core import interrupts
from gridarium.core.errors import FileError, LimitError
from gridarium.core.world import World, step_watching
from gridarium.output.failures import do_each
from gridarium.output.plan import Plan
from gridarium.output.recorder import Recorder

CUT_SHORT = (KeyboardInterrupt, LimitError, FileError)
"""What stops a run between two steps. The world is whole, so its files are still written."""

Chore = Callable[[], float]
"""Something to do between steps, by the clock. It returns the seconds until it is next due."""


def run(
    world: World, plan: Plan, recorders: Sequence[Recorder], chore: Chore | None = None
) -> None:
    """Step a world as planned, while the recorders sample it.

    If the run is cut short, as it is when one recorder's disk is full, the recorders that still
    can are finished with what they have before the error is raised. Any other error abandons them.
    """
    with interrupts.Held(), ExitStack() as abandoning:
        recordings = []
        for recorder in recorders:
            recordings.append(_Recording(recorder, world, plan))
            abandoning.push(recordings[-1].open_files)
        try:
            _drive(world, plan, recordings, chore)
        except CUT_SHORT as cause:
            do_each([recording.finish for recording in recordings], after=cause)
            raise
        do_each([recording.finish for recording in recordings])


def _drive(
    world: World, plan: Plan, recordings: Sequence["_Recording"], chore: Chore | None
) -> None:
    """Step the world to the end of the plan, stopping wherever a sample is due."""
    end = world.steps + plan.steps
    while world.steps < end:
        for recording in recordings:
            recording.sample_if_due()
        before = world.steps
        gaps = [recording.steps_until_due() for recording in recordings]
        count = min([end - before, *gaps])
        if chore is None:
            _advance(world, plan, count)
        elif not _advance_within(chore(), world, plan, count):
            continue
        if world.steps == before:  # It has settled, or reached its end.
            break


def _advance_within(seconds: float, world: World, plan: Plan, count: int) -> bool:
    """Advance for about so long at most, and say whether that was time enough."""
    with interrupts.for_at_most(seconds):
        _advance(world, plan, count)
        return True
    return False


def _advance(world: World, plan: Plan, count: int) -> None:
    if plan.until_settled:
        world.run_until_settled(count)
    elif plan.watch:
        step_watching(world, count)
    else:
        world.step(count)


class _Recording:
    """One recorder during one run. It has its own open files, so that it can fail by itself."""

    def __init__(self, recorder: Recorder, world: World, plan: Plan) -> None:
        self._recorder = recorder
        self._world = world
        self._first_step = world.steps - plan.steps_done
        self._last_sampled: int | None = None
        self._has_failed = False
        self.open_files = ExitStack()
        self.open_files.enter_context(recorder.open(world))

    def steps_until_due(self) -> int:
        return self._recorder.every - self._steps_since_due()

    def sample_if_due(self) -> None:
        if self._steps_since_due() == 0:
            self._sample()

    def finish(self) -> None:
        """Take the last sample and complete the recorder's file, unless it has failed."""
        if self._has_failed:
            return
        try:
            self._sample()
        finally:
            self.open_files.close()

    def _steps_since_due(self) -> int:
        return (self._world.steps - self._first_step) % self._recorder.every

    def _sample(self) -> None:
        if self._last_sampled == self._world.steps:
            return
        self._last_sampled = self._world.steps
        try:
            self._recorder.sample(self._world)
        except LimitError:  # What the file holds so far is sound, so it can still be finished.
            raise
        except Exception:
            self._has_failed = True
            with self.open_files:  # This removes the half-written file, and names it in the error.
                raise
