"""Rewriting a saved table in the plain form and in order, and finding which runs it has.

The file is replaced only once every row has been read and accepted, so one that is refused stays
exactly as it was.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gridarium.core.errors import quote
from gridarium.core.files.writing import atomic_write
from gridarium.core.interrupts import checkpoint
from gridarium.experiments.entries import STEP, SWEEP
from gridarium.experiments.provenance.vetting import Vetting
from gridarium.experiments.table.columns import Columns
from gridarium.experiments.table.comparing import first_difference
from gridarium.experiments.table.plain_form import Header, encoded
from gridarium.experiments.table.reading.layout import Layout
from gridarium.experiments.table.reading.records import SavedFile
from gridarium.experiments.table.reading.rows import RowReader, SavedRow
from gridarium.experiments.table.repeating import Repeater
from gridarium.experiments.table.sorting import sorted_rows


@dataclass
class Contents:
    """What a table in the plain form holds."""

    header: Header
    is_done: NDArray[np.bool_]
    """For each run, whether the table has its last row."""
    lost_columns: list[str]
    """The columns that the file lacked, and that are therefore empty."""
    rows_of_runs: int = 0
    rows_of_user: int = 0
    """The number of rows that are no run's. They come after all the others."""


def tidy(
    path: Path, columns: Columns, late_keys: Iterable[str], vetting: Vetting, repeater: Repeater
) -> Contents:
    """Rewrite a table. It is given a column for each of `late_keys` that it lacks."""
    file = SavedFile(path)
    layout = Layout(file, columns, late_keys)
    reader = RowReader(file, layout, columns, vetting)
    is_done = np.zeros(columns.design.run_count, bool)
    contents = Contents(layout.header, is_done, layout.lost_columns)
    with sorted_rows(columns) as rows:
        for row in reader.rows(is_confirmed=repeater.confirms):
            rows.add(row)
            repeater.consider(row)
        repeater.check_chosen_runs(file, rows)

        with atomic_write(path) as stream:
            header = contents.header
            stream.write(encoded([[*header.own, *header.users]]))
            for row in _without_twins(rows, file, columns):
                checkpoint()
                stream.write(encoded([header.entries_of(row.own, row.users)]))
                _count(row, contents, columns)
    return contents


def _count(row: SavedRow, contents: Contents, columns: Columns) -> None:
    if row.run is None:
        contents.rows_of_user += 1
        return
    contents.rows_of_runs += 1
    if columns.is_final(row.own):
        contents.is_done[row.run] = True


def _without_twins(
    rows: Iterable[SavedRow], file: SavedFile, columns: Columns
) -> Iterator[SavedRow]:
    """Sorted rows, with those for the same moment of the same run made into one.

    There are such twins when two tables have been joined, and when a run has been done again
    because a kill took its last row.
    """

    def moment(row: SavedRow) -> object:
        if row.run is None:
            return row.line
        return (row.run, None if columns.is_final(row.own) else row.own[STEP])

    def merged(earlier: SavedRow, later: SavedRow) -> SavedRow:
        users = list(map(_joined, earlier.users, later.users))
        if earlier.own[SWEEP] != later.own[SWEEP]:  # One may be from a release with fewer stats.
            earlier = earlier._replace(own=columns.without_gaps(earlier.own))
            later = later._replace(own=columns.without_gaps(later.own))
        if columns.is_final(later.own):
            _check_agree(earlier, later, file)
        fuller = earlier if len(earlier.own) > len(later.own) else later
        return fuller._replace(users=users)

    for _, twins in groupby(rows, moment):
        yield reduce(merged, twins)


def _check_agree(earlier: SavedRow, later: SavedRow, file: SavedFile) -> None:
    name = first_difference(earlier.own, later.own)
    if name is not None:
        raise file.refusal(
            later.line,
            f"has the same settings and seed as line {earlier.line}, but its {name} is "
            f"{quote(later.own[name])} and not {quote(earlier.own[name])}; mend the one that is "
            "wrong, or move it to another file",
        )


def _joined(earlier: str, later: str) -> str:
    """One entry for a user's column that loses nothing of two."""
    if earlier and later and earlier != later:
        return f"{earlier}; {later}"
    return earlier or later
