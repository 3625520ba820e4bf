"""How a sweep's table spells values. An *entry* is the text of one value in one row."""

import numpy as np

Row = dict[str, str]
"""The entries of one row, by the names of their columns."""

TRUE = "true"
FALSE = "false"

# The columns that every world's summary has.
WORLD = "world"
STEP = "step"
SEED = "seed"
SETTLED = "settled"

# The columns that a sweep adds.
FINAL = "final"
ERROR = "error"
SWEEP = "sweep"

# A spreadsheet runs text as a formula if it starts with one of these signs, but not if an
# apostrophe comes first. Text that starts with an apostrophe of its own gets a second one.
GUARD = "'"
_STARTS_TO_GUARD = ("=", "+", "-", "@", GUARD)


def as_entry(value: object) -> str:
    """A value as one line of text, which is empty for None."""
    if value is None:
        return ""
    if isinstance(value, bool | np.bool_):
        return TRUE if value else FALSE
    if isinstance(value, int | float | np.number):
        return str(value)
    one_line = " ".join(str(value).split())
    return _guarded(one_line)


def as_text(entry: str) -> str:
    """The text that an entry stands for."""
    return entry.removeprefix(GUARD)


def as_number(entry: str) -> float | None:
    """The number that an entry stands for, if any. True is 1, and false is 0."""
    if entry in (TRUE, FALSE):
        return float(entry == TRUE)
    try:
        return float(entry)
    except ValueError:
        return None


def with_guard_restored(entry: str) -> str:
    """An entry of text, with the apostrophe that a spreadsheet may have dropped from its front."""
    is_guarded = entry.startswith(GUARD) and as_text(entry).startswith(_STARTS_TO_GUARD)
    return entry if is_guarded else _guarded(entry)


def _guarded(text: str) -> str:
    return GUARD + text if text.startswith(_STARTS_TO_GUARD) else text
