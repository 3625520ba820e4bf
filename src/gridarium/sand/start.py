"""From a scene's name, picture or array to the material ids of step 0."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.errors import SettingError, quote, warn
from gridarium.core.files.arrays import array_in
from gridarium.core.files.images import read_image
from gridarium.core.files.source import Source
from gridarium.core.geometry.bounds import Indices
from gridarium.sand import scenes
from gridarium.sand.engine import Ids
from gridarium.sand.materials import Materials
from gridarium.sand.materials_file import read_materials
from gridarium.sand.sandbox.cell import AIR
from gridarium.sand.settings import SCENE_SIZE, SandSettings, usual_scene

# How a built-in scene is drawn for the classic rule, in which water is the only obstacle.
_CLASSIC_IDS = {"gas": 0, "powder": 1, "liquid": 2, "solid": 2}
_HALF_OPAQUE = 128
_MOST_NAMED = 6


def first_cells(settings: SandSettings, materials: Materials) -> Ids:
    scene = settings.scene
    if scene is None or scene.content is None:
        ids = materials.ids
        if settings.classic:
            kinds = read_materials(None).kinds
            ids = {name: _CLASSIC_IDS[kind.phase] for name, kind in kinds.items()}
        name = (scene or usual_scene(settings)).lower()
        return scenes.draw(name, settings.size or SCENE_SIZE, ids, settings.seed or 0)
    array = array_in(scene)
    cells = (
        _from_picture(scene, materials) if array is None else _from_array(array, scene, materials)
    )
    return _stand_in(cells, settings.size, scene) if settings.size else cells


def _from_array(array: NDArray[Any], name: str, materials: Materials) -> Ids:
    if array.ndim != 2 or not array.size:
        raise SettingError(
            f"{quote(name)} has shape {array.shape}; a scene is material ids, (height, width)"
        )
    limits.check_grid(quote(name), array.shape[1], array.shape[0], limits.SAND_CELLS)
    with np.errstate(invalid="ignore"):
        ids = array.astype(np.uint8)
    is_wrong = (ids != array) | (ids >= len(materials.kinds))
    if is_wrong.any():
        y, x = np.unravel_index(is_wrong.argmax(), array.shape)
        names = list(materials.kinds)
        raise SettingError(
            f"{quote(name)} has {array[y, x]} at x={x}, y={y}; material ids here are whole "
            f"numbers from 0 ({names[0]}) to {len(names) - 1} ({names[-1]})"
        )
    return ids


def _from_picture(scene: Source, materials: Materials) -> Ids:
    assert isinstance(scene.content, bytes)
    pixels = read_image(scene.content, scene, limits.SAND_CELLS)
    packed = pixels.view(np.uint32)[..., 0]
    values, counts = np.unique(packed, return_counts=True)
    colors = values.view(np.uint8).reshape(-1, 4).astype(np.int32)

    nearest, least = np.zeros(values.size, np.uint8), np.full(values.size, 2**30)
    for number, color in enumerate(materials.colors):
        distance = np.square(colors[:, :3] - color).sum(axis=1)
        nearest[distance < least] = number
        least = np.minimum(least, distance)
    alpha = colors[:, 3]
    nearest[alpha < _HALF_OPAQUE] = AIR

    is_inexact = (alpha != 0) & ((least != 0) | (alpha != 255))
    if is_inexact.any():
        guessed = np.bincount(nearest[is_inexact], counts[is_inexact], len(materials.kinds))
        _warn_of_guesses(scene, guessed.astype(int), set(nearest[~is_inexact].tolist()), materials)
    return nearest[values.searchsorted(packed)]


def _warn_of_guesses(name: str, guessed: Indices, drawn: set[int], materials: Materials) -> None:
    """Materials that were drawn nowhere in their own colour come first, as the likely mistakes."""
    names = list(materials.kinds)
    order = sorted(guessed.nonzero()[0], key=lambda one: (one in drawn | {AIR}, -guessed[one]))
    parts = [f"{guessed[one]:,} {names[one]}" for one in order[:_MOST_NAMED]]
    warn(
        f"{quote(name)}: {guessed.sum():,} pixels matched no material exactly and became the "
        f"nearest: {', '.join(parts)}{' and more' * (len(order) > _MOST_NAMED)}; draw in the exact "
        "colours, without smoothing, on black or transparent, and save it as PNG"
    )


def _stand_in(cells: Ids, size: tuple[int, int], name: str) -> Ids:
    (height, width), spare = cells.shape, np.subtract(size, cells.shape[::-1])
    if (spare < 0).any():
        raise SettingError(
            f"{quote(name)} is {width}x{height} and does not fit in {size[0]}x{size[1]}; "
            "give a larger size, or none"
        )
    return np.pad(cells, ((spare[1], 0), (spare[0] // 2, spare[0] - spare[0] // 2)))
