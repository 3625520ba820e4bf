"""Splitting a saved table into entries, whatever separates them.

A *record* is one row's entries as they stand in the file. It is one line, unless a quoted entry
has line breaks in it.
"""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TextIO

from gridarium.core.errors import FileError, quote
from gridarium.core.files.names import reporting
from gridarium.experiments.entries import SEED, SETTLED, STEP, SWEEP, WORLD
from gridarium.experiments.provenance.stamp import holds_a_stamp
from gridarium.experiments.table.plain_form import KEEP_ODD_BYTES

_SEPARATORS = ",;\t|"
_HINT_FOR_EXCEL = re.compile(r'"?sep=.?"?[,;\t|]*\s*', re.IGNORECASE)
_NAMES_IN_EVERY_HEADER = {WORLD, STEP, SEED, SETTLED, SWEEP}
_FEWEST_NAMES_IN_A_HEADER = 3
_MOST_ROWS_ABOVE_THE_HEADER = 50
_BYTES_TO_SAMPLE = 200


class Record(NamedTuple):
    """One row's entries, as text."""

    line: int
    """The number of the line on which it starts."""
    entries: list[str]
    is_ended: bool
    """Whether a line break follows it. Only the last record of a file can lack one."""


class SavedFile:
    """A file that should hold a sweep's table."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.name = quote(str(path))
        self._check_is_text()
        self.separator, self.header = self._find_header()

    def records(self) -> Iterator[Record]:
        """Every record but the blank ones and the header, which joined tables may have twice."""
        for record in self._split(self.separator):
            if record.entries != self.header.entries:
                yield record

    def refusal(self, line: int, problem: str) -> FileError:
        """The error for a problem, which is given in words that follow "line 7"."""
        return FileError(f"cannot carry on from {self.name}: line {line} {problem}")

    def _check_is_text(self) -> None:
        with reporting("read", self._path), self._path.open("rb") as file:
            start = file.readline(_BYTES_TO_SAMPLE)
        if b"\0" in start:
            raise self.refusal(
                1,
                f"starts with {start[:8]!r}, so the file is UTF-16 or a workbook; "
                'save it as "CSV UTF-8"',
            )

    def _find_header(self) -> tuple[str, Record]:
        """The separator that splits a line near the top into a sweep's names, and that line."""
        for separator in _SEPARATORS:
            with suppress(FileError):  # The wrong separator can make nonsense of the quotes.
                for record in islice(self._split(separator), _MOST_ROWS_ABOVE_THE_HEADER):
                    names = _NAMES_IN_EVERY_HEADER.intersection(map(simplified, record.entries))
                    if len(names) >= _FEWEST_NAMES_IN_A_HEADER:
                        return separator, record
        raise FileError(
            f"{self.name} is not a sweep's table, since it has no header with {STEP}, {SEED} and "
            f"{SWEEP}; choose another name for this sweep's table"
        )

    def _split(self, separator: str) -> Iterator[Record]:
        """Every record that is not blank. Each kind of line break is read as a line feed."""
        with (
            reporting("read", self._path),
            self._path.open(encoding="utf-8-sig", errors=KEEP_ODD_BYTES) as file,
        ):
            lines = _Lines(file)
            reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
            line = 1
            try:
                for entries in reader:
                    if reader.line_num > line:
                        self._check_quotes_are_closed(line, entries)
                    is_hint = line == 1 and _HINT_FOR_EXCEL.fullmatch(lines.latest)
                    if not is_hint and any(entry.strip() for entry in entries):
                        yield Record(line, entries, lines.latest.endswith("\n"))
                    line = reader.line_num + 1
            except csv.Error as error:
                raise self.refusal(line, f"cannot be split into values: {error}") from None

    def _check_quotes_are_closed(self, line: int, entries: list[str]) -> None:
        """Refuse a record of several lines that has swallowed the rows below it."""
        for entry in entries:
            _, *later_lines = entry.splitlines() or [""]
            if any(map(holds_a_stamp, later_lines)):
                raise self.refusal(
                    line, f"has a double quote that is not closed, before {quote(entry)}; close it"
                )


def simplified(name: str) -> str:
    """A column's name without the differences that people make: `Settled at` is `settled_at`."""
    return "_".join(re.split(r"[\s_-]+", name.strip().casefold()))


class _Lines:
    """A file's lines. The latest is kept, since the csv module does not tell how it ended."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.latest = ""

    def __iter__(self) -> Iterator[str]:
        for line in self._file:
            self.latest = line.rstrip("\0")  # A power cut can leave zeros at the end of a file.
            yield self.latest
