"""A settings class as the front ends see it: each setting's kind, range and help."""

import os
import types
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator
from pydantic.fields import FieldInfo

from gridarium.core.files.source import Source
from gridarium.core.parsing.numbers import parse_size

Size = Annotated[tuple[int, int], BeforeValidator(lambda value: parse_size(value))]
"""The type of a setting that is a width and a height."""

Kind = Literal["bool", "int", "float", "choice", "size", "file", "text"]

_KIND_OF_TYPE: dict[Any, Kind] = {bool: "bool", int: "int", float: "float", Source: "file"}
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
        kind = _KIND_IN_WORDS.get(self.kind, "text")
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
    marks = field.json_schema_extra if isinstance(field.json_schema_extra, dict) else {}
    return Spec(
        name=name,
        kind=kind,
        default=None if field.is_required() else field.default,
        help=field.description or "",
        low=_bound(field, "ge"),
        high=_bound(field, "le"),
        choices=tuple(map(str, get_args(annotation))) if kind == "choice" else (),
        live=bool(marks.get("live")),
        several=bool(marks.get("several")),
        cosmetic=bool(marks.get("cosmetic")),
        or_file=or_file,
    )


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
