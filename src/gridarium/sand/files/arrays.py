"""Reading a scene from an array of material ids."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.errors import FileError, SettingError, quote, warn
from gridarium.core.files.arrays import bytes_after_array
from gridarium.core.files.source import Source
from gridarium.core.limits import Allowance
from gridarium.sand import classic
from gridarium.sand.engine import Ids
from gridarium.sand.files.legend import GIVE_THE_MATERIALS, Legend, ids_in, listed, with_ids_of
from gridarium.sand.materials.table import Materials

WITHOUT_DEVICES = b"gridarium without devices"
"""This follows a saved array whose ids from 29 up are all those of a user's own materials."""


def cells_of_array(
    array: NDArray[Any],
    legend: Legend | None,
    name: Source,
    materials: Materials,
    allowance: Allowance,
) -> Ids:
    check_shape(array, name, allowance)
    if legend:
        check_against_legend(array, legend, name)
        return with_ids_of(materials, array, legend, name)

    names = tuple(materials.kinds)
    if bytes_after_array(name) == WITHOUT_DEVICES:
        names = names[: materials.first_device]
    with np.errstate(invalid="ignore"):
        ids = array.astype(np.uint8)
    is_wrong = (ids != array) | (ids >= len(names))
    if not is_wrong.any():
        if isinstance(name.content, bytes) and ids.max() >= materials.first_device:
            _warn_of_devices(ids, name, materials)
        return ids

    y, x = np.unravel_index(is_wrong.argmax(), array.shape)
    message = (
        f"{quote(name)} has {array[y, x]} at x={x}, y={y}; material ids here are whole "
        f"numbers from 0 ({names[0]}) to {len(names) - 1} ({names[-1]})"
    )
    could_be_ids = (ids == array).all() and ids.max() < limits.MATERIALS
    if could_be_ids:
        advice = "turn classic off" if names == classic.NAMES else GIVE_THE_MATERIALS
        message += f"; {advice}"
    raise SettingError(message)


def _warn_of_devices(ids: Ids, name: str, materials: Materials) -> None:
    """A file does not say whether these ids are the devices', or those of its user's materials."""
    names = list(materials.kinds)
    devices = [f"{each} as {names[each]}" for each in ids_in(ids) if each >= materials.first_device]
    warn(f"{quote(name)}: reading {listed(devices)}; if that is wrong, {GIVE_THE_MATERIALS}")


def check_against_legend(array: NDArray[Any], legend: Legend, name: str) -> None:
    if array.dtype != np.uint8 or not legend.keys() >= set(ids_in(array)):
        raise FileError(f"{quote(name)} is damaged: its cells do not match its materials")


def check_shape(array: NDArray[Any], name: str, allowance: Allowance) -> None:
    if array.ndim != 2 or array.size == 0:
        raise SettingError(
            f"{quote(name)} has shape {array.shape}; a scene is material ids, (height, width)"
        )
    height, width = array.shape
    allowance.check_grid(quote(name), width, height, limits.SAND_CELLS)
