"""Compiling a function only as far as LLVM's instructions, which is all that its callers need.

Numba optimises each function by itself and loads it as machine code, so that Python could call it.
Ours are only ever linked into a kernel or an entry, so that wastes a quarter of the compiling.
Numba has no option to leave it out, and so these classes lean on its private methods.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_NOWHERE = 0


class _Unloaded(JITCodeLibrary):  # type: ignore[misc]
    """The instructions of one function, which never become machine code by themselves."""

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return _NOWHERE

    @property
    def codegen(self) -> Any:
        """Numba asks for this only to write to a variable in the loaded code, and there is none."""
        return SimpleNamespace(set_env=lambda *_: None)


class _Unoptimised(_Unloaded):
    """The instructions of a helper, which are optimised later as part of each kernel."""

    def _optimize_final_module(self) -> None:
        pass


class CompilerThatLoadsNothing(Compiler):  # type: ignore[misc]
    """A `pipeline_class` for `numba.njit`."""

    def compile_extra(self, function: Any) -> Any:
        kind = _Unoptimised if self.state.flags.forceinline else _Unloaded
        self.state.library = kind(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
