"""The table that a sweep adds its rows to, and carries on from.

It is the one file of ours that grows in place. A batch's rows are added in one write, so a kill can
spoil only the end, and tidying mends that when the sweep carries on.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from pathlib import Path

import numpy as np

from gridarium.core.errors import listed, quote, warn
from gridarium.experiments.entries import FINAL, SWEEP, Row, as_entry
from gridarium.experiments.provenance.fingerprint import Fingerprint
from gridarium.experiments.provenance.vetting import Vetting
from gridarium.experiments.table.columns import Columns
from gridarium.experiments.table.growing_file import GrowingFile
from gridarium.experiments.table.plain_form import encoded, read_rows
from gridarium.experiments.table.repeating import Repeater
from gridarium.experiments.table.tidying import tidy


class Table:
    """A sweep's table, from when it is opened until its rows have been read back."""

    def __init__(self, path: Path, columns: Columns, do_run: Callable[[int], list[Row]]) -> None:
        """Begin the file, or read what it has. `do_run` is for checking rows that are in doubt."""
        self.columns = columns
        self._design = columns.design
        self._fingerprint = Fingerprint(self._design, columns.looked_up)
        self._vetting = Vetting(self._design, self._fingerprint)
        self._repeater = Repeater(
            columns, self._vetting, do_run=lambda run: self._completed(run, do_run(run))
        )
        self._late_keys: set[str] = set()
        self._file = GrowingFile(path)
        self._file.check_is_free()
        self._tidy()
        self._warn_of_what_was_found()

    @property
    def names(self) -> list[str]:
        """The names of the sweep's own columns."""
        return self._contents.header.own

    @property
    def done_count(self) -> int:
        return int(np.count_nonzero(self._contents.is_done))

    def missing_runs(self) -> Iterator[int]:
        return (run for run in range(self._design.run_count) if not self._contents.is_done[run])

    def add(self, rows_by_run: Mapping[int, list[Row]]) -> None:
        """Save the rows of some finished runs."""
        rows = [row for run, given in rows_by_run.items() for row in self._completed(run, given)]
        self._file.move_if_held_open()
        self._file.insist_on(lambda: self._append(rows))
        self._contents.is_done[list(rows_by_run)] = True

    def put_in_order(self) -> None:
        if not self._is_in_order or self._file.has_changed():
            self._file.move_if_held_open()
            self._tidy()

    def close(self) -> None:
        """Raise an error if the rows could not be left under the name that the user asked for."""
        self._file.return_from_spare()

    def rows(self) -> Iterator[Row]:
        """The runs' rows, once they have been put in order."""
        rows = read_rows(self._file.path, self._contents.header)
        return islice(rows, self._contents.rows_of_runs)

    def _completed(self, run: int, summaries: list[Row]) -> list[Row]:
        """A run's rows, with the entries that the sweep adds to the world's own."""
        labels = self._design.labels(run)
        added = {column: labels[axis.name] for column, axis in self.columns.axes.items()}
        added[SWEEP] = str(self._fingerprint.stamp_of(run))
        rows = [summary | added for summary in summaries]
        if self._design.every:
            for row in rows:
                row[FINAL] = as_entry(row is rows[-1])
        return rows

    def _append(self, rows: list[Row]) -> None:
        new_keys = {key for row in rows for key in row} - set(self.names)
        self._late_keys |= new_keys
        # The user may have saved the table meanwhile, in a form that our rows would not fit.
        if new_keys or self._file.has_changed():
            self._tidy()
        self._is_in_order = False
        self._file.append(encoded(map(self._contents.header.entries_of, rows)))

    def _tidy(self) -> None:
        self._file.begin_if_empty(encoded([self.columns.in_order([])]))
        self._contents = tidy(
            self._file.path, self.columns, self._late_keys, self._vetting, self._repeater
        )
        self._file.note_own_change()
        self._is_in_order = True

    def _warn_of_what_was_found(self) -> None:
        name = quote(str(self._file.path))
        lost_columns = self._contents.lost_columns
        if self._vetting.earlier_versions:
            versions = " and ".join(map(str, sorted(self._vetting.earlier_versions)))
            note = (
                f"{name} has rows from an earlier release, Gridarium {versions}; they are kept, "
                f"but may differ from what {self._fingerprint.version} gives, and the column "
                f"{SWEEP!r} tells them apart"
            )
            # Columns that only an earlier release's rows lack are probably stats that came later.
            if lost_columns and not self._vetting.has_met_this_version:
                note += f"; they have no value for {listed(lost_columns)}"
            warn(note)
        if lost_columns and self._vetting.has_met_this_version:
            lost = " or ".join(map(quote, lost_columns))
            warn(f"{name} had no column {lost}, so the runs that were done have no value there")
        if self._contents.rows_of_user:
            warn(
                f"{name} has rows that are not runs ({self._contents.rows_of_user:,}); they are "
                "kept at the end of the table, and left out of the results"
            )
