"""Plain Numba, with a cache that is never stale and never stops a run.

This is the public `ga.kernel`, since a user's kernel may make arrays and raise errors. Our own
kernels come here too, whenever stored code cannot be used.

Numba's own cache watches only the file that a function is written in, so after a change to a helper
or a constant elsewhere it goes on running the old machine code. We give it a folder named by a hash
of all that the function names, wherever that is.
"""

import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache, NullCache

from gridarium.core.digest.walk import digest_of_loaded_code
from gridarium.core.native.stored import cache
from gridarium.core.native.stored.sealed import file_name

Function = TypeVar("Function", bound=Callable[..., Any])

_DAMAGE = (OSError, EOFError, pickle.UnpicklingError)


def kernel(function: Function) -> Function:
    """Compile a function of arrays and numbers when it is first called, and keep the result.

    The compiled function releases the GIL, checks no array bounds and cannot be interrupted.
    """
    compiled = numba.njit(nogil=True, error_model="numpy")(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


class _Cache(NullCache):  # type: ignore[misc]
    """The cache of one function. Numba calls it, under its own lock, around each compilation."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._has_source_file = Path(function.__code__.co_filename).is_file()
        self._files: Any = None

    @property
    def cache_path(self) -> str | None:
        """The folder that the function's `stats` report."""
        files = self._files or self._find_files()
        return str(files.cache_path) if files else None

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The kept machine code for these types of argument, or None if it must be compiled."""
        self._files = self._find_files()
        compiled = None
        if self._files is not None:
            try:
                compiled = self._files.load_overload(signature, context)
            except _DAMAGE:  # A crash may leave a file empty or cut short.
                with suppress(OSError):
                    self._files.flush()
        if compiled is None:
            cache.say_compiling(self._has_source_file)
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._files is not None:
            try:
                self._files.save_overload(signature, compiled)
            except _DAMAGE as error:
                cache.say_not_kept(error)

    def _find_files(self) -> Any:
        """Numba's own cache, in our folder. The hash is taken now, as Numba reads the globals.

        It is None for a function that has no source file, as in a notebook, or nowhere to write.
        """
        if not (self._has_source_file and cache.can_keep_code()):
            return None
        code = f"{digest_of_loaded_code(self._function)} {cache.machinery_digest()}"
        tools = f"{sys.implementation.cache_tag} {numba.__version__} {numba.config.BOUNDSCHECK}"
        folder = cache.cache_root() / "numba" / file_name("code", f"{code} {tools}")
        cache.paths_used.add(folder)
        usual_folder = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(folder)
        try:
            return FunctionCache(self._function)
        except RuntimeError:  # Numba found no folder that it could write.
            return None
        finally:
            numba.config.CACHE_DIR = usual_folder
