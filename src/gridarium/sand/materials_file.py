"""Reading materials and reactions from TOML, and wording the mistakes.

A user's file is laid over the built-in one, key by key.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import Field, ValidationError

from gridarium.core import limits
from gridarium.core.errors import FileError, LimitError, guess, quote, suggest
from gridarium.core.files.source import Source
from gridarium.core.parsing.validation import first_mistake
from gridarium.sand.materials import ERASE, Material, Materials, Phase, Reaction, Table, Where

_AIR, _ITSELF = "air", "itself"
_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")
_ENDLESS_KEY = re.compile(r"(?:\.[^.=,\n]++){60}")  # tomllib takes the square of their number.
_RESERVED = ("world", "step", "seed", "settled", "settled_at", "moving", ERASE, _ITSELF)
_HEADINGS = {
    "materials": "each material goes under a heading like [materials.sand]",
    "reactions": "each reaction goes under the heading [[reactions]]",
}
_SEEN_FROM_THE_OTHER: dict[Where, Where] = {"above": "below", "below": "above"}


class _File(Table):
    materials: dict[str, dict[str, Any]] = Field(default_factory=dict)
    reactions: list[dict[str, Any]] = Field(default_factory=list)


class _MistakeError(Exception):
    """Its arguments are a key and what is wrong there."""


def read_materials(source: Source | None) -> Materials:
    """The built-in materials, with those of a user's file."""
    if source is None:
        return _built_in()[1]
    if not isinstance(source.content, bytes):
        raise FileError("materials must be the name of a TOML file")
    if len(source.content) > limits.MATERIALS_BYTES:
        raise LimitError(
            f"{quote(source)} is over {limits.MATERIALS_BYTES >> 20} MB, the limit for materials"
        )
    try:
        own = _checked(_File, _parsed(source.content.decode("utf-8-sig")), "")
        return _combine(_built_in()[0], own)
    except UnicodeDecodeError:
        raise FileError(f"{quote(source)} is not UTF-8 text; save it again as UTF-8") from None
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        raise FileError(f"{quote(source)} is not valid TOML: {error}") from None
    except _MistakeError as mistake:
        raise FileError("{}: {}: {}".format(quote(source), *mistake.args)) from None


def _parsed(text: str) -> dict[str, Any]:
    if _ENDLESS_KEY.search(re.sub("#.*", "", text)):
        raise ValueError("a key has far too many parts")
    return tomllib.loads(text)


@cache
def _built_in() -> tuple[_File, Materials]:
    file = _File(**tomllib.loads(Path(__file__).with_name("materials.toml").read_text("utf-8")))
    return file, _combine(file)


def _combine(*files: _File) -> Materials:
    tables: dict[str, dict[str, Any]] = {}
    # A built-in reaction may name a tag that the user has taken off every material.
    built_in_tags = [tag for table in files[0].materials.values() for tag in table.get("tags", ())]
    for file in files:
        for name, table in file.materials.items():
            if name not in tables:
                _check_new(name, table, list(tables), built_in_tags)
            tables[name] = tables.get(name, {}) | table
    kinds = {name: _checked(Material, table, f"materials.{name}") for name, table in tables.items()}
    groups = _groups(kinds, built_in_tags)
    for name in files[-1].materials:
        _check_material(name, kinds)

    reactions, used = _reactions(files, groups, kinds)
    _check_tags(kinds, used)
    return Materials(
        kinds, {pair: one for pair, one in reactions.items() if _does_anything(one, pair)}
    )


def _reactions(
    files: Sequence[_File], groups: Mapping[str, list[str]], kinds: Mapping[str, Material]
) -> tuple[dict[tuple[str, str], Reaction], set[str]]:
    """The last for each pair of materials, and every name that is in a `between`."""
    reactions: dict[tuple[str, str], Reaction] = {}
    used: set[str] = set()
    room = limits.MATERIALS_PAIRS
    for file in files:
        sides: dict[frozenset[str], Where] = {}
        for number, table in enumerate(file.reactions, 1):
            key = f"reactions[{number}]"
            written = _checked(Reaction, table, key)
            used.update(*written.between)
            for pair, reaction in _each_pair(written, key, groups, kinds):
                if (room := room - 1) < 0:
                    raise LimitError(
                        f"the reactions name over {limits.MATERIALS_PAIRS:,} pairs, the limit"
                    )
                where = sides.setdefault(frozenset(pair), reaction.where)
                if "anywhere" not in (where, reaction.where) and where != reaction.where:
                    reason = "{!r} and {!r} can have only one reaction, and this is a second"
                    raise _MistakeError(f"{key}.where", reason.format(*pair))
                reactions.pop(pair[::-1], None)
                reactions[pair] = reaction
    return reactions, used


def _does_anything(reaction: Reaction, pair: tuple[str, str]) -> bool:
    return bool(reaction.chance and (tuple(reaction.gives) != pair or reaction.blast))


def _check_new(name: str, table: Mapping[str, Any], known: list[str], tags: list[str]) -> None:
    key = f"materials.{name}" if _NAME.fullmatch(name) else f"materials.{quote(name)}"
    hint = f"; {slip}" if (slip := guess(name, known)) else ""
    if not _NAME.fullmatch(name):
        raise _MistakeError(
            key, f"a name is up to 40 small letters, digits and _, from a letter{hint}"
        )
    if name in (*_RESERVED, *get_args(Phase), *tags):
        raise _MistakeError(key, "that name has another meaning; choose a different one")
    if len(known) == limits.MATERIALS:
        raise LimitError(f"there are more than {limits.MATERIALS} materials, the limit")
    needed = ["color", "phase"]
    if table.get("phase") in ("powder", "liquid", "gas"):
        needed.append("density")
    missing = [one for one in needed if one not in table]
    hint = hint if "color" in missing else ""  # One with a colour of its own is meant to be new.
    if missing and set(table) <= set(Material.model_fields):
        raise _MistakeError(key, f"a new material needs {' and '.join(missing)}{hint}")


def _check_material(name: str, kinds: Mapping[str, Material]) -> None:
    kind, key = kinds[name], f"materials.{name}"
    for other, its in kinds.items():
        if other != name and its.color == kind.color:
            raise _MistakeError(
                f"{key}.color",
                f"{other!r} has this colour too, so pictures could not tell them apart",
            )
    for product in kind.decay:
        _check_name(product, f"{key}.decay", kinds)
    if name in kind.decay:
        raise _MistakeError(f"{key}.decay", "a material cannot decay into itself")
    if kind.breaks_into is not None:
        _check_name(kind.breaks_into, f"{key}.breaks_into", kinds)
    if sum(kind.decay.values()) > 1 + 1e-9:
        raise _MistakeError(f"{key}.decay", "the chances add up to more than 1")
    if kind.copies and kind.phase != "solid":
        raise _MistakeError(f"{key}.copies", "only a solid can copy")
    if name == _AIR and (kind.phase != "gas" or kind.decay):
        raise _MistakeError(key, "air must stay a gas that does not decay")


def _check_tags(kinds: Mapping[str, Material], used: set[str]) -> None:
    for name, kind in kinds.items():
        for tag in kind.tags:
            if tag not in used:
                advice = suggest(tag, sorted(used - {*kinds, *get_args(Phase)}))
                raise _MistakeError(
                    f"materials.{name}.tags", f"no reaction uses {quote(tag)}; {advice}"
                )


def _check_name(name: str, key: str, known: Mapping[str, object]) -> None:
    if name not in known:
        raise _MistakeError(key, f"there is no material {quote(name)}; {suggest(name, known)}")


def _groups(kinds: Mapping[str, Material], tags: Sequence[str]) -> dict[str, list[str]]:
    """What each name in `between` stands for: a material, or all with that tag or phase."""
    groups: dict[str, list[str]] = {name: [] for name in (*tags, *get_args(Phase))}
    groups |= {name: [name] for name in kinds}
    for name, kind in kinds.items():
        for tag in kind.tags:
            if tag in kinds or tag in get_args(Phase):
                raise _MistakeError(f"materials.{name}.tags", f"{tag!r} is a material or a phase")
        for group in [*kind.tags, kind.phase] if name != _AIR else kind.tags:
            groups.setdefault(group, []).append(name)
    return groups


def _each_pair(
    reaction: Reaction, key: str, groups: Mapping[str, list[str]], kinds: Mapping[str, Material]
) -> Iterator[tuple[tuple[str, str], Reaction]]:
    for name in chain(*reaction.between):
        _check_name(name, f"{key}.between", groups)
    for name in reaction.gives:
        _check_name(name, f"{key}.gives", {**kinds, _ITSELF: None})
    ones, others = (
        dict.fromkeys(one for name in dict.fromkeys(side) for one in groups[name])
        for side in reaction.between
    )
    for one in ones:
        for other in others:
            if one == other == _AIR:
                raise _MistakeError(f"{key}.between", "air cannot react with air")
            pair, where = (one, other), reaction.where
            gives = [
                was if name == _ITSELF else name
                for was, name in zip(pair, reaction.gives, strict=True)
            ]
            if one == _AIR:
                pair, gives, where = pair[::-1], gives[::-1], _SEEN_FROM_THE_OTHER.get(where, where)
            yield pair, reaction.model_copy(update={"gives": gives, "where": where})


_AnyTable = TypeVar("_AnyTable", bound=Table)


def _checked(model: type[_AnyTable], table: Mapping[str, Any], key: str) -> _AnyTable:
    try:
        return model.model_validate(table)
    except ValidationError as error:
        mistake = first_mistake(error, model)
    if mistake.is_unknown:
        raise _MistakeError(key or "at the top", mistake.reason)
    path = ".".join(part for part in (key, *mistake.keys) if part and isinstance(part, str))
    if mistake.is_missing:
        raise _MistakeError(path, mistake.reason)
    reason = _HEADINGS[str(mistake.keys[0])] if model is _File else mistake.reason
    raise _MistakeError(f"{path} = {quote(mistake.value)}", reason)
