"""The values that a setting takes in a sweep, as people write them: 5,6,7 or 0.05:0.9:0.05."""

import csv
import os
from collections.abc import Iterable, Iterator
from decimal import Decimal, InvalidOperation
from itertools import islice
from typing import Any

from gridarium.core import limits
from gridarium.core.errors import LimitError, SettingError, quote, warn
from gridarium.core.parsing.lists import split_outside_brackets
from gridarium.core.settings.specs import Spec

_KINDS_WITH_RANGES = ("int", "float", "size")
_MOST_DIGITS = 24  # Decimal is exact up to 28.


def values_of(spec: Spec, given: object) -> list[Any]:
    """The values that a user means by text, or by a list, an array or any other iterable."""
    if isinstance(given, str):
        found = _values_in_text(spec, given)
    elif isinstance(given, Iterable):
        found = (_without_numpy(spec, item) for item in given)
    else:
        raise SettingError(
            f"{spec.name} {quote(given)}: give a list of values, or text like '1:9:2'"
        )
    values = list(islice(found, limits.SWEEP_VALUES + 1))
    if not values:
        raise SettingError(f"{spec.name} has no values to take; try 1,2,5 or 1:9:2")
    if len(values) > limits.SWEEP_VALUES:
        raise LimitError(f"{spec.name} takes more than {limits.SWEEP_VALUES:,} values, the limit")
    return values


def _without_numpy(spec: Spec, value: Any) -> Any:
    """A NumPy value as Python's own. An array that stands in for a file stays an array."""
    if not spec.means_a_file(value) and hasattr(value, "tolist"):
        return value.tolist()
    return value


def _values_in_text(spec: Spec, text: str) -> Iterator[Any]:
    """The values in a list of values and ranges. A comma within double quotes does not split it."""
    one_line = " ".join(text.splitlines())
    if spec.items and one_line.lstrip().startswith(("(", "[")):
        parts = split_outside_brackets(one_line)
    else:
        parts = next(csv.reader([one_line], skipinitialspace=True))
    parts = [part.strip() for part in parts]
    if "" in parts:
        raise SettingError(f"{spec.name} {quote(text)}: a value is missing; try 1,2,5 or 1:9:2")
    for part in parts:
        if _is_a_range(spec, part):
            yield from _values_in_range(spec, part)
        else:
            yield part


def _is_a_range(spec: Spec, text: str) -> bool:
    if ":" not in text or spec.kind not in _KINDS_WITH_RANGES:
        return False
    # A path may have a colon too, as after the letter of a drive.
    return not (spec.or_file and os.path.isfile(text))  # noqa: PTH113 (never raises)


def _values_in_range(spec: Spec, text: str) -> Iterator[str]:
    """The values of a range, worked out in decimal so that 0.15 is not 0.15000000000000002."""
    first, last, step = _parse_range(spec, text)
    step = step.copy_sign(last - first)
    step_count = int((last - first) / step)
    end = first + (step_count * step)
    if end != last:
        warn(f"{spec.name} {quote(text)}: steps of {abs(step)} stop at {end}, short of {last}")
    for index in range(step_count + 1):
        value = first + (index * step)
        yield f"{value.normalize():f}"


def _parse_range(spec: Spec, text: str) -> tuple[Decimal, Decimal, Decimal]:
    """The three numbers of FIRST:LAST:STEP. The step is 1 if it is left out."""
    fault = SettingError(f"{spec.name} {quote(text)}: a range is FIRST:LAST:STEP, like 0.1:0.9:0.2")
    parts = text.split(":")
    is_step_left_out = len(parts) == 2
    if is_step_left_out:
        parts.append("1")
    try:
        first, last, step = map(Decimal, parts)
    except (InvalidOperation, ValueError):
        raise fault from None
    if step.is_zero() or not all(map(_is_of_modest_size, (first, last, step))):
        raise fault
    # Whoever writes 0.1:0.9 has forgotten the step, and does not mean 0.1 alone.
    if is_step_left_out and spec.kind == "float" and (last - first) % 1 != 0:
        raise fault
    return first, last, step


def _is_of_modest_size(number: Decimal) -> bool:
    return number.is_finite() and abs(number.adjusted()) < _MOST_DIGITS
