"""Pieces that several intrinsics are made of."""

from collections.abc import Callable
from typing import Any

from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
"""Numba's options for code that Python never calls. They save a good part of the compiling."""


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


def check_index(context: Any, builder: Any, index: Any, count: Any) -> None:
    """Check an index as Numba checks its own, which is only under NUMBA_BOUNDSCHECK."""
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, count)
