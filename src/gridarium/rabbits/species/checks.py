"""The rules that every table of species must keep, and the words for a breach of each."""

from collections.abc import Collection, Mapping
from typing import Any

from gridarium.core import limits
from gridarium.core.errors import quote
from gridarium.core.files.toml import MistakeError, advice_on, check_spelling, checked
from gridarium.rabbits.species.numbers import numbers_of_one
from gridarium.rabbits.species.stat_names import accounts_of
from gridarium.rabbits.species.table import (
    FARTHEST_REACH,
    FOX,
    GRASS,
    RABBIT,
    TRAITS,
    Kind,
    Table,
    Trait,
)

# A species' plural is also a tool, a stat and a fact about a cell.
_TAKEN_WORDS = (
    *("world", "step", "seed", "settled", "settled_at", "turn", "pairs", "young", "fertile", "old"),
    *("sow", "mow", "erase", "follow", "meadow", "water", "fence", "burrow", "poor_soil"),
    *(GRASS, "terrain", "error", "hunger", "age", "species", "no"),
)


def checked_table(entries: Mapping[str, Mapping[str, Any]]) -> Table:
    """The table in some entries, each of which has every key that lacks a default."""
    check_count(entries)
    if list(entries)[:2] != [RABBIT, FOX]:
        raise MistakeError("species", f"the first two must be {RABBIT} and {FOX}")
    table = {name: _checked_kind(name, keys) for name, keys in entries.items()}
    _check_names_are_distinct(table)
    for name, kind in table.items():
        _check_others(name, kind, table)
    return table


def check_count(names: Collection[str]) -> None:
    if len(names) > limits.SPECIES:
        reason = (
            f"with the rabbit and the fox there are {len(names)}; the limit is {limits.SPECIES}"
        )
        raise MistakeError("species", reason)


def _checked_kind(name: str, keys: Mapping[str, Any]) -> Kind:
    check_spelling("species", name, earlier_names=())
    heading = f"species.{name}"
    _check_traits(keys.get("inherits"), f"{heading}.inherits")
    kind = checked(Kind, keys, heading)
    check_spelling(f"{heading}.plural", kind.plural, earlier_names=())
    for trait, terms in kind.inherits.items():
        if trait != "youth" and (terms.highest or 0) > FARTHEST_REACH:
            key = f"{heading}.inherits.{trait}.highest = {terms.highest}"
            raise MistakeError(key, f"must be at most {FARTHEST_REACH}")
    return kind


def _check_traits(inherits: object, heading: str) -> None:
    """Pydantic would check these too, but could not suggest the nearest name."""
    traits = [inherits] if isinstance(inherits, str) else inherits
    if not isinstance(traits, list | dict):
        return
    for trait in traits:
        if trait not in TRAITS:
            reason = f"{quote(trait)} cannot be inherited; {advice_on(str(trait), TRAITS)}"
            raise MistakeError(heading, reason)
        if isinstance(traits, dict) and isinstance(traits[trait], dict):
            checked(Trait, traits[trait], f"{heading}.{trait}")


def _check_others(name: str, kind: Kind, table: Table) -> None:
    """Check the species that one eats and flees."""
    for key, known in (("eats", [GRASS, *table]), ("flees", list(table))):
        for other in getattr(kind, key):
            if other not in known:
                reason = f"there is no species {quote(other)}; {advice_on(other, known)}"
                raise MistakeError(f"species.{name}.{key}", reason)
            if other == name:
                raise MistakeError(f"species.{name}.{key}", "this may name only other species")


def _check_names_are_distinct(table: Table) -> None:
    """Check that no two species would share a stat, a tool or a setting."""
    stats = set(_TAKEN_WORDS)
    settings: set[str] = set()
    for name, kind in table.items():
        if name in _TAKEN_WORDS:
            raise MistakeError(f"species.{name}", "that name has another meaning; choose another")
        if kind.plural in stats or (kind.plural != name and kind.plural in table):
            reason = f"its plural, {kind.plural!r}, has another meaning; give it another `plural`"
            raise MistakeError(f"species.{name}", reason)
        own_stats = {kind.plural, *accounts_of(table, name).names}
        own_settings = {number.setting for number in numbers_of_one(name, kind)}
        if shared := (own_stats & stats) | (own_settings & settings):
            reason = f"it would share {min(shared)!r} with another species; choose another name"
            raise MistakeError(f"species.{name}", reason)
        stats |= own_stats
        settings |= own_settings
