"""A sweep's table as the NumPy arrays that `ga.sweep` returns."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.experiments.entries import FALSE, SWEEP, TRUE, as_number, as_text
from gridarium.experiments.table.columns import Kind
from gridarium.experiments.table.table import Table

_PAST_INT64 = 2**63
_PAST_EXACT_FLOATS = 2**53


def arrays_of(table: Table) -> dict[str, NDArray[Any]]:
    """An array for each of the sweep's own columns but the stamp."""
    entries: dict[str, list[str]] = {name: [] for name in table.names if name != SWEEP}
    for row in table.rows():
        for name, column in entries.items():
            column.append(row[name])
    return {name: _array(column, table.columns.kind_of(name)) for name, column in entries.items()}


def _array(entries: Sequence[str], kind: Kind) -> NDArray[Any]:
    """A column as truths or as numbers, if all of it can be, and otherwise as text."""
    if kind is Kind.TEXT:
        return _texts(entries)
    if all(entry in (TRUE, FALSE) for entry in entries):
        return np.array([entry == TRUE for entry in entries], bool)
    # Saving again can turn 16 into 16.0 and back, so the column's kind outweighs the spelling.
    if kind is not Kind.FLOAT and all(entry.removeprefix("-").isdecimal() for entry in entries):
        return _whole_numbers(entries)
    numbers = [as_number(entry or "nan") for entry in entries]
    if None in numbers:
        return _texts(entries)
    floats = np.array(numbers)
    if kind is Kind.WHOLE and _are_whole(floats):
        return floats.astype(np.int64)
    return floats


def _texts(entries: Sequence[str]) -> NDArray[np.str_]:
    return np.array([as_text(entry) for entry in entries])


def _whole_numbers(entries: Sequence[str]) -> NDArray[Any]:
    numbers = [int(Decimal(entry)) for entry in entries]  # `int` alone refuses very long text.
    fits = max(map(abs, numbers)) < _PAST_INT64
    return np.array(numbers, np.int64 if fits else object)


def _are_whole(floats: NDArray[np.float64]) -> bool:
    return bool(np.all((np.abs(floats) < _PAST_EXACT_FLOATS) & (floats == np.floor(floats))))
