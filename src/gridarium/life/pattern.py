"""A pattern as a file or an array gives it, before it is placed in a world."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.brush import Indices
from gridarium.core.errors import SettingError, quote
from gridarium.core.view import Bounds
from gridarium.life.bitmap import Bitmap
from gridarium.life.rule import Rule, Shape
from gridarium.life.settings import check_size


@dataclass(frozen=True)
class Pattern:
    cells: Bitmap
    corner: tuple[int, int] = (0, 0)
    """Where `cells` lies within the frame."""
    frame: tuple[int, int] = (0, 0)
    """The width and height that the file states, which may include blank rows and columns."""
    position: tuple[int, int] | None = None
    """Where the frame's top left cell is. As in Golly, a grid's middle is (0, 0)."""
    rule: Rule | None = None
    shape: Shape | None = None
    generation: int = 0
    comments: tuple[str, ...] = ()

    def on_grid(self, size: tuple[int, int], name: str) -> Bitmap:
        """A grid with the pattern in it: where Golly would put it in its own grid, else centred."""
        grid = Bounds(0, 0, *size)
        live = self.cells.live_bounds().moved(*self.corner)
        frame = Bounds(0, 0, *self.frame)
        own_grid = self.shape is not None and self.shape.size == size
        if own_grid and self.position is not None:
            choices = [(self.position[0] + size[0] // 2, self.position[1] + size[1] // 2)]
        else:
            # A frame may be too large for the grid, or simply wrong, where the cells are fine.
            frame = frame if own_grid else frame.union(live)
            choices = [_centring(frame, grid), _centring(live, grid)]
        for dx, dy in choices:
            if grid.contains(live.moved(dx, dy)):
                return self.cells.cut(grid.moved(-dx - self.corner[0], -dy - self.corner[1]))
        where = f"the {size[0]}x{size[1]} grid"
        if live.width <= size[0] and live.height <= size[1]:
            raise SettingError(f"{quote(name)}: its position {self.position} is outside {where}")
        raise SettingError(
            f"{quote(name)} is {live.width}x{live.height} and does not fit {where}; "
            f"try a size of {max(live.width, size[0])}x{max(live.height, size[1])} or more"
        )


def _centring(box: Bounds, grid: Bounds) -> tuple[int, int]:
    return grid.width // 2 - box.width // 2 - box.x, grid.height // 2 - box.height // 2 - box.y


def pattern_of(array: NDArray[Any], name: str) -> Pattern:
    if array.shape == (0, 0):  # The cells of an empty plane.
        return Pattern(Bitmap.empty(0, 0))
    if array.ndim != 2 or not array.size:
        raise SettingError(
            f"{quote(name)} has shape {array.shape}; Life needs (height, width), each from 1 up"
        )
    height, width = array.shape
    check_size(quote(name), width, height)
    alive = array != 0
    if (stray := alive & (array != 1)).any():
        y, x = np.unravel_index(stray.argmax(), array.shape)
        raise SettingError(
            f"{quote(name)} holds {array[y, x]} at [{y}, {x}]; cells must be 0 or 1, "
            "so try array > 0"
        )
    return Pattern(Bitmap.of(alive), frame=(width, height), shape=Shape((width, height), "wrap"))


def pattern_at(xs: Indices, ys: Indices, **notes: Any) -> Pattern:
    """From the coordinates of its live cells, which are their places on the open plane."""
    if not xs.size:
        return Pattern(Bitmap.empty(0, 0), **notes)
    left, top = int(xs.min()), int(ys.min())
    size = int(xs.max()) - left + 1, int(ys.max()) - top + 1
    check_size("the pattern", *size)
    cells = Bitmap.empty(*size)
    cells.set(xs - left, ys - top, alive=True)
    return Pattern(cells, frame=size, position=(left, top), **notes)
