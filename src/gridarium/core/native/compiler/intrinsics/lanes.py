"""The instructions of the intrinsics in `native/lanes.py`."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types

from gridarium.core.native.compiler.intrinsics.emitting import (
    check_index,
    define_operator,
    store_as,
)
from gridarium.core.native.vectors import LANES, WORD_BYTES, broadcast, has_any_bit


class _LanesType(types.Type):  # type: ignore[misc]
    """Four words, as Numba sees them."""


_LANES = _LanesType("Lanes")
_VECTOR = ir.VectorType(ir.IntType(64), LANES)
store_as(_LanesType, lambda _: _VECTOR)


def _define_instruction(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    """Make one of Python's operators, between two `Lanes`, stand for one of LLVM's instructions."""

    def operation(typing: Any, left: Any, right: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, instruction)(*arguments)

        return _LANES(_LANES, _LANES), emit

    define_operator(symbol, _LanesType, operation)


_define_instruction(operator.and_, "and_")
_define_instruction(operator.or_, "or_")
_define_instruction(operator.xor, "xor")
_define_instruction(operator.lshift, "shl")
_define_instruction(operator.rshift, "lshr")


def in_every_lane(typing: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return broadcast(builder, arguments[0], LANES)

    return _LANES(types.uint64), emit


def _row_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """A pointer to `rows[index]`, where those are the first two arguments."""
    rows = context.make_array(signature.args[0])(context, builder, arguments[0])
    offset = builder.mul(arguments[1], ir.IntType(64)(LANES))
    check_index(context, builder, offset, rows.nitems)
    return builder.bitcast(builder.gep(rows.data, [offset]), _VECTOR.as_pointer())


def load(typing: Any, rows: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _row_pointer(context, builder, signature, arguments)
        return builder.load(pointer, align=WORD_BYTES)

    return _LANES(rows, types.int64), emit


def store(typing: Any, rows: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = _row_pointer(context, builder, signature, arguments)
        builder.store(arguments[2], pointer, align=WORD_BYTES)

    return types.void(rows, types.int64, lanes), emit


def any_bit(typing: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return has_any_bit(builder, arguments[0])

    return types.boolean(lanes), emit
