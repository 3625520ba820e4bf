"""What the command prints: results on standard output, all else on standard error."""

import io
import json
import logging
import math
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from gridarium.core.errors import FileError, GridariumWarning
from gridarium.core.parts import Preset

_SECONDS_BEFORE_PROGRESS = 0.3
_UNLIMITED_WIDTH = 10**6
_LIKE_A_STYLE = re.compile(r"\[[a-z#/@][^[]*?]")


def print_any_text() -> None:
    """Escape the characters that the output's encoding lacks, as a pipe's may on Windows."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def say(message: object) -> None:
    """Print a note or an error."""
    with suppress(OSError):  # A terminal that has closed must not stop the files being written.
        print(f"gridarium: {message}", file=sys.stderr, flush=True)


def say_in_full(text: str) -> None:
    """Print a traceback, which is easier to read without our name before it."""
    with suppress(OSError):
        print(text.rstrip(), file=sys.stderr, flush=True)


def without_markup(help: str) -> str:
    """Help in which Rich will not take anything in square brackets for a style."""
    return _LIKE_A_STYLE.sub(r"\\\g<0>", help)


def print_summary(summary: Mapping[str, Any], as_json: bool) -> None:
    _print(json.dumps(_with_nulls(summary)) if as_json else _listing(summary))


def _with_nulls(values: Mapping[str, Any]) -> dict[str, Any]:
    """Values with None for each NaN or infinity, which JSON has no way to write."""
    return {
        key: None if isinstance(value, float) and not math.isfinite(value) else value
        for key, value in values.items()
    }


def print_presets(presets: Mapping[str, Preset], as_json: bool) -> None:
    if not presets and not as_json:
        say("this world has no presets")
        return
    print_summary({name: preset.description for name, preset in presets.items()}, as_json)


def print_answer(answer: Mapping[str, Any], as_json: bool) -> None:
    """Print an action's answer: its description, its plain values, and each list as a table."""
    if as_json:
        _print(json.dumps(answer))
        return
    values = {key: item for key, item in answer.items() if not isinstance(item, list | None)}
    description = values.pop("description")
    tables = [_table(item) for item in answer.values() if isinstance(item, list) and item]
    _print("\n\n".join([description, _listing(values), *tables]))


def print_file(path: Path) -> None:
    with path.open(encoding="utf-8", errors="replace") as file:
        while lines := file.readlines(2**16):
            _print("".join(lines).removesuffix("\n"))


def _table(records: list[Mapping[str, Any]]) -> str:
    """Records as columns under their keys. Nothing is wrapped, so that a name can be copied."""
    from rich.console import Console
    from rich.table import Table

    table = Table(*records[0], box=None, pad_edge=False)
    for record in records:
        table.add_row(*(_readable(key, value) for key, value in record.items()))
    text = io.StringIO()
    plain = Console(file=text, width=_UNLIMITED_WIDTH, color_system=None, markup=False, emoji=False)
    plain.print(table)
    return "\n".join(line.rstrip() for line in text.getvalue().splitlines())


def _listing(values: Mapping[str, Any]) -> str:
    """A line for each key and its value. Every run prints one, so it does not wait for Rich."""
    width = max(map(len, values))
    return "\n".join(f"{key:<{width}}  {_readable(key, value)}" for key, value in values.items())


def _print(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        sys.stdout = io.StringIO()  # Or Python would try again, and complain, on the way out.
        if not isinstance(error, BrokenPipeError):
            raise FileError(f"cannot print the summary: {error.strerror}") from None


def _readable(key: str, value: object) -> str:
    """A value as people read it: yes or no for a truth, and a number with its thousands marked."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float) and key != "seed":  # A seed is for pasting back.
        return f"{round(value, 4):,}"
    return "" if value is None else str(value)


class _SayOnce(logging.Handler):
    """A log handler that prints each message the first time that it comes, and never again."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and (error := record.exc_info[1]):
            from gridarium.core.tracebacks import users_traceback

            text = users_traceback(error) or "".join(traceback.format_exception(error))
            self.say_once(f"{record.getMessage()}:\n{text.rstrip()}")
        else:
            self.say_once(record.getMessage())

    def say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            say(message)


@contextmanager
def library_notes() -> Iterator[None]:
    """Show the library's warnings and log messages as plain lines, each only once."""
    log = logging.getLogger("gridarium")
    handler = _SayOnce()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("always", category=GridariumWarning)
            warnings.showwarning = lambda message, *_, **__: handler.say_once(f"warning: {message}")
            yield
    finally:
        log.removeHandler(handler)


@contextmanager
def counting(done: Callable[[], int], total: int, noun: str, is_saved: bool) -> Iterator[None]:
    """Show a bar of how many runs or soups are done. After Ctrl-C, say how far the job got."""

    def in_words() -> str:
        return f"{done():,} of {total:,} {noun}"

    try:
        with progress_bar(lambda: (in_words(), done() / total)):
            yield
    except KeyboardInterrupt:
        advice = "the same command carries on" if is_saved else "with -o, it could carry on"
        say(f"stopped after {in_words()}; {advice}")
        raise


@contextmanager
def progress_bar(done: Callable[[], tuple[str, float]]) -> Iterator[None]:
    """On a terminal, show a bar while the block runs.

    `done` gives the bar's words and the share that is done. It is asked only when the bar is
    redrawn, so a run pays nothing for each step.
    """
    if not sys.stderr.isatty():
        yield
        return

    from rich import progress
    from rich.console import Console, RenderableType

    class Polling(progress.Progress):
        def get_renderables(self) -> Iterator[RenderableType]:
            for task in self.tasks:
                words, share = done()
                self.update(task.id, completed=share, description=words)
                if (task.elapsed or 0) > _SECONDS_BEFORE_PROGRESS:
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
