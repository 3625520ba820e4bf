"""Which column of a saved table is which, after the user has moved, renamed or added some."""

import re
from collections.abc import Iterable, Sequence

from gridarium.core.errors import FileError, quote
from gridarium.experiments.edition import is_built_in
from gridarium.experiments.entries import SETTLED, STEP, SWEEP, Row
from gridarium.experiments.table.columns import Columns
from gridarium.experiments.table.plain_form import Header
from gridarium.experiments.table.reading.records import Record, SavedFile, simplified

# pandas gives its column of row numbers no name, and calls it "Unnamed: 0" when it reads it back.
_NO_NAME = re.compile(r"\s*|Unnamed: [\d.]+")


class Layout:
    """Where each of the sweep's columns stands in a file, and which are the user's."""

    def __init__(self, file: SavedFile, columns: Columns, late_keys: Iterable[str]) -> None:
        """`late_keys` are those that runs are known to have had. The file may show more."""
        self._file = file
        self._columns = columns
        self._names = [name.strip() for name in file.header.entries]
        late_keys = list(late_keys)
        self._positions = self._find(columns.in_order(late_keys))
        self._check_nothing_vital_is_missing()

        found_late = {self._names[at]: at for at in self._unclaimed() if self._is_late_key(at)}
        self._positions |= found_late
        self._users_positions = self._unclaimed()
        self.header = Header(
            own=columns.in_order([*late_keys, *found_late]),
            users=[file.header.entries[at] for at in self._users_positions],
        )
        """The header of the same table in the plain form."""
        self.lost_columns = sorted(columns.shared_keys - self._positions.keys())
        """The columns that every run would fill, but that the file lacks."""

    def split(self, record: Record) -> tuple[Row, list[str]]:
        """A record's entries in the sweep's columns, and those in the user's."""
        width = len(self._names)
        if any(entry.strip() for entry in record.entries[width:]):
            raise self.misalignment(record)
        entries = record.entries + ([""] * (width - len(record.entries)))
        own = {name: entries[at].strip() for name, at in self._positions.items()}
        return own, [entries[at] for at in self._users_positions]

    def misalignment(self, record: Record) -> FileError:
        """The error for a record whose entries are not under the right names."""
        return self._file.refusal(
            record.line,
            f"has {len(record.entries)} values that do not line up with the header's "
            f"{len(self._names)}; a value has been taken out, or split in two at a comma",
        )

    def has_all_own_entries(self, record: Record) -> bool:
        return len(record.entries) > self._last_own_position

    def may_have_lost_its_end(self, record: Record) -> bool:
        """Whether a record could have been cut short after its stamp, which the user has moved."""
        if record.is_ended or self._is_stamp_last:
            return False
        reaches_users_columns = len(record.entries) > self._last_own_position + 1
        return not reaches_users_columns

    def has_notes(self, users_entries: list[str]) -> bool:
        """Whether there is anything in the user's columns, apart from pandas' row numbers."""
        named = zip(self.header.users, users_entries, strict=True)
        return any(entry.strip() and not _NO_NAME.fullmatch(name) for name, entry in named)

    @property
    def _last_own_position(self) -> int:
        return max(self._positions.values())

    @property
    def _is_stamp_last(self) -> bool:
        return self._positions[SWEEP] == self._last_own_position

    def _find(self, wanted: list[str]) -> dict[str, int]:
        """The position of each of these columns that the file has."""
        # Exact names come first, since a user's world may have both `n` and `N`.
        exact = [name for name in wanted if name in self._names]
        positions = {name: self._only(name, _positions_of(name, self._names)) for name in exact}
        leftovers = [None if name in positions else simplified(name) for name in self._names]
        for name in wanted:
            if name not in positions and simplified(name) in leftovers:
                positions[name] = self._only(name, _positions_of(simplified(name), leftovers))
                leftovers[positions[name]] = None
        return positions

    def _only(self, name: str, positions: list[int]) -> int:
        """The one position of a column. If there are several, we cannot tell which is ours."""
        if len(positions) > 1:
            raise self._file.refusal(
                self._file.header.line,
                f"has {len(positions)} columns called {quote(name)}; rename those that you added",
            )
        return positions[0]

    def _check_nothing_vital_is_missing(self) -> None:
        """Refuse a file that lacks a column by which runs are told apart or counted."""
        for name in (*self._columns.axes, STEP, SETTLED, *self._columns.trailing):
            if name not in self._positions:
                raise self._file.refusal(
                    self._file.header.line,
                    f"has no column {quote(name)}; if it was renamed or taken out, put it back, "
                    "and if the table is from another set-up, choose another name for this one",
                )

    def _unclaimed(self) -> list[int]:
        claimed = set(self._positions.values())
        return [at for at in range(len(self._names)) if at not in claimed]

    def _is_late_key(self, at: int) -> bool:
        """Whether a column that we do not know was written by a run, and not by the user."""
        name = self._names[at]
        if is_built_in(self._columns.design.kind) or _NO_NAME.fullmatch(name):
            return False
        if self._names.count(name) > 1:
            return False
        leading = [self._positions.get(column, -1) for column in self._columns.leading]
        if max(leading) < at < self._positions[self._columns.trailing[0]]:
            return True  # That is where we write them.
        if self._is_stamp_last and at > self._positions[SWEEP]:
            return False  # That is where we put the user's.
        return self._columns.expects_late_keys


def _positions_of(name: str, names: Sequence[str | None]) -> list[int]:
    return [at for at, each in enumerate(names) if each == name]
