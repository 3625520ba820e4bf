"""The base of every world's settings: one model behind keywords, flags and controls."""

import types
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, ClassVar, Literal, Union, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from gridarium.core import limits
from gridarium.core.errors import SettingError, in_our_words, quote, suggest
from gridarium.core.numbers import parse_size
from gridarium.core.source import Source

Size = Annotated[tuple[int, int], BeforeValidator(lambda value: parse_size(value))]
Kind = Literal["bool", "int", "float", "choice", "size", "file", "text"]
SIZE_HELP = "Width and height in cells, like 200x150; 64 means 64x64."


def setting(
    default: Any,
    help: str,
    *,
    low: float | None = None,
    high: float | None = None,
    live: bool = False,
) -> Any:
    """A field of a `Settings` class. `low` and `high` are included in its range.

    A `live` setting may be changed mid-run with `World.configure`.
    """
    return Field(default, description=help, ge=low, le=high, json_schema_extra={"live": live})


class Settings(BaseModel):
    """A world's validated, frozen settings. Every world has a size and a seed."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        validate_default=True,
        arbitrary_types_allowed=True,
        defer_build=True,
    )

    argument: ClassVar[str | None] = None
    """The setting that the first positional argument fills, in Python and on the command line."""
    most_cells: ClassVar[int] = limits.GRID_CELLS
    kept_across_presets: ClassVar[tuple[str, ...]] = ()
    """The settings that stay when the playground moves to another preset."""
    opens: ClassVar[Mapping[str, str]] = {}
    """For a file that is dropped on the playground: the setting that takes each extension."""

    size: Size | None = setting((100, 100), SIZE_HELP)
    seed: int | None = setting(
        None, "Decides every random choice; drawn and reported if left out.", low=0, high=2**64 - 1
    )

    def __init__(self, /, **values: Any) -> None:
        for spec in specs(type(self)).values():
            value = values.get(spec.name)
            if spec.kind == "size" and value is not None:
                values[spec.name] = parse_size(value, spec.name)
            elif spec.kind == "choice" and isinstance(value, str):
                same_but_for_case = (one for one in spec.choices if one.lower() == value.lower())
                values[spec.name] = next(same_but_for_case, value)
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise SettingError(_explain(type(self), error.errors()[0])) from None
        if self.size:
            limits.check_grid("the size", *self.size, self.most_cells)


@dataclass(frozen=True)
class Spec:
    """One setting as the front ends need to see it."""

    name: str
    kind: Kind
    default: Any
    help: str
    low: float | None
    high: float | None
    choices: tuple[str, ...]
    live: bool

    @property
    def allowed(self) -> str:
        """The values it takes, in words that follow "must be"."""
        if self.kind == "choice":
            return f"one of {', '.join(self.choices)}"
        words = {"bool": "true or false", "int": "a whole number", "float": "a number"}
        allowed = words.get(self.kind, "text")
        if self.low is not None and self.high is not None:
            return f"{allowed} from {self.low} to {self.high}"
        if self.low is not None:
            return f"{allowed} from {self.low} up"
        return allowed if self.high is None else f"{allowed} up to {self.high}"


@cache
def specs(model: type[Settings]) -> dict[str, Spec]:
    return {name: _spec(name, field) for name, field in model.model_fields.items()}


def _spec(name: str, field: FieldInfo) -> Spec:
    annotation: Any = field.annotation
    if get_origin(annotation) in (Union, types.UnionType):
        annotation = next(part for part in get_args(annotation) if part is not type(None))
    kinds: dict[Any, Kind] = {bool: "bool", int: "int", float: "float", Source: "file"}
    kind = "size" if name == "size" or annotation == Size else kinds.get(annotation, "text")
    choices: tuple[str, ...] = ()
    if get_origin(annotation) is Literal:
        kind, choices = "choice", tuple(str(choice) for choice in get_args(annotation))

    def bound(which: str) -> float | None:
        return next((getattr(rule, which) for rule in field.metadata if hasattr(rule, which)), None)

    extra = field.json_schema_extra
    live = isinstance(extra, dict) and bool(extra.get("live"))
    default = None if field.is_required() else field.default
    return Spec(
        name, kind, default, field.description or "", bound("ge"), bound("le"), choices, live
    )


def _explain(model: type[Settings], error: ErrorDetails) -> str:
    reason = in_our_words(error["msg"])
    if not error["loc"]:
        return reason
    name = str(error["loc"][0])
    if error["type"] == "extra_forbidden":
        return f"there is no setting {quote(name)}; {suggest(name, specs(model))}"
    if error["type"] == "missing":
        return f"{name} is required"
    spec = specs(model)[name]
    if spec.kind != "text" and error["type"] not in ("value_error", "greater_than", "less_than"):
        reason = f"must be {spec.allowed}"
    return f"{name} {quote(error['input'])}: {reason}"
