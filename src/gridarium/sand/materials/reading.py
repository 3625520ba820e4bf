"""Reading materials and reactions from TOML: the built-in files, and a user's laid over them.

A user's material changes the keys that it gives, and keeps the rest. A user's reaction replaces
the built-in one between the same two materials. The built-in files are `materials.toml`, then
`heat.toml`, and then `devices.toml`, whose materials make way for the user's.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from gridarium.core import limits
from gridarium.core.errors import quote
from gridarium.core.files.source import Source
from gridarium.core.files.toml import MistakeError, advice_on, checked, text_of
from gridarium.sand.materials.checks import (
    PHASES,
    check_material,
    check_new_name,
    check_tag_names,
    with_guess,
)
from gridarium.sand.materials.devices import fitted_around, in_unused_colors
from gridarium.sand.materials.pairs import ReactionsByPair
from gridarium.sand.materials.parsing import File, parse
from gridarium.sand.materials.table import CHANGES, Material, Materials, WrittenReaction

_FOLDER = Path(__file__).parents[1]
_KEYS_OF_HEAT = {"capacity", "conductivity", "temperature", "power", "spark_heat", *CHANGES}
_KEYS_OF_HEAT |= {"thermostat", "heat", "hotter_than", "colder_than", "with_heat"}


@dataclass(frozen=True)
class BuiltIns:
    """One release's built-in files, and its defaults for the keys.

    Today's defaults are in `Material` and `Reaction`, so only an older release lists any here.
    """

    materials: Path = _FOLDER / "materials.toml"
    heat: Path = _FOLDER / "heat.toml"
    devices: Path = _FOLDER / "devices.toml"
    material_defaults: Mapping[str, Any] = field(default_factory=dict)
    reaction_defaults: Mapping[str, Any] = field(default_factory=dict)

    def combined_with(self, source: Source | None) -> Materials:
        """The table of these materials, with those of a user's file if there is one."""
        if source is None:
            return self._table
        with text_of(source, "materials", limits.MATERIALS_BYTES) as text:
            return self._combine(parse(text))

    @cached_property
    def _files(self) -> list[File]:
        paths = (self.materials, self.heat, self.devices)
        return [parse(path.read_text("utf-8")) for path in paths]

    @cached_property
    def _table(self) -> Materials:
        return self._combine(File())

    @cached_property
    def _tags(self) -> list[str]:
        return [tag for keys in self._files[0].materials.values() for tag in keys.get("tags", ())]

    def _combine(self, users_file: File) -> Materials:
        first_file, heat, devices = self._files
        devices, device_names = fitted_around(users_file, devices, first_file)
        files = [first_file, heat, devices, users_file]
        kinds = self._kinds_in(files)
        for name in device_names.values():  # They take the last ids.
            kinds[name] = kinds.pop(name)
        kinds |= in_unused_colors(device_names.values(), kinds, users_file)

        check_tag_names(kinds)
        # A clash between two files is reported at the later one's key, which the user can mend.
        for name in users_file.materials or kinds:
            check_material(name, kinds)

        by_pair = ReactionsByPair(kinds, self._tags)
        all_written: list[WrittenReaction] = []
        for file in files:
            written = self._reactions_in(file)
            by_pair.add_file(written)
            all_written += written.values()
        _check_tags_are_used(kinds, all_written)
        return Materials(
            kinds,
            reactions=by_pair.with_an_effect(),
            heat_reactions=by_pair.only_with_heat(),
            devices=device_names,
            asks_for_heat=_speaks_of_heat(users_file),
        )

    def _kinds_in(self, files: Sequence[File]) -> dict[str, Material]:
        """Every material that the files define, with the last value given for each key."""
        merged: dict[str, dict[str, Any]] = {}
        for file in files:
            for name, keys in file.materials.items():
                if name not in merged:
                    check_new_name(name, merged, self._tags)
                    _check_needed_keys(name, keys, merged)
                    merged[name] = dict(self.material_defaults)
                merged[name] |= keys
        return {name: checked(Material, keys, f"materials.{name}") for name, keys in merged.items()}

    def _reactions_in(self, file: File) -> dict[str, WrittenReaction]:
        """A file's reactions, each under the heading that a message would call it."""
        reactions = {}
        for number, keys in enumerate(file.reactions, start=1):
            heading = f"reactions[{number}]"
            with_defaults = {**self.reaction_defaults, **keys}
            reactions[heading] = checked(WrittenReaction, with_defaults, heading)
        return reactions


TODAYS_BUILT_INS = BuiltIns()


def read_materials(source: Source | None) -> Materials:
    """The table of the built-in materials, with those of a user's file if there is one."""
    return TODAYS_BUILT_INS.combined_with(source)


def _speaks_of_heat(file: File) -> bool:
    sections = [*file.materials.values(), *file.reactions]
    return any(_KEYS_OF_HEAT & keys.keys() for keys in sections)


def _check_needed_keys(name: str, keys: Mapping[str, Any], earlier_names: Collection[str]) -> None:
    """Check that a new material gives the keys that have no useful default."""
    needed = ["color", "phase"]
    if keys.get("phase") in ("powder", "liquid", "gas"):
        needed.append("density")
    missing = [key for key in needed if key not in keys]
    # An unknown key is probably the missing one misspelt, and gets a better message later.
    has_unknown_key = any(key not in Material.model_fields for key in keys)
    if not missing or has_unknown_key:
        return
    reason = f"a new material needs {' and '.join(missing)}"
    if "color" in missing:  # With a colour of its own it is meant to be new, and is no slip.
        reason = with_guess(reason, name, earlier_names)
    raise MistakeError(f"materials.{name}", reason)


def _check_tags_are_used(
    kinds: Mapping[str, Material], reactions: Iterable[WrittenReaction]
) -> None:
    """Refuse a tag that no reaction names, since it is probably misspelt."""
    named: set[str] = set()
    for reaction in reactions:
        for side in reaction.between:
            named.update(side)
    used_tags = named - {*kinds, *PHASES}
    for name, kind in kinds.items():
        for tag in kind.tags:
            if tag not in used_tags:
                reason = f"no reaction uses {quote(tag)}; {advice_on(tag, sorted(used_tags))}"
                raise MistakeError(f"materials.{name}.tags", reason)
