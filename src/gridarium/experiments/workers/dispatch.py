"""Handing out runs in batches, so that tiny ones are cheap and long ones are shared evenly.

Only a few batches are out at a time, which keeps memory flat however many runs there are.

When a worker dies, we cannot tell which run killed it, so all that were out become *suspects*.
Each then has a *trial*: it goes out again with nothing else running. Only a run that brings its
worker down on trial is reported as a crash.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from itertools import islice
from typing import Any, NamedTuple

from gridarium.core.errors import GridariumError
from gridarium.core.interrupts import checkpoint
from gridarium.experiments.workers.batches import Pool, Report

_BATCH_SECONDS = 0.15
_LARGEST_BATCH = 1000
_FASTEST_GROWTH = 4  # of one batch's size over the last one's
_BATCHES_PER_WORKER = 2  # One is running, and the next is ready.
_SECONDS_BETWEEN_CHECKPOINTS = 0.1
_MOST_CRASHES_IN_A_ROW = 20


class Outcome(NamedTuple):
    """How one run ended."""

    run: int
    result: Any
    """What the task returned, or None if the run killed its worker."""


def outcomes_of(runs: Iterable[int], pool: Pool) -> Iterator[list[Outcome]]:
    """Do runs on a pool, and yield their outcomes a few at a time, as they finish."""
    dispatcher = _Dispatcher(runs, pool)
    while True:
        checkpoint()
        dispatcher.hand_out()
        if not dispatcher.out:
            return
        finished, _ = wait(dispatcher.out, _SECONDS_BETWEEN_CHECKPOINTS, FIRST_COMPLETED)
        for future in finished:
            if outcomes := dispatcher.take_back(future):
                yield outcomes


class _Dispatcher:
    """The record of which runs are waiting, which are out, and which are under suspicion."""

    def __init__(self, runs: Iterable[int], pool: Pool) -> None:
        self.out: dict[Future[Report], list[int]] = {}
        self._pool = pool
        self._fresh = iter(runs)
        self._returned: deque[int] = deque()  # Their batches ended before they were done.
        self._suspects: deque[int] = deque()
        self._trial: Future[Report] | None = None
        self._crashes_in_a_row = 0
        self._batch_size = 1

    def hand_out(self) -> None:
        """Submit as many batches as there is room for."""
        room = _BATCHES_PER_WORKER * self._pool.size()
        if self._suspects and not self.out:
            self._trial = self._submit([self._suspects.popleft()])
        if self._suspects or self._trial in self.out:
            return
        while len(self.out) < room:
            batch = self._next_batch()
            if not batch:
                return
            self._submit(batch)

    def take_back(self, future: Future[Report]) -> list[Outcome]:
        """The outcomes of a batch that has ended. Runs that have none will go out again."""
        batch = self.out.pop(future)
        try:
            report = future.result()
        except self._pool.crash_error:
            return self._after_crash(batch, was_on_trial=future is self._trial)
        except GridariumError:
            raise
        except (Exception, CancelledError) as error:
            raise GridariumError(
                f"a worker could not do its part ({type(error).__name__}: {error}); on a "
                "cluster, the scheduler must stay up and each worker needs this Gridarium"
            ) from error
        self._crashes_in_a_row = 0
        self._fit_batch_size(report)
        self._returned.extend(batch[len(report.results) :])
        return [Outcome(run, result) for run, result in zip(batch, report.results, strict=False)]

    def _submit(self, batch: list[int]) -> Future[Report]:
        future = self._pool.submit(batch)
        self.out[future] = batch
        return future

    def _next_batch(self) -> list[int]:
        batch: list[int] = []
        while self._returned and len(batch) < self._batch_size:
            batch.append(self._returned.popleft())
        batch.extend(islice(self._fresh, self._batch_size - len(batch)))
        return batch

    def _fit_batch_size(self, report: Report) -> None:
        """Aim for batches that take `_BATCH_SECONDS`, at the pace of this one."""
        runs_per_second = len(report.results) / max(report.seconds, 1e-6)
        fitting = int(runs_per_second * _BATCH_SECONDS)
        largest = min(_FASTEST_GROWTH * self._batch_size, _LARGEST_BATCH)
        self._batch_size = max(1, min(fitting, largest))

    def _after_crash(self, batch: list[int], was_on_trial: bool) -> list[Outcome]:
        if not was_on_trial:
            self._suspects.extend(batch)
            return []
        self._crashes_in_a_row += 1
        if self._crashes_in_a_row > _MOST_CRASHES_IN_A_ROW:
            raise GridariumError("the workers die whatever they are given") from None
        return [Outcome(batch[0], result=None)]
