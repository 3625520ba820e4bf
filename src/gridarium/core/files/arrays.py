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


def read_header(stream: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    """The shape and type that an `.npy` stream claims. Any other stream raises ValueError."""
    major, _ = np.lib.format.read_magic(stream)
    read = np.lib.format.read_array_header_2_0
    if major == 1:
        read = np.lib.format.read_array_header_1_0
    try:
        shape, _, dtype = read(stream)
    except (SyntaxError, TypeError, tokenize.TokenError):
        raise ValueError("its header cannot be read") from None
    if dtype.kind not in NUMBER_KINDS or any(side < 0 for side in shape):
        raise ValueError(f"it holds {dtype} of shape {shape}, not an array of numbers")
    return shape, dtype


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
