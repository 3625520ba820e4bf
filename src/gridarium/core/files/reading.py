"""Reading a whole file, gzipped or not, within the limit on its size."""

import gzip
import io
import zipfile
import zlib
from pathlib import Path
from typing import BinaryIO

from gridarium.core import limits
from gridarium.core.errors import FileError, LimitError, quote
from gridarium.core.files.names import reporting
from gridarium.core.limits import Allowance

ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, RuntimeError)
"""The errors that reading a damaged archive can raise."""

_PIECE_BYTES = 2**18
_GZIP_MAGIC = b"\x1f\x8b"


def read_file(path: Path) -> bytes:
    """The content of a file. Only the computer's own user can name one, so all limits are whole."""
    with reporting("read", path), path.open("rb") as stream:
        return read_stream(stream, str(path), limits.WHOLE)


def read_stream(stream: BinaryIO, name: str, allowance: Allowance) -> bytes:
    """The content of a stream, unpacked if it is gzipped."""
    most = allowance.of(limits.FILE_BYTES)
    data = _read_at_most(most, stream, name)
    if not data.startswith(_GZIP_MAGIC):
        return data
    try:
        return _read_at_most(most, gzip.GzipFile(fileobj=io.BytesIO(data)), name)
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(f"{quote(name)} is a damaged gzip file: {error}") from None


def _read_at_most(most: int, stream: BinaryIO | gzip.GzipFile, name: str) -> bytes:
    data = io.BytesIO()
    # One read of the whole limit would reserve that much memory even for the smallest file.
    while piece := stream.read(_PIECE_BYTES):
        data.write(piece)
        if data.tell() > most:
            raise LimitError(f"{quote(name)} holds more than {most >> 20} MB, the limit for a file")
    return data.getvalue()
