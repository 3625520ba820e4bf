"""Cells packed 64 to a word.

The grid is cut into upright strips, 64 cells wide. `words[s, y]` is row `y` of strip `s`, and its
bit `b` is the cell at x = 64 s + b. Bits past the right edge are always 0. A strip's rows lie
together in memory, which is the order in which the kernels walk them.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.core.native.bits import ALL, ZERO, Word, Words, low_bits, popcount
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.random import random_word

_DENSITY_BITS = 40


@dataclass(frozen=True, eq=False)
class Bitmap:
    words: Words
    width: int

    @classmethod
    def empty(cls, width: int, height: int) -> Self:
        return cls(np.zeros((strip_count(width), height), Word), width)

    @classmethod
    def random(cls, width: int, height: int, density: float, seed: int) -> Self:
        bitmap = cls.empty(width, height)
        _scatter(bitmap.words, width, round(density * 2**_DENSITY_BITS), Word(seed))
        return bitmap

    @classmethod
    def of(cls, alive: NDArray[np.bool_]) -> Self:
        height, width = alive.shape
        rows = np.zeros((height, 8 * strip_count(width)), np.uint8)
        rows[:, : (width + 7) // 8] = np.packbits(alive, axis=1, bitorder="little")
        return cls(np.ascontiguousarray(rows.view("<u8").T, Word), width)

    @property
    def height(self) -> int:
        return int(self.words.shape[1])

    @property
    def bounds(self) -> Bounds:
        return Bounds(0, 0, self.width, self.height)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bitmap) and np.array_equal(self.words, other.words)

    def copy(self) -> "Bitmap":
        return Bitmap(self.words.copy(), self.width)

    def fingerprint(self) -> int:
        return int(_fingerprint(self.words.reshape(-1)))

    def to_array(self) -> NDArray[np.uint8]:
        rows = np.ascontiguousarray(self.words.T, "<u8").view(np.uint8)
        return np.unpackbits(rows, axis=1, count=self.width, bitorder="little")

    def get(self, x: int, y: int) -> bool:
        inside = self.bounds.contains(Bounds(x, y, 1, 1))
        return inside and bool(int(self.words[x // 64, y]) >> (x % 64) & 1)

    def set(self, xs: Indices, ys: Indices, alive: bool) -> None:
        bits = Word(1) << (xs % 64).astype(Word)
        if alive:
            np.bitwise_or.at(self.words, (xs // 64, ys), bits)
        else:
            np.bitwise_and.at(self.words, (xs // 64, ys), ~bits)

    def clear_padding(self) -> None:
        self.words[-1:] &= ALL >> Word(-self.width % 64)


def strip_count(width: int) -> int:
    return (width + 63) // 64


def tally(now: Bitmap, before: Bitmap) -> tuple[int, int, int]:
    """The population, the births and the deaths."""
    return _tally(now.words.reshape(-1), before.words.reshape(-1))


@inline
def strip_width(width: int, strip: int) -> int:
    """64, except for the last strip of a grid whose width is no multiple of that."""
    return min(64, width - 64 * strip)


@kernel
def _fingerprint(words: Words) -> Word:
    """A sum over words and their places, so that it can also be taken piece by piece."""
    total = ZERO
    for i in range(words.size):
        total += random_word(words[i], i)
    return total


@kernel
def _tally(now: Words, before: Words) -> tuple[int, int, int]:
    population = births = deaths = 0
    for i in range(now.size):
        population += popcount(now[i])
        births += popcount(now[i] & ~before[i])
        deaths += popcount(before[i] & ~now[i])
    return population, births, deaths


@kernel
def _scatter(words: Words, width: int, threshold: int, seed: Word) -> None:
    for strip in range(words.shape[0]):
        strip_key = random_word(seed, strip)
        inside = low_bits(strip_width(width, strip))
        for y in range(words.shape[1]):
            words[strip, y] = _draws_below(threshold, random_word(strip_key, y)) & inside


@inline
def _draws_below(threshold: int, key: Word) -> Word:
    """Which of 64 random numbers fall below `threshold`, which is out of 2^_DENSITY_BITS.

    One random word holds one binary digit of all 64 numbers. Comparing from the top digit down
    settles half of them each time, so about eight words are drawn, not 64.
    """
    if threshold >> _DENSITY_BITS:
        return ALL
    below, undecided = ZERO, ALL
    for digit in range(_DENSITY_BITS - 1, -1, -1):
        drawn = random_word(key, digit)
        if threshold >> digit & 1:
            below |= undecided & ~drawn
            undecided &= drawn
        else:
            undecided &= ~drawn
        if not undecided:
            break
    return below
