"""Compiling the worlds before they are wanted, in processes of their own.

Numba compiles in Python, under a lock, so on a thread it would stall the world that is running. A
process leaves its work in the cache, from which the server then loads it in a moment.

Run as a program, this prepares one world, and prints a line as soon as that can be shown.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from gridarium import catalog
from gridarium.core.errors import GridariumError
from gridarium.core.native.cache import cache_folder
from gridarium.playground.setups.thumbnails import thumbnail


class _Job:
    def __init__(self, name: str) -> None:
        self.name = name
        self.is_ready, self.is_done = threading.Event(), threading.Event()
        self.process: subprocess.Popen[bytes] | None = None


class Preparation:
    def __init__(self, names: list[str]) -> None:
        """One world after another, in this order, but for any that is asked for."""
        self._jobs = {name: _Job(name) for name in names if _is_needed(name)}
        self._lock, self._is_stopped = threading.Lock(), False
        threading.Thread(target=self._work_through, daemon=True).start()

    def is_ready(self, name: str) -> bool:
        """If it is not, it is begun at once."""
        if job := self._jobs.get(name):
            self._start(job)
        return not job or job.is_ready.is_set()

    def is_done(self, name: str) -> bool:
        return name not in self._jobs or self._jobs[name].is_done.is_set()

    def stop(self) -> None:
        with self._lock:
            self._is_stopped = True
        for job in self._jobs.values():
            if job.process:
                job.process.kill()
                job.is_done.wait()

    def _work_through(self) -> None:
        for job in self._jobs.values():
            self._start(job)
            job.is_done.wait()

    def _start(self, job: _Job) -> None:
        with self._lock:
            if job.process or job.is_done.is_set():
                return
            if not self._is_stopped:
                # -P: a file in the working folder must not be taken for a library.
                command = [sys.executable, "-P", "-m", __name__, job.name]
                with suppress(OSError):
                    job.process = subprocess.Popen(
                        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
                    )
        threading.Thread(target=_follow, args=[job], daemon=True).start()


def _follow(job: _Job) -> None:
    """However it ends, the world is ready: what is missing is compiled when it is used."""
    if job.process and job.process.stdout:
        with job.process:
            job.process.stdout.readline()
            job.is_ready.set()
            job.process.wait()
    job.is_ready.set()
    job.is_done.set()


def _marker(name: str) -> Path | None:
    """A file in the world's cache that says it is prepared. None if it has no cache."""
    folder = cache_folder(catalog.folder_of(name))
    return folder and folder / "prepared"


def _is_needed(name: str) -> bool:
    marker = _marker(name) if name in catalog.WORLDS else None
    return marker is not None and not marker.exists()


def _prepare(name: str) -> None:
    kind = catalog.world_class(name)
    world = kind()
    world.run_until_settled(3)
    world.summary()
    world.render()
    print("ready", flush=True)
    if hasattr(os, "nice"):
        os.nice(10)
    for preset in kind.presets:
        thumbnail(kind, preset)
    for tool in world.tools:
        with suppress(GridariumError):
            world.paint(tool, 0, 0)
    if marker := _marker(name):
        marker.touch()


if __name__ == "__main__":
    _prepare(sys.argv[1])
