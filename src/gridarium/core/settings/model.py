"""The base of every world's settings: one model behind keywords, flags and controls."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    field_validator,
)

from gridarium.core import limits
from gridarium.core.errors import SettingError
from gridarium.core.files.kinds import Claim
from gridarium.core.files.source import Source
from gridarium.core.limits import Allowance
from gridarium.core.parsing.numbers import parse_size
from gridarium.core.parsing.validation import first_mistake
from gridarium.core.settings.lists import checked_list
from gridarium.core.settings.specs import Kind, Size, Spec, choices_of, specs

SIZE_HELP = "Width and height in cells, like 200x150; 64 means 64x64."

# Pydantic's own words for these say more than a setting's kind and range would.
_ERRORS_THAT_EXPLAIN_THEMSELVES = ("value_error", "greater_than", "less_than")


def setting(
    default: Any,
    help: str,
    *,
    low: float | None = None,
    high: float | None = None,
    live: bool = False,
    several: bool = False,
    cosmetic: bool = False,
) -> Any:
    """A field of a `Settings` class. `low` and `high` are included in its range.

    A `live` setting may be changed mid-run with `World.configure`. One that takes `several` values
    is text with commas between them, and its flag may be repeated. A `cosmetic` one is live, and
    changes only how the world is drawn, so the playground applies it to a run's past too.

    One of the type `float | Source` takes a number, a file or an array. The range is only for the
    number, so the world must check what the others hold.
    """
    marks: dict[str, Any] = {"live": live or cosmetic, "several": several, "cosmetic": cosmetic}
    if isinstance(default, tuple | list | set | frozenset):  # The range is for each item.
        marks |= {"low": low, "high": high}
        return Field(default, description=help, json_schema_extra=marks)
    return Field(default, description=help, ge=low, le=high, json_schema_extra=marks)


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
        for name, spec in specs(type(self)).items():
            if name in values:
                values[name] = _tidied(spec, values[name])
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise SettingError(_explain(type(self), error)) from None
        if self.size:
            limits.WHOLE.check_grid("the size", *self.size, self.most_cells)

    @field_validator("*", mode="wrap")
    @classmethod
    def _check_by_kind(
        cls, value: object, check: ValidatorFunctionWrapHandler, info: ValidationInfo
    ) -> object:
        """Pydantic's check, with what it lacks for files, lists and choices that are typed."""
        spec = specs(cls)[str(info.field_name)]
        if isinstance(value, Source) and spec.or_file:
            return value  # A file that stands in for a number has no place in a range.
        if spec.items:
            return checked_list(spec, value, check)
        if isinstance(value, str) and value in spec.choices:
            value = choices_of(cls.model_fields[spec.name])[spec.choices.index(value)]
        return check(value)

    @classmethod
    def _extended_for(cls, arguments: Mapping[str, Any]) -> type["Settings"]:
        """This class, or a subclass with the settings that these arguments bring with them.

        A file of species brings some for each species, say. Only a `Source` is looked into.
        """
        return cls

    @classmethod
    def _kind_of_extension(cls, name: str) -> Kind | None:
        """The kind of a setting that some arguments might bring, or None if none could."""
        return None

    @classmethod
    def _names_a_file(cls, setting: str, value: object) -> bool:
        """Whether the value of a setting that usually takes text is meant as a file's name."""
        return False

    @classmethod
    def _setting_for(cls, file: Source, extension: str | None, allowance: Allowance) -> str | None:
        """The setting that takes a dropped file, which ought to have this extension, if any."""
        return cls.opens.get(extension) if extension else cls.argument

    @classmethod
    def _claim_on(cls, file: Source, allowance: Allowance) -> Claim:
        """How sure this world is that a dropped file, of a kind that it `opens`, is its own."""
        return Claim.NONE


def _tidied(spec: Spec, value: Any) -> Any:
    """A value in the form that Pydantic expects: a size as a pair, and a choice in its own case."""
    if spec.kind == "size" and value is not None:
        return parse_size(value, spec.name)
    if spec.kind == "choice" and isinstance(value, str):
        for choice in spec.choices:
            if choice.lower() == value.lower():
                return choice
    return value


def _explain(model: type[Settings], error: ValidationError) -> str:
    """The message for a bad setting, which where possible says all that the setting takes."""
    mistake = first_mistake(error, model, "setting")
    if mistake.is_unknown or not mistake.keys:
        return str(mistake)
    spec = specs(model)[str(mistake.keys[0])]
    if mistake.is_missing:
        return f"{spec.name} is required: it must be {spec.allowed}"
    if _is_empty(mistake.value):
        return f"{spec.name} is empty: it must be {spec.allowed}"
    mistake = replace(mistake, keys=(spec.name,))
    if spec.kind != "text" and mistake.code not in _ERRORS_THAT_EXPLAIN_THEMSELVES:
        mistake = replace(mistake, reason=f"must be {spec.allowed}")
    return str(mistake)


def _is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())
