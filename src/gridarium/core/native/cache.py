"""Where compiled kernels are kept, so that they are never stale and never stop a run.

Numba's own cache watches only the file that a function is written in, so after a change to a
helper or a constant elsewhere it goes on running the old machine code. We give it a folder named
by a hash of all that the kernel could reach. For one of our kernels, that is its world's package
and `core`. For a user's, it is the code and the values that the kernel names, wherever they are.
"""

import hashlib
import logging
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from llvmlite import binding as llvm
from numba.core.caching import FunctionCache, NullCache
from numba.core.runtime import rtsys

from gridarium.core.code_digest import digest_of_loaded_code

_CORE = Path(__file__).parents[1]
_GRIDARIUM = _CORE.parent
_DAMAGE = (OSError, EOFError, pickle.UnpicklingError)

_COMPILING = "compiling code that has not run here before"
_HOW_TO_KEEP = "to keep it, set NUMBA_CACHE_DIR to a folder that can be written"

_log = logging.getLogger("gridarium")
_folders_not_written: set[Path] = set()


class KernelCache(NullCache):  # type: ignore[misc]
    """The cache of one kernel. Numba calls it, under its own lock, around each compilation."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._source = Path(function.__code__.co_filename)
        self._is_ours = self._source.is_relative_to(_GRIDARIUM)
        # Our sources are hashed as they are imported, before anyone can edit them again.
        self._our_hash = _sources_hash(_package_of(self._source) if self._is_ours else _CORE)
        self._folder: Path | None = None
        self._files: Any = None

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The kept machine code for these types of argument, or None if it must be compiled."""
        self._open_files()
        if self._files is None:
            _log.info(f"{_COMPILING}; {_HOW_TO_KEEP}" if self._source.is_file() else _COMPILING)
            return None
        try:
            compiled = self._load(signature, context)
        except _DAMAGE:  # A crash may leave a file empty or cut short.
            compiled = None
            with suppress(OSError):
                self._files.flush()
        if compiled is None:
            _log.info(f"{_COMPILING}; it is kept, so next time is quick")
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if self._folder is None or self._files is None:
            return
        try:
            self._files.save_overload(signature, compiled)
        except _DAMAGE as error:
            _folders_not_written.add(self._folder)
            reason = getattr(error, "strerror", None) or error
            _log.info("the compiled code could not be kept (%s); %s", reason, _HOW_TO_KEEP)

    def _open_files(self) -> None:
        """Find the kernel's files. A user's kernel is hashed only now, as Numba reads its globals.

        There are none for a kernel that has no source file, as in a notebook, or nowhere to write.
        """
        self._files = None
        if not self._source.is_file():
            return
        users_hash = "" if self._is_ours else digest_of_loaded_code(self._function)
        self._folder = _writable_folder(self._our_hash + users_hash)
        if self._folder is None:
            return
        usual_folder = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(self._folder)
        try:
            with suppress(RuntimeError):  # Numba found no folder that it could write.
                self._files = FunctionCache(self._function)
        finally:
            numba.config.CACHE_DIR = usual_folder

    def _load(self, signature: Any, context: Any) -> Any:
        if not self._is_ours:
            return self._files.load_overload(signature, context)
        # That would first import all that Numba can compile, and SciPy's linear algebra if it is
        # installed, which can take half a second. Our kernels need only Numba's allocator.
        rtsys.initialize(context)
        return self._files._load_overload(signature, context)


def cache_folder(package: Path) -> Path | None:
    """The folder that keeps the kernels of one of our packages, or None if none can be written."""
    return _writable_folder(_sources_hash(package))


def cache_record(package: Path) -> str:
    """A hash that changes whenever the kernels kept for a package may no longer serve.

    It covers the kept files, and what Numba checks before it uses one: where the sources lie, when
    they were written, and the processor. It is empty if this process could not keep a kernel.
    """
    folder = cache_folder(package)
    if folder is None or folder in _folders_not_written:
        return ""
    sources = [(str(file), file.stat().st_mtime) for file in sorted(package.rglob("*.py"))]
    kept = [(file.name, file.stat().st_size) for file in sorted(folder.rglob("*.nb[ic]"))]
    processor = (
        numba.config.CPU_NAME or llvm.get_host_cpu_name(),
        numba.config.CPU_FEATURES or numba.core.codegen.get_host_cpu_features(),
    )
    return _short_hash(repr((folder.name, sources, kept, processor)).encode())


def _writable_folder(code_hash: str) -> Path | None:
    tools = f"{sys.implementation.cache_tag} {numba.__version__}"
    name = _short_hash(f"{code_hash} {tools}".encode())
    if numba.config.BOUNDSCHECK:
        name += "-checked"
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("gridarium")
    folder = Path(root, name)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


def _package_of(source: Path) -> Path:
    """The package directly within Gridarium, such as `life`, that a source file belongs to."""
    return _GRIDARIUM / source.relative_to(_GRIDARIUM).parts[0]


@cache
def _sources_hash(package: Path) -> str:
    """A hash of the Python in one of our packages, and in `core`."""
    files = sorted({*_CORE.rglob("*.py"), *package.rglob("*.py")})
    return _short_hash(b"".join(file.read_bytes() for file in files))


def _short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
