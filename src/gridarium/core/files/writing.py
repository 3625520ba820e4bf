"""Writing that never leaves half a file."""

import csv
import gzip
import io
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from gridarium.core.errors import quote
from gridarium.core.files.names import reporting


def check_writable(path: Path) -> None:
    """Fail now, rather than after a long run, if `path` cannot be written."""
    with reporting("write", path):
        temporary = _beside(path)
        temporary.touch(exist_ok=False)
        temporary.unlink()


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path` only if the block ends without an error.

    It is gzipped if the name says so.
    """
    with reporting("write", path):
        temporary = _beside(path)
        try:
            with temporary.open("xb") as stream:
                if path.suffix.lower() == ".gz":
                    with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
                        yield cast(BinaryIO, packed)
                else:
                    yield stream
            if path.exists():
                shutil.copymode(path, temporary)
            temporary.replace(os.path.realpath(path))
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def csv_writer(path: Path) -> Iterator[Any]:
    with atomic_write(path) as stream, io.TextIOWrapper(stream, "utf-8", newline="") as text:
        yield csv.writer(text, lineterminator="\n")


def _beside(path: Path) -> Path:
    """An unused name in the folder where `path`, or the file it links to, lives."""
    target = Path(os.path.realpath(path))
    if not target.parent.is_dir():
        raise OSError(f"there is no folder {quote(str(path.parent))}")
    if target.is_dir():
        raise OSError("it is a folder")
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise OSError("it is read-only or not an ordinary file")
    return target.with_name(f".gridarium-{secrets.token_hex(6)}.part")
