"""Running kernels side by side.

Kernels are serial and release the GIL, so ordinary threads are enough. Numba's `parallel=True`
is not safe in a library: one of its back ends hangs after a fork, and another aborts when two
threads call it at once.
"""

import os
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from gridarium.core import limits, machine

Result = TypeVar("Result")


def threads_for(work: int, least_per_thread: int, asked: int | None) -> int:
    """The number of threads to use: those asked for, or else as many as `work` keeps busy."""
    if asked:
        return asked
    kept_busy = work // least_per_thread
    return min(machine.cores(), kept_busy) if kept_busy > 1 else 1


def in_parallel(task: Callable[[int], Result], count: int) -> list[Result]:
    """The results of `task(0)` to `task(count - 1)`, each run on a thread, the first on ours."""
    if count == 1:
        return [task(0)]
    others = [_pool(os.getpid()).submit(task, index) for index in range(1, count)]
    try:
        first = task(0)
    finally:
        for other in others:
            other.exception()  # This waits, so that no thread is still at work when we leave.
    return [first, *(other.result() for other in others)]


@cache
def _pool(process_id: int) -> Any:
    """A process's pool. A forked child needs its own, since it inherits none of the threads."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(limits.THREADS, thread_name_prefix="gridarium")
