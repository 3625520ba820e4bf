"""Words of 64 bits, for kernels. `emitting.py` explains the form of the intrinsics here.

Numba turns arithmetic on a signed and an unsigned integer into a float, or a shift into a signed
one, so bit-twiddling code uses these unsigned constants throughout.
"""

from collections.abc import Callable, Iterator
from typing import Any, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin
from numpy.typing import NDArray

from gridarium.core.native.emitting import store_as
from gridarium.core.native.kernel import inline

Word = np.uint64
Words = NDArray[np.uint64]

signed = cast(Callable[[Any], int], np.int64)
"""This makes any integer a plain 64-bit one. Numba's `int()` keeps a type's width and sign, and a
helper is compiled afresh for each such type, and for each constant, that it is given."""

ZERO = Word(0)
ONE = Word(1)
ALL = Word(2**64 - 1)


def _popcount(typing: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), emit


popcount: Callable[[Word], int] = intrinsic(_popcount)
"""The number of a word's bits that are set, counted in one instruction."""


@inline
def low_bits(count: int) -> Word:
    """A word with its lowest `count` bits set, for a count from 1 to 64."""
    return ALL >> Word(64 - count)


@inline
def lowest_bit(word: Word) -> int:
    """The index of a word's lowest set bit, or 64 if it has none."""
    bits_below_it = ~word & (word - ONE)
    return popcount(bits_below_it)


def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        items = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(items, [arguments[1]]), cgutils.voidptr_t)
        to_read = cgutils.int32_t(0)
        keep_close = cgutils.int32_t(3)
        as_data = cgutils.int32_t(1)
        operands = [address, to_read, keep_close, as_data]
        kind = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, operands)

    return types.void(array, types.int64), emit


prefetch: Callable[[NDArray[Any], int], None] = intrinsic(_prefetch)
"""Start to bring an item of a contiguous array into the cache. Any index is harmless."""


class _SetBitsType(types.SimpleIteratorType):  # type: ignore[misc]
    """Numba's type for a loop over set bits. Its value is a pointer to the bits that are left."""


_SET_BITS = _SetBitsType("SetBits", types.int64)
store_as(_SetBitsType, lambda _: ir.IntType(64).as_pointer())


def _set_bits(typing: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once_value(builder, arguments[0])

    return _SET_BITS(types.uint64), emit


def _next_set_bit(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    """Emit one round of the loop: give the index of the lowest bit that is left, and clear it."""
    (pointer,) = arguments
    left = builder.load(pointer)
    result.set_valid(builder.icmp_unsigned("!=", left, left.type(0)))
    result.yield_(builder.cttz(left, cgutils.false_bit))
    without_lowest = builder.and_(left, builder.sub(left, left.type(1)))
    builder.store(without_lowest, pointer)


lower_builtin("iternext", _SET_BITS)(iternext_impl(RefType.UNTRACKED)(_next_set_bit))

set_bits: Callable[[Word], Iterator[int]] = intrinsic(_set_bits)
"""The index of each set bit of a word, lowest first, for a kernel's `for` loop."""
