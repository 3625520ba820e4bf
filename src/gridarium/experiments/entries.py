"""Values as a sweep's table writes them, and back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_FORMULA_STARTS = ("=", "+", "-", "@", "'")
_TRUTHS = {"true": True, "false": False}


def as_entry(value: object) -> str:
    """One line. Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, int | float | np.number):
        return str(value)
    text = "" if value is None else " ".join(str(value).split())
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def as_number(entry: str) -> float | None:
    try:
        return float(_TRUTHS.get(entry, entry))
    except ValueError:
        return None


def as_column(entries: Sequence[str], is_text: bool) -> NDArray[Any]:
    """Numbers if they all are, with NaN for any that is missing."""
    if not is_text:
        if all(entry in _TRUTHS for entry in entries):
            return np.array([_TRUTHS[entry] for entry in entries], bool)
        if all(entry.removeprefix("-").isdecimal() for entry in entries):
            whole = [int(entry) for entry in entries]
            return np.array(whole, np.int64 if max(map(abs, whole)) < 2**63 else object)
        if None not in (numbers := [as_number(entry or "nan") for entry in entries]):
            return np.array(numbers)
    return np.array([entry.removeprefix("'") for entry in entries])
