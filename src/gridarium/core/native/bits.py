"""Words of 64 bits, for kernels.

Numba turns arithmetic on a signed and an unsigned integer into a float, or a shift into a signed
one, so bit-twiddling code uses these unsigned constants throughout.
"""

from collections.abc import Callable, Iterator
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import intrinsic, lower_builtin, models, register_model
from numpy.typing import NDArray

from gridarium.core.native.kernel import inline

Word = np.uint64
Words = NDArray[np.uint64]

signed = cast(Callable[[Any], int], np.int64)
"""Any integer as a plain 64-bit one. Numba's `int()` keeps a type's width and sign, and compiles
a helper afresh for each such type, and for each constant, that it is given."""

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


def _prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        items = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(items, [arguments[1]]), cgutils.voidptr_t)
        to_read, keep_close, as_data = (cgutils.int32_t(flag) for flag in (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(hint, [address, to_read, keep_close, as_data])

    return numba.void(array, numba.int64), build


prefetch: Callable[[NDArray[Any], int], None] = intrinsic(_prefetch)
"""Start to bring an item of a contiguous array into the cache. Any index is harmless."""


class _SetBitsType(numba.types.SimpleIteratorType):  # type: ignore[misc]
    """What Numba knows of a loop over set bits: a pointer to those that are left."""


_SET_BITS = _SetBitsType("SetBits", numba.int64)
register_model(_SetBitsType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, ir.IntType(64).as_pointer())
)


def _set_bits(typing_context: Any, word: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return cgutils.alloca_once_value(builder, arguments[0])

    return _SET_BITS(numba.uint64), build


def _next_set_bit(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    left = builder.load(arguments[0])
    result.set_valid(builder.icmp_unsigned("!=", left, left.type(0)))
    result.yield_(builder.cttz(left, cgutils.false_bit))
    builder.store(builder.and_(left, builder.sub(left, left.type(1))), arguments[0])


lower_builtin("iternext", _SET_BITS)(iternext_impl(RefType.UNTRACKED)(_next_set_bit))

set_bits: Callable[[Word], Iterator[int]] = intrinsic(_set_bits)
"""The index of each set bit, lowest first, for a kernel's `for` loop."""
