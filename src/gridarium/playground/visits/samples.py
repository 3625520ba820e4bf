"""Which of a run's stats a page has yet to be sent, for its charts."""

from collections.abc import Sequence
from typing import Any

from gridarium.core.parts import MOST_CHARTED, USUALLY_CHARTED, Chart
from gridarium.playground.runs.stats import Row, StatsLog


class SampleFeed:
    """It keeps the page's samples the same as the log's, up to the step on show and no further.

    The page adds new samples to those that it has, and one at the step of its last replaces that.
    If they come *afresh*, they replace them all.
    """

    def __init__(self) -> None:
        self._log: StatsLog | None = None
        self._last_sent: Row | None = None

    def news(self, log: StatsLog, step: int, charts: Sequence[Chart] = ()) -> dict[str, Any]:
        longest = max((chart.recent for chart in charts), default=USUALLY_CHARTED)
        most = min(longest, MOST_CHARTED)
        last_sent = self._last_sent
        if last_sent is None or log is not self._log or step < last_sent[0]:
            is_afresh = True
            rows = log.rows_up_to(step, most=most)
        else:
            rows = log.rows_up_to(step, since=last_sent[0], most=most)
            is_afresh = len(rows) == most
            if rows and rows[0] == last_sent and not is_afresh:
                del rows[0]

        self._log = log
        if rows:
            self._last_sent = rows[-1]
        samples = [dict(zip(log.names, row, strict=True)) for row in rows]
        return {"samples": samples, "afresh": is_afresh}
