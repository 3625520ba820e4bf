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
    return any(Path(file).is_relative_to(folder) for folder in folders)
