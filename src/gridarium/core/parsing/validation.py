"""Pydantic's errors in our words. Whatever checks a user's input with Pydantic reports it here."""

from dataclasses import dataclass
from typing import get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from gridarium.core.errors import quote, suggest

_UNKNOWN = ("extra_forbidden", "unexpected_keyword_argument")
_MISSING = ("missing", "missing_argument", "missing_keyword_only_argument")
_LONGEST_REASON = 200


@dataclass(frozen=True)
class Mistake:
    """One thing that is wrong with some input. As text, it is a whole message."""

    keys: tuple[str | int, ...]
    """The names and list positions that lead to the faulty value, outermost first."""
    value: object
    reason: str
    """What is wrong, in words that can follow a colon."""
    code: str
    """Pydantic's name for this kind of error."""

    @property
    def is_unknown(self) -> bool:
        """Whether the key itself is one that should not be there."""
        return self.code in _UNKNOWN

    @property
    def is_missing(self) -> bool:
        return self.code in _MISSING

    @property
    def path(self) -> str:
        """The keys as a user would write them, such as `neighbors.right.2`."""
        return ".".join(str(key) for key in self.keys)

    def __str__(self) -> str:
        if self.is_unknown or not self.keys:
            return self.reason
        path = self.path if self.path.isidentifier() else quote(self.path)
        if self.is_missing:
            return f"{path} is required"
        return f"{path} {quote(self.value)}: {self.reason}"


def first_mistake(
    error: ValidationError, model: type[BaseModel] | None = None, noun: str = "key"
) -> Mistake:
    """The one of Pydantic's complaints that is most worth reporting.

    Given the `model` that complained, it suggests the nearest name or choice. `noun` is what the
    user calls a field: a key, a setting or an argument.
    """
    complaints = error.errors()
    # A misspelt key also leaves the right one missing, and is the better thing to report.
    complaint = next((each for each in complaints if each["type"] in _UNKNOWN), complaints[0])
    # Within a union, Pydantic also names the type that it tried, such as `list[str]`.
    keys = tuple(key for key in complaint["loc"] if "[" not in str(key))
    return Mistake(keys, complaint["input"], _reason(complaint, model, noun), complaint["type"])


def _reason(complaint: ErrorDetails, model: type[BaseModel] | None, noun: str) -> str:
    fields = model.model_fields if model else {}
    name = str(complaint["loc"][-1]) if complaint["loc"] else ""
    if complaint["type"] in _UNKNOWN:
        has_advice = fields and len(complaint["loc"]) == 1
        advice = f"; {suggest(name, fields)}" if has_advice else ""
        return f"there is no {noun} {quote(name)}{advice}"
    if complaint["type"] in _MISSING:
        return f"this {noun} is needed"
    if complaint["type"] == "literal_error" and name in fields:
        choices = map(str, get_args(fields[name].annotation))
        return f"there is no such choice; {suggest(str(complaint['input']), choices)}"
    if complaint["type"] == "value_error":  # One of our own checks, so already in our words.
        words = complaint["msg"].removeprefix("Value error, ")
    else:
        words = complaint["msg"].replace("Input should", "must")[:_LONGEST_REASON]
    return words[:1].lower() + words[1:]
