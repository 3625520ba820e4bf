"""Viewports, which turn cells into pixels."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Self, cast

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.bounds import Indices
from gridarium.core.errors import SettingError, quote
from gridarium.core.numbers import parse_count

Color = tuple[int, int, int]
Picture = NDArray[np.uint8]
"""RGB pixels, of shape (height, width, 3)."""

Selection = tuple[Indices, Indices]
"""Some rows and columns, as an index into a grid."""

OUTSIDE: Color = (38, 42, 51)
"""What a view shows beyond the edge of a world."""

_FAR = 2**61


@dataclass(frozen=True)
class View:
    """A picture of `width` x `height` pixels whose top left corner is at cell (`x`, `y`).

    `scale` is pixels per cell; below 1, a pixel covers several cells.
    """

    x: float
    y: float
    width: int
    height: int
    scale: float = 1

    def __post_init__(self) -> None:
        for side in ("width", "height"):
            pixels = parse_count(f"a view's {side}", getattr(self, side), 1, limits.IMAGE_SIDE)
            object.__setattr__(self, side, pixels)
        if not 0 < self.scale < math.inf:
            raise SettingError(f"a view's scale {quote(self.scale)}: must be above 0")
        if not (abs(self.x) < math.inf and abs(self.y) < math.inf):
            raise SettingError(f"a view's corner {quote((self.x, self.y))}: must be finite")

    @classmethod
    def of(cls, bounds: tuple[int, int, int, int], scale: float = 1) -> Self:
        """The view that shows exactly the cells (x, y, width, height)."""
        x, y, *sides = bounds
        width, height = (max(1, math.ceil(side * scale - 1e-9)) for side in sides)
        return cls(x, y, width, height, scale)


def pixel_edges(view: View) -> tuple[Indices, Indices]:
    """The cell at which each column and each row of pixels begins.

    Each array has one more entry than there are pixels, for where the last pixel ends.
    """

    def along(start: float, pixels: int) -> Indices:
        cells = max(-_FAR, min(start, _FAR)) + np.arange(pixels + 1) / view.scale
        return np.floor(cells + 1e-6).clip(-_FAR, _FAR).astype(np.int64)

    return along(view.x, view.width), along(view.y, view.height)


def draw_grid(size: tuple[int, int], colors: Callable[[Selection], Picture], view: View) -> Picture:
    """The plain picture of a grid at (0, 0): each pixel has the colour of the cell it starts in.

    `colors` is asked once, for only the cells that show, so the cost follows the viewport.
    """
    (xs, widths), (ys, heights) = (
        np.unique(edges[:-1].clip(-1, side), return_counts=True)
        for edges, side in zip(pixel_edges(view), size, strict=True)
    )
    picture = colors((ys.clip(0, size[1] - 1)[:, None], xs.clip(0, size[0] - 1)))
    picture[(ys < 0) | (ys == size[1])] = OUTSIDE
    picture[:, (xs < 0) | (xs == size[0])] = OUTSIDE
    return picture.repeat(widths, axis=1).repeat(heights, axis=0)


def whole_scale(pixels: float, cells: int = 1) -> float:
    """The largest scale up to `pixels / cells` at which the two line up: 3, 2, 1, 1/2, 1/3..."""
    scale = Fraction(pixels) / cells
    if scale >= 1:
        return math.floor(scale)
    block = math.ceil(1 / scale - Fraction(1, 10**9))
    # A Fraction does all that a view asks of a float, and can be as small as Life needs.
    return 1 / block if block < 2**53 else cast(float, Fraction(1, block))
