"""Four words side by side in one vector register, for kernels.

The compiler vectorises plain loops by itself, but not one that carries values from each round to
the next. Such a loop can work on `Lanes` instead: `&`, `|`, `^`, `<<` and `>>` act on all four
words at once. LLVM maps them to whatever the processor has, so this is not tied to one kind.

`emitting.py` explains the form of the intrinsics here.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from gridarium.core.native.bits import Word, Words
from gridarium.core.native.emitting import (
    broadcast,
    check_index,
    define_operator,
    has_any_bit,
    store_as,
)

LANES = 4

_WORD_BYTES = 8
_CACHE_LINE_BYTES = 64


def aligned_words(count: int) -> Words:
    """An uninitialised array that begins on a cache line, so no row of lanes lies across two."""
    room = np.empty(count + (_CACHE_LINE_BYTES // _WORD_BYTES), Word)
    bytes_to_next_line = (-room.ctypes.data) % _CACHE_LINE_BYTES
    first = bytes_to_next_line // _WORD_BYTES
    return room[first : first + count]


class Lanes(Protocol):
    """Four words, as the type checker sees them. They exist only inside a kernel."""

    def __and__(self, other: "Lanes") -> "Lanes": ...
    def __or__(self, other: "Lanes") -> "Lanes": ...
    def __xor__(self, other: "Lanes") -> "Lanes": ...
    def __lshift__(self, other: "Lanes") -> "Lanes": ...
    def __rshift__(self, other: "Lanes") -> "Lanes": ...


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


def _in_every_lane(typing: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return broadcast(builder, arguments[0], LANES)

    return _LANES(types.uint64), emit


in_every_lane: Callable[[Word | int], Lanes] = intrinsic(_in_every_lane)
"""The same word in every lane."""


def _row_pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """A pointer to `rows[index]`, where those are the first two arguments."""
    rows = context.make_array(signature.args[0])(context, builder, arguments[0])
    offset = builder.mul(arguments[1], ir.IntType(64)(LANES))
    check_index(context, builder, offset, rows.nitems)
    return builder.bitcast(builder.gep(rows.data, [offset]), _VECTOR.as_pointer())


def _load(typing: Any, rows: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = _row_pointer(context, builder, signature, arguments)
        return builder.load(pointer, align=_WORD_BYTES)

    return _LANES(rows, types.int64), emit


load: Callable[[Words, int], Lanes] = intrinsic(_load)
"""One row of a contiguous array of shape (rows, LANES)."""


def _store(typing: Any, rows: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = _row_pointer(context, builder, signature, arguments)
        builder.store(arguments[2], pointer, align=_WORD_BYTES)

    return types.void(rows, types.int64, lanes), emit


store: Callable[[Words, int, Lanes], None] = intrinsic(_store)
"""Write one row of a contiguous array of shape (rows, LANES)."""


def _any_bit(typing: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return has_any_bit(builder, arguments[0])

    return types.boolean(lanes), emit


any_bit: Callable[[Lanes], bool] = intrinsic(_any_bit)
"""Whether any bit of any lane is set."""
