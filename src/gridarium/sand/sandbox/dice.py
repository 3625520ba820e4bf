"""The sandbox's random numbers.

Each is a hash of a key and of the place where it is needed, so it is the same on any number of
threads, and whatever else is asleep. Kernels call such a number `luck`. They compare it with a
chance, which its high bits decide, and toss its low bits as coins.
"""

from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import inline
from gridarium.core.native.random import random_word

CERTAIN = 2**32
"""Kernels count a chance out of this."""

# A cell that reacts has a key of its own, and these are the indices of its rolls. Rolls 0 to 3 are
# for its neighbours, and the rays of a blast take one each.
FIRST_SIDE_ROLL = 4
DECAY_ROLL = 5
FIRST_RAY_ROLL = 6
SPARK_ROLL = -1


def odds(chance: float) -> int:
    """A chance from 0 to 1, as kernels count it."""
    return round(chance * CERTAIN)


@inline
def roll(key: Word, index: int) -> int:
    """A number from 0 to `CERTAIN` - 1."""
    return signed(random_word(key, index) >> Word(32))


@inline
def left_or_right(luck: int) -> int:
    """A step of -1 or 1, by the lowest bit of `luck`."""
    return 1 if luck & 1 else -1


@inline
def is_read_leftwards(key: Word, y: int) -> bool:
    """Whether a row's cells act from right to left this time. A fixed order would make a drift."""
    return (roll(key, -1 - y) & 1) == 1  # Negative indices are free, as no cell has one.
