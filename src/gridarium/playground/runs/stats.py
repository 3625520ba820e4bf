"""The stats of a run so far, as far as they were sampled: for its charts and its CSV file."""

import copy
from typing import Any

from gridarium.core.world import World
from gridarium.output.table import row_of

_MOST_KEPT = 10_000
_MOST_CHARTED = 1200


class StatsLog:
    def __init__(self, world: World) -> None:
        first = row_of(world)
        self.names = list(first)
        self.rows = [tuple(first.values())]
        self._unsent = 1
        self._is_sent_afresh = True

    def add(self, world: World) -> None:
        """It takes the place of any at this step or later."""
        while self.rows and self.rows[-1][0] >= world.steps:
            if self.rows.pop()[0] > world.steps:
                self.resend()
        if len(self.rows) >= _MOST_KEPT:
            self.rows[:-_MOST_CHARTED] = self.rows[:-_MOST_CHARTED:2]
        self.rows.append(tuple(row_of(world).values()))
        self._unsent += 1

    def copy(self) -> "StatsLog":
        twin = copy.copy(self)
        twin.rows = list(self.rows)
        twin.resend()
        return twin

    def resend(self) -> None:
        self._is_sent_afresh = True

    def news(self) -> dict[str, Any]:
        """What the page has yet to see, and whether that replaces all it has."""
        count = _MOST_CHARTED if self._is_sent_afresh else min(self._unsent, _MOST_CHARTED)
        rows = (
            [dict(zip(self.names, row, strict=True)) for row in self.rows[-count:]] if count else []
        )
        news = {"samples": rows, "afresh": self._is_sent_afresh}
        self._unsent, self._is_sent_afresh = 0, False
        return news
