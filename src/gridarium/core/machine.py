"""How many processors and how much memory this process may use.

In a container, or in a cluster's job, that is less than the computer has. Linux keeps such limits
in files that belong to the process's *control group*.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

_OWN_GROUPS = Path("/proc/self/cgroup")
_GROUPS = Path("/sys/fs/cgroup")


@cache
def cores() -> int:
    """The number of processors that this process can keep busy."""
    import loky

    return int(loky.cpu_count())


@cache
def memory() -> int:
    """The most bytes that this process and its workers can hold together."""
    import psutil

    return min([psutil.virtual_memory().total, *_memory_limits()])


def _memory_limits() -> Iterator[int]:
    for file in _memory_limit_files():
        # A group with no limit lacks the file, or has the word "max" in it.
        with suppress(OSError, ValueError):
            yield int(file.read_text())


def _memory_limit_files() -> Iterator[Path]:
    """The files that may limit our group or one around it, in both of Linux's layouts."""
    lines = _OWN_GROUPS.read_text().splitlines() if _OWN_GROUPS.exists() else []
    for line in lines:
        _, controllers, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        for folder in (group, *group.parents):
            if not controllers:
                yield _GROUPS / folder / "memory.max"
            elif "memory" in controllers.split(","):
                yield _GROUPS / "memory" / folder / "memory.limit_in_bytes"
