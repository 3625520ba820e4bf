"""Words of 64 bits, for kernels.

Numba turns arithmetic on a signed and an unsigned integer into a float, or a shift into a signed
one, so bit-twiddling code uses these unsigned constants throughout.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from gridarium.core.kernel import inline

Word = np.uint64
Words = NDArray[np.uint64]

ZERO = Word(0)
ONE = Word(1)
ALL = Word(2**64 - 1)


def _popcount(typing_context: Any, word: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), build


popcount: Callable[[Word], int] = intrinsic(_popcount)
"""How many bits are set, in one instruction."""


@inline
def low_bits(count: int) -> Word:
    """A word with its lowest `count` bits set, for 1 to 64."""
    return ALL >> Word(64 - count)


@inline
def lowest_bit(word: Word) -> int:
    """The index of the lowest set bit, or 64 if there is none."""
    return popcount(~word & (word - ONE))
