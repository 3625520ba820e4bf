"""The loop that steps a world and stops wherever a recorder wants to look."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Self

from gridarium.core import interrupts
from gridarium.core.errors import LimitError, quote, warn
from gridarium.core.parsing.numbers import parse_count
from gridarium.core.world import World, check_is_world, has_an_end, settle_cap

CUT_SHORT = (KeyboardInterrupt, LimitError)
"""What stops a run between two steps. The world is whole, so its files are still written."""


@dataclass(frozen=True)
class Plan:
    """How far to run, and how often to take a sample."""

    steps: int
    every: int
    until_settled: bool
    is_every_given: bool

    @classmethod
    def of(cls, world: World, steps: object, every: object, until_settled: bool) -> Self:
        check_is_world(world)
        if steps is None:
            steps = settle_cap(world) if until_settled else world.default_steps
        count = parse_count("steps", steps)
        gap = parse_count("every", 1 if every is None else every, 1)
        # Steps past the end of a world that has one are never taken.
        return cls(count, gap, until_settled or has_an_end(world), every is not None)


class Recorder(ABC):
    """Samples a run: at its start, every `every` steps, and at its end."""

    def __init__(self, every: int) -> None:
        self.every = every

    @contextmanager
    def open(self, world: World) -> Iterator[None]:
        """Surrounds the run. An error inside must leave no file behind."""
        yield

    @abstractmethod
    def sample(self, world: World) -> None: ...


class LimitedRecorder(Recorder):
    """A recorder that keeps each sample, and so takes only so many."""

    def __init__(self, plan: Plan, most: int, samples: str) -> None:
        super().__init__(plan.every)
        self._room, self._limit = most + 1, f"{most:,} {samples}"  # The start is free.
        # A run that stops when it settles is usually far shorter than its cap.
        if plan.steps > most * plan.every and not plan.until_settled:
            least = -(-plan.steps // most)
            every = least if least < 2**32 else f"2^{(least - 1).bit_length()}"
            raise LimitError(
                f"{quote(plan.steps)} steps would make more than {self._limit}, the limit; "
                f"keep fewer with --every {every} (in Python, every={every!r})"
            )

    def sample(self, world: World) -> None:
        if self._room > 0:
            self.keep(world)
        elif self._room == 0:
            warn(f"only the first {self._limit} were kept; cover the whole run with --every")
        self._room -= 1

    @abstractmethod
    def keep(self, world: World) -> None: ...


def run(world: World, plan: Plan, recorders: Sequence[Recorder]) -> None:
    """If it is cut short, the recorders finish with what they have before that is raised."""
    with interrupts.Held(), ExitStack() as stack:
        for recorder in recorders:
            stack.enter_context(recorder.open(world))
        try:
            _drive(world, plan, recorders)
        except CUT_SHORT:
            stack.close()
            raise


def _drive(world: World, plan: Plan, recorders: Sequence[Recorder]) -> None:
    start, end = world.steps, world.steps + plan.steps
    advance = world.run_until_settled if plan.until_settled else world.step
    sampled_at: dict[Recorder, int] = {}

    def sample(last: bool) -> None:
        for recorder in recorders:
            due = last or (world.steps - start) % recorder.every == 0
            if due and sampled_at.get(recorder) != world.steps:
                sampled_at[recorder] = world.steps
                recorder.sample(world)

    try:
        while (now := world.steps) < end:
            sample(last=False)
            waits = [recorder.every - (now - start) % recorder.every for recorder in recorders]
            advance(min([end - now, *waits]))
            if world.steps == now:
                break
    except CUT_SHORT:
        sample(last=True)
        raise
    sample(last=True)
