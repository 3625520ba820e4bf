"""The stats of a run so far, at the steps that were sampled: for its charts and its CSV file."""

import copy
from typing import Any, NamedTuple

from gridarium.core.world import World
from gridarium.output.table import row_of

_MOST_ROWS = 10_000
_MOST_CHARTED = 1200


class News(NamedTuple):
    """The samples that the page has yet to see."""

    samples: list[dict[str, Any]]
    afresh: bool
    """Whether they replace all that the page has, rather than adding to it."""


class StatsLog:
    """A table with a row for each sampled step, in order. The first column is the step."""

    def __init__(self, world: World) -> None:
        first = row_of(world)
        self.names = list(first)
        self.rows = [tuple(first.values())]
        self._unsent_rows = 1
        self._sends_afresh = True

    def add(self, world: World) -> None:
        """Add a row for the world as it is now, in place of any rows at this step or later."""
        self._drop_from(world.steps)
        if len(self.rows) >= _MOST_ROWS:
            self._thin()
        self.rows.append(tuple(row_of(world).values()))
        self._unsent_rows += 1

    def copy(self) -> "StatsLog":
        """An independent twin, which will send its rows afresh."""
        twin = copy.copy(self)
        twin.rows = list(self.rows)
        twin.send_afresh()
        return twin

    def send_afresh(self) -> None:
        """Make the next news replace all the samples that the page has."""
        self._sends_afresh = True

    def take_news(self) -> News:
        """The samples to send to the page, which from now on count as sent."""
        count = _MOST_CHARTED if self._sends_afresh else min(self._unsent_rows, _MOST_CHARTED)
        rows = self.rows[-count:] if count else []
        samples = [dict(zip(self.names, row, strict=True)) for row in rows]
        news = News(samples, self._sends_afresh)
        self._unsent_rows = 0
        self._sends_afresh = False
        return news

    def _drop_from(self, step: int) -> None:
        while self.rows and self.rows[-1][0] >= step:
            dropped = self.rows.pop()
            # The page replaces a sample of the same step by itself, but not later ones.
            if dropped[0] > step:
                self.send_afresh()

    def _thin(self) -> None:
        """Drop every other row, except among the latest, which are on the charts."""
        older = self.rows[:-_MOST_CHARTED]
        charted = self.rows[-_MOST_CHARTED:]
        self.rows = older[::2] + charted
