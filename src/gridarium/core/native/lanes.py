"""Four words side by side in one vector register, for kernels.

The compiler vectorises plain loops by itself, but not one that carries values from each round to
the next. Such a loop can work on `Lanes` instead: `&`, `|`, `^`, `<<` and `>>` act on all four
words at once. LLVM maps them to whatever the processor has, so this is not tied to one kind.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing import signature
from numba.extending import intrinsic, models, overload, register_model

from gridarium.core.native.bits import Word, Words
from gridarium.core.native.emitting import broadcast, check_index, has_any_bit

LANES = 4


def aligned_words(count: int) -> Words:
    """Uninitialised. They begin on a cache line, so that no row of lanes lies across two."""
    room = np.empty(count + 8, Word)
    return room[-room.ctypes.data % 64 // 8 :][:count]


class Lanes(Protocol):
    def __and__(self, other: "Lanes") -> "Lanes": ...
    def __or__(self, other: "Lanes") -> "Lanes": ...
    def __xor__(self, other: "Lanes") -> "Lanes": ...
    def __lshift__(self, other: "Lanes") -> "Lanes": ...
    def __rshift__(self, other: "Lanes") -> "Lanes": ...


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_TYPE = _LanesType("Lanes")
_VECTOR = ir.VectorType(ir.IntType(64), LANES)
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _define_operator(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments)

    apply = intrinsic(lambda typing, a, b: (signature(_TYPE, a, b), emit))
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _TYPE else None)


_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "lshr")


def _in_every_lane(typing: Any, word: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return broadcast(builder, arguments[0], LANES)

    return signature(_TYPE, types.uint64), emit


def _address(context: Any, builder: Any, kinds: Any, arguments: Any) -> Any:
    rows = context.make_array(kinds.args[0])(context, builder, arguments[0])
    offset = builder.mul(arguments[1], ir.IntType(64)(LANES))
    check_index(context, builder, offset, rows.nitems)
    return builder.bitcast(builder.gep(rows.data, [offset]), _VECTOR.as_pointer())


def _load(typing: Any, rows: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, kinds, arguments), align=8)

    return signature(_TYPE, rows, types.int64), emit


def _store(typing: Any, rows: Any, index: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, kinds, arguments), align=8)

    return signature(types.void, rows, types.int64, lanes), emit


in_every_lane: Callable[[Word | int], Lanes] = intrinsic(_in_every_lane)
"""The same word in every lane."""
load: Callable[[Words, int], Lanes] = intrinsic(_load)
"""One row of a contiguous array of shape (rows, LANES)."""
store: Callable[[Words, int, Lanes], None] = intrinsic(_store)
"""Write one row of a contiguous array of shape (rows, LANES)."""


def _any_bit(typing: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return has_any_bit(builder, arguments[0])

    return signature(types.boolean, lanes), emit


any_bit: Callable[[Lanes], bool] = intrinsic(_any_bit)
"""Whether any bit of any lane is set."""
