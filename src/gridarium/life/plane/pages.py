"""Large arrays that take memory only where they are written, and give it back when dropped.

NumPy's own come from `malloc`, which keeps blocks of up to 32 MB once they are freed. A table and
the tiles that took its place would then both count towards the memory of the process.
"""

import math
import mmap
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.lanes import aligned_words
from gridarium.core.native.vectors import WORD_BYTES

Item = TypeVar("Item", bound=np.generic)

_LEAST_MAPPED_BYTES = 2**17
_LEAST_BYTES_IN_HUGE_PAGES = 2**23


def zeros(shape: tuple[int, ...], item: type[Item]) -> NDArray[Item]:
    """An array of zeros that begins on a cache line."""
    count = math.prod(shape)
    size = count * np.dtype(item).itemsize
    if size >= _LEAST_MAPPED_BYTES:
        return np.ndarray(shape, item, buffer=_mapped(size))
    words = aligned_words((size // WORD_BYTES) + 1)
    words.fill(0)
    return words.view(item)[:count].reshape(shape)


def release(part: NDArray[Any]) -> None:
    """Give back the memory of a range of rows, if the system can. Their values are lost."""
    whole = part
    while isinstance(whole.base, np.ndarray):
        whole = whole.base
    if not isinstance(whole.base, mmap.mmap) or not hasattr(mmap, "MADV_DONTNEED"):
        return
    start = part.ctypes.data - whole.ctypes.data
    first_page = math.ceil(start / mmap.PAGESIZE)
    page_count = ((start + part.nbytes) // mmap.PAGESIZE) - first_page
    if page_count > 0:
        with suppress(OSError):
            whole.base.madvise(
                mmap.MADV_DONTNEED, first_page * mmap.PAGESIZE, page_count * mmap.PAGESIZE
            )


def _mapped(size: int) -> mmap.mmap:
    """So many bytes, straight from the operating system."""
    # Pages that are not private would be shared with a forked child. Windows has neither.
    options = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
    try:
        pages = mmap.mmap(-1, size, **options)
    except OSError as error:
        raise MemoryError(f"cannot have {size:,} bytes") from error
    if size >= _LEAST_BYTES_IN_HUGE_PAGES and hasattr(mmap, "MADV_HUGEPAGE"):
        with suppress(OSError):  # Huge pages speed up scattered reads, where Linux has them.
            pages.madvise(mmap.MADV_HUGEPAGE)
    return pages
