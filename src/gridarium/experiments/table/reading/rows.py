"""Reading each record of a saved table as one of three things.

- A row of a run has a stamp. It is vetted, and put back into our spelling.
- A row that a kill cut short is the start of such a row, without a whole stamp. It is left out, and
  so its run is done again.
- Any other row is the user's, such as a title or a total, and is kept as it is.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from gridarium.core.errors import quote
from gridarium.core.interrupts import checkpoint
from gridarium.experiments.edition import is_built_in
from gridarium.experiments.entries import ERROR, FINAL, SETTLED, STEP, SWEEP, Row
from gridarium.experiments.provenance.stamp import Stamp, could_begin_a_stamp, parse_stamp
from gridarium.experiments.provenance.vetting import ForeignRowError, Vetting
from gridarium.experiments.table.columns import Columns
from gridarium.experiments.table.reading.cuts import is_start_of_a_run
from gridarium.experiments.table.reading.labels import LabelReader
from gridarium.experiments.table.reading.layout import Layout
from gridarium.experiments.table.reading.number_style import NumberStyle
from gridarium.experiments.table.reading.records import Record, SavedFile
from gridarium.experiments.table.reading.spellings import MISSING, DamageError
from gridarium.experiments.table.reading.stats import StatReader

_ENTRIES_REMEMBERED = 2**14


class SavedRow(NamedTuple):
    """A row that is to be kept."""

    line: int
    run: int | None
    """The number of its run, or None if the row is the user's."""
    own: Row
    """Its entries in the sweep's columns."""
    users: list[str]
    """Its entries in the user's columns."""


class RowReader:
    """The reader of one saved table's rows."""

    def __init__(self, file: SavedFile, layout: Layout, columns: Columns, vetting: Vetting) -> None:
        self._file = file
        self._layout = layout
        self._columns = columns
        self._vetting = vetting
        self._has_met_a_cut = False
        self._labels = {name: LabelReader(axis) for name, axis in columns.axes.items()}
        style = NumberStyle(file, layout, columns)
        self._stats = {
            name: StatReader(columns, name, style)
            for name in layout.header.own
            if name not in columns.axes and name != SWEEP
        }
        # Most entries come up again and again, and reading one afresh is slow.
        remembering = lru_cache(_ENTRIES_REMEMBERED)
        self._stamp_in = remembering(parse_stamp)
        self._place_of = remembering(self._read_place)
        self._respelled = remembering(self._read_stat)

    def rows(self, is_confirmed: Callable[[SavedRow], bool]) -> Iterator[SavedRow]:
        """The rows to keep. `is_confirmed` does a row's run again, and says whether it agrees."""
        for record in self._file.records():
            checkpoint()
            own, users = self._layout.split(record)
            stamp = self._stamp_in(own[SWEEP])
            if stamp is None:
                if self._is_cut_short(record, own):
                    yield from self._remains_of_a_cut(record, own, users)
                else:
                    yield SavedRow(record.line, None, own, users)
                continue
            row = self._row_of_a_run(record, stamp, own, users)
            if self._layout.may_have_lost_its_end(record) and not is_confirmed(row):
                yield from self._remains_of_a_cut(record, own | {SWEEP: ""}, users)
            else:
                yield row

    def _row_of_a_run(self, record: Record, stamp: Stamp, own: Row, users: list[str]) -> SavedRow:
        if record.is_ended and not self._layout.has_all_own_entries(record):
            raise self._layout.misalignment(record)
        try:
            self._vetting.check_version(stamp)
            places = {name: self._place_of(name, own[name]) for name in self._labels}
            run = self._columns.design.run_at(list(places.values()))
            self._vetting.check_setup(stamp, run)
            row = {name: self._respelled(name, own.get(name, "")) for name in self._stats}
            self._check_nothing_vital_is_empty(row)
        except (ForeignRowError, _BadEntryError) as error:
            raise self._file.refusal(record.line, str(error)) from None
        for name, place in places.items():
            row[name] = self._columns.axes[name].label(place)
        row[SWEEP] = str(stamp)
        return SavedRow(record.line, run, row, users)

    def _read_place(self, name: str, entry: str) -> int:
        try:
            return self._labels[name].place_of(entry)
        except DamageError as damage:
            raise _BadEntryError(name, entry, str(damage)) from None

    def _read_stat(self, name: str, entry: str) -> str:
        try:
            return self._stats[name].respelled(entry)
        except DamageError as damage:
            raise _BadEntryError(name, entry, str(damage)) from None

    def _check_nothing_vital_is_empty(self, row: Row) -> None:
        """The counts rest on these entries. Only a run that failed can lack some."""
        design = self._columns.design
        vital = [FINAL] if design.every else []
        if is_built_in(design.kind) and not row[ERROR]:
            vital += [STEP, SETTLED]
        for name in vital:
            if not row[name]:
                raise _BadEntryError(name, "", "is empty; put the value back")

    def _is_cut_short(self, record: Record, own: Row) -> bool:
        """Whether a record that has no stamp is what a kill left of a run's row."""
        if any(map(parse_stamp, record.entries)):  # It has a stamp, but in the wrong column.
            raise self._layout.misalignment(record)
        world = self._columns.design.kind.name
        if not is_start_of_a_run(own, self._layout.header.own, self._labels, world):
            return False
        stamp = own[SWEEP]
        if stamp not in MISSING and not could_begin_a_stamp(stamp):
            raise self._file.refusal(
                record.line,
                f"has {SWEEP} {quote(stamp)}, which is not a stamp that this version writes; "
                "copy the stamp from another row, or upgrade if a newer version wrote it",
            )
        return True

    def _remains_of_a_cut(self, record: Record, own: Row, users: list[str]) -> list[SavedRow]:
        """What to keep of a row that was cut short: nothing, unless the user has written in it."""
        if self._layout.has_notes(users):
            return [SavedRow(record.line, None, own, users)]
        # A kill cuts only one row. If more lack a stamp, they are finished work.
        if self._has_met_a_cut:
            raise self._file.refusal(
                record.line,
                f"is the second run with no whole stamp in the column {SWEEP!r}, so we cannot "
                "tell what set-up they are from; put the stamps back",
            )
        self._has_met_a_cut = True
        return []


class _BadEntryError(Exception):
    """An entry is damaged. The message names it, in words that follow "line 7"."""

    def __init__(self, name: str, entry: str, problem: str) -> None:
        super().__init__(f"has {name} {quote(entry)}, which {problem}")
