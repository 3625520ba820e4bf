"""The one form in which a sweep writes its table.

It is UTF-8, with commas between entries and a line feed after each row. The sweep's own columns
come first, and any that the user has added come after the stamp.
"""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from gridarium.core.files.names import reporting
from gridarium.experiments.entries import Row

KEEP_ODD_BYTES = "surrogateescape"
"""With this way of handling errors, bytes that are not UTF-8 are written back as they were read."""


class Header(NamedTuple):
    """The names of a table's columns."""

    own: list[str]
    users: list[str]

    def entries_of(self, row: Row, users: Sequence[str] = ()) -> list[str]:
        """A row's entries in order. Those that it lacks are empty."""
        own = [row.get(name, "") for name in self.own]
        padding = [""] * (len(self.users) - len(users))
        return [*own, *users, *padding]


def encoded(lines: Iterable[Sequence[str]]) -> bytes:
    """The bytes of some lines, each of which is given as its entries."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(lines)
    return text.getvalue().encode("utf-8", KEEP_ODD_BYTES)


def read_rows(path: Path, header: Header) -> Iterator[Row]:
    """The rows of a table that is in the plain form, without the user's columns."""
    with (
        reporting("read", path),
        path.open(encoding="utf-8", errors=KEEP_ODD_BYTES, newline="") as file,
    ):
        lines = csv.reader(file)
        next(lines)
        for entries in lines:
            yield dict(zip(header.own, entries, strict=False))
