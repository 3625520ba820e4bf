"""What a Dask worker does with a batch: it runs it for as long as someone wants the result.

Dask never stops a call that has begun, and its workers are not ours to kill. So the batch gets a
thread of its own, while the thread that Dask gave us watches for two signs that it should stop:

- Dask marks the call as cancelled. It does so once the coordinator's connection closes, which
  Ctrl-C, SIGTERM and a kill all bring about.
- The coordinator's *heartbeat*, a number that it keeps raising on the scheduler, stands still. That
  is the only sign of a coordinator that is frozen or cut off. If it comes back, it finds the batch
  not done, and hands it out again.
"""

import ctypes
import pickle
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from gridarium.core.errors import GridariumError
from gridarium.core.interrupts import Cancelled, cancelled_by
from gridarium.experiments.edition import Edition, edition_for
from gridarium.experiments.workers.batches import Report, Task, run_batch

SECONDS_BETWEEN_BEATS = 1
_SECONDS_BETWEEN_LOOKS = 0.1
_SECONDS_TO_STOP = 0.5
_MOST_JOBS_REMEMBERED = 2


class Job(NamedTuple):
    """What a worker is told along with each batch."""

    heartbeat_key: str
    patience: float
    """The seconds for which the heartbeat may stand still."""
    built_in_world: str | None
    """The built-in world that the task runs, or that the user's world extends."""
    edition: Edition
    is_users_world: bool


def run_on_dask(job: Job, packed_task: bytes, runs: Sequence[int]) -> Report:
    """Do a batch. If it stops being wanted, the report has no results."""
    import distributed

    worker = distributed.get_worker()
    call = worker.state.tasks[worker.get_current_task()]
    heartbeat = _heartbeat_of(job, worker)
    batch = _BatchThread(lambda: run_batch(_unpacked(job, packed_task), runs))
    batch.start()
    while not batch.ends_within(_SECONDS_BETWEEN_LOOKS):
        if call.state == "cancelled" or heartbeat.has_stopped():
            batch.cancel()
            # A built-in world soon reaches a checkpoint, but one step of a user's may take hours.
            if job.is_users_world and not batch.ends_within(_SECONDS_TO_STOP):
                batch.interrupt()
            return Report(results=[], seconds=0)
    return batch.report.result()


@lru_cache(maxsize=_MOST_JOBS_REMEMBERED)
def _unpacked(job: Job, packed_task: bytes) -> Task:
    """A job's task. It is refused if this worker would give other results than the coordinator."""
    own = edition_for(job.built_in_world)
    if own != job.edition:
        raise GridariumError(
            f"a worker has {own}, but this computer has {job.edition}; install the same on each"
        )
    task: Task = pickle.loads(packed_task)
    return task


class _BatchThread(threading.Thread):
    """A thread that does one batch, and that another thread can stop."""

    def __init__(self, do_batch: Callable[[], Report]) -> None:
        super().__init__(name="gridarium-batch", daemon=True)
        self.report: Future[Report] = Future()
        self._do_batch = do_batch
        self._is_cancelled = threading.Event()

    def run(self) -> None:
        try:
            with cancelled_by(self._is_cancelled):
                self.report.set_result(self._do_batch())
        except BaseException as error:
            self.report.set_exception(error)

    def ends_within(self, seconds: float) -> bool:
        self.join(seconds)
        return not self.is_alive()

    def cancel(self) -> None:
        """Stop the batch at its next checkpoint."""
        self._is_cancelled.set()

    def interrupt(self) -> None:
        """Stop the batch at its next line of Python, as a second Ctrl-C would."""
        thread_id = ctypes.c_ulong(self.ident or 0)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(thread_id, ctypes.py_object(Cancelled))


class _Heartbeat:
    """A worker's view of one coordinator's heartbeat."""

    def __init__(self, job: Job, worker: Any) -> None:
        self._job = job
        self._worker = worker
        self._beat: int | None = None
        self._changed_at = time.perf_counter()

    def has_stopped(self) -> bool:
        if self._seconds_unchanged() > SECONDS_BETWEEN_BEATS:
            self._listen()
        return self._seconds_unchanged() > self._job.patience

    def _seconds_unchanged(self) -> float:
        return time.perf_counter() - self._changed_at

    def _listen(self) -> None:
        from distributed.utils import sync

        with suppress(OSError):  # A scheduler that does not answer counts as silence.
            beat = sync(
                self._worker.loop,
                self._worker.scheduler.get_metadata,
                keys=[self._job.heartbeat_key],
                default=None,
                callback_timeout=self._job.patience,
            )
            if beat != self._beat:
                self._beat = beat
                self._changed_at = time.perf_counter()


@lru_cache(maxsize=_MOST_JOBS_REMEMBERED)
def _heartbeat_of(job: Job, worker: Any) -> _Heartbeat:
    """One view for all of a job's batches, so that those in the queue do not each wait in turn."""
    return _Heartbeat(job, worker)
