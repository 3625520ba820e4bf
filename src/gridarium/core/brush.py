"""Which cells a brush stroke covers."""

import numpy as np

from gridarium.core import limits
from gridarium.core.bounds import Indices
from gridarium.core.errors import LimitError


def stroke(start: tuple[int, int], end: tuple[int, int], radius: int) -> tuple[Indices, Indices]:
    """The x and y of each cell, once, that a round brush covers on an unbroken straight line."""
    (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
    if abs(dy) > abs(dx):
        ys, xs = stroke(start[::-1], end[::-1], radius)
        return xs, ys
    if (abs(dx) + 2 * radius + 1) * (2 * radius + 1) > limits.STROKE_CELLS:
        raise LimitError(f"a brush stroke may cover at most {limits.STROKE_CELLS:,} cells")

    # The line is at least as wide as it is high, so it has one point in each column, and what the
    # brush covers in a column is a single span.
    path = np.rint(np.linspace(0, dy, abs(dx) + 1)).astype(np.int64)[:: 1 if dx >= 0 else -1]
    tops = np.full(path.size + 2 * radius, np.iinfo(np.int64).max)
    bottoms = -tops
    for offset in range(2 * radius + 1):
        reach = int((radius * (radius + 1) - (offset - radius) ** 2) ** 0.5)
        columns = slice(offset, offset + path.size)
        tops[columns] = np.minimum(tops[columns], path - reach)
        bottoms[columns] = np.maximum(bottoms[columns], path + reach)
    heights = bottoms - tops + 1
    xs = np.repeat(np.arange(tops.size), heights)
    ys = np.arange(xs.size) + np.repeat(tops - (heights.cumsum() - heights), heights)
    return xs + (x + min(dx, 0) - radius), ys + y
