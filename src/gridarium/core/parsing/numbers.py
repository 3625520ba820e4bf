"""Counts and sizes, as people type them."""

import operator
import re
from decimal import Decimal
from typing import Any

from gridarium.core import limits
from gridarium.core.errors import SettingError, quote

_POWER = re.compile(r"(\d+)(?:\^|\*\*)(\d+)", re.ASCII)  # 2^40 or 2**40
_DECIMAL = re.compile(r"\d+|(?P<digits>\d+(\.\d+)?)e\+?(?P<power>\d+)", re.ASCII)  # 25 or 2.5e6
_GROUPED = re.compile(r"[1-9]\d{0,2}([,_]\d{3})+", re.ASCII)  # 1,000 or 1_000
_SIZE = re.compile(r"(\d{1,30})(?:\s*[x*\N{MULTIPLICATION SIGN}]\s*(\d{1,30}))?", re.ASCII)

_LONGEST_SIDE = 2**63
_TOO_LARGE = 1 << limits.COUNT_BITS
"""The least count that is past the limit. It stands for larger ones, which are not worked out."""
_MOST_DIGITS = len(str(_TOO_LARGE))


def parse_count(name: str, value: object, low: int | None = 0, high: int | None = None) -> int:
    """A whole number in a range, from a number or from text such as 1000, 1e6 or 2^40."""
    count = _count_in_text(value) if isinstance(value, str) else whole_number(value)
    if count is None or not _is_within(count, low, high):
        raise SettingError(f"{name} {quote(value)}: must be {_in_words(name, low, high)}")
    if abs(count) >= _TOO_LARGE:
        raise SettingError(f"{name} {quote(value)}: must be below 2^{limits.COUNT_BITS}, the limit")
    return count


def _is_within(count: int, low: int | None, high: int | None) -> bool:
    return (low is None or count >= low) and (high is None or count <= high)


def _in_words(name: str, low: int | None, high: int | None) -> str:
    if low is None:
        return "a whole number"
    if high is not None:
        return f"a whole number from {low} to {high:,}"
    examples = ", like 1000, 1e6 or 2^40" if "steps" in name else ""
    return f"a whole number from {low} up{examples}"


def _count_in_text(text: str) -> int | None:
    """The whole number that some text spells, or None if it spells none."""
    text = text.strip().lower()
    if _GROUPED.fullmatch(text):
        text = re.sub("[,_]", "", text)
    if power := _POWER.fullmatch(text):
        return _raised(_from_digits(power[1]), _from_digits(power[2]))
    decimal = _DECIMAL.fullmatch(text)
    if decimal is None:
        return None
    if decimal["power"] is None:
        return _from_digits(text)
    if len(text) > _MOST_DIGITS:
        return None
    numerator, denominator = Decimal(decimal["digits"]).as_integer_ratio()
    scale = _raised(10, _from_digits(decimal["power"]))
    if numerator and scale == _TOO_LARGE:
        return _TOO_LARGE
    count, remainder = divmod(numerator * scale, denominator)
    return None if remainder else count


def _from_digits(digits: str) -> int:
    digits = digits.lstrip("0") or "0"
    return int(digits) if len(digits) <= _MOST_DIGITS else _TOO_LARGE


def _raised(base: int, exponent: int) -> int:
    least_bits = (base.bit_length() - 1) * exponent
    return int(base**exponent) if least_bits < limits.COUNT_BITS else _TOO_LARGE


def parse_size(value: Any, name: str = "size") -> tuple[int, int]:
    """A width and a height, from a pair, from text such as 200x150, or from a square's side."""
    sides = [whole_number(side) for side in _sides_in(value)]
    match sides:
        case [int(width), int(height)] if 0 < width < _LONGEST_SIDE and 0 < height < _LONGEST_SIDE:
            return width, height
    raise SettingError(
        f"{name} {quote(value)}: must be a width and a height from 1 up, like 200x150, "
        "or 64 for a square"
    )


def _sides_in(value: Any) -> list[Any]:
    if isinstance(value, str) and (match := _SIZE.fullmatch(value.strip().lower())):
        return [int(match[1]), int(match[2] or match[1])]
    is_sequence = isinstance(value, tuple | list) or getattr(value, "ndim", 0) == 1
    if is_sequence and len(value) == 2:
        return list(value)
    return [value, value]


def as_typed(value: Any) -> Any:
    """A setting as it would be typed: a size as 200x150, and anything else as it is."""
    return "x".join(map(str, value)) if isinstance(value, tuple) else value


def whole_number(value: Any) -> int | None:
    """The value as an int if it is exactly one: 3, 3.0 and numpy.int32(3), but not True."""
    if isinstance(value, bool):
        return None
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    try:
        return operator.index(value)
    except TypeError:
        return None


def divide_rounding_up(total: int, size: int) -> int:
    """How many pieces of `size` it takes to cover `total`."""
    return (total + size - 1) // size
