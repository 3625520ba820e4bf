"""The user's cache of machine code: where it is, and what we say when it lacks something."""

import hashlib
import logging
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

import platformdirs

from gridarium.core.errors import FileError
from gridarium.core.native.stored import linking
from gridarium.core.native.stored.sealed import file_name, read_sealed, write_sealed

_NATIVE = Path(__file__).parents[1]
_COMPILING = "compiling code that has not run here before"
_HOW_TO_KEEP = "to keep it, set NUMBA_CACHE_DIR to a folder that can be written"

_log = logging.getLogger("gridarium")
paths_used: set[Path] = set()
"""The files and folders of the cache that this process has read, written or tried to write."""


def address_of(name: str, digest: str, make_bitcode: Callable[[], bytes]) -> int:
    """The address of some code, which is made from bitcode and kept unless it is kept already.

    `digest` must change whenever the bitcode would.
    """
    key = f"{name} {digest} {machinery_digest()} {linking.target()}"
    file = cache_root() / "kernels" / f"{file_name(name, key)}.o"
    paths_used.add(file)
    code = read_sealed(file, key)
    if code is None:
        code = linking.object_file(make_bitcode())
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            write_sealed(file, key, code)
        except (OSError, FileError) as error:
            say_not_kept(error)
    return linking.link(code)


def cache_root() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("gridarium"))


def can_keep_code() -> bool:
    try:
        cache_root().mkdir(parents=True, exist_ok=True)
    except OSError:
        return False
    return os.access(cache_root(), os.W_OK)


@cache
def machinery_digest() -> str:
    """A hash of the code that turns Python into machine code, on which every kernel depends."""
    files = [
        *_NATIVE.glob("compiler/**/*.py"),
        *_NATIVE.glob("stored/*.py"),
        _NATIVE / "vectors.py",
    ]
    return digest_of_files(files)


def digest_of_files(files: list[Path]) -> str:
    in_order = sorted(files, key=Path.as_posix)
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in in_order)).hexdigest()


def say_compiling(has_source_file: bool = True) -> None:
    """Explain a wait of some seconds. The command line prints each such note only once."""
    if not has_source_file:
        _log.info(_COMPILING)
    elif can_keep_code():
        _log.info(f"{_COMPILING}; it is kept, so next time is quick")
    else:
        _log.info(f"{_COMPILING}; {_HOW_TO_KEEP}")


def say_not_kept(error: Exception) -> None:
    reason = getattr(error, "strerror", None) or str(error).rpartition(": ")[2]
    _log.info("the compiled code could not be kept (%s); %s", reason, _HOW_TO_KEEP)
