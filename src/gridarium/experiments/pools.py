"""Where batches run: in processes on this computer, or on a Dask cluster."""

import logging
import os
import sys
import sysconfig
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any, Protocol

import cloudpickle

from gridarium.core.errors import GridariumError, MissingExtraError, SettingError, quote
from gridarium.experiments import worker
from gridarium.experiments.design import Design
from gridarium.experiments.worker import Report

_SECONDS_TO_CONNECT = 3
_SECONDS_BETWEEN_COUNTS = 1

_log = logging.getLogger("gridarium")


class Pool(Protocol):
    crash: type[BaseException]
    """What a batch fails with when its worker has died."""

    def size(self) -> int:
        """How many batches can run at once."""

    def submit(self, runs: Sequence[int]) -> Future[Report]: ...
    def close(self) -> None: ...


class LocalPool:
    """loky's processes, unlike the standard library's, do not run the main script again."""

    def __init__(self, design: Design, jobs: int) -> None:
        import loky

        self.crash: type[BaseException] = loky.BrokenProcessPool
        self._jobs, self._pickled = jobs, _pickled(design, is_remote=False)
        self._executor = self._new_executor()

    def size(self) -> int:
        return self._jobs

    def submit(self, runs: Sequence[int]) -> Future[Report]:
        try:
            future: Future[Report] = self._executor.submit(worker.run_batch, None, runs)
        except self.crash:
            self._executor = self._new_executor()
            return self.submit(runs)
        return future

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)

    def _new_executor(self) -> Any:
        import loky

        start = {"initializer": worker.begin, "initargs": (self._pickled, os.getpid())}
        return loky.ProcessPoolExecutor(self._jobs, env={"OPENBLAS_NUM_THREADS": "1"}, **start)


class DaskPool:
    def __init__(self, design: Design, scheduler: str) -> None:
        try:
            import distributed
        except ImportError:
            raise MissingExtraError("a sweep on a scheduler", "cluster", "distributed") from None

        self.crash: type[BaseException] = distributed.KilledWorker
        pickled = _pickled(design, is_remote=True)
        try:
            self._client = distributed.Client(
                scheduler, timeout=_SECONDS_TO_CONNECT, set_as_default=False
            )
        except (OSError, ValueError, TypeError, RuntimeError):
            raise SettingError(
                f"no Dask scheduler answers at {quote(scheduler)}; start one with "
                "`dask scheduler`, and give its address, like tcp://127.0.0.1:8786"
            ) from None
        self._executor = self._client.get_executor(pure=False)
        # A task, not scattered data, so that the scheduler can send it again if a worker is lost.
        self._design = self._client.submit(bytes, pickled, pure=False)
        self._address, self._size, self._counted = scheduler, 0, -float("inf")

    def size(self) -> int:
        if time.perf_counter() - self._counted > _SECONDS_BETWEEN_COUNTS:
            with self._noticing_its_loss():
                self._size = sum(self._client.nthreads().values())
            self._counted = time.perf_counter()
            if not self._size:
                _log.info("waiting for a worker; start one with `dask worker %s`", self._address)
        return max(self._size, 1)

    def submit(self, runs: Sequence[int]) -> Future[Report]:
        with self._noticing_its_loss():
            future: Future[Report] = self._executor.submit(worker.run_batch, self._design, runs)
        return future

    def close(self) -> None:
        self._client.close(timeout=_SECONDS_TO_CONNECT)

    @contextmanager
    def _noticing_its_loss(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._client.status == "running" and not isinstance(error, OSError):
                raise
            raise GridariumError(f"the scheduler at {quote(self._address)} was lost") from None


def _pickled(design: Design, is_remote: bool) -> bytes:
    module = sys.modules.get(design.kind.__module__)
    travels = module is not None and not _can_import(module, is_remote)
    try:
        if travels:
            cloudpickle.register_pickle_by_value(module)
        return bytes(cloudpickle.dumps(design))
    except Exception as error:
        raise SettingError(f"{design.kind.__name__} cannot be sent to a worker: {error}") from None
    finally:
        if travels:
            cloudpickle.unregister_pickle_by_value(module)


def _can_import(module: ModuleType, is_remote: bool) -> bool:
    """A local worker has our path. A remote one is taken to have only what is installed here."""
    package = module.__name__.partition(".")[0]
    path = [sysconfig.get_path("purelib")] if is_remote else None
    return package == "gridarium" or PathFinder.find_spec(package, path) is not None
