"""Whether a world's kernels are all in the cache already.

When a world has been compiled, an empty file called a *marker* is left in its cache folder. The
marker's name is made from the cache's record, which covers the kept files and all that decides
whether Numba will use them. So after any change to those, the marker is no longer found. Several
environments or computers that share a cache each have their own marker.

A kernel that is first used later changes the record too. That costs one more job, which finds
everything in the cache and is soon over.
"""

from pathlib import Path

from gridarium import catalog
from gridarium.core.native.cache import cache_folder, cache_record


def needs_compiling(name: str) -> bool:
    """Whether compiling a world in another process would save the server from doing so."""
    if name not in catalog.WORLDS:
        return False
    if cache_folder(catalog.folder_of(name)) is None:
        return False  # The other process would have nowhere to leave its work.
    marker = _marker(name)
    return marker is None or not marker.exists()


def mark_as_compiled(name: str) -> None:
    """Leave a world's marker, unless some of its kernels could not be kept."""
    if marker := _marker(name):
        marker.touch()


def _marker(name: str) -> Path | None:
    """The marker for a world's cache as it is now, or None if the cache cannot be written."""
    package = catalog.folder_of(name)
    folder = cache_folder(package)
    own_record = cache_record(package)
    core_record = cache_record(package.with_name("core"))
    if folder is None or not own_record or not core_record:
        return None
    return folder / f"compiled-{own_record}-{core_record}"
