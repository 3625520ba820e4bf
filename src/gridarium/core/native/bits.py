"""Words of 64 bits, for kernels.

Numba turns arithmetic on a signed and an unsigned integer into a float, or a shift into a signed
one, so bit-twiddling code uses these unsigned constants throughout.
"""

from collections.abc import Callable, Iterator
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.kernel import inline, intrinsic

Word = np.uint64
Words = NDArray[np.uint64]

signed = cast(Callable[[Any], int], np.int64)
"""This makes any integer a plain 64-bit one. Numba's `int()` keeps a type's width and sign, and a
helper is compiled afresh for each such type, and for each constant, that it is given."""

ZERO = Word(0)
ONE = Word(1)
ALL = Word(2**64 - 1)


@intrinsic
def popcount(word: Word) -> int:
    """The number of a word's bits that are set, counted in one instruction."""
    raise NotImplementedError


@inline
def low_bits(count: int) -> Word:
    """A word with its lowest `count` bits set, for a count from 1 to 64."""
    return ALL >> Word(64 - count)


@inline
def lowest_bit(word: Word) -> int:
    """The index of a word's lowest set bit, or 64 if it has none."""
    bits_below_it = ~word & (word - ONE)
    return popcount(bits_below_it)


@intrinsic
def set_bits(word: Word) -> Iterator[int]:
    """The index of each set bit of a word, lowest first, for a kernel's `for` loop."""
    raise NotImplementedError


@intrinsic
def prefetch(array: NDArray[Any], index: int) -> None:
    """Start to bring an item of a contiguous array into the cache. Any index is harmless."""
    raise NotImplementedError
