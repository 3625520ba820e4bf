"""NumPy's `.npy` files, which are read without trust, and NumPy's numbers as Python's."""

import io
import math
import tokenize
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.errors import FileError, quote
from gridarium.core.files.source import Source
from gridarium.core.files.writing import atomic_write

NUMBER_KINDS = "biuf"
"""NumPy's letters for truths, signed and unsigned integers, and floats."""
_LONGEST_HEADER = 2**16


def read_header(
    stream: IO[bytes], only_numbers: bool = True
) -> tuple[tuple[int, ...], np.dtype[Any]]:
    """The shape and type that an `.npy` stream claims. Any other stream raises ValueError.

    So does an array of Python's objects, which would be a pickle.
    """
    major, _ = np.lib.format.read_magic(stream)
    read = np.lib.format.read_array_header_2_0
    if major == 1:
        read = np.lib.format.read_array_header_1_0
    try:
        shape, _, dtype = read(_with_names_escaped(stream) if major == 3 else stream)
    except (SyntaxError, TypeError, tokenize.TokenError):
        raise ValueError("its header cannot be read") from None
    is_allowed = dtype.kind in NUMBER_KINDS or not (only_numbers or dtype.hasobject)
    if not is_allowed or any(side < 0 for side in shape):
        raise ValueError(f"it holds {dtype} of shape {shape}, not an array of numbers")
    return shape, dtype


def _with_names_escaped(stream: IO[bytes]) -> IO[bytes]:
    """A header of version 3, which is UTF-8, as one of version 2, for which NumPy has a reader."""
    length = min(int.from_bytes(stream.read(4), "little"), _LONGEST_HEADER)
    header = stream.read(length).decode().encode("ascii", "backslashreplace")
    return io.BytesIO(len(header).to_bytes(4, "little") + header)


def write_array(stream: IO[bytes], array: NDArray[Any]) -> None:
    """Write an array as an `.npy`, without the warning that NumPy gives of names beyond Latin."""
    version = None if str(array.dtype).isascii() else (3, 0)
    np.lib.format.write_array(stream, array, version, allow_pickle=False)


def survives_a_file(dtype: np.dtype[Any]) -> bool:
    """Whether an array of this type can be written and then read as it was."""
    stream = io.BytesIO()
    try:
        write_array(stream, np.empty(0, dtype))
        stream.seek(0)
        return bool(dtype.itemsize and read_header(stream, only_numbers=False)[1] == dtype)
    except (ValueError, TypeError):
        return False


def array_in(source: Source) -> NDArray[Any] | None:
    """The array that a source holds, directly or as an `.npy` file; None for other content."""
    content = source.content
    if not isinstance(content, bytes):
        return content
    if not content.startswith(np.lib.format.MAGIC_PREFIX):
        return None
    try:
        shape, dtype = read_header(io.BytesIO(content))
        if math.prod(shape) * dtype.itemsize > len(content):
            raise ValueError(f"it is too short for its shape {shape}")
        return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    except (ValueError, OverflowError) as error:
        raise FileError(f"{quote(source)} is not a usable .npy file: {error}") from None


def bytes_after_array(source: Source) -> bytes:
    """Whatever follows the array in a source that `array_in` has read."""
    if not isinstance(source.content, bytes):
        return b""
    stream = io.BytesIO(source.content)
    shape, dtype = read_header(stream)
    stream.seek(math.prod(shape) * dtype.itemsize, io.SEEK_CUR)
    return stream.read()


def write_npy(array: NDArray[Any], path: Path, afterword: bytes = b"") -> None:
    """Save an array. NumPy does not look at an `afterword`, and `bytes_after_array` reads it."""
    with atomic_write(path) as stream:
        # Given a real file, NumPy writes through C's own buffer, and can miss that a disk is full.
        only_writes = SimpleNamespace(write=stream.write)
        np.lib.format.write_array(only_writes, np.asanyarray(array), allow_pickle=False)
        stream.write(afterword)


def plain(value: Any) -> Any:
    """A value as it is, or as Python's number if it is NumPy's, since a world may give either."""
    return value.item() if isinstance(value, np.generic) else value
