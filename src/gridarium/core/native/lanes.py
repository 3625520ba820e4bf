"""Four words side by side in one vector register, for kernels.

The compiler vectorises plain loops by itself, but not one that carries values from each round to
the next. Such a loop can work on `Lanes` instead: `&`, `|`, `^`, `<<` and `>>` act on all four
words at once. LLVM maps them to whatever the processor has, so this is not tied to one kind.
"""

from typing import Protocol

import numpy as np

from gridarium.core.native.bits import Word, Words
from gridarium.core.native.kernel import intrinsic
from gridarium.core.native.vectors import LANES as LANES
from gridarium.core.native.vectors import WORD_BYTES

_CACHE_LINE_BYTES = 64


def aligned_words(count: int) -> Words:
    """An uninitialised array that begins on a cache line, so no row of lanes lies across two."""
    room = np.empty(count + (_CACHE_LINE_BYTES // WORD_BYTES), Word)
    bytes_to_next_line = (-room.ctypes.data) % _CACHE_LINE_BYTES
    first = bytes_to_next_line // WORD_BYTES
    return room[first : first + count]


class Lanes(Protocol):
    """Four words, as the type checker sees them. They exist only inside a kernel."""

    def __and__(self, other: "Lanes") -> "Lanes": ...
    def __or__(self, other: "Lanes") -> "Lanes": ...
    def __xor__(self, other: "Lanes") -> "Lanes": ...
    def __lshift__(self, other: "Lanes") -> "Lanes": ...
    def __rshift__(self, other: "Lanes") -> "Lanes": ...


@intrinsic
def in_every_lane(word: Word | int) -> Lanes:
    """The same word in every lane."""
    raise NotImplementedError


@intrinsic
def load(rows: Words, index: int) -> Lanes:
    """One row of a contiguous array of shape (rows, LANES)."""
    raise NotImplementedError


@intrinsic
def store(rows: Words, index: int, lanes: Lanes) -> None:
    """Write one row of a contiguous array of shape (rows, LANES)."""
    raise NotImplementedError


@intrinsic
def any_bit(lanes: Lanes) -> bool:
    """Whether any bit of any lane is set."""
    raise NotImplementedError
