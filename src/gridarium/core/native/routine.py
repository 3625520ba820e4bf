"""Small routines whose logic is known only at run time, for kernels to call by address.

Numba takes seconds to compile a kernel, nearly all of it spent on understanding Python. Code that
is only a few loops of arithmetic can skip that: an expression on `Value`s writes its own
instructions for Numba's back end, which turns them into machine code in some milliseconds.

A routine's arguments are 64-bit integers, some of them addresses. It works on vectors of 32 bytes.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.extending import intrinsic
from numpy.typing import NDArray

from gridarium.core.native.emitting import broadcast, check_index, has_any_bit
from gridarium.core.native.lanes import LANES

VECTOR_BYTES = 8 * LANES

_INTEGER = ir.IntType(64)
_VECTOR = ir.VectorType(_INTEGER, LANES)
_BYTES = ir.VectorType(ir.IntType(8), VECTOR_BYTES)
_routine_numbers = itertools.count()


def _operator(instruction: str) -> Callable[["Value", "Value | int"], "Value"]:
    """A method of `Value` that writes one of LLVM's instructions, and stands for its result."""

    def apply(left: "Value", right: "Value | int") -> "Value":
        code = left.code
        write = getattr(code.builder, instruction)
        return Value(code, write(left.ir, code.like(left, right)))

    return apply


class Value:
    """An integer or a vector of words that a routine will work out when it runs.

    An operator on a `Value` computes nothing now, but adds its instruction to the routine. An
    integer on the right of a vector applies to every word.
    """

    def __init__(self, code: "Code", value: Any) -> None:
        self.code = code
        self.ir = value

    __add__ = _operator("add")
    __sub__ = _operator("sub")
    __and__ = _operator("and_")
    __or__ = _operator("or_")
    __xor__ = _operator("xor")
    __lshift__ = _operator("shl")
    __rshift__ = _operator("lshr")

    def __invert__(self) -> "Value":
        return self ^ -1

    def __getitem__(self, index: "Value | int") -> "Value":
        """One of the vectors that lie in a row at the address which this value holds."""
        return Value(self.code, self.code.builder.load(self._pointer(index), align=8))

    def __setitem__(self, index: "Value | int", vector: "Value") -> None:
        self.code.builder.store(vector.ir, self._pointer(index), align=8)

    def _pointer(self, index: "Value | int") -> Any:
        builder = self.code.builder
        first = self.ir
        if first.type == _INTEGER:
            first = builder.inttoptr(first, _VECTOR.as_pointer())
        return builder.gep(first, [self.code.integer(index)])


class Code:
    """A routine that is being written."""

    def __init__(self, builder: Any) -> None:
        self.builder = builder

    def integer(self, value: Value | int) -> Any:
        """LLVM's form of a value, or of a constant."""
        return value.ir if isinstance(value, Value) else _INTEGER(value)

    def like(self, model: Value, value: Value | int) -> Any:
        """LLVM's form of `value`, repeated to fill a vector if `model` is one."""
        plain = self.integer(value)
        return plain if plain.type == model.ir.type else broadcast(self.builder, plain, LANES)

    def vector(self, *words: int) -> Value:
        """A constant vector."""
        return Value(self, _VECTOR(list(words)))

    def scratch(self, count: int) -> Value:
        """Room for some vectors. The compiler keeps them in registers if it can."""
        return Value(self, cgutils.alloca_once(self.builder, _VECTOR, count))

    @contextmanager
    def loop(self, stop: Value | int, step: int = 1) -> Iterator[Value]:
        """Repeat the block for each value in `range(0, stop, step)`."""
        start = _INTEGER(0)
        rounds = cgutils.for_range_slice(self.builder, start, self.integer(stop), _INTEGER(step))
        with rounds as (index, _):
            yield Value(self, index)

    @contextmanager
    def if_any(self, vector: Value) -> Iterator[None]:
        """Run the block only if some bit of the vector is set."""
        with self.builder.if_then(has_any_bit(self.builder, vector.ir)):
            yield

    def pick_bytes(self, vectors: list[Value], places: Iterable[int]) -> Value:
        """A vector of the bytes at `places`, counting through one, two or four vectors."""

        def shuffle(a: Any, b: Any, order: Iterable[int]) -> Any:
            indices = list(order)
            kind = ir.VectorType(cgutils.int32_t, len(indices))
            return self.builder.shuffle_vector(a, b, kind(indices))

        parts = [self.builder.bitcast(vector.ir, _BYTES) for vector in vectors]
        if len(parts) == 4:  # A shuffle takes two vectors, so we first join the four in pairs.
            both = range(2 * VECTOR_BYTES)
            parts = [shuffle(parts[0], parts[1], both), shuffle(parts[2], parts[3], both)]
        picked = shuffle(parts[0], parts[-1], places)
        return Value(self, self.builder.bitcast(picked, _VECTOR))


def compile_routine(write: Callable[..., None], arguments: int) -> int:
    """The address of the routine that `write(code, *its_arguments)` writes. It is never freed."""
    name = f"gridarium_routine_{next(_routine_numbers)}"
    with global_compiler_lock:
        library = cpu_target.target_context.codegen().create_library(name)
        module = library.create_ir_module(name)
        function = ir.Function(module, _signature(arguments), name)
        code = Code(ir.IRBuilder(function.append_basic_block()))
        write(code, *(Value(code, argument) for argument in function.args))
        code.builder.ret_void()
        library.add_ir_module(module)
        return int(library.get_pointer_to_function(name))


def _signature(arguments: int) -> Any:
    return ir.FunctionType(ir.VoidType(), [_INTEGER] * arguments)


def _call(typing: Any, routine: Any, operands: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        function = builder.inttoptr(arguments[0], _signature(len(operands)).as_pointer())
        builder.call(function, cgutils.unpack_tuple(builder, arguments[1]))

    return types.void(types.int64, types.UniTuple(types.int64, len(operands))), emit


call: Callable[[int, tuple[int, ...]], None] = intrinsic(_call)
"""Run the routine at an address, with a tuple of arguments. Only a kernel can use this."""


def _address(typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        items = context.make_array(array)(context, builder, arguments[0])
        row = arguments[1]
        check_index(context, builder, row, builder.extract_value(items.shape, 0))
        offset = builder.mul(row, builder.extract_value(items.strides, 0))
        return builder.add(builder.ptrtoint(items.data, _INTEGER), offset)

    return types.int64(array, types.int64), emit


address: Callable[[NDArray[Any], int], int] = intrinsic(_address)
"""The place in memory of `array[index]`. Only a kernel can use this."""
