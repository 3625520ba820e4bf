"""The instructions of the intrinsics in `native/bits.py`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.extending import lower_builtin

from gridarium.core.native.compiler.intrinsics.emitting import store_as


def popcount(typing: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.uint64), emit


def prefetch(typing: Any, array: Any, index: Any) -> Any:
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


class _SetBitsType(types.SimpleIteratorType):  # type: ignore[misc]
    """Numba's type for a loop over set bits. Its value is a pointer to the bits that are left."""


_SET_BITS = _SetBitsType("SetBits", types.int64)
store_as(_SetBitsType, lambda _: ir.IntType(64).as_pointer())


def set_bits(typing: Any, word: Any) -> Any:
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
