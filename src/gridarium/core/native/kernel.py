"""`@kernel`: Numba compilation with a cache that cannot go stale.

Numba's own cache watches only the file that a function is written in, so after a change to a
helper or a constant elsewhere it goes on running the old machine code. We give it a folder named
by a hash of every source that the kernel could reach: its own package, and `core`.
"""

import hashlib
import logging
import os
import threading
import weakref
from collections.abc import Callable
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

_COMPILING = "compiling code that has not run here before"
_KEPT = f"{_COMPILING}; it is kept, so next time is quick"
_NOT_KEPT = f"{_COMPILING}; to keep it, set NUMBA_CACHE_DIR to a folder that can be written"

_log = logging.getLogger("gridarium")
_config_lock = threading.Lock()
_notices: weakref.WeakKeyDictionary[Any, str] = weakref.WeakKeyDictionary()


def kernel(function: Function) -> Function:
    """Compile a function of arrays and numbers when it is first called, and keep the result.

    The compiled function releases the GIL, checks no array bounds and cannot be interrupted.
    """
    source = Path(function.__code__.co_filename)
    folder = cache_folder(source)
    with _config_lock:
        usual_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder or "")
        try:
            compiled = numba.njit(cache=bool(folder), nogil=True, error_model="numpy")(function)
        finally:
            numba.config.CACHE_DIR = usual_folder
    _notices[compiled] = _KEPT if folder else _NOT_KEPT if source.is_file() else _COMPILING
    return cast(Function, compiled)


def inline(function: Function) -> Function:
    """Mark a helper that only kernels call. It is compiled into them, so the call is free.

    It may not make arrays, and in return counts no references to those that it is given.
    """
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compile_ = numba.njit(forceinline=True, error_model="numpy", _nrt=False, **wrappers)
    return cast(Function, compile_(function))


def cache_folder(source: Path) -> Path | None:
    """None if there is no source file to hash, as in a notebook, or nowhere to write."""
    if not source.is_file():
        return None
    packages = list(takewhile(lambda folder: (folder / "__init__.py").exists(), source.parents))
    # A world's package lies directly within the outermost one, and may have packages within it.
    own = _package_hash(packages[-2:][0]) if packages else _hash([source])
    version = f"{_package_hash(Path(__file__).parents[1])}-{own}"
    if numba.config.BOUNDSCHECK:
        version += "-checked"
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("gridarium")
    folder = Path(root, version)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


@cache
def _package_hash(folder: Path) -> str:
    return _hash(sorted(folder.rglob("*.py")))


def _hash(files: list[Path]) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


class _CompileNotice(event.Listener):  # type: ignore[misc]
    """Logs each kernel that was not in the cache, so that a front end can explain the wait."""

    def on_start(self, compilation: Any) -> None:
        if notice := _notices.get(compilation.data["dispatcher"]):
            _log.info(notice)

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
