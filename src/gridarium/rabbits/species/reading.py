"""Reading species from TOML: the built-in file, then a lesson's, and then the user's.

A later file changes the keys that it gives, and keeps the rest.
"""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from gridarium.core import limits
from gridarium.core.errors import SettingError, guess, quote, suggest
from gridarium.core.files.source import Source
from gridarium.core.files.toml import MistakeError, check_spelling, load, text_of
from gridarium.rabbits.species.checks import check_count, checked_table
from gridarium.rabbits.species.numbers import KEYS, has_a_use
from gridarium.rabbits.species.table import FOX, GRASS, RABBIT, TRAITS, Kind, Table, Trait

_Entries = dict[str, dict[str, Any]]

_FOLDER = Path(__file__).parent
_HEADING_ADVICE = "each species goes under a heading like [species.wolf]"
_SPARE_COLORS = ("#8fd0ff", "#e0509a", "#ffe14a", "#9a7bff")
_SHAPES_BY_NAME = {"hare": "rabbit"} | dict.fromkeys(("deer", "elk", "moose", "goat"), "deer")
_PAIRS_OF_A_NEWCOMER = 10
_PREY_FOR_A_NEWCOMER = 300

_ODD_PLURALS = {"mouse": "mice", "goose": "geese", "ox": "oxen"}
_PLURAL_ENDINGS = {
    "(deer|sheep|fish|elk|moose|bison|grouse)$": r"\1",
    "lf$": "lves",
    "(s|x|ch|sh)$": r"\1es",
    "([^aeiou])y$": r"\1ies",
    "$": "s",
}


def read_species(lesson: str | None = None, file: Source | None = None) -> Table:
    """The table of a lesson, with a user's file laid over it."""
    if file is None:
        return _table_of(lesson)
    with text_of(file, "species", limits.SPECIES_BYTES) as text:
        changes = _entries_in(text)
        if not changes:
            raise MistakeError("species", f"the file has none; {_HEADING_ADVICE}")
        table = _completed(_laid_over(_entries_of(lesson), changes))
        _check_keys_have_a_use(changes, table)
        return table


@cache
def _table_of(lesson: str | None) -> Table:
    return _completed(_entries_of(lesson))


@cache
def _entries_of(lesson: str | None) -> _Entries:
    entries = _entries_in((_FOLDER / "species.toml").read_text("utf-8"))
    for file in (_FOLDER / "lessons").glob("*.toml"):
        if file.stem == lesson:
            return _laid_over(entries, _entries_in(file.read_text("utf-8")))
    return entries


def _entries_in(text: str) -> _Entries:
    document = load(text)
    if strays := document.keys() - {"species"}:
        raise MistakeError(quote(min(strays)), _HEADING_ADVICE)
    entries = document.get("species", {})
    if not isinstance(entries, dict):
        raise MistakeError("species", _HEADING_ADVICE)
    for name, keys in entries.items():
        if not isinstance(keys, dict):
            raise MistakeError(f"species.{quote(name)}", _HEADING_ADVICE)
    return entries


def _laid_over(entries: _Entries, changes: _Entries) -> _Entries:
    check_count(entries | changes)
    combined = dict(entries)
    for name, keys in changes.items():
        check_spelling("species", name, combined)
        if name not in combined:
            combined[name] = _defaults_of_a_newcomer(name, keys, combined)
        if "plural" in keys and name in (RABBIT, FOX):
            raise MistakeError(f"species.{name}.plural", "this names a stat, and cannot change")
        combined[name] = combined[name] | keys
    return combined


def _defaults_of_a_newcomer(name: str, keys: Mapping[str, Any], known: _Entries) -> dict[str, Any]:
    for other in known:
        if name == _plural_of(other):
            raise MistakeError(f"species.{name}", f"write the name in the singular, {other!r}")
    # An unknown key may be `eats` misspelt, and gets a better message later.
    if "eats" not in keys and keys.keys() <= Kind.model_fields.keys():
        reason = 'a new species needs eats, like ["grass"] or ["rabbit"]'
        advice = guess(name, known)
        raise MistakeError(f"species.{name}", f"{reason}; {advice}" if advice else reason)

    hunts = keys.get("eats") not in (GRASS, [GRASS])
    model = _entries_of(None)[FOX if hunts else RABBIT]
    defaults = {key: value for key, value in model.items() if key in KEYS}
    defaults["color"] = _SPARE_COLORS[len(known) - 2]
    defaults["shape"] = _SHAPES_BY_NAME.get(name, "fox" if hunts else "mouse")
    defaults["pairs"] = _PAIRS_OF_A_NEWCOMER
    if hunts and not keys.keys() & {"pairs", "arrives"}:
        defaults["waits_for"] = _PREY_FOR_A_NEWCOMER  # At the start there may be nothing to eat.
    return defaults


def _completed(entries: _Entries) -> Table:
    """The table, with the keys filled in that follow from the others."""
    plurals = {name: keys.get("plural", _plural_of(name)) for name, keys in entries.items()}
    singulars = {str(plural): name for name, plural in plurals.items() if name != plural}

    def in_the_singular(names: object) -> object:
        names = [names] if isinstance(names, str) else names
        if isinstance(names, list) and all(isinstance(name, str) for name in names):
            return list(dict.fromkeys(singulars.get(name, name) for name in names))
        return names

    diets = {name: in_the_singular(keys.get("eats")) for name, keys in entries.items()}
    completed = {}
    for name, keys in entries.items():
        hunters = [
            other for other, diet in diets.items() if isinstance(diet, list) and name in diet
        ]
        completed[name] = keys | {
            "plural": plurals[name],
            "eats": diets[name],
            "flees": in_the_singular(keys.get("flees", hunters)),
            "burrows": keys.get("burrows", diets[name] == [GRASS]),
        }
    return checked_table(completed)


def _plural_of(name: str) -> str:
    if name in _ODD_PLURALS:
        return _ODD_PLURALS[name]
    ending = next(ending for ending in _PLURAL_ENDINGS if re.search(ending, name))
    return re.sub(ending, _PLURAL_ENDINGS[ending], name, count=1)


def _check_keys_have_a_use(changes: _Entries, table: Table) -> None:
    reasons = {
        "meal": "this is an amount of grass, which it does not eat",
        "hunger": "this is only for a species that hunts; one with meal = 0 needs no grass",
        "waits_for": "this is only for a newcomer that hunts",
        "arrives": "rabbits are always there from the start",
    }
    for name, keys in changes.items():
        for key in keys:
            if not has_a_use(name, table[name], key):
                raise MistakeError(f"species.{name}.{key}", reasons[key])


def with_inherited(table: Table, names: str) -> Table:
    """The table, in which these traits are inherited too, like "rabbit_speed,fox_sight"."""
    known = {f"{name}_{trait}": (name, trait) for name in table for trait in TRAITS}
    changed = dict(table)
    for part in filter(None, map(str.strip, names.split(","))):
        word = re.sub("[-. ]", "_", part.lower())
        if word in TRAITS:
            word = f"{RABBIT}_{word}"
        if word not in known:
            raise SettingError(f"inherit: there is no trait {quote(part)}; {suggest(word, known)}")
        name, trait = known[word]
        inherits = {trait: Trait()} | changed[name].inherits
        changed[name] = changed[name].model_copy(update={"inherits": inherits})
    return changed
