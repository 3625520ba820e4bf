"""The process that compiles one world, as the server sees it. `worker.py` is what runs inside.

The process is loky's, which unlike the standard library's does not run the user's script again.
It is a lone process with a pipe, and not a pool: a pool would hold up the interpreter's exit until
its work was done, and after a kill would have warnings printed about the locks that it left.
"""

import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from gridarium.core.processes import QUIET, SAFE_PATH
from gridarium.playground.compiling.worker import compile_world

_log = logging.getLogger("gridarium")


class Job:
    """The compiling of one world.

    However the job ends, the world can then be shown: what is missing is compiled when it is used.
    """

    def __init__(self, name: str) -> None:
        self.can_be_shown = threading.Event()
        self.is_over = threading.Event()
        self._name = name
        self._process: BaseProcess | None = None
        self._lock = threading.Lock()

    def start(self) -> None:
        """Start the process, unless the job has already been started or stopped."""
        with self._lock:
            if self._process or self.is_over.is_set():
                return
            try:
                self._process, pipe = _start_process(self._name)
            except Exception:  # The system may refuse a process, and so may a daemonic parent.
                _log.debug("%s cannot be compiled in the background", self._name, exc_info=True)
                self._end()
                return
            threading.Thread(target=self._follow, args=[self._process, pipe], daemon=True).start()

    def stop(self) -> None:
        """Kill the process if it is running, and wait until it has gone."""
        from loky.backend.utils import kill_process_tree

        with self._lock:
            if self._process and not self.is_over.is_set():
                kill_process_tree(self._process)
            self._end()

    def _follow(self, process: BaseProcess, pipe: Connection) -> None:
        with pipe:
            with suppress(EOFError, OSError):  # The process has failed, or has been killed.
                pipe.recv()
            self.can_be_shown.set()
            process.join()
        self._end()

    def _end(self) -> None:
        self.can_be_shown.set()
        self.is_over.set()


def _start_process(name: str) -> tuple[BaseProcess, Connection]:
    """A running process that compiles a world, and our end of a pipe to it."""
    from loky.backend import get_context

    context = get_context("loky")
    our_end, its_end = context.Pipe()
    process = context.Process(target=compile_world, args=(name, its_end), env=SAFE_PATH | QUIET)
    with its_end, _ctrl_c_blocked():
        process.start()
    return process, our_end


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Block Ctrl-C in this thread, and so in any process that it starts meanwhile.

    A terminal sends Ctrl-C to our children too. One that was still starting up, and could not yet
    ignore it, would print a traceback.
    """
    if not hasattr(signal, "pthread_sigmask"):  # Windows has no such thing.
        yield
        return
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)
