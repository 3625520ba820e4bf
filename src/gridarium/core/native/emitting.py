"""Help with writing *intrinsics*: operations that kernels can use, but that Python cannot express.

An intrinsic is two functions. The outer one is given the Numba types of the arguments, and returns
the operation's signature together with the inner one, `emit`. Numba later calls `emit` to write the
operation's LLVM instructions, with these:

- `context`, which knows how Numba lays out its values, such as arrays;
- `builder`, which appends one instruction at a time;
- `signature`, and `arguments`: the LLVM values that the operation is applied to.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from gridarium.core.native.kernel import NO_WRAPPERS


def store_as(numba_type: type, llvm_type_of: Callable[[Any], Any]) -> None:
    """Tell Numba that a value of one of our own types is a single LLVM value."""

    def model(manager: Any, instance: Any) -> Any:
        return models.PrimitiveModel(manager, instance, llvm_type_of(instance))

    register_model(numba_type)(model)


def define_operator(
    symbol: Callable[[Any, Any], Any], numba_type: type, operation: Callable[[Any, Any, Any], Any]
) -> None:
    """Make an operator mean the intrinsic `operation` when its left side is of one of our types."""
    apply = intrinsic(operation)

    def implementation(left: Any, right: Any) -> Any:
        return apply(left, right)

    def choose(left: Any, right: Any) -> Any:
        return implementation if isinstance(left, numba_type) else None

    overload(symbol, jit_options=NO_WRAPPERS)(choose)


def broadcast(builder: Any, item: Any, count: int) -> Any:
    """A vector that holds `count` copies of an item."""
    zeros = ir.VectorType(item.type, count)(None)
    in_first_place = builder.insert_element(zeros, item, cgutils.int32_t(0))
    always_the_first = ir.VectorType(cgutils.int32_t, count)(None)
    return builder.shuffle_vector(in_first_place, in_first_place, always_the_first)


def has_any_bit(builder: Any, vector: Any) -> Any:
    """A truth value that says whether any bit of a vector is set."""
    bits = vector.type.count * vector.type.element.width
    as_one_number = builder.bitcast(vector, ir.IntType(bits))
    return builder.icmp_unsigned("!=", as_one_number, as_one_number.type(0))


def check_index(context: Any, builder: Any, index: Any, count: Any) -> None:
    """Check an index as Numba checks its own, which is only under NUMBA_BOUNDSCHECK."""
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, count)
