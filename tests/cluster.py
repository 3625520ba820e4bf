"""A real Dask scheduler and its workers, as processes on loopback."""

import json
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.helpers import eventually

_PRIVATE = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextmanager
def cluster(workers=2):
    """Start a cluster in an empty folder. Yield its address and its processes, scheduler first."""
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
        scheduler = start("scheduler", "--port", "0", "--scheduler-file", note)

        def has_written_its_address():
            assert scheduler.poll() is None
            return note.exists() and note.read_text().endswith("}")

        eventually(has_written_its_address)
        address = json.loads(note.read_text())["address"]
        started = [
            start("worker", address, "--no-nanny", "--nthreads", "1") for _ in range(workers)
        ]
        yield address, [scheduler, *started]
