"""`@kernel` and its fellows, which mark functions for Numba without importing it.

Each puts a placeholder where its function was. When Numba does compile a kernel, it asks every
global that it meets for `_numba_type_`, and only then does a placeholder make the real thing.
"""

import logging
import os
import threading
from collections.abc import Callable
from functools import cached_property
from types import ModuleType
from typing import Any, TypeVar, cast

from gridarium.core.digest.walk import digest_of_loaded_code
from gridarium.core.native.stored import cache
from gridarium.core.native.stored.calling import FAILED, OTHER_TYPES, Entry, entry_at
from gridarium.core.native.stored.shipped import shipped_bitcode
from gridarium.core.native.stored.signature import (
    Signature,
    UnusualArgumentError,
    name_of,
    signature_of,
)

Function = TypeVar("Function", bound=Callable[..., Any])

PLAIN_NUMBA = "GRIDARIUM_PLAIN_NUMBA"
# Each of these variables asks Numba for other machine code than we would store.
_NUMBA_SETTINGS = ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_ENABLE_AVX", "NUMBA_OPT")

_log = logging.getLogger("gridarium")
loading_lock = threading.RLock()
every_kernel: list["Kernel"] = []
"""The kernels of all the modules that have been imported."""


def kernel(function: Function) -> Function:
    """Mark a hot loop, which takes arrays, numbers and tuples of those, and gives numbers.

    It runs as machine code, which releases the GIL, checks no bounds and cannot be interrupted.
    It may not make arrays, so its caller passes in any room that it needs.
    """
    every_kernel.append(Kernel(function))
    return cast(Function, every_kernel[-1])


def inline(function: Function) -> Function:
    """Mark a helper that only kernels call. It is compiled into them, so the call is free."""
    return cast(Function, _Placeholder(function, lambda: compiler().helper(function)))


def subroutine(function: Function) -> Function:
    """Mark a helper that kernels seldom call. It stays out of their loops, to keep those small."""
    return cast(Function, _Placeholder(function, lambda: compiler().bare_kernel(function)))


def intrinsic(declaration: Function) -> Function:
    """Mark an operation for kernels that Python cannot express.

    The function only declares it. Its instructions are written by the function of the same name,
    in the module of the same name, in `compiler/intrinsics/`.
    """
    return cast(Function, _Placeholder(declaration, lambda: compiler().intrinsic(declaration)))


def is_plain_numba_chosen() -> bool:
    """Whether kernels run on plain Numba, which is also the only way to check their bounds."""
    return is_stored_code_ruled_out() or _is_switched_on("NUMBA_BOUNDSCHECK")


def is_stored_code_ruled_out() -> bool:
    """Whether no stored code may be used, by the user's wish or since this Python is unusual."""
    is_numba_adjusted = any(name in os.environ for name in _NUMBA_SETTINGS)
    # An entry reads fields of NumPy's arrays, which lie elsewhere in a 32-bit or a GIL-free Python.
    has_usual_objects = object.__basicsize__ == 16
    return _is_switched_on(PLAIN_NUMBA) or is_numba_adjusted or not has_usual_objects


def _is_switched_on(variable: str) -> bool:
    return os.environ.get(variable, "") not in ("", "0")


def say_falling_back(error: Exception) -> None:
    _log.debug("stored code failed", exc_info=error)
    _log.info(
        "stored machine code does not load here (%s), so plain Numba is used; "
        "set %s=1 to go straight to it",
        type(error).__name__,
        PLAIN_NUMBA,
    )


def compiler() -> ModuleType:
    """The module that calls Numba. It is slow to import, and most runs never need it."""
    from gridarium.core.native.compiler import compiling

    return compiling


class _Placeholder:
    """What stands for a function in its module, until Numba meets it in a kernel."""

    def __init__(self, function: Callable[..., Any], make: Callable[[], Any]) -> None:
        self.__wrapped__ = function  # Through this, a kernel's digest takes in its helpers.
        self._make = make

    @cached_property
    def _numba_type_(self) -> Any:
        self._made = self._make()  # Numba itself holds this only weakly.
        return compiler().type_of(self._made)


class Kernel(_Placeholder):
    """A kernel as Python calls it. It finds machine code for each signature that it meets."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function, lambda: self._compiled)
        self.name = f"{function.__module__.removeprefix('gridarium.')}.{function.__name__}"
        self.entries: dict[Signature, Entry] = {}
        self._is_plain = is_plain_numba_chosen()

    def __call__(self, *arguments: Any) -> Any:
        for entry, constants in self.entries.values():
            result = entry(arguments, constants)
            if result is FAILED:
                raise RuntimeError(f"the kernel {self.name} raised an error")
            if result is not OTHER_TYPES:
                return result
        if not self._is_plain and self._load_entry_for(arguments):
            return self(*arguments)
        return self._plain(*arguments)

    def bitcode(self, signature: Signature) -> bytes:
        """Have Numba compile the kernel and its entry."""
        cache.say_compiling()
        return cast(bytes, compiler().bitcode(self._compiled, signature))

    def _load_entry_for(self, arguments: tuple[Any, ...]) -> bool:
        """Add the entry that takes these arguments, and say whether that could be done."""
        try:
            signature = signature_of(arguments)
        except UnusualArgumentError as error:
            _log.debug("%s is given a %s, and so uses plain Numba", self.name, error)
            return False
        with loading_lock:
            if signature not in self.entries:
                try:
                    entry = entry_at(self._address_for(signature), signature)
                except Exception as error:  # If the fault is the kernel's, Numba raises it again.
                    say_falling_back(error)
                    self._is_plain = True
                    return False
                # The dict is replaced, not changed, since other threads may be going through it.
                self.entries = self.entries | {signature: entry}
        return True

    def _address_for(self, signature: Signature) -> int:
        types = name_of(signature)

        def make_bitcode() -> bytes:
            return shipped_bitcode(self.name, types) or self.bitcode(signature)

        digest = f"{digest_of_loaded_code(self.__wrapped__)} {types}"
        return cache.address_of(self.name, digest, make_bitcode)

    @cached_property
    def _compiled(self) -> Any:
        """The kernel as Numba compiles it to be stored, or to be called by another kernel."""
        return compiler().bare_kernel(self.__wrapped__)

    @cached_property
    def _plain(self) -> Any:
        return compiler().plain_kernel(self.__wrapped__)
