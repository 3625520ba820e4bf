"""Fitting the materials of `devices.toml` around a user's file.

The first release had none of them, so a user's file may have their ids, names and colours, and it
keeps those. The devices take the ids after the user's. One whose name is taken gets an underscore
after it, and one whose colour is taken gets the next colour that is free.
"""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from gridarium.core import limits
from gridarium.sand.materials.parsing import File
from gridarium.sand.materials.table import CHANGES, Material, unused_name

_KEYS_THAT_NAME_MATERIALS = {"breaks_into", "sparks_into", "into", "between", "gives", *CHANGES}
_COLORS = 2**24


def fitted_around(users_file: File, devices: File, first_file: File) -> tuple[File, dict[str, str]]:
    """The file of devices as it must be beside this user's, and the name that each device has.

    If the user's materials leave too few ids for the devices, there are none.
    """
    new_names = [name for name in devices.materials if name not in first_file.materials]
    taken = _names_taken_by(users_file, new_names)
    names = {name: unused_name(name, taken) for name in new_names}
    all_names = {*first_file.materials, *users_file.materials, *names.values()}
    if len(all_names) > limits.MATERIALS:
        return File(), {}

    materials = {
        names.get(name, name): _renamed(keys, names) for name, keys in devices.materials.items()
    }
    reactions = [_renamed(keys, names) for keys in devices.reactions]
    return File(materials=materials, reactions=reactions), names


def _names_taken_by(file: File, device_names: list[str]) -> set[str]:
    """A file's own materials and tags. Under a device's name, it may only be changing some keys."""
    taken = set()
    for name, keys in file.materials.items():
        is_complete = "color" in keys and "phase" in keys
        if is_complete or name.rstrip("_") not in device_names:
            taken.add(name)
        tags = keys.get("tags")
        taken.update(map(str, tags if isinstance(tags, list) else [tags]))
    return taken


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    """A part of a file, with the new name of each material that it names."""
    if isinstance(value, str):
        return names.get(value, value)
    if isinstance(value, list):
        return [_renamed(each, names) for each in value]
    return {
        key: _renamed(each, names) if key in _KEYS_THAT_NAME_MATERIALS else each
        for key, each in value.items()
    }


def in_unused_colors(
    devices: Iterable[str], kinds: Mapping[str, Material], users_file: File
) -> dict[str, Material]:
    """Those devices whose colour the user has given to something else, each in a new one."""
    colors = [kind.color for kind in kinds.values()]
    recolored = {}
    for name in devices:
        kind = kinds[name]
        if colors.count(kind.color) == 1 or "color" in users_file.materials.get(name, {}):
            continue
        codes = count(int.from_bytes(bytes(kind.color)))
        candidates = (tuple((code % _COLORS).to_bytes(3)) for code in codes)
        unused = next(color for color in candidates if color not in colors)
        recolored[name] = kind.model_copy(update={"color": unused})
    return recolored
