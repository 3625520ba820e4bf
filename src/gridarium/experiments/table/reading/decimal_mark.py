"""Whether a saved table writes one and a half as 1.5 or as 1,5.

Most numbers show that by themselves. One such as 1,234 does not, and is read like the others.
"""

from collections.abc import Iterator

from gridarium.experiments.entries import SWEEP
from gridarium.experiments.provenance.stamp import parse_stamp
from gridarium.experiments.table.columns import Columns, Kind
from gridarium.experiments.table.reading.layout import Layout
from gridarium.experiments.table.reading.records import SavedFile
from gridarium.experiments.table.reading.spellings import readings_of


def decimal_mark_of(file: SavedFile, layout: Layout, columns: Columns) -> str | None:
    """A table's decimal mark, or None if its numbers show both marks or neither."""
    shown: set[str] = set()
    has_commas_in_numbers = False
    for entry in _entries_that_may_be_numbers(file, layout, columns):
        if "." not in entry and "," not in entry:
            continue
        readings = readings_of(entry)
        if len(readings) == 1:
            shown.update(mark for mark in readings if mark in entry)
        if readings and "," in entry:
            has_commas_in_numbers = True
    if file.separator == "," and not has_commas_in_numbers:
        return "."  # That is how we write it.
    return shown.pop() if len(shown) == 1 else None


def _entries_that_may_be_numbers(
    file: SavedFile, layout: Layout, columns: Columns
) -> Iterator[str]:
    kinds = [Kind.WHOLE, Kind.FLOAT]
    if file.separator != ",":  # In our own form, 1,2 in a column of unknown kind is text.
        kinds.append(Kind.UNKNOWN)
    stats = [
        name
        for name in layout.header.own
        if name not in columns.axes and columns.kind_of(name) in kinds
    ]
    for record in file.records():
        own, _ = layout.split(record)
        if parse_stamp(own[SWEEP]) is None:
            continue
        for name in stats:
            yield own.get(name, "")
        for name, axis in columns.axes.items():
            is_text_with_a_comma = "," in own[name] and axis.place_of(own[name]) is not None
            if not is_text_with_a_comma:
                yield own[name]
