"""The stats of a run, at the steps that were sampled: for its charts and its CSV file."""

from bisect import bisect_left, bisect_right
from operator import itemgetter
from typing import Any, Self

from gridarium.core.parts import MOST_CHARTED
from gridarium.core.world import World
from gridarium.output.table import row_of

Row = tuple[Any, ...]
"""A step, and then its stats."""

_MOST_ROWS = 10_000

_step_of = itemgetter(0)


class StatsLog:
    """A table with a row for each sampled step, in order.

    It goes as far as the run has been, which may be past the step that is on show.
    """

    def __init__(self, names: list[str], rows: list[Row]) -> None:
        self.names = names
        self._rows = rows

    @classmethod
    def of(cls, world: World) -> Self:
        first = row_of(world)
        return cls(list(first), [tuple(first.values())])

    def copy(self) -> Self:
        return type(self)(self.names, list(self._rows))

    def note(self, world: World) -> None:
        """Add a row for the world as it is now, in place of any other at this step."""
        if len(self._rows) >= _MOST_ROWS:
            self._thin()
        first = bisect_left(self._rows, world.steps, key=_step_of)
        self._rows[first : self._count_up_to(world.steps)] = [tuple(row_of(world).values())]

    def drop_after(self, step: int) -> None:
        del self._rows[self._count_up_to(step) :]

    def rows_up_to(self, step: int, since: int = 0, most: int = _MOST_ROWS) -> list[Row]:
        """The rows from one step to another, or the last `most` of them."""
        first = bisect_left(self._rows, since, key=_step_of)
        end = self._count_up_to(step)
        return self._rows[max(first, end - most) : end]

    def _count_up_to(self, step: int) -> int:
        return bisect_right(self._rows, step, key=_step_of)

    def _thin(self) -> None:
        """Drop every other row, except among the latest, which are on the charts."""
        older = self._rows[:-MOST_CHARTED]
        charted = self._rows[-MOST_CHARTED:]
        self._rows = older[::2] + charted
