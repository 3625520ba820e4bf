"""Whether two rows tell of the same result, though one may have been through a spreadsheet."""

import math

from gridarium.experiments.entries import ERROR, SWEEP, Row, as_number

_ROUNDING = 1e-5  # A spreadsheet may keep as few as six digits of a float.


def first_difference(saved: Row, other: Row) -> str | None:
    """The first column that both rows have and in which they differ, if there is one."""
    for name, entry in saved.items():
        if name in other and not _is_same(name, entry, other[name]):
            return name
    return None


def _is_same(name: str, first: str, second: str) -> bool:
    """Whether two entries of a column agree. Stamps need not, since they are no result."""
    if first == second or name == SWEEP:
        return True
    if name == ERROR:  # Releases word their errors differently.
        return bool(first) and bool(second)
    first_number = as_number(first or "nan")
    second_number = as_number(second or "nan")
    if first_number is None or second_number is None:
        return False
    if math.isnan(first_number) and math.isnan(second_number):
        return True
    if first_number.is_integer() and second_number.is_integer():  # Counts are not rounded.
        return first_number == second_number
    return math.isclose(first_number, second_number, rel_tol=_ROUNDING)
