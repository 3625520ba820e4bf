"""A world at one moment, as a picture or an array on disk."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.bounds import Bounds
from gridarium.core.errors import LimitError, SettingError, quote
from gridarium.core.files import atomic_write
from gridarium.core.numbers import parse_count
from gridarium.core.parts import Display
from gridarium.core.view import Picture, View, draw_grid, whole_scale

if TYPE_CHECKING:
    from gridarium.core.world import World

_COMFORTABLE_SIDE = 800
_NOTEBOOK_SIDE, _NOTEBOOK_MARGIN = 600, 4
_OVERVIEW_SIDE = 2048
_LARGEST_DEFAULT_SCALE = 50
_SLOW_TO_COMPRESS = 2**24  # bytes

_log = logging.getLogger("gridarium")


def whole_view(
    bounds: Bounds, scale: int | None, display: Display, longest_side: int = limits.IMAGE_SIDE
) -> View:
    """A view of all of `bounds`, of at most `longest_side` pixels a side.

    Without a `scale`, small worlds are enlarged to a comfortable size and huge ones zoomed out.
    """
    cells, pixels = max(bounds.width, bounds.height, 1), max(display.cell_pixels or [1])
    fitting = whole_scale(longest_side, cells)
    if scale is None and fitting < 1:
        return View.of(bounds, whole_scale(min(longest_side, _OVERVIEW_SIDE), cells))
    if scale is None:
        comfortable = max(1, min(_COMFORTABLE_SIDE // cells, _LARGEST_DEFAULT_SCALE))
        whole_tiles = comfortable // pixels * pixels
        return View.of(bounds, min(whole_tiles or comfortable, fitting))
    scale, side = parse_count("scale", scale, 1, longest_side), cells * pixels
    if side * scale <= longest_side:
        return View.of(bounds, scale * pixels)
    if scale == 1:
        return View.of(bounds, fitting)
    raise LimitError(
        f"scale {scale} makes a picture {quote(side * scale)} pixels a side; the limit is "
        f"{longest_side:,}, so use a scale of at most {max(1, longest_side // side)}"
    )


def still_view(bounds: Bounds, scale: int | None, display: Display) -> View:
    """For a `.png`. A picture that is the world's product is enlarged only on request."""
    return whole_view(bounds, 1 if scale is None and display.cell_pixels else scale, display)


def plain_picture(world: "World", view: View) -> Picture:
    """Each of its `cells` in one of its `colors`."""
    from PIL.ImageColor import getrgb

    cells = world.cells
    try:
        rgb = [getrgb(each)[:3] if isinstance(each, str) else each for each in world.colors]
        palette = np.array([bytearray(list(each)) for each in rgb], np.uint8).reshape(len(rgb), 3)
    except (ValueError, TypeError):
        raise SettingError(
            f"colors {quote(world.colors)}: each must be like (64, 164, 223), '#40a4df' or 'teal'"
        ) from None
    least, most = cells.min(initial=0), cells.max(initial=0)
    if cells.dtype.kind not in "biu" or least < 0 or most >= len(palette):
        raise SettingError(
            f"{type(world).__name__} has {len(palette)} colors, so its cells must be whole numbers "
            f"from 0 to {len(palette) - 1}; they are {cells.dtype}, from {least} up to {most}"
        )
    return draw_grid(world.bounds[2:], lambda shown: palette.take(cells[shown], axis=0), view)


def notebook_png(world: "World") -> bytes:
    from gridarium.core.images import png_bytes

    bounds = world.bounds if world.bounded else world.bounds.grown(_NOTEBOOK_MARGIN)
    return png_bytes(world.render(whole_view(bounds, None, world.display, _NOTEBOOK_SIDE)))


def write_still(world: "World", path: Path, scale: int | None) -> None:
    from PIL import Image

    view = still_view(world.bounds, scale, world.display)
    if view.scale < 1:
        cells = quote(round(1 / view.scale))
        _log.info("the picture has %s cells to a pixel; the playground can zoom in on it", cells)
    picture = world._still(view)
    effort = 6 if picture.nbytes < _SLOW_TO_COMPRESS else 1
    with atomic_write(path) as stream:
        Image.fromarray(picture).save(stream, "PNG", compress_level=effort)


def write_npy(cells: NDArray[Any], path: Path) -> None:
    with atomic_write(path) as stream:
        np.save(stream, cells, allow_pickle=False)
