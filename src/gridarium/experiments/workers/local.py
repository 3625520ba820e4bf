"""A pool of worker processes on this computer.

They are loky's processes, which unlike the standard library's do not run the user's script again.
"""

import os
import pickle
import signal
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import Any

import psutil

from gridarium.core import machine
from gridarium.core.processes import SAFE_PATH, start_trackers
from gridarium.core.world import World
from gridarium.experiments.workers.batches import Report, Task, run_batch
from gridarium.experiments.workers.packing import packed

_IDLE_PROCESS_BYTES = 200 * 2**20  # A process that has had to load Numba takes about this much.
_WORKER_BYTES = 2 * _IDLE_PROCESS_BYTES  # That leaves as much again for its world.
_SECONDS_BETWEEN_LOOKS = 0.5


def usual_worker_count() -> int:
    """One worker for each processor, or as many as the memory can carry if that is fewer."""
    spare_bytes = machine.memory() - _IDLE_PROCESS_BYTES  # The coordinator needs its part.
    affordable = spare_bytes // _WORKER_BYTES
    return max(1, min(machine.cores(), affordable))


class LocalPool:
    """A `Pool` of processes, which start when the first batch is submitted."""

    def __init__(self, task: Task, kind: type[World], worker_count: int) -> None:
        import loky

        self.crash_error: type[BaseException] = loky.BrokenProcessPool
        self._worker_count = worker_count
        self._packed_task = packed(task, kind, is_remote=False)
        self._executor = self._new_executor()

    def size(self) -> int:
        return self._worker_count

    def submit(self, runs: Sequence[int]) -> Future[Report]:
        try:
            future: Future[Report] = self._executor.submit(_run_in_worker, runs)
        except self.crash_error:  # The death of one worker breaks the whole executor.
            self._executor = self._new_executor()
            return self.submit(runs)
        return future

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)

    def _new_executor(self) -> Any:
        import loky

        start_trackers()
        return loky.ProcessPoolExecutor(
            self._worker_count,
            initializer=_start_worker,
            initargs=(self._packed_task, os.getpid()),
            env=SAFE_PATH | {"OPENBLAS_NUM_THREADS": "1"},
        )


# The rest of this file runs in the workers.

_packed_task = b""


def _start_worker(packed_task: bytes, coordinator_id: int) -> None:
    global _packed_task
    _packed_task = packed_task
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the coordinator to act on.
    threading.Thread(target=_exit_after, args=(coordinator_id,), daemon=True).start()


def _exit_after(process_id: int) -> None:
    """End this process once another has ended, even if that one was killed."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(process_id)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(1)


def _run_in_worker(runs: Sequence[int]) -> Report:
    return run_batch(_task(), runs)


@cache
def _task() -> Task:
    """The worker's task. It is unpacked for the first batch, which can then report any error."""
    task: Task = pickle.loads(_packed_task)
    return task
