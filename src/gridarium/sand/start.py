"""From a scene's name, picture or array, and the other settings, to what step 0 is made of."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.errors import SettingError, quote, warn
from gridarium.core.files.arrays import array_in
from gridarium.core.files.source import Source
from gridarium.core.limits import Allowance
from gridarium.sand import classic
from gridarium.sand.engine import Ids
from gridarium.sand.files.arrays import cells_of_array
from gridarium.sand.files.drawing import DRAWING, SAVED_CELLS, cells_of_drawing, legend_in
from gridarium.sand.files.legend import ids_in
from gridarium.sand.files.pictures import cells_of_picture
from gridarium.sand.files.temperatures import temperatures_in
from gridarium.sand.instruments import Place, parse_places
from gridarium.sand.materials.reading import read_materials
from gridarium.sand.materials.table import Materials
from gridarium.sand.scenes.canvas import Canvas
from gridarium.sand.scenes.drawing import draw
from gridarium.sand.settings import SCENE_SIZE, SandSettings, usual_scene


class Start(NamedTuple):
    """What step 0 is made of."""

    settings: SandSettings
    """The user's, with the size filled in, and with heat on if anything needs it."""
    cells: Ids
    temperatures: Iterable[NDArray[Any]] | None
    """Rows of degrees, in which NaN stands for the material's own temperature."""
    thermometers: Sequence[Place]


def start_of(settings: SandSettings, materials: Materials, allowance: Allowance) -> Start:
    _check_heat_is_allowed(settings)
    scene = settings.scene
    canvas = None
    if scene is None or scene.content is None:
        canvas = _drawn(scene or usual_scene(settings), settings, materials)
        cells = canvas.cells()
    else:
        cells = _cells_of_file(scene, settings.size, materials, allowance)

    height, width = cells.shape
    heat = settings.heat
    if heat is None and _needs_heat(settings, materials, cells):
        heat = True
    settings = settings.model_copy(update={"size": (width, height), "heat": heat})

    start = Start(settings, cells, temperatures=None, thermometers=[])
    if canvas and not settings.classic:
        start = start._replace(thermometers=canvas.thermometers)
        if heat:
            start = start._replace(temperatures=canvas.temperatures())
    if settings.temperature is not None:
        start = start._replace(temperatures=temperatures_in(settings.temperature, (width, height)))
    if settings.thermometers is not None:
        start = start._replace(thermometers=parse_places(settings.thermometers, (width, height)))
    return start


def _check_heat_is_allowed(settings: SandSettings) -> None:
    for name in ("temperature", "thermometers"):
        if getattr(settings, name) is None:
            continue
        if settings.classic:
            raise SettingError(f"the classic rule has no heat; leave {name} out, or classic off")
        if settings.heat is False and name == "temperature":
            raise SettingError("a temperature needs heat, which has been turned off; turn it on")


def _needs_heat(settings: SandSettings, materials: Materials, cells: Ids) -> bool:
    if settings.classic:
        return False
    if materials.asks_for_heat or settings._speaks_of_heat:
        return True
    kinds = list(materials.kinds.values())
    needers = {number for number, kind in enumerate(kinds) if kind.needs_heat}
    return bool(needers) and cells.max() >= min(needers) and not needers.isdisjoint(ids_in(cells))


def _drawn(name: str, settings: SandSettings, materials: Materials) -> Canvas:
    built_in = read_materials(None)
    if settings.classic:
        ids = {each: classic.ID_OF_PHASE[kind.phase] for each, kind in built_in.kinds.items()}
    else:
        # A user's material may have a device's name, and scenes are drawn with the device.
        ids = {
            each: number for each, number in materials.ids.items() if each not in built_in.devices
        }
        ids |= {each: materials.ids[name_here] for each, name_here in materials.devices.items()}
    return draw(name.lower(), settings.size or SCENE_SIZE, ids, settings.seed or 0)


def _cells_of_file(
    scene: Source, size: tuple[int, int] | None, materials: Materials, allowance: Allowance
) -> Ids:
    array = array_in(scene)
    if array is None:
        assert isinstance(scene.content, bytes)
        cells = cells_of_picture(scene.content, scene, materials, size, allowance)
    elif legend := legend_in(scene, DRAWING):
        drawing = cells_of_drawing(array, legend, scene, materials, allowance)
        cells = _cut_to_fit(drawing, size) if size else drawing
    else:
        cells = cells_of_array(array, legend_in(scene, SAVED_CELLS), scene, materials, allowance)
    return _stood_on_the_floor(cells, size, scene) if size else cells


def _cut_to_fit(drawing: Ids, size: tuple[int, int]) -> Ids:
    """A drawing, less what would be beyond the top and the sides of a grid of this size."""
    width, height = size
    left = max(0, drawing.shape[1] - width) // 2
    kept = drawing[-height:, left : left + width]
    if lost := np.count_nonzero(drawing) - np.count_nonzero(kept):
        warn(f"{lost:,} of the drawing's cells do not fit in {width}x{height}, and are left out")
    return kept


def _stood_on_the_floor(cells: Ids, size: tuple[int, int], name: str) -> Ids:
    """A grid of this size, with the cells in the middle of its floor and air around them."""
    height, width = cells.shape
    whole_width, whole_height = size
    if width > whole_width or height > whole_height:
        raise SettingError(
            f"{quote(name)} is {width}x{height} and does not fit in {whole_width}x{whole_height}; "
            "give a larger size, or none"
        )
    above = whole_height - height
    left = (whole_width - width) // 2
    right = whole_width - width - left
    return np.pad(cells, ((above, 0), (left, right)))
