"""Telling the user's own code from a library's."""

import site
import sys
import sysconfig
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType


def packages_of(items: tuple[object, ...]) -> set[str]:
    return {package_of(item) for item in items if callable(item)}


def package_of(item: object) -> str:
    if isinstance(item, ModuleType):
        module = item.__name__
    elif isinstance(item, FunctionType | type):
        module = item.__module__
    else:
        module = type(item).__module__
    return str(module).partition(".")[0]


@cache
def is_library(package: str) -> bool:
    """Whether a package is ours, comes with Python, or was installed by pip."""
    if package in ("gridarium", "builtins"):
        return True
    file = getattr(sys.modules.get(package), "__file__", None)
    if file is None:
        return package in sys.stdlib_module_names
    folders = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    return any(map(Path(file).is_relative_to, folders)) or _was_installed(Path(file))


def _was_installed(file: Path) -> bool:
    """Whether an installer lists a top-level module's file as its own.

    Libraries may lie anywhere: pip puts them elsewhere for `--target`, and when it builds a wheel.
    """
    folder = file.parents[1] if file.stem == "__init__" else file.parent
    start_of_line = f"\n{file.relative_to(folder).as_posix()},".encode()
    records = folder.glob("*.dist-info/RECORD")
    return any(start_of_line in b"\n" + record.read_bytes() for record in records)
