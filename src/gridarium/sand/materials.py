"""What a material and a reaction are. docs/materials.md explains each key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from gridarium.core.parsing.colors import WrittenColor
from gridarium.core.parts import Color

Phase = Literal["solid", "powder", "liquid", "gas"]
Where = Literal["anywhere", "above", "below", "beside"]
LONGEST_BLAST = 12
ERASE = "erase"


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


_Share = Annotated[float, Field(ge=0, le=1)]
_Names = Annotated[list[str], BeforeValidator(_as_list)]


class Table(BaseModel, strict=True, extra="forbid", allow_inf_nan=False, defer_build=True):
    """A table of a TOML file."""


class Material(Table):
    color: WrittenColor
    phase: Phase
    density: Annotated[float, Field(ge=0.001, le=100_000)] = 1000
    flow: _Share = 1
    decay: dict[str, _Share] = {}
    copies: _Share = 0
    breaks_into: str | None = None
    tags: _Names = []
    grain: _Share = 0.08
    glow: WrittenColor | None = None
    about: str = ""


class Reaction(Table):
    between: Annotated[
        list[Annotated[_Names, Field(min_length=1)]], Field(min_length=2, max_length=2)
    ]
    gives: Annotated[list[str], Field(min_length=2, max_length=2)]
    chance: _Share = 1
    where: Where = "anywhere"
    blast: Annotated[int, Field(ge=0, le=LONGEST_BLAST)] = 0


@dataclass(frozen=True)
class Materials:
    kinds: Mapping[str, Material]
    """In the order of their ids."""
    reactions: Mapping[tuple[str, str], Reaction]
    """By a pair of materials, each pair once and air never first. `gives` names materials."""

    def __deepcopy__(self, memo: object) -> "Materials":
        return self

    @property
    def ids(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.kinds)}

    @property
    def colors(self) -> list[Color]:
        return [kind.color for kind in self.kinds.values()]

    def only(self, names: Sequence[str]) -> "Materials":
        return Materials({name: self.kinds[name] for name in names}, {})
