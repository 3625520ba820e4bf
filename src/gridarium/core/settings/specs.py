"""A settings class as the front ends see it: each setting's kind, range and help."""

import os
import types
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator
from pydantic.fields import FieldInfo

from gridarium.core.errors import counted
from gridarium.core.files.source import Source
from gridarium.core.parsing.lists import as_list_text
from gridarium.core.parsing.numbers import as_typed, parse_size

Size = Annotated[tuple[int, int], BeforeValidator(lambda value: parse_size(value))]
"""The type of a setting that is a width and a height."""

Kind = Literal["bool", "int", "float", "choice", "size", "file", "text"]

_KIND_OF_TYPE: dict[Any, Kind] = {bool: "bool", int: "int", float: "float", Source: "file"}
_COLLECTIONS = (tuple, list, set, frozenset)
_KIND_IN_WORDS = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "size": "a width and a height, like 200x150",
    "file": "a file",
}


@dataclass(frozen=True)
class Spec:
    """One setting, from which a flag, a control or an axis of a sweep is made."""

    name: str
    kind: Kind
    default: Any
    help: str
    low: float | None
    high: float | None
    choices: tuple[str, ...]
    live: bool
    several: bool
    cosmetic: bool
    or_file: bool
    """Whether a file or an array may stand in for its number, as in `float | Source`."""
    items: str = ""
    """If it is a tuple, a list or a set: what it holds, in words such as "2 whole numbers"."""

    def as_typed(self, value: Any) -> Any:
        """One of its values as a flag or a control would take it."""
        if self.items and isinstance(value, _COLLECTIONS):
            return as_list_text(value)
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        return value.value if isinstance(value, Enum) else as_typed(value)

    @property
    def takes_files(self) -> bool:
        return self.kind == "file" or self.or_file

    def means_a_file(self, value: object) -> bool:
        """Whether a value of this setting is meant as a file or an array. No file is looked at."""
        if self.or_file:
            return _is_like_a_file(value)
        return self.kind == "file"

    @property
    def allowed(self) -> str:
        """The values that the setting takes, in words that follow "must be"."""
        if self.or_file:
            return f"{self.allowed_by_kind}, or a file or an array of numbers"
        return self.allowed_by_kind

    @property
    def allowed_by_kind(self) -> str:
        """Like `allowed`, but without any file that may stand in for a number."""
        if self.kind == "choice":
            return f"one of {', '.join(self.choices)}"
        kind = self.items or _KIND_IN_WORDS.get(self.kind, "text")
        if self.low is not None and self.high is not None:
            return f"{kind} from {self.low} to {self.high}"
        if self.low is not None:
            return f"{kind} from {self.low} up"
        if self.high is not None:
            return f"{kind} up to {self.high}"
        return kind


def _is_like_a_file(value: object) -> bool:
    """Whether a value is a path, an array, or text that does not spell a number."""
    if isinstance(value, Source | os.PathLike | list | tuple):
        return True
    if not isinstance(value, str):
        return getattr(value, "ndim", 0) > 0
    try:
        float(value)
    except ValueError:
        return bool(value.strip())
    return False


@cache
def specs(model: type[BaseModel]) -> dict[str, Spec]:
    """Every setting of a settings class, by name."""
    return {name: _spec(name, field) for name, field in model.model_fields.items()}


def _spec(name: str, field: FieldInfo) -> Spec:
    alternatives = _alternatives(field.annotation)
    or_file = float in alternatives and Source in alternatives
    annotation = float if or_file else alternatives[0]
    kind = _kind(name, annotation)
    marks: dict[str, Any] = (
        field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
    )
    return Spec(
        name=name,
        kind=kind,
        default=None if field.is_required() or field.default_factory else field.default,
        help=field.description or "",
        low=marks.get("low", _bound(field, "ge")),
        high=marks.get("high", _bound(field, "le")),
        choices=tuple(map(str, get_args(annotation))) if kind == "choice" else (),
        live=bool(marks.get("live")),
        several=bool(marks.get("several")),
        cosmetic=bool(marks.get("cosmetic")),
        or_file=or_file,
        items=_items_in_words(annotation) if kind == "text" else "",
    )


def _items_in_words(annotation: Any) -> str:
    container = get_origin(annotation) or annotation
    if container not in (*_COLLECTIONS, Sequence):
        return ""
    arguments = get_args(annotation)
    item_types = [each for each in arguments if each is not ...]
    noun = "value"
    if item_types and all(each in (int, float) for each in item_types):
        noun = "number" if float in item_types else "whole number"
    has_fixed_length = container is tuple and arguments and ... not in arguments
    return counted(len(arguments), noun) if has_fixed_length else f"a list of {noun}s"


def choices_of(field: FieldInfo) -> tuple[Any, ...]:
    """The values of a setting that is a choice. Unlike a spec's, they need not be text."""
    return get_args(_alternatives(field.annotation)[0])


def takes_none(field: FieldInfo) -> bool:
    """Whether a setting's type is one such as `int | None`."""
    return type(None) in get_args(field.annotation)


def _alternatives(annotation: Any) -> list[Any]:
    """The types in a union other than None, or else a plain type by itself."""
    if get_origin(annotation) in (Union, types.UnionType):
        return [part for part in get_args(annotation) if part is not type(None)]
    return [annotation]


def _kind(name: str, annotation: Any) -> Kind:
    if get_origin(annotation) is Literal:
        return "choice"
    if name == "size" or annotation == Size:
        return "size"
    return _KIND_OF_TYPE.get(annotation, "text")


def _bound(field: FieldInfo, which: Literal["ge", "le"]) -> float | None:
    bounds = (getattr(rule, which) for rule in field.metadata if hasattr(rule, which))
    return next(bounds, None)
