"""A pool of workers on a Dask cluster, as the coordinator sees it.

The workers' side, and how they learn that they should stop, is in `cluster_worker.py`.
"""

import logging
import math
import secrets
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from itertools import count

from gridarium.core.errors import GridariumError, MissingExtraError, SettingError, quote
from gridarium.core.world import World
from gridarium.experiments.edition import built_in_base, edition_for, is_built_in
from gridarium.experiments.workers.batches import Report, Task
from gridarium.experiments.workers.cluster_worker import SECONDS_BETWEEN_BEATS, Job, run_on_dask
from gridarium.experiments.workers.packing import packed

_SECONDS_TO_CONNECT = 3
_SECONDS_BETWEEN_COUNTS = 1
_SECONDS_OF_PATIENCE = 10  # A worker waits this long for a silent coordinator.

_log = logging.getLogger("gridarium")


class DaskPool:
    """A `Pool` of all the workers that a scheduler has, however many come and go."""

    def __init__(self, task: Task, kind: type[World], address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise MissingExtraError("a sweep on a scheduler", "cluster", "distributed") from None

        self.crash_error: type[BaseException] = distributed.KilledWorker
        self._address = address
        self._thread_count = 0
        self._counted_at = -math.inf
        packed_task = packed(task, kind, is_remote=True)
        built_in_world = built_in_base(kind)
        self._job = Job(
            heartbeat_key=f"gridarium-{secrets.token_hex(8)}",
            patience=_SECONDS_OF_PATIENCE,
            built_in_world=built_in_world,
            edition=edition_for(built_in_world),
            is_users_world=not is_built_in(kind),
        )
        try:
            self._client = distributed.Client(
                address, timeout=_SECONDS_TO_CONNECT, set_as_default=False
            )
        except (OSError, ValueError, TypeError, RuntimeError):
            raise SettingError(
                f"no Dask scheduler answers at {quote(address)}; start one with "
                "`dask scheduler`, and give its address, like tcp://127.0.0.1:8786"
            ) from None
        self._executor = self._client.get_executor(pure=False)
        # Scattered data would be lost with its worker. The result of a call can be made again.
        self._packed_task = self._client.submit(bytes, packed_task, pure=False)
        self._is_closed = threading.Event()
        threading.Thread(target=self._beat_until_closed, daemon=True).start()

    def size(self) -> int:
        if time.perf_counter() - self._counted_at > _SECONDS_BETWEEN_COUNTS:
            with self._reporting_lost_scheduler():
                self._thread_count = sum(self._client.nthreads().values())
            self._counted_at = time.perf_counter()
            if self._thread_count == 0:
                _log.info("waiting for a worker; start one with `dask worker %s`", self._address)
        return max(self._thread_count, 1)

    def submit(self, runs: Sequence[int]) -> Future[Report]:
        with self._reporting_lost_scheduler():
            future: Future[Report] = self._executor.submit(
                run_on_dask, self._job, self._packed_task, runs
            )
        return future

    def close(self) -> None:
        self._is_closed.set()
        self._client.close(timeout=_SECONDS_TO_CONNECT)

    def _beat_until_closed(self) -> None:
        """Keep raising a number on the scheduler, to show the workers that we are still here."""
        for beat in count():
            with suppress(Exception):  # If the scheduler is lost, `size` and `submit` say so.
                self._client.set_metadata(self._job.heartbeat_key, beat)
            if self._is_closed.wait(SECONDS_BETWEEN_BEATS):
                return

    @contextmanager
    def _reporting_lost_scheduler(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            is_lost = isinstance(error, OSError) or self._client.status != "running"
            if not is_lost:
                raise
            raise GridariumError(f"the scheduler at {quote(self._address)} was lost") from None
