"""Small routines whose logic is known only at run time, for kernels to call by address.

Numba takes seconds to compile a kernel, nearly all of it spent on understanding Python. Code that
is only a few loops of arithmetic can skip that: an expression on `Value`s writes its own
instructions for LLVM, which turns them into machine code in some milliseconds.

A routine's arguments are 64-bit integers, some of them addresses. It works on vectors of words,
and the words in a vector are its **lanes**. Any number of lanes is correct on any processor, since
LLVM splits a vector that is too wide.
"""

import functools
import itertools
import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numpy.typing import NDArray

from gridarium.core.digest.walk import digest_of_loaded_code
from gridarium.core.native.kernel import (
    compiler,
    intrinsic,
    is_stored_code_ruled_out,
    loading_lock,
    say_falling_back,
)
from gridarium.core.native.stored import cache, linking
from gridarium.core.native.vectors import WORD_BYTES, broadcast

_INTEGER = ir.IntType(64)
_INDEX = ir.IntType(32)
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
    __mul__ = _operator("mul")
    __and__ = _operator("and_")
    __or__ = _operator("or_")
    __xor__ = _operator("xor")
    __lshift__ = _operator("shl")
    __rshift__ = _operator("lshr")

    def __invert__(self) -> "Value":
        return self ^ -1

    def lowest_bit(self) -> "Value":
        """The index of the lowest set bit of an integer, which must not be 0."""
        is_never_zero = ir.IntType(1)(True)
        return Value(self.code, self.code.builder.cttz(self.ir, is_never_zero))

    def lanes_with_bits(self) -> "Value":
        """An integer with a bit for each lane of a vector, which is set unless that lane is 0."""
        builder = self.code.builder
        truths = builder.icmp_unsigned("!=", self.ir, self.ir.type(None))
        packed = builder.bitcast(truths, ir.IntType(self.code.lanes))
        return Value(self.code, builder.zext(packed, _INTEGER))

    # The rest of the methods treat the value as an address.

    def __getitem__(self, index: "Value | int") -> "Value":
        """One of the vectors that lie in a row at this address, which may be that of any byte."""
        pointer = self._pointer(self.code.vector_type, index)
        return Value(self.code, self.code.builder.load(pointer, align=1))

    def __setitem__(self, index: "Value | int", vector: "Value") -> None:
        pointer = self._pointer(self.code.vector_type, index)
        self.code.builder.store(vector.ir, pointer, align=1)

    def after(self, words: "Value | int") -> "Value":
        """The address that is so many words further on."""
        return Value(self.code, self._pointer(_INTEGER, words))

    def pick_words(self, places: Iterable[int]) -> "Value":
        """A vector of the words at `places`, counting from this address."""
        builder = self.code.builder
        vector = self.code.vector_type(None)
        for lane, place in enumerate(places):
            word = builder.load(self._pointer(_INTEGER, place))
            vector = builder.insert_element(vector, word, _INDEX(lane))
        return Value(self.code, vector)

    def _pointer(self, item_type: Any, index: "Value | int") -> Any:
        builder = self.code.builder
        convert = builder.inttoptr if self.ir.type == _INTEGER else builder.bitcast
        first = convert(self.ir, item_type.as_pointer())
        return builder.gep(first, [self.code.integer(index)])


class Variable:
    """An integer of a routine that can be given a new value, as in a loop."""

    def __init__(self, first: Value) -> None:
        self._code = first.code
        with self._code.builder.goto_entry_block():
            self._place = self._code.builder.alloca(_INTEGER)
        self.set(first)

    def get(self) -> Value:
        return Value(self._code, self._code.builder.load(self._place))

    def set(self, value: Value) -> None:
        self._code.builder.store(value.ir, self._place)


class Code:
    """A routine that is being written, with vectors of so many lanes."""

    def __init__(self, builder: Any, lanes: int) -> None:
        self.builder = builder
        self.lanes = lanes
        self.vector_bytes = WORD_BYTES * lanes
        self.vector_type = ir.VectorType(_INTEGER, lanes)

    def integer(self, value: Value | int) -> Any:
        """LLVM's form of a value, or of a constant."""
        return value.ir if isinstance(value, Value) else _INTEGER(value)

    def like(self, model: Value, value: Value | int) -> Any:
        """LLVM's form of `value`, repeated to fill a vector if `model` is one."""
        plain = self.integer(value)
        if plain.type == model.ir.type:
            return plain
        return broadcast(self.builder, plain, self.lanes)

    def number(self, constant: int) -> Value:
        """A constant integer."""
        return Value(self, _INTEGER(constant))

    def vector(self, words: Iterable[int]) -> Value:
        """A constant vector."""
        return Value(self, self.vector_type(list(words)))

    def scratch(self, count: int) -> Value:
        """Room for some vectors. The compiler keeps them in registers if it can."""
        with self.builder.goto_entry_block():
            return Value(self, self.builder.alloca(self.vector_type, count))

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
    def while_any(self, bits: Variable) -> Iterator[None]:
        """Repeat the block until the variable is 0."""
        builder = self.builder
        test = builder.append_basic_block()
        builder.branch(test)
        builder.position_at_end(test)
        with builder.if_then(builder.icmp_unsigned("!=", bits.get().ir, _INTEGER(0))):
            yield
            builder.branch(test)

    def pick_bytes(self, vectors: list[Value], places: Iterable[int]) -> Value:
        """A vector of the bytes at `places`, counting through one, two or four vectors."""

        def shuffle(a: Any, b: Any, order: Iterable[int]) -> Any:
            indices = list(order)
            kind = ir.VectorType(_INDEX, len(indices))
            return self.builder.shuffle_vector(a, b, kind(indices))

        as_bytes = ir.VectorType(ir.IntType(8), self.vector_bytes)
        parts = [self.builder.bitcast(vector.ir, as_bytes) for vector in vectors]
        if len(parts) == 4:  # A shuffle takes two vectors, so we first join the four in pairs.
            both = range(2 * self.vector_bytes)
            parts = [shuffle(parts[0], parts[1], both), shuffle(parts[2], parts[3], both)]
        picked = shuffle(parts[0], parts[-1], places)
        return Value(self, self.builder.bitcast(picked, self.vector_type))


@functools.cache
def best_lanes() -> int:
    """How many lanes suit this processor: eight if it has AVX-512, and otherwise four."""
    has_avx512 = "+avx512bw" in linking.target()
    compiles_for_another = "NUMBA_CPU_NAME" in os.environ
    return 8 if has_avx512 and not compiles_for_another else 4


@functools.cache
def compile_routine(
    write: Callable[..., None], subject: Hashable, arguments: int, lanes: int
) -> int:
    """The address of the routine that `write(subject, code, *its_arguments)` writes.

    The routine is kept in the user's cache, under a hash of `write`, `repr(subject)` and `lanes`.
    Once it is loaded, it is never freed.
    """

    def assembly() -> str:
        module = ir.Module()
        kind = ir.FunctionType(ir.VoidType(), [_INTEGER] * arguments)
        function = ir.Function(module, kind, linking.ENTRY)
        code = Code(ir.IRBuilder(function.append_basic_block()), lanes)
        write(subject, code, *(Value(code, argument) for argument in function.args))
        code.builder.ret_void()
        return str(module)

    with loading_lock:
        if not is_stored_code_ruled_out():
            digest = f"{digest_of_loaded_code(write, Code, Value)} {subject!r} {lanes}"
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
