"""Choosing where a task runs, from the user's `jobs` and `scheduler`."""

from gridarium.core import limits
from gridarium.core.errors import SettingError
from gridarium.core.parsing.numbers import parse_count
from gridarium.core.world import World
from gridarium.experiments.workers.batches import Pool, Task
from gridarium.experiments.workers.cluster import DaskPool
from gridarium.experiments.workers.local import LocalPool, usual_worker_count


def open_pool(task: Task, kind: type[World], jobs: int | None, scheduler: str | None) -> Pool:
    """A pool for a task that runs worlds of this kind. The caller must close it."""
    if jobs is not None and scheduler is not None:
        raise SettingError("jobs is for this computer; with a scheduler, leave it out")
    if scheduler is not None:
        return DaskPool(task, kind, scheduler)
    if jobs is None:
        return LocalPool(task, kind, usual_worker_count())
    return LocalPool(task, kind, parse_count("jobs", jobs, 1, limits.THREADS))
