"""`@kernel` and `@inline`, the two ways in which a function is compiled by Numba."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from gridarium.core.native.cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
"""Numba's options for code that Python never calls. They save a good part of the compiling."""


def kernel(function: Function) -> Function:
    """Compile a function of arrays and numbers when it is first called, and keep the result.

    The compiled function releases the GIL, checks no array bounds and cannot be interrupted.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Mark a helper that only kernels call. It is compiled into them, so the call is free.

    It may not make arrays, and in return counts no references to those that it is given.
    """
    decorate = numba.njit(forceinline=True, error_model="numpy", _nrt=False, **NO_WRAPPERS)
    return cast(Function, decorate(function))
