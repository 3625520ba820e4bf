"""A sweep's CSV file, which is also its record of what is done.

It is the one file that grows in place. A run's rows are added in one write, so a kill can spoil
only the end, and that is cut off when the sweep carries on. Each row has the fingerprint of the
sweep's settings. At the end, the rows are put in order.
"""

import csv
import io
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock
import numpy as np

from gridarium.core.errors import FileError, SettingError, quote
from gridarium.core.files.names import kind_of, reporting
from gridarium.core.files.writing import atomic_write, check_writable
from gridarium.experiments.design import Design
from gridarium.experiments.fingerprint import fingerprint_of
from gridarium.experiments.worker import Outcome, Row

FINAL, ERROR, SWEEP = "final", "error", "sweep"


@contextmanager
def reserved(path: Path) -> Iterator[None]:
    """Keep other sweeps out of a table, since each would cut and reorder it under the other."""
    kind_of(path, [".csv"])
    check_writable(path)
    # The table itself cannot carry the lock: putting it in order replaces the file.
    target = Path(os.path.realpath(path))
    marker = target.with_name(f".{target.name}.lock")
    lock = filelock.FileLock(marker, blocking=False)
    with reporting("write", path):
        try:
            lock.acquire()
        except filelock.Timeout:
            raise OSError("another sweep is writing it; wait, or choose another name") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows keeps an open file, and there the release deletes it.
            marker.unlink()
        lock.release()


class Table:
    def __init__(self, path: Path, design: Design, keys: list[str]) -> None:
        """`keys` are those that the runs' summaries are known to have."""
        self._path, self._design, self._fingerprint = path, design, fingerprint_of(design)
        own = [FINAL, ERROR, SWEEP] if design.every else [ERROR, SWEEP]
        if taken := {FINAL, ERROR, SWEEP} & set(keys):
            raise SettingError(
                f"a sweep has its own column {min(taken)!r}; give that stat another name"
            )
        self.axis_columns = [
            f"set_{axis.name}" if axis.name in (*keys, *own) and axis.name != "seed" else axis.name
            for axis in design.axes
        ]
        self._leading, self._trailing = [*self.axis_columns[:-1], *keys], own
        self.columns = [*self._leading, *own]
        self.is_done = np.zeros(design.count, bool)

    def open(self) -> None:
        """Begin the file, or see what it has already."""
        with reporting("write", self._path):
            if not self._path.exists() or not self._path.stat().st_size:
                with atomic_write(self._path) as stream:
                    stream.write(_encoded([self.columns]))
            with self._path.open("rb") as file:
                self.columns, end = _entries(file.readline()), file.tell()
            if not {*self.axis_columns, *self._trailing} <= set(self.columns):
                raise self._foreign("is not this sweep's table")
            for run, _, run_end in self._runs():
                self.is_done[run], end = True, run_end
            os.truncate(self._path, end)
        self._widen(self._leading)

    def add(self, outcomes: list[Outcome]) -> None:
        rows = [row for outcome in outcomes for row in self._in_full(outcome)]
        self._widen({key: None for row in rows for key in row})
        with reporting("write", self._path), self._path.open("ab") as file:
            file.write(_encoded([row.get(name, "") for name in self.columns] for row in rows))
        self.is_done[[outcome.run for outcome in outcomes]] = True

    def put_in_order(self) -> None:
        spans = np.zeros((self._design.count, 2), np.int64)
        for run, start, end in self._runs():
            spans[run] = start, end
        with atomic_write(self._path) as stream, self._path.open("rb") as file:
            stream.write(file.readline())
            for start, end in spans:
                file.seek(start)
                stream.write(file.read(end - start))

    def rows(self, only_final: bool = False) -> Iterator[Row]:
        return (row for row, _ in self._lines() if not only_final or _is_final(row))

    def run_of(self, row: Row) -> int:
        run = 0
        for column, axis in zip(self.axis_columns, self._design.axes, strict=True):
            if (place := axis.place_of(row[column])) is None:
                raise FileError(
                    f"{quote(str(self._path))} has a run with {column} {quote(row[column])}; "
                    "include that in this sweep, or choose another name"
                )
            run = run * len(axis.values) + place
        return run

    def _in_full(self, outcome: Outcome) -> Iterator[Row]:
        varied = dict(zip(self.axis_columns, self._design.labels(outcome.run), strict=True))
        for row in outcome.rows:
            final = {FINAL: str(row is outcome.rows[-1]).lower()} if self._design.every else {}
            yield row | varied | final | {SWEEP: self._fingerprint}

    def _lines(self) -> Iterator[tuple[Row, int]]:
        """Each whole line, with where it ends."""
        with reporting("read", self._path), self._path.open("rb") as file:
            end = len(file.readline())
            for number, line in enumerate(file, 2):
                end += len(line)
                if line.endswith(b"\n") and (entries := _entries(line)):
                    if len(entries) != len(self.columns):
                        raise self._foreign(
                            f"has {len(entries)} values in line {number}, not {len(self.columns)}"
                        )
                    yield dict(zip(self.columns, entries, strict=True)), end

    def _runs(self) -> Iterator[tuple[int, int, int]]:
        """Each finished run, with where its rows start and end."""
        with self._path.open("rb") as file:
            start = len(file.readline())
        current = None
        for row, end in self._lines():
            if row[SWEEP] != self._fingerprint:
                raise self._foreign("has rows from other settings, files, code or steps")
            run = self.run_of(row)
            if current not in (None, run):
                raise self._foreign("has had its rows put in another order")
            current = None if _is_final(row) else run
            if current is None:
                yield run, start, end
                start = end

    def _widen(self, keys: Iterable[str]) -> None:
        """For a key that only some runs have. Its place does not depend on which came first."""
        if not (new := set(keys) - set(self.columns)):
            return
        others = sorted({*self.columns, *new} - {*self._leading, *self._trailing})
        columns = [*self._leading, *others, *self._trailing]
        with atomic_write(self._path) as stream:
            stream.write(_encoded([columns]))
            for row in self.rows():
                stream.write(_encoded([[row.get(name, "") for name in columns]]))
        self.columns = columns

    def _foreign(self, reason: str) -> FileError:
        return FileError(f"{quote(str(self._path))} {reason}; delete it, or choose another name")


def _is_final(row: Row) -> bool:
    return row.get(FINAL, "true") == "true"


def _entries(line: bytes) -> list[str]:
    try:
        entries = next(csv.reader([line.decode("utf-8-sig", "surrogateescape")]))
    except csv.Error:
        return ["", ""]  # No table of ours has so few.
    # Excel saves truths in capitals.
    return [entry.lower() if entry in ("TRUE", "FALSE") else entry for entry in entries]


def _encoded(rows: Iterable[list[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode("utf-8", "surrogateescape")
