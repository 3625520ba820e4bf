"""A real Dask scheduler and its workers, as processes on loopback."""

import json
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

_PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def cluster(workers=2):
    """Yields its address and its processes, the scheduler first. They work in an empty folder."""
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *_PRIVATE]
            process = stack.enter_context(
                subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            )
            stack.callback(process.kill)
            return process

        note = Path(folder, "scheduler.json")
        processes = [start("scheduler", "--port", "0", "--scheduler-file", note)]
        while not note.exists() or not note.read_text().endswith("}"):
            assert processes[0].poll() is None
            time.sleep(0.1)
        address = json.loads(note.read_text())["address"]
        processes += [
            start("worker", address, "--no-nanny", "--nthreads", "1") for _ in range(workers)
        ]
        yield address, processes
