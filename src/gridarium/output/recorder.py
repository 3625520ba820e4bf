"""The base of all that samples a run: tables, charts and animations."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from gridarium.core.errors import LimitError, quote, warn
from gridarium.core.parsing.numbers import divide_rounding_up
from gridarium.core.world import World
from gridarium.output.plan import Plan


class Recorder(ABC):
    """Something that samples a run at its start, every `every` steps, and at its end."""

    def __init__(self, every: int) -> None:
        self.every = every

    @contextmanager
    def open(self, world: World) -> Iterator[None]:
        """A context that surrounds the run. An error within it must leave no file behind."""
        yield

    @abstractmethod
    def sample(self, world: World) -> None:
        """Take note of the world as it is now."""


class LimitedRecorder(Recorder):
    """A recorder that keeps each sample, and so has a limit on how many it takes."""

    def __init__(self, plan: Plan, most: int, noun: str) -> None:
        """Allow `most` samples besides the first. `noun` is what they are called: "frames"."""
        super().__init__(plan.every)
        self._room = most + 1
        self._limit = f"{most:,} {noun}"
        # A run that stops when it settles is usually far shorter than its cap.
        if plan.steps > most * plan.every and not plan.until_settled:
            least = divide_rounding_up(plan.steps, most)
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
    def keep(self, world: World) -> None:
        """Keep a sample for which there is room."""
