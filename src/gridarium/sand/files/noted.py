"""The note in a picture that Sand saves, from which it reopens as its scene at any scale.

The note is one line of JSON, a `_Header`, and then the cells, a byte each, packed with zlib.
"""

import zlib
from typing import Annotated, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, Field, PositiveInt

from gridarium.core import limits
from gridarium.core.errors import SettingError, quote, warn
from gridarium.core.geometry.bounds import Indices
from gridarium.core.geometry.view import View, pixel_edges
from gridarium.core.limits import Allowance
from gridarium.sand.engine import Ids
from gridarium.sand.files.colors import Colors, Mask, Pixels, codes_of
from gridarium.sand.files.legend import Legend, ids_in, legend_of
from gridarium.sand.files.shades import codes_drawn_for, match_shades
from gridarium.sand.materials.table import Materials

_CELLS_SLOW_TO_COMPRESS = 2**22


class _Header(BaseModel, defer_build=True):
    world: Literal["sand"]
    size: tuple[PositiveInt, PositiveInt]
    scale: Annotated[float, Field(ge=1 / limits.SAND_CELLS, le=limits.IMAGE_SIDE)]
    legend: Legend
    is_tinted: bool = False


class SavedScene(NamedTuple):
    """What a note holds."""

    cells: Ids
    legend: Legend
    view: View
    """The view that the picture was drawn in."""
    is_tinted: bool
    """Whether cells may have been drawn in other colours than their own, as when they glow."""


def note_of(cells: Ids, materials: Materials, view: View, is_tinted: bool) -> bytes:
    height, width = cells.shape
    legend = legend_of(cells, materials)
    header = _Header(
        world="sand", size=(width, height), scale=view.scale, legend=legend, is_tinted=is_tinted
    )
    effort = zlib.Z_DEFAULT_COMPRESSION if cells.size < _CELLS_SLOW_TO_COMPRESS else 1
    packed_cells = zlib.compress(cells.tobytes(), effort)
    return header.model_dump_json(exclude_none=True).encode() + b"\n" + packed_cells


def scene_in(note: bytes, name: str, allowance: Allowance) -> SavedScene | None:
    """The scene in a note, or None if the note is damaged."""
    first_line, _, packed_cells = note.partition(b"\n")
    try:
        header = _Header.model_validate_json(first_line[: limits.MATERIALS_BYTES])
        width, height = header.size
        allowance.check_grid(f"the scene in {quote(name)}", width, height, limits.SAND_CELLS)
        view = View.of((0, 0, width, height), header.scale)
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(packed_cells, max_length=(width * height) + 1)
        cells = np.frombuffer(content, np.uint8).reshape(height, width)
    except (ValueError, SettingError, zlib.error):  # Pydantic's errors are ValueErrors.
        return None
    is_sound = unpacker.eof and header.legend.keys() >= set(ids_in(cells))
    return SavedScene(cells, header.legend, view, header.is_tinted) if is_sound else None


def apply_edits(
    cells: Ids, saved: SavedScene, pixels: Pixels, name: str, materials: Materials
) -> None:
    """Change `cells`, which are the saved ones, wherever the picture has since been painted over.

    A cell takes the colour of any pixel of it that has changed, so that thin strokes are kept.
    """
    column_edges, row_edges = pixel_edges(saved.view)
    saved_ids = saved.cells[np.ix_(row_edges[:-1], column_edges[:-1])]
    is_painted = ~_is_as_drawn(pixels, saved_ids, saved.legend)
    if saved.is_tinted:
        is_painted &= np.isin(codes_of(pixels), codes_of(np.array(materials.colors, np.uint8)))
        warn(f"{quote(name)} may show heat or sparks, so only edits in exact colours are read")
    ys, xs = np.nonzero(is_painted)
    if ys.size == 0:
        return
    if saved.view.scale != 1:
        height, width = cells.shape
        warn(
            f"{quote(name)} was edited after it was saved; its {ys.size:,} changed pixels are "
            f"painted onto its {width}x{height} cells"
        )

    colors = Colors.of(pixels[ys, xs])
    match = match_shades(colors, name, materials)
    # A zoomed-out pixel covers several cells each way. Any other lies within one.
    reach = max(1, round(1 / saved.view.scale))
    # The exact colours go on last, to win over the blurred fringe of a stroke.
    for is_chosen in (~match.is_exact, match.is_exact):
        chosen = is_chosen[colors.of_pixel]
        ids = match.ids[colors.of_pixel[chosen]]
        _fill_squares(cells, row_edges[ys[chosen]], column_edges[xs[chosen]], reach, ids)


def _is_as_drawn(pixels: Pixels, saved_ids: Ids, legend: Legend) -> Mask:
    """Whether each pixel has one of the colours of the material that was saved there."""
    codes = codes_of(pixels)
    is_as_drawn = np.zeros(saved_ids.shape, np.bool_)
    for number, entry in legend.items():
        where = saved_ids == number
        is_as_drawn[where] = np.isin(codes[where], codes_drawn_for(entry))
    return is_as_drawn


def _fill_squares(cells: Ids, tops: Indices, lefts: Indices, side: int, ids: Ids) -> None:
    """Fill squares of cells, each with its own id. They may reach past the floor and the right."""
    height, width = cells.shape
    ys = np.minimum(tops[:, None] + np.arange(min(side, height)), height - 1)
    xs = np.minimum(lefts[:, None] + np.arange(min(side, width)), width - 1)
    cells[ys[:, :, None], xs[:, None, :]] = ids[:, None, None]
