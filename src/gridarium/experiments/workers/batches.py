"""What every kind of pool has in common: it takes a batch of runs, and gives back a report."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple, Protocol

Task = Callable[[int], Any]
"""A function that does the run with a given number. It returns anything but None."""

_LONGEST_BATCH_SECONDS = 0.5


class Report(NamedTuple):
    """What a worker made of a batch."""

    results: list[Any]
    """The results of the batch's first runs. Any runs after those have not been done."""
    seconds: float


class Pool(Protocol):
    """Workers that all have the same task."""

    crash_error: type[BaseException]
    """The error with which a batch fails when its worker has died."""

    def size(self) -> int:
        """The number of batches that can run at once."""

    def submit(self, runs: Sequence[int]) -> Future[Report]:
        """Give a batch to the next worker that is free."""

    def close(self) -> None:
        """Stop all work, without waiting for the runs that have begun."""


def run_batch(task: Task, runs: Sequence[int]) -> Report:
    """Do runs in turn, but stop early rather than keep finished ones waiting for long."""
    began = time.perf_counter()
    results = []
    for run in runs:
        results.append(task(run))
        if time.perf_counter() - began > _LONGEST_BATCH_SECONDS:
            break
    return Report(results, time.perf_counter() - began)
