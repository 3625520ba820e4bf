"""A few runs of LLVM's instructions that several intrinsics need."""

from typing import Any

from llvmlite import ir
from numba.core import cgutils


def broadcast(builder: Any, item: Any, count: int) -> Any:
    """A vector of so many copies."""
    first = builder.insert_element(ir.VectorType(item.type, count)(None), item, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, count)(None))


def has_any_bit(builder: Any, vector: Any) -> Any:
    whole = builder.bitcast(vector, ir.IntType(vector.type.count * vector.type.element.width))
    return builder.icmp_unsigned("!=", whole, whole.type(0))


def check_index(context: Any, builder: Any, index: Any, count: Any) -> None:
    """Only under NUMBA_BOUNDSCHECK, as for Numba's own indexing."""
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, count)
