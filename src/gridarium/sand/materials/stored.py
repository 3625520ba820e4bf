"""The table of materials as a snapshot holds it, so that a stored run needs nothing built in.

It is three JSON documents, with the keys of a TOML file:

    materials        {"air": {"color": [0, 0, 0], "phase": "gas", ...}, "sand": {...}, ...}
    reactions        {"lava": {"water": {"gives": ["stone", "steam"], "chance": 1.0, ...}}, ...}
    heat_reactions   likewise

Nothing is left for the reader to work out. Each reaction is given for one pair of materials, and
every key is written. A missing key is damage, because its default may have changed since.
"""

import json
from collections.abc import Collection, Mapping
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from gridarium.core import limits
from gridarium.core.errors import LimitError, quote
from gridarium.core.files.toml import MistakeError, checked
from gridarium.core.snapshots.reading import Snapshot
from gridarium.sand.materials.checks import (
    check_known,
    check_material,
    check_new_name,
    check_tag_names,
)
from gridarium.sand.materials.table import AIR_NAME, Material, Materials, Pair, Reaction

_StoredKinds = dict[str, dict[str, Any]]
_StoredReactions = dict[str, dict[str, dict[str, Any]]]
_Entry = TypeVar("_Entry", Material, Reaction)


def as_state(materials: Materials) -> dict[str, Any]:
    """The part of a world's state that holds its table."""
    kinds = {name: kind.model_dump() for name, kind in materials.kinds.items()}
    return {
        "materials": _as_json(kinds),
        "reactions": _as_json(_nested(materials.reactions)),
        "heat_reactions": _as_json(_nested(materials.heat_reactions)),
        "devices": dict(materials.devices),
    }


def _nested(reactions: Mapping[Pair, Reaction]) -> _StoredReactions:
    nested: _StoredReactions = {}
    for (one, other), reaction in reactions.items():
        partners = nested.setdefault(one, {})
        partners[other] = {key: getattr(reaction, key) for key in Reaction.model_fields}
    return nested


def _as_json(document: object) -> bytes:
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")).encode()


def materials_in(snapshot: Snapshot) -> Materials:
    """The table that a snapshot holds, checked as a user's file is."""
    try:
        kinds = _checked_kinds(_document(snapshot, "materials", _StoredKinds))
        reactions = _reactions_in(snapshot, "reactions", kinds)
        heat_reactions = _reactions_in(snapshot, "heat_reactions", kinds)
        _check_effects(reactions)
    except (MistakeError, LimitError) as mistake:
        raise snapshot.damaged(str(mistake)) from None
    devices = snapshot.value("devices", dict[str, str])
    if len(kinds.keys() & devices.values()) != len(devices):
        raise snapshot.damaged("its devices are not among its materials")
    return Materials(kinds, reactions, heat_reactions, devices)


def _document(snapshot: Snapshot, name: str, shape: Any) -> Any:
    """One of the JSON documents, which must be nested as the type `shape` is."""
    content = snapshot.content(name)
    if len(content) > limits.MATERIALS_STORED_BYTES:
        raise snapshot.damaged(f"its {name} are larger than any file of materials could make them")
    try:
        return TypeAdapter(shape).validate_json(content)
    except ValidationError:
        raise snapshot.damaged(f"its {name} cannot be read") from None


def _checked_kinds(stored: _StoredKinds) -> dict[str, Material]:
    kinds: dict[str, Material] = {}
    for name, keys in stored.items():
        check_new_name(name, kinds, tags=())
        kinds[name] = _with_every_key(Material, keys, f"materials.{name}")
    check_tag_names(kinds)
    for name in kinds:
        check_material(name, kinds)
    return kinds


def _reactions_in(snapshot: Snapshot, name: str, known: Collection[str]) -> dict[Pair, Reaction]:
    reactions: dict[Pair, Reaction] = {}
    for one, partners in _document(snapshot, name, _StoredReactions).items():
        check_known(one, name, known)
        for other, keys in partners.items():
            check_known(other, f"{name}.{one}", known)
            heading = f"{name}.{one}.{other}"
            if one == AIR_NAME:
                raise MistakeError(heading, "air cannot come first in a pair")
            if (other, one) in reactions:
                raise MistakeError(heading, "this pair has a reaction already")
            reaction = _with_every_key(Reaction, keys, heading)
            for product in reaction.gives:
                check_known(product, f"{heading}.gives", known)
            reactions[one, other] = reaction
    return reactions


def _check_effects(reactions: Mapping[Pair, Reaction]) -> None:
    for (one, other), reaction in reactions.items():
        if not reaction.has_effect_on((one, other)):
            raise MistakeError(f"reactions.{one}.{other}", "this reaction does nothing")


def _with_every_key(model: type[_Entry], keys: Mapping[str, Any], heading: str) -> _Entry:
    """A material or a reaction, none of whose keys may be left to its default."""
    for key in model.model_fields:
        if key not in keys:
            raise MistakeError(heading, f"the key {quote(key)} is missing")
    return checked(model, keys, heading)
