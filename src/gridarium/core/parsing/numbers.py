"""Counts and sizes, as people type them."""

import operator
import re
from decimal import Decimal
from typing import Any

from gridarium.core import limits
from gridarium.core.errors import SettingError, quote

_POWER = re.compile(r"(\d{1,18})(?:\^|\*\*)(\d{1,4})", re.ASCII)
_DECIMAL = re.compile(r"\d{1,3000}(\.\d{1,18}(?=e))?(e\+?\d{1,4})?", re.ASCII)
_GROUPED = re.compile(r"[1-9]\d{0,2}([,_]\d{3})+", re.ASCII)
_SIZE = re.compile(r"(\d{1,30})(?:\s*[x*\N{MULTIPLICATION SIGN}]\s*(\d{1,30}))?", re.ASCII)
_LONGEST_SIDE = 2**63


def parse_count(name: str, value: object, low: int | None = 0, high: int | None = None) -> int:
    """A whole number in a range, from a number or from text such as 1000, 1e6 or 2^40."""
    count = _from_text(value) if isinstance(value, str) else whole_number(value)
    if count is not None and count.bit_length() > limits.COUNT_BITS:
        raise SettingError(f"{name} {quote(value)}: must be below 2^{limits.COUNT_BITS}")
    if count is None and low is None:
        raise SettingError(f"{name} {quote(value)}: must be a whole number")
    if count is None or (low is not None and count < low) or (high is not None and count > high):
        allowed = f"from {low} up" + (", like 1000, 1e6 or 2^40" if "steps" in name else "")
        if high is not None:
            allowed = f"from {low} to {high:,}"
        raise SettingError(f"{name} {quote(value)}: must be a whole number {allowed}")
    return count


def parse_size(value: Any, name: str = "size") -> tuple[int, int]:
    """(width, height), from a pair, from text such as 200x150, or from one number for a square."""
    sides: list[Any] = [value, value]
    if isinstance(value, str) and (match := _SIZE.fullmatch(value.strip().lower())):
        sides = [int(match[1]), int(match[2] or match[1])]
    elif isinstance(value, tuple | list) or getattr(value, "ndim", 0) == 1:
        sides = [*value] if len(value) == 2 else sides
    width, height = (whole_number(side) or 0 for side in sides)
    if not (0 < width < _LONGEST_SIDE and 0 < height < _LONGEST_SIDE):
        raise SettingError(
            f"{name} {quote(value)}: must be a width and a height from 1 up, like 200x150, "
            "or 64 for a square"
        )
    return width, height


def as_typed(value: Any) -> Any:
    """A tuple as 200x150, which only a size reads back; any other setting as it is."""
    return "x".join(map(str, value)) if isinstance(value, tuple) else value


def whole_number(value: Any) -> int | None:
    """The value as an int if it is exactly one: 3, 3.0 and numpy.int32(3), but not True."""
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def _from_text(text: str) -> int | None:
    text = text.strip().lower()
    if _GROUPED.fullmatch(text):
        text = re.sub("[,_]", "", text)
    if power := _POWER.fullmatch(text):
        return int(int(power[1]) ** int(power[2]))
    if _DECIMAL.fullmatch(text):
        count, divisor = Decimal(text).as_integer_ratio()
        return count if divisor == 1 else None
    return None
