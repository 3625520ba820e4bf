"""Small routines whose logic is known only at run time, for kernels to call by address.

Numba takes seconds to compile a kernel, nearly all of it spent on understanding Python. Code that
is only a few loops of arithmetic can skip that: an expression on `Value`s writes its own
instructions for LLVM, which turns them into machine code in some milliseconds.

A routine's arguments are 64-bit integers, some of them addresses. It works on vectors of 32 bytes.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numpy.typing import NDArray

from gridarium.core.digest.walk import digest_of_loaded_code
from gridarium.core.native.kernel import (
    compiler,
    intrinsic,
    is_plain_numba_chosen,
    loading_lock,
    say_falling_back,
)
from gridarium.core.native.stored import cache, linking
from gridarium.core.native.vectors import LANES, broadcast, has_any_bit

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
        with self.builder.goto_entry_block():
            return Value(self, self.builder.alloca(_VECTOR, count))

    @contextmanager
    def loop(self, stop: Value | int, step: int = 1) -> Iterator[Value]:
        """Repeat the block for each value in `range(0, stop, step)`."""
        builder = self.builder
        before = builder.block
        test = builder.append_basic_block()
        body = builder.append_basic_block()
        after = builder.append_basic_block()
        builder.branch(test)

        builder.position_at_end(test)
        index = builder.phi(_INTEGER)
        index.add_incoming(_INTEGER(0), before)
        builder.cbranch(builder.icmp_signed("<", index, self.integer(stop)), body, after)

        builder.position_at_end(body)
        yield Value(self, index)
        index.add_incoming(builder.add(index, _INTEGER(step), flags=["nsw"]), builder.block)
        builder.branch(test)
        builder.position_at_end(after)

    @contextmanager
    def if_any(self, vector: Value) -> Iterator[None]:
        """Run the block only if some bit of the vector is set."""
        with self.builder.if_then(has_any_bit(self.builder, vector.ir)):
            yield

    def pick_bytes(self, vectors: list[Value], places: Iterable[int]) -> Value:
        """A vector of the bytes at `places`, counting through one, two or four vectors."""

        def shuffle(a: Any, b: Any, order: Iterable[int]) -> Any:
            indices = list(order)
            kind = ir.VectorType(ir.IntType(32), len(indices))
            return self.builder.shuffle_vector(a, b, kind(indices))

        parts = [self.builder.bitcast(vector.ir, _BYTES) for vector in vectors]
        if len(parts) == 4:  # A shuffle takes two vectors, so we first join the four in pairs.
            both = range(2 * VECTOR_BYTES)
            parts = [shuffle(parts[0], parts[1], both), shuffle(parts[2], parts[3], both)]
        picked = shuffle(parts[0], parts[-1], places)
        return Value(self, self.builder.bitcast(picked, _VECTOR))


def compile_routine(write: Callable[..., None], subject: object, arguments: int) -> int:
    """The address of the routine that `write(subject, code, *its_arguments)` writes.

    The routine is kept in the user's cache, under a hash of `write` and of `repr(subject)`. Once
    it is loaded, it is never freed.
    """

    def assembly() -> str:
        module = ir.Module()
        kind = ir.FunctionType(ir.VoidType(), [_INTEGER] * arguments)
        function = ir.Function(module, kind, linking.ENTRY)
        code = Code(ir.IRBuilder(function.append_basic_block()))
        write(subject, code, *(Value(code, argument) for argument in function.args))
        code.builder.ret_void()
        return str(module)

    with loading_lock:
        if not is_plain_numba_chosen():
            digest = f"{digest_of_loaded_code(write, Code, Value)} {subject!r}"
            try:
                return cache.address_of("routine", digest, lambda: linking.optimised(assembly()))
            except Exception as error:
                say_falling_back(error)
        name = f"gridarium_routine_{next(_routine_numbers)}"
        return int(compiler().plain_routine(assembly(), name))


@intrinsic
def call(routine: int, arguments: tuple[int, ...]) -> None:
    """Run the routine at an address."""
    raise NotImplementedError


@intrinsic
def address(array: NDArray[Any], index: int) -> int:
    """The place in memory of `array[index]`."""
    raise NotImplementedError
