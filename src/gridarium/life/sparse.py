"""Live cells as a list of words, which is how patterns come from text and go back to it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.core.native.bits import Word, Words
from gridarium.life.grid.bitmap import Bitmap


@dataclass(frozen=True, eq=False)
class Sparse:
    """Bit `b` of `words[i]` is the cell at (x + 64 strips[i] + b, y + rows[i]).

    No word is 0, and they are in reading order. Only `x` and `y` may exceed 64 bits.
    """

    strips: Indices
    rows: Indices
    words: Words
    x: int = 0
    y: int = 0

    @classmethod
    def at(cls, xs: Indices, ys: Indices) -> Self:
        """From the coordinates of cells, in any order."""
        strips, rows, group = grouped(xs >> 6, ys)
        words = np.zeros(len(strips), Word)
        np.bitwise_or.at(words, group, Word(1) << (xs & 63).astype(Word))
        return cls(strips, rows, words)

    @classmethod
    def of(cls, bitmap: Bitmap) -> Self:
        rows, strips = map(np.ascontiguousarray, bitmap.words.T.nonzero())
        return cls(strips, rows, bitmap.words[strips, rows])

    @cached_property
    def bounds(self) -> Bounds:
        if not self.words.size:
            return Bounds(0, 0, 0, 0)
        first, last = int(self.strips.min()), int(self.strips.max())
        west, east = (
            int(np.bitwise_or.reduce(self.words[self.strips == s])) for s in (first, last)
        )
        left, right = 64 * first + (west & -west).bit_length() - 1, 64 * last + east.bit_length()
        top, bottom = int(self.rows[0]), int(self.rows[-1]) + 1
        return Bounds(self.x + left, self.y + top, right - left, bottom - top)

    @property
    def population(self) -> int:
        return int(np.bitwise_count(self.words).sum())

    def moved(self, dx: int, dy: int) -> Self:
        return replace(self, x=self.x + dx, y=self.y + dy)

    def coordinates(self, corner: tuple[int, int]) -> tuple[Indices, Indices]:
        """The x and y of each cell in reading order, counted from a `corner` near them."""
        bits = np.unpackbits(self.words.astype("<u8").view(np.uint8), bitorder="little")
        index, bit = np.divmod(np.flatnonzero(bits), 64)
        if not index.size:
            return index, index
        xs = 64 * self.strips[index] + bit + (self.x - corner[0])
        return xs, self.rows[index] + (self.y - corner[1])

    def aligned(self, shift: int) -> tuple[Indices, Indices, Words]:
        """The strips, rows and words once the cells move right by under 64. Places may repeat."""
        if not shift:
            return self.strips, self.rows, self.words
        words = np.concatenate([self.words << Word(shift), self.words >> Word(64 - shift)])
        kept = words != 0
        strips = np.concatenate([self.strips, self.strips + 1])
        return strips[kept], np.tile(self.rows, 2)[kept], words[kept]

    def bitmap(self, window: Bounds) -> Bitmap:
        """For a window that holds all the cells."""
        bitmap = Bitmap.empty(window.width, window.height)
        if self.words.size:
            offset, shift = divmod(self.x - window.x, 64)
            strips, rows, words = self.aligned(shift)
            places = (strips + offset) * window.height + rows + (self.y - window.y)
            np.bitwise_or.at(bitmap.words.reshape(-1), places, words)
        return bitmap


def grouped(xs: Indices, ys: Indices) -> tuple[Indices, Indices, Indices]:
    """The distinct places in reading order, and for each of those given, its index among them."""
    order = np.lexsort((xs, ys))
    xs, ys = xs[order], ys[order]
    is_new = np.ones(len(order), bool)
    is_new[1:] = (xs[1:] != xs[:-1]) | (ys[1:] != ys[:-1])
    group = np.empty_like(order)
    group[order] = is_new.cumsum() - 1
    return xs[is_new], ys[is_new], group
