"""Checking a setting that is a tuple, a list or a set, which may have been typed as text."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from gridarium.core.errors import quote
from gridarium.core.parsing.lists import items_in
from gridarium.core.settings.specs import Spec


def checked_list(spec: Spec, value: object, check: Callable[[object], Any]) -> Any:
    """A setting's value, once `check` has passed it. Any range is for each of its numbers."""
    try:
        items = _as_items(spec, value, check)
    except ValidationError as error:
        if any(complaint["type"] == "value_error" for complaint in error.errors()):
            raise  # The user's own validator has said what is wrong.
        raise _refusal(spec) from None
    if not _is_in_range(spec, items):
        raise _refusal(spec)
    return items


def _as_items(spec: Spec, value: object, check: Callable[[object], Any]) -> Any:
    if not isinstance(value, str):
        return check(value)
    with suppress(ValidationError):  # It may have its own way of reading text.
        return check(value)
    return check(items_in(value, are_numbers="number" in spec.items))


def _is_in_range(spec: Spec, value: object) -> bool:
    if isinstance(value, tuple | list | set | frozenset):
        return all(_is_in_range(spec, item) for item in value)
    if not isinstance(value, int | float):
        return True
    is_too_low = spec.low is not None and value < spec.low
    is_too_high = spec.high is not None and value > spec.high
    return not (is_too_low or is_too_high)


def _refusal(spec: Spec) -> ValueError:
    example = f", like {quote(spec.default)}" if spec.default else ""
    return ValueError(f"must be {spec.allowed}{example}")
