"""Cells as an `.npy` file with a legend after the array, where NumPy does not look.

A *drawing* is the cells of a world that is about to be started again with other settings. Cells
that a user saves have a legend too if there are devices among them, since the devices' ids depend
on how many materials the user has. Cells with only the user's own materials are marked as having no
devices, so that they are not taken for those when the user's file is forgotten.
"""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError

from gridarium.core import limits
from gridarium.core.errors import FileError, quote, warn
from gridarium.core.files.arrays import bytes_after_array, write_npy
from gridarium.core.files.source import Source
from gridarium.core.limits import Allowance
from gridarium.sand.engine import Ids
from gridarium.sand.files.arrays import WITHOUT_DEVICES, check_against_legend, check_shape
from gridarium.sand.files.legend import Legend, legend_of, listed, renumbered
from gridarium.sand.materials.reading import read_materials
from gridarium.sand.materials.table import Materials

# These marks come before the legend.
DRAWING = b"gridarium legend "
SAVED_CELLS = b"gridarium materials "


def as_drawing(cells: Ids, materials: Materials) -> Source:
    stream = io.BytesIO()
    np.save(stream, cells)
    stream.write(DRAWING + _legend_as_json(cells, materials))
    return Source("drawing.npy", stream.getvalue())


def write_cells(cells: Ids, materials: Materials, path: Path) -> None:
    highest = cells.max()
    if highest >= materials.first_device:
        after = SAVED_CELLS + _legend_as_json(cells, materials)
    else:
        after = WITHOUT_DEVICES if highest >= read_materials(None).first_device else b""
    write_npy(cells, path, after)


def _legend_as_json(cells: Ids, materials: Materials) -> bytes:
    return TypeAdapter(Legend).dump_json(legend_of(cells, materials), exclude_none=True)


def legend_in(array_file: Source, mark: bytes) -> Legend | None:
    """The legend after an array, or None unless it has one with this mark."""
    rest = bytes_after_array(array_file)
    if not rest.startswith(mark):
        return None
    try:
        return TypeAdapter(Legend).validate_json(rest[len(mark) : limits.MATERIALS_BYTES])
    except ValidationError:
        raise FileError(f"{quote(array_file)} is damaged: its materials cannot be read") from None


def cells_of_drawing(
    array: NDArray[Any], legend: Legend, name: str, materials: Materials, allowance: Allowance
) -> Ids:
    """A drawing's cells, with the ids of `materials`. Those that it lacks become air."""
    check_shape(array, name, allowance)
    check_against_legend(array, legend, name)
    cells, lost = renumbered(array, legend, materials)
    if lost:
        warn(f"these materials have no {listed(lost)}, so that part of the drawing became air")
    return cells
