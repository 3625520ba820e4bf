"""The values that a setting takes in a sweep, as people write them: 5,6,7 or 0.05:0.9:0.05."""

import csv
from collections.abc import Iterable
from decimal import Decimal, InvalidOperation
from typing import Any

from gridarium.core import limits
from gridarium.core.errors import LimitError, SettingError, quote, warn
from gridarium.core.settings.specs import Spec

_KINDS_WITH_RANGES = ("int", "float", "size")
_MOST_DIGITS = 24  # Decimal is exact up to 28.


def values_of(spec: Spec, given: object) -> list[Any]:
    """Text is split at commas, unless they are in double quotes. Anything else is iterated."""
    if isinstance(given, str):
        parts = [
            part.strip()
            for part in next(csv.reader([" ".join(given.splitlines())], skipinitialspace=True))
        ]
        if "" in parts:
            raise SettingError(
                f"{spec.name} {quote(given)}: a value is missing; try 1,2,5 or 1:9:2"
            )
        items: Iterable[Any] = (value for part in parts for value in _expanded(spec, part))
    elif isinstance(given, Iterable):
        items = (
            item.tolist() if spec.kind != "file" and hasattr(item, "tolist") else item
            for item in given
        )
    else:
        raise SettingError(
            f"{spec.name} {quote(given)}: give a list of values, or text like '1:9:2'"
        )
    values = [item for item, _ in zip(items, range(limits.SWEEP_VALUES + 1), strict=False)]
    if not values:
        raise SettingError(f"{spec.name} has no values to take; try 1,2,5 or 1:9:2")
    if len(values) > limits.SWEEP_VALUES:
        raise LimitError(f"{spec.name} takes more than {limits.SWEEP_VALUES:,} values, the limit")
    return values


def _expanded(spec: Spec, text: str) -> Iterable[str]:
    """A range is worked out in decimal, so 0.15 is 0.15 and not 0.15000000000000002."""
    if ":" not in text or spec.kind not in _KINDS_WITH_RANGES:
        return [text]
    fault = SettingError(f"{spec.name} {quote(text)}: a range is FIRST:LAST:STEP, like 0.1:0.9:0.2")
    try:
        first, last, step = map(Decimal, [*text.split(":"), *["1"] * (text.count(":") == 1)])
    except (InvalidOperation, ValueError):
        raise fault from None
    if not step or not all(
        each.is_finite() and abs(each.adjusted()) < _MOST_DIGITS for each in (first, last, step)
    ):
        raise fault
    if text.count(":") == 1 and spec.kind == "float" and (last - first) % 1:
        raise fault
    step = step.copy_sign(last - first)
    count = int((last - first) / step)
    if (end := first + count * step) != last:
        warn(f"{spec.name} {quote(text)}: steps of {abs(step)} stop at {end}, short of {last}")
    return (f"{(first + index * step).normalize():f}" for index in range(count + 1))
