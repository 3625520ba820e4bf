"""What a material and a reaction are, and the table of all that one world has.

docs/materials.md explains each key. Snapshots store every key, so a new one needs a migration that
gives its value in older snapshots.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from gridarium.core import limits
from gridarium.core.files.toml import Names, Section
from gridarium.core.parsing.colors import WrittenColor
from gridarium.core.parts import Color

Phase = Literal["solid", "powder", "liquid", "gas"]
Where = Literal["anywhere", "above", "below", "beside"]
Pair = tuple[str, str]
"""The names of two materials that touch."""

AIR_NAME = "air"
ITSELF = "itself"
"""The word in a reaction's `gives` for a cell that stays as it is."""
ERASE = "erase"
"""The name of the tool that paints air. Every other tool has the name of its material."""
LONGEST_BLAST = 12
FASTEST_WIND = 2

ON_WARMING = ("melts", "boils", "ignites")
ON_COOLING = ("freezes", "condenses")
CHANGES = (*ON_WARMING, *ON_COOLING)
"""The keys of a material that each hold a `Change`."""


def unused_name(name: str, taken: Container[str]) -> str:
    """A name of ours, with an underscore after it if a user's file has the plain one."""
    while name in taken:
        name += "_"
    return name


def _false_as_none(value: object) -> object:
    return None if value is False else value


# TOML has no null, so a file takes away such a key of a built-in material by making it false.
_REMOVABLE = BeforeValidator(_false_as_none)

Share = Annotated[float, Field(ge=0, le=1)]
_Celsius = Annotated[float, Field(ge=limits.COLDEST, le=limits.HOTTEST)]
_Joules = Annotated[float, Field(ge=-limits.JOULES, le=limits.JOULES)]
_WindSpeed = Annotated[float, Field(ge=-FASTEST_WIND, le=FASTEST_WIND)]
_SomeNames = Annotated[Names, Field(min_length=1)]


class Change(Section):
    """What a material turns into at some temperature, and the heat that this takes or gives."""

    at: _Celsius
    into: str
    latent: Annotated[_Joules, Field(ge=0)] = 0
    leaves: str | None = None


class Material(Section):
    """How one material looks and behaves."""

    color: WrittenColor
    phase: Phase
    density: Annotated[float, Field(ge=0.001, le=100_000)] = 1000
    flow: Share = 1
    decay: dict[str, Share] = Field(default_factory=dict)
    copies: Share = 0
    breaks_into: str | None = None
    tags: Names = Field(default_factory=list)
    grain: Share = 0.08
    glow: WrittenColor | None = None
    about: str = ""
    repose: Annotated[float, Field(ge=10, le=80)] = 45

    capacity: Annotated[float, Field(ge=0.01, le=limits.HEAT_CAPACITY)] = 2
    conductivity: Annotated[float, Field(ge=0)] = 0.1
    temperature: Annotated[_Celsius | None, _REMOVABLE] = None
    melts: Annotated[Change | None, _REMOVABLE] = None
    boils: Annotated[Change | None, _REMOVABLE] = None
    ignites: Annotated[Change | None, _REMOVABLE] = None
    freezes: Annotated[Change | None, _REMOVABLE] = None
    condenses: Annotated[Change | None, _REMOVABLE] = None
    power: _Joules = 0
    thermostat: Annotated[_Celsius | None, _REMOVABLE] = None
    needs_heat: bool = False

    electric: Annotated[Literal["wire", "battery"] | None, _REMOVABLE] = None
    spark_heat: _Joules = 0
    sparks_into: Annotated[str | None, _REMOVABLE] = None
    blows: list[_WindSpeed] = Field([0, 0], min_length=2, max_length=2)

    @property
    def changes(self) -> dict[str, Change]:
        """Its changes, by key."""
        return {key: getattr(self, key) for key in CHANGES if getattr(self, key)}

    @property
    def on_warming(self) -> Change | None:
        """The first change that it meets as it warms."""
        changes = [change for key, change in self.changes.items() if key in ON_WARMING]
        return min(changes, key=lambda change: change.at, default=None)

    @property
    def on_cooling(self) -> Change | None:
        """The first change that it meets as it cools."""
        changes = [change for key, change in self.changes.items() if key in ON_COOLING]
        return max(changes, key=lambda change: change.at, default=None)


class Reaction(Section):
    """What happens when the two materials of a `Pair` touch."""

    gives: Annotated[list[str], Field(min_length=2, max_length=2)]
    chance: Share = 1.0
    where: Where = "anywhere"
    blast: Annotated[int, Field(ge=0, le=LONGEST_BLAST)] = 0
    heat: _Joules = 0.0
    hotter_than: _Celsius | None = None
    colder_than: _Celsius | None = None

    @property
    def needs_a_temperature(self) -> bool:
        return self.hotter_than is not None or self.colder_than is not None

    def has_effect_on(self, pair: Pair) -> bool:
        changes_a_cell = tuple(self.gives) != pair
        return self.chance > 0 and (changes_a_cell or self.blast > 0 or self.heat != 0)


class WrittenReaction(Reaction):
    """A reaction as a file gives it, which may stand for many pairs by naming tags or phases."""

    between: Annotated[list[_SomeNames], Field(min_length=2, max_length=2)]
    with_heat: bool = False


@dataclass(frozen=True)
class Materials:
    """The whole table of one world's materials and reactions. It never changes."""

    kinds: Mapping[str, Material]
    """Each material by its name, in the order of their ids."""
    reactions: Mapping[Pair, Reaction]
    """The reaction of each pair that has one. A pair is listed once, and never with air first."""
    heat_reactions: Mapping[Pair, Reaction] = field(default_factory=dict)
    """Those that take their pairs' places while heat is on. One without effect turns a pair off."""
    devices: Mapping[str, str] = field(default_factory=dict)
    """The name that each material of `devices.toml` has here."""
    asks_for_heat: bool = False
    """Whether the user's file says anything about heat. A snapshot does not keep this."""

    def __deepcopy__(self, memo: object) -> "Materials":
        return self  # Copies of a world share it.

    @property
    def ids(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.kinds)}

    @property
    def first_device(self) -> int:
        """The lowest id that a device has. All the later ones are devices' too."""
        return len(self.kinds) - len(self.devices)

    @property
    def colors(self) -> list[Color]:
        return [kind.color for kind in self.kinds.values()]

    def reactions_with_heat(self) -> dict[Pair, Reaction]:
        """The reaction of each pair that has one while heat is on."""
        reactions = dict(self.reactions)
        for pair, reaction in self.heat_reactions.items():
            reactions.pop(pair, None)
            reactions.pop(pair[::-1], None)
            if reaction.has_effect_on(pair):
                reactions[pair] = reaction
        return reactions

    def only(self, names: Sequence[str]) -> "Materials":
        """A table of just these materials, in which none ever turns into another."""
        unchanging: dict[str, object] = dict.fromkeys(("breaks_into", "sparks_into", *CHANGES))
        unchanging["decay"] = {}
        kinds = {name: self.kinds[name].model_copy(update=unchanging) for name in names}
        return Materials(kinds, reactions={})
