"""A pattern as a file or an array gives it, before it is placed in a world."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.errors import SettingError, quote
from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.life.grid.bitmap import Bitmap
from gridarium.life.plane.building import tree_of
from gridarium.life.plane.store import Store
from gridarium.life.plane.tree import Tree
from gridarium.life.rules.rule import Rule, Shape
from gridarium.life.settings import check_size
from gridarium.life.sparse import Sparse


@dataclass(frozen=True)
class Pattern:
    cells: Sparse | Tree
    """Counted from the frame's top left cell. A tree's frame is at (0, 0)."""
    frame: tuple[int, int] = (0, 0)
    """The width and height that the file states, which may include blank rows and columns."""
    position: tuple[int, int] | None = None
    """Where the frame's top left cell is. As in Golly, a grid's middle is (0, 0)."""
    rule: Rule | None = None
    shape: Shape | None = None
    generation: int = 0
    comments: tuple[str, ...] = ()

    def sparse(self) -> Sparse:
        return self.cells.sparse() if isinstance(self.cells, Tree) else self.cells

    def tree(self) -> Tree:
        """The pattern at its position on the open plane."""
        if isinstance(self.cells, Tree):
            return self.cells
        return tree_of(self.cells.moved(*self.position or (0, 0)), Store())

    def on_grid(self, size: tuple[int, int], name: str) -> Bitmap:
        """A grid with the pattern in it: where Golly would put it in its own grid, else centred."""
        grid = Bounds(0, 0, *size)
        live = self.cells.bounds
        frame = Bounds(0, 0, *self.frame)
        own_grid = self.shape is not None and self.shape.size == size
        if own_grid and self.position is not None:
            choices = [(self.position[0] + size[0] // 2, self.position[1] + size[1] // 2)]
        else:
            # A frame may be too large for the grid, or simply wrong, where the cells are fine.
            frame = frame if own_grid else frame.union(live)
            choices = [_centering(frame, grid), _centering(live, grid)]
        for dx, dy in choices:
            if grid.contains(live.moved(dx, dy)):
                return self.sparse().bitmap(grid.moved(-dx, -dy))
        where = f"the {size[0]}x{size[1]} grid"
        if live.width <= size[0] and live.height <= size[1]:
            corner = live.moved(*self.position or (0, 0))[:2]
            raise SettingError(f"{quote(name)}: its position {quote(corner)} is outside {where}")
        check_size(quote(name), live.width, live.height)
        raise SettingError(
            f"{quote(name)} is {live.width}x{live.height} and does not fit {where}; "
            f"try a size of {max(live.width, size[0])}x{max(live.height, size[1])} or more"
        )


def _centering(box: Bounds, grid: Bounds) -> tuple[int, int]:
    return grid.width // 2 - box.width // 2 - box.x, grid.height // 2 - box.height // 2 - box.y


def pattern_of(array: NDArray[Any], name: str) -> Pattern:
    if array.shape == (0, 0):  # The cells of an empty plane.
        return Pattern(Sparse.of(Bitmap.empty(0, 0)))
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
    cells = Sparse.of(Bitmap.of(alive))
    return Pattern(cells, frame=(width, height), shape=Shape((width, height), "wrap"))


def pattern_at(xs: Indices, ys: Indices, **notes: Any) -> Pattern:
    """From the coordinates of its live cells, which are their places on the open plane."""
    return Pattern(Sparse.at(xs, ys), position=(0, 0), **notes)
