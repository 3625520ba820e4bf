"""How a saved table writes its numbers, which settles those that could be read in two ways.

Most numbers speak for themselves. One such as 1,234 does not, and is read like the others. Each
question here costs a pass over the whole file, so it is asked only when such a number turns up.
"""

from collections.abc import Iterator
from functools import cached_property

from gridarium.experiments.entries import SWEEP, Row
from gridarium.experiments.provenance.stamp import parse_stamp
from gridarium.experiments.table.columns import Columns, Kind
from gridarium.experiments.table.reading.layout import Layout
from gridarium.experiments.table.reading.records import SavedFile
from gridarium.experiments.table.reading.spellings import readings_of


class NumberStyle:
    """What all the numbers in one file show about the program that saved them."""

    def __init__(self, file: SavedFile, layout: Layout, columns: Columns) -> None:
        self._file = file
        self._layout = layout
        self._columns = columns
        self._has_our_separator = file.separator == ","

    @cached_property
    def decimal_mark(self) -> str | None:
        """The point or the comma, or None if the numbers show both or neither."""
        shown: set[str] = set()
        has_commas_in_numbers = False
        for entry in self._entries_that_may_be_numbers():
            readings = readings_of(entry) if ("." in entry or "," in entry) else {}
            if len(readings) == 1:
                shown.update(mark for mark in readings if mark in entry)
            if readings and "," in entry:
                has_commas_in_numbers = True
        if self._has_our_separator and not has_commas_in_numbers:
            return "."  # That is how we write it.
        return shown.pop() if len(shown) == 1 else None

    @cached_property
    def misread_our_points(self) -> bool:
        """Whether the file was saved by a spreadsheet that did not know our decimal point.

        Such a spreadsheet reads 2.875 as 2875. It gives itself away by leaving 2.0 as text, where
        one that understood would write 2.
        """
        if self._has_our_separator:  # A mixture of 2875 and 2.0 may then be of our own making.
            return False
        floats = self._stats_of_kind(Kind.FLOAT)
        return any(row.get(name, "").endswith(".0") for row in self._rows() for name in floats)

    def _entries_that_may_be_numbers(self) -> Iterator[str]:
        stats = self._stats_of_kind(Kind.WHOLE) + self._stats_of_kind(Kind.FLOAT)
        if not self._has_our_separator:  # In our own form, 1,2 in such a column is text.
            stats += self._stats_of_kind(Kind.UNKNOWN)
        for row in self._rows():
            for name in stats:
                yield row.get(name, "")
            for name, axis in self._columns.axes.items():
                is_text_with_a_comma = "," in row[name] and axis.place_of(row[name]) is not None
                if not is_text_with_a_comma:
                    yield row[name]

    def _stats_of_kind(self, kind: Kind) -> list[str]:
        stats = (name for name in self._layout.header.own if name not in self._columns.axes)
        return [name for name in stats if self._columns.kind_of(name) is kind]

    def _rows(self) -> Iterator[Row]:
        """The rows of runs, as they stand in the file."""
        for record in self._file.records():
            row, _ = self._layout.split(record)
            if parse_stamp(row[SWEEP]) is not None:
                yield row
