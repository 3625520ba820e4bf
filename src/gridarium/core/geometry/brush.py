"""Which cells a brush stroke covers."""

import math

import numpy as np

from gridarium.core import limits
from gridarium.core.errors import LimitError
from gridarium.core.geometry.bounds import Indices


def stroke(start: tuple[int, int], end: tuple[int, int], radius: int) -> tuple[Indices, Indices]:
    """The x and y of each cell, once, that a round brush covers on an unbroken straight line."""
    x, y = start
    dx, dy = end[0] - x, end[1] - y
    if abs(dy) > abs(dx):  # A steep line is a shallow one with x and y swapped.
        ys, xs = stroke(start[::-1], end[::-1], radius)
        return xs, ys
    diameter = (2 * radius) + 1
    if (abs(dx) + diameter) * diameter > limits.STROKE_CELLS:
        raise LimitError(f"a brush stroke may cover at most {limits.STROKE_CELLS:,} cells")

    # A shallow line has one point in each column. `path` is their heights, from left to right.
    path = np.rint(np.linspace(0, dy, abs(dx) + 1)).astype(np.int64)
    if dx < 0:
        path = path[::-1]
    columns, rows = _cells_between(*_swept_spans(path, radius))
    left = x + min(dx, 0) - radius
    return columns + left, rows + y


def _swept_spans(path: Indices, radius: int) -> tuple[Indices, Indices]:
    """The top and the bottom cell that the brush reaches in each column, as it follows a path."""
    tops = np.full(path.size + (2 * radius), np.iinfo(np.int64).max)
    bottoms = -tops
    for offset in range((2 * radius) + 1):  # Each column of the brush, from its left edge.
        reach = math.isqrt((radius * (radius + 1)) - ((offset - radius) ** 2))
        columns = slice(offset, offset + path.size)
        tops[columns] = np.minimum(tops[columns], path - reach)
        bottoms[columns] = np.maximum(bottoms[columns], path + reach)
    return tops, bottoms


def _cells_between(tops: Indices, bottoms: Indices) -> tuple[Indices, Indices]:
    """The column and row of every cell from each column's top to its bottom."""
    heights = bottoms - tops + 1
    cells_before = heights.cumsum() - heights
    columns = np.repeat(np.arange(tops.size), heights)
    rows = np.arange(columns.size) + np.repeat(tops - cells_before, heights)
    return columns, rows
