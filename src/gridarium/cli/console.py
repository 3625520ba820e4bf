"""What the command prints: results on standard output, all else on standard error."""

import io
import json
import logging
import sys
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from gridarium.core.errors import FileError, GridariumWarning

_PROGRESS_DELAY = 0.3  # seconds


def say(message: object) -> None:
    with suppress(OSError):  # A terminal that has closed must not stop the files being written.
        print(f"gridarium: {message}", file=sys.stderr, flush=True)


def print_summary(summary: Mapping[str, Any], as_json: bool) -> None:
    width = max(map(len, summary))
    lines = (f"{key:<{width}}  {_readable(key, value)}" for key, value in summary.items())
    try:
        print(json.dumps(summary) if as_json else "\n".join(lines), flush=True)
    except OSError as error:
        sys.stdout = io.StringIO()  # Or Python would try again, and complain, on the way out.
        if not isinstance(error, BrokenPipeError):
            raise FileError(f"cannot print the summary: {error.strerror}") from None


def _readable(key: str, value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float) and key != "seed":  # A seed is for pasting back.
        return f"{round(value, 4):,}"
    return str(value)


class _SayOnce(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            say(message)


@contextmanager
def library_notes() -> Iterator[None]:
    """Show the library's warnings and log messages as plain lines."""
    log, handler = logging.getLogger("gridarium"), _SayOnce()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("always", category=GridariumWarning)
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            yield
    finally:
        log.removeHandler(handler)


@contextmanager
def progress_bar(done: Callable[[], tuple[int, float]]) -> Iterator[None]:
    """On a terminal, a bar that asks for the steps and the share done only as it is redrawn."""
    if not sys.stderr.isatty():
        yield
        return

    from rich import progress
    from rich.console import Console, RenderableType

    class Polling(progress.Progress):
        def get_renderables(self) -> Iterator[RenderableType]:
            for task in self.tasks:
                steps, share = done()
                self.update(task.id, completed=share, description=f"step {steps:,}")
                if (task.elapsed or 0) > _PROGRESS_DELAY:
                    yield from super().get_renderables()

    columns = Polling.get_default_columns()
    bar = Polling(*columns, console=Console(stderr=True), transient=True)
    bar.add_task("", total=1)
    bar.start()
    try:
        yield
    finally:
        with suppress(OSError):
            bar.stop()
