"""Values as a sweep's table writes them, and back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_FORMULA_STARTS = ("=", "+", "-", "@", "'")
_TRUTHS = {"true": True, "false": False}


def as_cell(value: object) -> str:
    """One line. Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, int | float | np.number):
        return str(value)
    text = "" if value is None else " ".join(str(value).split())
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def as_number(cell: str) -> float | None:
    try:
        return float(_TRUTHS.get(cell, cell))
    except ValueError:
        return None


def as_column(cells: Sequence[str], is_text: bool) -> NDArray[Any]:
    """Numbers if they all are, with NaN for any that is missing."""
    if not is_text:
        if all(cell in _TRUTHS for cell in cells):
            return np.array([_TRUTHS[cell] for cell in cells], bool)
        if all(cell.removeprefix("-").isdecimal() for cell in cells):
            whole = [int(cell) for cell in cells]
            return np.array(whole, np.int64 if max(map(abs, whole)) < 2**63 else object)
        if None not in (numbers := [as_number(cell or "nan") for cell in cells]):
            return np.array(numbers)
    return np.array([cell.removeprefix("'") for cell in cells])
