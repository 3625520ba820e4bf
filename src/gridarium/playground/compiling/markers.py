"""Whether a world's kernels are all in the cache already.

When a world has been compiled, a *marker* is left in the cache, which lists the files that hold its
code. The marker counts only while they are all still there. Its name is made from all that decides
whether they would be used, so each environment or computer that shares a cache has its own.
"""

import json
import sys
from importlib import metadata
from pathlib import Path

from gridarium import catalog
from gridarium.core.native.kernel import is_plain_numba_chosen
from gridarium.core.native.stored import cache, linking
from gridarium.core.native.stored.sealed import file_name


def needs_compiling(name: str) -> bool:
    """Whether compiling a world in another process would save the server from doing so."""
    if name not in catalog.WORLDS:
        return False
    if not cache.can_keep_code():
        return False  # The other process would have nowhere to leave its work.
    try:
        listed = json.loads(_marker(name).read_bytes())
    except (OSError, ValueError):
        return True
    return any(_bytes_in(Path(path)) < size for path, size in listed.items())


def mark_as_compiled(name: str) -> None:
    """Leave a marker of the code that this process has used, unless some could not be kept."""
    sizes = {str(path): _bytes_in(path) for path in cache.paths_used}
    if all(sizes.values()):
        _marker(name).write_text(json.dumps(sizes))


def _marker(name: str) -> Path:
    world = catalog.folder_of(name)
    sources = sorted([*world.rglob("*.py"), *world.with_name("core").rglob("*.py")])
    circumstances = [
        [(file, file.stat().st_mtime) for file in sources],
        sys.implementation.cache_tag,
        metadata.version("numba"),
        linking.target(),
        is_plain_numba_chosen(),
    ]
    return cache.cache_root() / file_name(f"compiled-{name}", repr(circumstances))


def _bytes_in(path: Path) -> int:
    """The size of a file, or of plain Numba's code in a folder. It is 0 if there is none."""
    files = [path] if path.is_file() else path.rglob("*.nbc")
    return sum(file.stat().st_size for file in files)
