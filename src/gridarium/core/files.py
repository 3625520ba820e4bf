"""Reading within the size limit, and writing that never leaves half a file."""

import csv
import gzip
import io
import os
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import Any, BinaryIO, cast

from gridarium.core import limits
from gridarium.core.errors import FileError, LimitError, quote

PathLike = str | os.PathLike[str]
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError)
"""What reading a damaged archive can raise."""

_PIECE_BYTES = 2**18
_GZIP_MAGIC = b"\x1f\x8b"


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise FileError(f"{quote(path)} is not a file name")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on "~notes.rle")


@contextmanager
def reporting(action: str, name: PathLike) -> Iterator[None]:
    """Turn the operating system's complaint about a file into ours."""
    try:
        yield
    except OSError as error:
        raise FileError(f"cannot {action} {quote(str(name))}: {error.strerror or error}") from None


def read_file(path: Path) -> bytes:
    with reporting("read", path), path.open("rb") as stream:
        return read_stream(stream, str(path))


def read_stream(stream: BinaryIO, name: str) -> bytes:
    """All of a stream, unpacked if it is gzipped."""
    data = _read_within_limit(stream, name)
    if not data.startswith(_GZIP_MAGIC):
        return data
    try:
        return _read_within_limit(gzip.GzipFile(fileobj=io.BytesIO(data)), name)
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(f"{quote(name)} is a damaged gzip file: {error}") from None


def _read_within_limit(stream: BinaryIO | gzip.GzipFile, name: str) -> bytes:
    most = limits.allowed(limits.FILE_BYTES)
    data = io.BytesIO()
    # In pieces, because one read of the whole limit would reserve that much for the smallest file.
    while piece := stream.read(_PIECE_BYTES):
        data.write(piece)
        if data.tell() > most:
            raise LimitError(f"{quote(name)} holds more than {most >> 20} MB, the limit for a file")
    return data.getvalue()


def kind_of(path: Path, kinds: Iterable[str]) -> str:
    """Which of the extensions in `kinds` the path has, in whatever case."""
    kinds = list(kinds)
    if extension_of(path.name) not in kinds:
        endings = " ".join(kinds)
        raise FileError(f"cannot write {quote(str(path))}: the name must end in one of {endings}")
    return extension_of(path.name)


def extension_of(name: str) -> str:
    """In lower case, with any .gz after it."""
    plain = name.lower().removesuffix(".gz")
    return PurePath(plain).suffix + name.lower()[len(plain) :]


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
