"""The ecosystem's settings, to which each table of species adds its own numbers."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, ClassVar, Literal, Self

from pydantic import create_model, model_validator

from gridarium.core import limits
from gridarium.core.errors import SettingError
from gridarium.core.files.kinds import Claim, extension_by_content, extension_by_name
from gridarium.core.files.png_notes import note_in
from gridarium.core.files.source import PICTURE_EXTENSIONS, Source
from gridarium.core.limits import Allowance
from gridarium.core.settings.model import SIZE_HELP, Settings, setting
from gridarium.core.settings.specs import Kind, Size, specs
from gridarium.rabbits.lessons import PRESETS as PRESETS
from gridarium.rabbits.species.checks import checked_table
from gridarium.rabbits.species.numbers import KEYS, TRAIT_KEYS, numbers_of
from gridarium.rabbits.species.reading import read_species, with_inherited
from gridarium.rabbits.species.table import FARTHEST_REACH, MOST_GRASS, Table, inherited_traits

BY_SPECIES = "species"
"""The value of `color_by` that gives each animal its species' own colour."""

_BUILT_IN = numbers_of(read_species())
_SPECIES_HEADING = re.compile(rb"^[^#\n]{0,9}\bspecies *[.\]=]", re.MULTILINE)


def _from_table(name: str) -> Any:
    """The setting for one of the numbers in `species/species.toml`."""
    return _BUILT_IN[name].as_field()


class RabbitsSettings(Settings):
    """An ecosystem: grass, rabbits that breed in pairs, and foxes that hunt them."""

    argument = "lesson"
    most_cells = limits.RABBITS_CELLS
    opens = dict.fromkeys((*PICTURE_EXTENSIONS, ".npy"), "terrain") | {".toml": "species"}
    _table: ClassVar[Table] = read_species()
    """The species. `with_species` makes a subclass for any others."""

    lesson: Literal[tuple(PRESETS)] | None = setting(  # type: ignore[valid-type]
        None, f"Ready settings, with a seed and a length: {', '.join(PRESETS)}."
    )
    size: Size = setting((100, 100), f"{SIZE_HELP} With terrain, its own size is the default.")
    pairs: int = setting(
        1, "Rabbit pairs at the start: one in the middle, the rest anywhere.", low=0
    )
    foxes: bool = setting(False, "Whether foxes come.", live=True)

    grass_growth: float = setting(
        0.5, "Grass added to each cell each turn.", low=0, high=MOST_GRASS, live=True
    )
    grass_max: float = setting(10, "The most grass in a cell.", low=0, high=MOST_GRASS, live=True)
    meal: float = _from_table("meal")
    crumbs_heal: bool = setting(False, "Whether part of a meal restores health too.", live=True)

    rabbit_youth: int = _from_table("rabbit_youth")
    rabbit_fertile: int = _from_table("rabbit_fertile")
    rabbit_old: int = _from_table("rabbit_old")
    rabbit_health: int = _from_table("rabbit_health")
    litter_range: int = setting(
        1,
        "How far from its parents a litter's empty cell may be.",
        low=1,
        high=FARTHEST_REACH,
        live=True,
    )
    rabbit_sight: int = _from_table("rabbit_sight")
    rabbit_speed: int = _from_table("rabbit_speed")
    rabbit_litter_gap: int = _from_table("rabbit_litter_gap")
    rabbit_litter_pairs: int = _from_table("rabbit_litter_pairs")
    rabbit_litter_range: int | None = _from_table("rabbit_litter_range")

    fox_threshold: int = setting(
        20, "Foxes arrive when there are more rabbits than this.", low=0, live=True
    )
    fox_return: bool = setting(False, "Whether a new pair arrives after foxes die out.", live=True)
    fox_hunger: bool = _from_table("fox_hunger")
    fox_youth: int = _from_table("fox_youth")
    fox_fertile: int = _from_table("fox_fertile")
    fox_old: int = _from_table("fox_old")
    fox_health: int = _from_table("fox_health")
    fox_litter_gap: int = _from_table("fox_litter_gap")
    fox_sight: int = _from_table("fox_sight")
    fox_speed: int = _from_table("fox_speed")
    fox_litter_pairs: int = _from_table("fox_litter_pairs")
    fox_litter_range: int | None = _from_table("fox_litter_range")
    fox_pairs: int = _from_table("fox_pairs")
    fox_arrives: int = _from_table("fox_arrives")
    fox_waits_for: int = _from_table("fox_waits_for")

    species: Source | None = setting(
        None,
        "A TOML file that changes the species or adds more. Each of their numbers is then a "
        "setting too, like wolf_speed.",
    )
    inherit: str | None = setting(
        None,
        "Traits that pass from parents to young, with mutation: a species' speed, sight or "
        "youth, like rabbit_speed.",
        several=True,
    )
    terrain: Source | None = setting(
        None,
        "A picture, or an array of 0 meadow, 1 water, 2 fence, 3 burrow and 4 poor soil.",
    )
    edges: Literal["closed", "wrap"] = setting(
        "closed", "Whether the field ends at its edges, or each leads to the opposite one."
    )
    poor_soil: float = setting(
        0.25, "The share of the usual grass that poor soil bears.", low=0, high=1, live=True
    )
    seasons: float = setting(
        0,
        "The share by which grass grows faster in summer, and slower in winter.",
        low=0,
        high=1,
        live=True,
    )
    year_length: int = setting(48, "Turns in a year of seasons.", low=2, high=10_000, live=True)

    @model_validator(mode="after")
    def _pairs_fit(self) -> Self:
        width, height = self.size
        if self.pairs > width * height:
            raise ValueError(
                f"pairs {self.pairs}: must be from 0 to {width * height}, "
                f"since each needs a cell of the {width}x{height} field"
            )
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle finds a class by its name, and one that `with_species` made has none."""
        base = vars(type(self)).get("_base", type(self))
        return _unpickled, (base, self._table, dict(self))

    @classmethod
    def _extended_for(cls, arguments: Mapping[str, Any]) -> type["RabbitsSettings"]:
        lesson = str(arguments.get("lesson")).lower()
        file = arguments.get("species")
        table = read_species(
            lesson if lesson in PRESETS else None, file if isinstance(file, Source) else None
        )
        inherit = arguments.get("inherit")
        return with_species(
            cls, with_inherited(table, inherit) if isinstance(inherit, str) else table
        )

    @classmethod
    def _kind_of_extension(cls, name: str) -> Kind | None:
        if name.endswith("_hunger"):
            return "bool"
        is_a_number = name.endswith(tuple(f"_{key}" for key in (*KEYS, *TRAIT_KEYS)))
        return "text" if is_a_number or name == "color_by" else None

    @classmethod
    def _claim_on(cls, file: Source, allowance: Allowance) -> Claim:
        assert isinstance(file.content, bytes)
        extension = extension_by_content(file.content) or extension_by_name(file, cls.opens)
        if extension != ".toml":
            is_anothers_picture = extension == ".png" and note_in(file.content)
            return Claim.NOT_ITS_OWN if is_anothers_picture else Claim.NONE
        return Claim.CERTAIN if _SPECIES_HEADING.search(file.content) else Claim.NOT_ITS_OWN


def with_species(base: type[RabbitsSettings], table: Table) -> type[RabbitsSettings]:
    """A class of settings that has the numbers of this table, with its values as their defaults."""
    if table == base._table:
        return base
    return _class_for(base, json.dumps({name: kind.model_dump() for name, kind in table.items()}))


@lru_cache(maxsize=32)  # A sweep asks for the same one in each of its runs.
def _class_for(base: type[RabbitsSettings], table_as_json: str) -> type[RabbitsSettings]:
    table = checked_table(json.loads(table_as_json))
    fields: dict[str, Any] = {}
    for name, number in numbers_of(table).items():
        if name in RabbitsSettings.model_fields and name not in _BUILT_IN:
            raise SettingError(f"a species' name would make {name} mean two things; choose another")
        if number != _BUILT_IN.get(name):
            fields[name] = (number.field.annotation, number.as_field())
    if traits := tuple(inherited_traits(table)):
        help = "The inherited trait whose value gives each animal its colour."
        fields["color_by"] = (
            Literal[(*traits, BY_SPECIES)],
            setting(traits[0], help, cosmetic=True),
        )

    model = create_model(base.__name__, __base__=base, __module__=__name__, **fields)
    model._table = table
    model._base = base  # type: ignore[attr-defined]
    return model


def _unpickled(base: type[RabbitsSettings], table: Table, values: dict[str, Any]) -> Settings:
    return with_species(base, table)(**values)


def idle_fox_settings(settings: RabbitsSettings) -> list[str]:
    """The names of the foxes' settings that were changed, although no fox is to come."""
    if settings.foxes or settings.fox_pairs:
        return []
    usual = specs(type(settings))
    changed = [name for name, value in settings if value != usual[name].default]
    return [name for name in changed if name.startswith("fox_")]


def settings_to_carry_over(settings: RabbitsSettings, changes: Mapping[str, Any]) -> dict[str, Any]:
    """Those settings that still hold in a new run with some changes.

    Other terrain brings its own size. Other species bring their own numbers, but for those that the
    user has chosen.
    """
    kept = dict(settings)
    if changes.get("terrain") is not None:
        del kept["size"]
    if not changes.keys() & {"lesson", "species", "inherit"}:
        return kept

    old = specs(type(settings))
    base = vars(type(settings)).get("_base", type(settings))
    new = specs(base._extended_for(kept | dict(changes)))
    from_the_table = {*numbers_of(settings._table), "color_by"}
    for name in from_the_table & kept.keys():
        if name not in new or name == "color_by" or kept[name] == old[name].default:
            del kept[name]
    return kept
