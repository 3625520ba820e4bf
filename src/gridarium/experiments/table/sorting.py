"""Putting a table's rows in order, however many there are.

The rows wait in a temporary SQLite database, which holds a little in memory and the rest on disk.
"""

import pickle
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from gridarium.core import limits
from gridarium.core.errors import FileError
from gridarium.experiments.entries import STEP
from gridarium.experiments.table.columns import Columns
from gridarium.experiments.table.reading.rows import SavedRow

_AFTER_EVERY_RUN = limits.SWEEP_RUNS
# A step may be too large for SQLite's numbers, so steps are sorted as text, the shorter first.
_IN_ORDER = "ORDER BY run, is_final, length(step), step, line"


class SortedRows:
    """Rows that come out by run and then by step, with the user's own rows last."""

    def __init__(self, database: sqlite3.Connection, columns: Columns) -> None:
        self._database = database
        self._columns = columns
        database.execute("CREATE TABLE saved (run, is_final, step, line, pickled)")

    def add(self, row: SavedRow) -> None:
        if row.run is None:
            position = (_AFTER_EVERY_RUN, False, "")
        elif self._columns.is_final(row.own):
            position = (row.run, True, "")
        else:
            position = (row.run, False, row.own[STEP])
        values = (*position, row.line, pickle.dumps(tuple(row)))
        self._database.execute("INSERT INTO saved VALUES (?, ?, ?, ?, ?)", values)

    def __iter__(self) -> Iterator[SavedRow]:
        return self._rows(f"SELECT pickled FROM saved {_IN_ORDER}")

    def of_run(self, run: int) -> list[SavedRow]:
        return list(self._rows(f"SELECT pickled FROM saved WHERE run = ? {_IN_ORDER}", run))

    def _rows(self, query: str, *parameters: int) -> Iterator[SavedRow]:
        for (pickled,) in self._database.execute(query, parameters):
            yield SavedRow(*pickle.loads(pickled))


@contextmanager
def sorted_rows(columns: Columns) -> Iterator[SortedRows]:
    """An empty collection of rows, whose database is deleted when the block ends."""
    try:
        with closing(sqlite3.connect("")) as database:  # With no name, it is a temporary file.
            yield SortedRows(database, columns)
    except sqlite3.OperationalError as error:
        raise FileError(f"cannot sort the table in the temporary folder: {error}") from None
