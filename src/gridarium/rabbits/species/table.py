"""What a species is. docs/species.md explains each key.

Snapshots store every key, so a new one needs a migration that gives its value in older snapshots.
"""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field

from gridarium.core import limits
from gridarium.core.files.toml import Names, Section
from gridarium.core.parsing.colors import WrittenColor

GRASS = "grass"
RABBIT = "rabbit"
FOX = "fox"
"""Every table begins with the rabbit and the fox."""

LONGEST_STAGE = 1000
"""The most turns in any one of the three stages of a life: youth, fertility and old age."""
MOST_GRASS = 10_000
FARTHEST_REACH = 50

Shape = Literal["rabbit", "fox", "deer", "mouse"]
TraitName = Literal["speed", "sight", "youth"]
TRAITS: tuple[TraitName, ...] = get_args(TraitName)


def _number(help: str, low: int, high: int | None, default: Any = ...) -> Any:
    """A key that is also a setting. In its help, {name} and {plural} stand for the species."""
    return Field(default, description=help, ge=low, le=high)


def _as_tables(value: object) -> object:
    """Traits may be only named, as in `inherits = ["speed"]`."""
    names = [value] if isinstance(value, str) else value
    if isinstance(names, list) and all(isinstance(name, str) for name in names):
        return {name: {} for name in names}
    return value


class Trait(Section):
    """How one trait is inherited."""

    mutation: float = _number("The spread of the change in {trait} at a birth.", 0, 50, 0.1)
    cost: float = _number("The extra share of food for each unit of better {trait}.", 0, 10, 0.05)
    highest: int | None = _number(
        "The most that {trait} can become. If left out, twice its start, and 2.",
        1,
        LONGEST_STAGE,
        None,
    )


class Kind(Section):
    """How one species looks and lives."""

    plural: str
    color: WrittenColor
    shape: Shape
    eats: Annotated[Names, Field(min_length=1)]
    flees: Names
    burrows: bool
    inherits: Annotated[dict[TraitName, Trait], BeforeValidator(_as_tables)] = Field(
        default_factory=dict
    )

    pairs: int = _number("Pairs of {plural} at the start.", 0, limits.RABBITS_CELLS)
    arrives: int = _number("The turn on which the starting {plural} come.", 1, 10**9, 1)
    waits_for: int = _number("The starting {plural} wait for this many prey.", 0, 10**9, 0)
    youth: int = _number("The age up to which {plural} are too young to breed.", 0, LONGEST_STAGE)
    fertile: int = _number("Turns for which {plural} are fertile.", 1, LONGEST_STAGE)
    old: int = _number("Turns for which {plural} are old.", 0, LONGEST_STAGE)
    health: int = _number("The starting and highest health of {plural}.", 1, 250)
    sight: int = _number("How far {plural} see, in cells.", 0, FARTHEST_REACH)
    speed: int = _number("How far {plural} move in a turn, in cells.", 0, FARTHEST_REACH)
    meal: float = _number("Grass that each {name} eats in a turn.", 0, MOST_GRASS)
    hunger: bool = Field(True, description="Whether {plural} starve, and need a meal to breed.")
    litter_gap: int = _number("The fewest turns from one litter of {plural} to the next.", 1, 250)
    litter_pairs: int = _number("Pairs in a litter of {plural}.", 1, 8, 1)
    litter_range: int | None = _number(
        "For {plural}, this takes the place of litter_range.", 1, FARTHEST_REACH, None
    )

    @property
    def prey(self) -> list[str]:
        """The species that it eats."""
        return [food for food in self.eats if food != GRASS]


Table = Mapping[str, Kind]
"""Each species by its name, in order."""


def hunters_of(table: Table, name: str) -> list[str]:
    return [hunter for hunter, kind in table.items() if name in kind.eats]


def inherited_traits(table: Table) -> dict[str, tuple[str, TraitName]]:
    """The species and the trait of each that is inherited, by a name such as `rabbit_speed`."""
    return {
        f"{name}_{trait}": (name, trait)
        for name, kind in table.items()
        for trait in TRAITS
        if trait in kind.inherits
    }
