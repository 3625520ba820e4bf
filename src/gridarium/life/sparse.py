"""Live cells as a list of the words that have any, however far apart they lie.

This is the form in which patterns come from text and go back to it. A word is 64 cells in a row,
as in `grid/bitmap.py`.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.core.native.bits import Word, Words
from gridarium.life.grid.bitmap import STRIP_WIDTH, Bitmap


@dataclass(frozen=True, eq=False)
class Sparse:
    """Cells as words: bit `b` of `words[i]` is the cell at (x + 64 strips[i] + b, y + rows[i]).

    No word is 0, and they are in reading order. Only `x` and `y` may exceed 64 bits.
    """

    strips: Indices
    rows: Indices
    words: Words
    x: int = 0
    y: int = 0

    @classmethod
    def at(cls, xs: Indices, ys: Indices) -> Self:
        """The cells that have these coordinates, which may come in any order."""
        strip_of_cell, bit_of_cell = np.divmod(xs, STRIP_WIDTH)
        strips, rows, word_of_cell = distinct_places(strip_of_cell, ys)
        words = np.zeros(len(strips), Word)
        np.bitwise_or.at(words, word_of_cell, Word(1) << bit_of_cell.astype(Word))
        return cls(strips, rows, words)

    @classmethod
    def of(cls, bitmap: Bitmap) -> Self:
        """The live cells of a bitmap."""
        rows, strips = bitmap.words.T.nonzero()
        words = bitmap.words[strips, rows]
        return cls(np.ascontiguousarray(strips), np.ascontiguousarray(rows), words)

    @cached_property
    def bounds(self) -> Bounds:
        """The box around the live cells."""
        if not self.words.size:
            return Bounds(0, 0, 0, 0)
        left = int(self._filled_columns(self.strips.min())[0])
        right = int(self._filled_columns(self.strips.max())[-1]) + 1
        top = int(self.rows[0])
        bottom = int(self.rows[-1]) + 1
        return Bounds(self.x + left, self.y + top, right - left, bottom - top)

    def _filled_columns(self, strip: int) -> Indices:
        """The columns of one strip that have a live cell, counted from `x`."""
        all_rows = np.bitwise_or.reduce(self.words[self.strips == strip], keepdims=True)
        return (STRIP_WIDTH * strip) + _places_of_set_bits(all_rows)

    @property
    def population(self) -> int:
        return int(np.bitwise_count(self.words).sum())

    def moved(self, dx: int, dy: int) -> Self:
        return replace(self, x=self.x + dx, y=self.y + dy)

    def coordinates(self, corner: tuple[int, int]) -> tuple[Indices, Indices]:
        """The x and y of each cell in reading order, counted from a `corner` near them."""
        if not self.words.size:
            return np.empty(0, np.int64), np.empty(0, np.int64)
        left, top = corner
        word, bit = np.divmod(_places_of_set_bits(self.words), STRIP_WIDTH)
        xs = (STRIP_WIDTH * self.strips[word]) + bit + (self.x - left)
        ys = self.rows[word] + (self.y - top)
        return xs, ys

    def shifted_words(self, shift: int) -> tuple[Indices, Indices, Words]:
        """The strips, rows and words after the cells move right by less than 64.

        A word may break in two, so the same strip and row may come twice.
        """
        if shift == 0:
            return self.strips, self.rows, self.words
        staying = self.words << Word(shift)
        spilling = self.words >> Word(STRIP_WIDTH - shift)
        words = np.concatenate([staying, spilling])
        strips = np.concatenate([self.strips, self.strips + 1])
        rows = np.concatenate([self.rows, self.rows])
        has_cells = words != 0
        return strips[has_cells], rows[has_cells], words[has_cells]

    def bitmap(self, window: Bounds) -> Bitmap:
        """The bitmap of a window, which must hold all the cells."""
        bitmap = Bitmap.empty(window.width, window.height)
        if self.words.size:
            first_strip, shift = divmod(self.x - window.x, STRIP_WIDTH)
            first_row = self.y - window.y
            strips, rows, words = self.shifted_words(shift)
            places = ((first_strip + strips) * window.height) + first_row + rows
            np.bitwise_or.at(bitmap.words.reshape(-1), places, words)
        return bitmap


def distinct_places(xs: Indices, ys: Indices) -> tuple[Indices, Indices, Indices]:
    """The x and y of the distinct places in reading order, and which of them each given one is."""
    order = np.lexsort((xs, ys))
    xs, ys = xs[order], ys[order]
    is_new = np.ones(len(order), bool)
    is_new[1:] = (xs[1:] != xs[:-1]) | (ys[1:] != ys[:-1])
    which = np.empty_like(order)
    which[order] = is_new.cumsum() - 1
    return xs[is_new], ys[is_new], which


def _places_of_set_bits(words: Words) -> Indices:
    """The place of each set bit, counting through all the words from the first one's lowest."""
    bits = np.unpackbits(words.astype("<u8").view(np.uint8), bitorder="little")
    return np.flatnonzero(bits)
