"""A hash of a user's code, which changes when anything that the code relies on is edited.

Sweeps use it so that old rows are not taken for new ones, and kernels so that old machine code is
not run. Hashing whole files would not do for a sweep, since the script that defines a world often
holds the number of seeds too. So we start from a class or a function, and take in its source and
whatever that names: constants by their values, and the user's other code in the same way.
"""

import hashlib
import inspect
import marshal
import re
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_CONSTANTS = (int, float, complex, str, bytes, range, np.generic, np.dtype, type(None))
_BARE_NAME = re.compile(r"(?<![.\w])\w+")  # In `self.steps`, only `self` is bare.

_Reader = Callable[[FunctionType], tuple[str, set[str]]]
"""A way to read a function. It gives the function's text, and the global names that it may use."""


def digest_of_code(*items: object) -> str:
    """A hash of these classes, functions and values, which is the same on every computer."""
    return _Walk(_packages_of(items) - {"gridarium"}, _read_source).digest(items)


def digest_of_loaded_code(*items: object) -> str:
    """A hash of some code as this process would run it, even if its file has been edited since."""
    return _Walk(_packages_of(items), _read_loaded).digest(items)


class _Walk:
    """A walk from some code to all that it names, which stops at the edge of each library."""

    def __init__(self, own_packages: set[str], read: _Reader) -> None:
        """Walk into `own_packages` even if they are installed as libraries are."""
        self._own_packages = own_packages
        self._read = read

    def digest(self, item: object) -> str:
        text = "\n".join(self._texts(item, {}))
        return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()

    def _texts(self, item: Any, seen: dict[int, object]) -> Iterator[str]:
        """An item and all of its parts, as text that does not vary from process to process."""
        if isinstance(item, _CONSTANTS):
            yield repr(item)
        elif isinstance(item, np.ndarray) and not item.dtype.hasobject:
            yield f"{item.dtype} {item.shape} {hashlib.sha256(item.tobytes()).hexdigest()}"
        elif isinstance(item, set | frozenset):
            yield from sorted(" ".join(self._texts(member, dict(seen))) for member in item)
        elif id(item) not in seen:
            seen[id(item)] = item  # Holding the item keeps its id from going to another.
            for part in self._parts(item):
                yield from self._texts(part, seen)

    def _parts(self, item: Any) -> list[object]:
        if isinstance(item, dict):
            return [len(item), *item.items()]
        if isinstance(item, list | tuple):
            return [len(item), getattr(item, "_fields", None), *item]
        if isinstance(item, property):
            return [item.fget]
        if isinstance(item, cached_property):
            return [item.func]
        if isinstance(item, partial):
            return [item.func, item.args, item.keywords]
        if isinstance(item, ModuleType):  # Only the parts that a function names count.
            return []
        if hasattr(item, "__wrapped__"):  # It is a decorated function, such as a kernel.
            return [item.__wrapped__]
        if not self._is_users(item):  # A library's function or class counts only by its name.
            return [getattr(item, "__name__", None)]
        if isinstance(item, FunctionType):
            return self._parts_of_function(item)
        return [*_members(item), *getattr(item, "__bases__", ()), type(item)]

    def _parts_of_function(self, function: FunctionType) -> list[object]:
        text, global_names = self._read(function)
        module = function.__globals__
        named = [module[name] for name in sorted(global_names) if name in module]
        named += _enclosed_values(function)
        defaults = [function.__defaults__, function.__kwdefaults__]
        return [text, defaults, *named, *self._reached_through_modules(named, function)]

    def _reached_through_modules(self, named: list[Any], function: FunctionType) -> list[object]:
        """The values of such names as `helpers.RATE` and `my.rules.step` in a function."""
        attributes = sorted(_names_in(function.__code__))
        reached = list(named)
        modules_seen = []
        for item in reached:  # The list grows as we go, since a module may hold modules.
            if isinstance(item, ModuleType) and item not in modules_seen and self._is_users(item):
                modules_seen.append(item)
                reached += [vars(item)[name] for name in attributes if name in vars(item)]
        return reached[len(named) :]

    def _is_users(self, item: object) -> bool:
        package = _package_of(item)
        if package in self._own_packages:
            return True
        return not _is_library(package)


@cache
def _is_library(package: str) -> bool:
    """Whether a package is ours, comes with Python, or was installed by pip."""
    if package in ("gridarium", "builtins"):
        return True
    file = getattr(sys.modules.get(package), "__file__", None)
    if file is None:
        return package in sys.stdlib_module_names
    folders = [*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib")]
    return any(Path(file).is_relative_to(folder) for folder in folders)


def _read_source(function: FunctionType) -> tuple[str, set[str]]:
    names = _names_in(function.__code__)
    try:
        source = inspect.getsource(function)
    except OSError:  # It was typed at a plain prompt, so only its compiled form is left.
        return _compiled_form(function.__code__), names
    return source, names & set(_BARE_NAME.findall(source))


def _read_loaded(function: FunctionType) -> tuple[str, set[str]]:
    text = _compiled_form(function.__code__)
    file = Path(function.__code__.co_filename)
    if _package_of(function) != "gridarium" and file.is_file():
        # The rest of a user's file counts too, since `numba.extending.overload` can redefine it.
        text += file.read_bytes().hex()
    return text, _names_in(function.__code__)


def _compiled_form(code: CodeType) -> str:
    # Later versions of this format record which objects are shared, and that varies between runs.
    return marshal.dumps(code.replace(co_filename="", co_firstlineno=1), 2).hex()


def _names_in(code: CodeType) -> set[str]:
    """The global and attribute names in some code, and in the functions that it defines."""
    inner = [each for each in code.co_consts if isinstance(each, CodeType)]
    return set(code.co_names).union(*map(_names_in, inner))


def _enclosed_values(function: FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # The variable has no value yet.
            continue


def _members(item: object) -> list[object]:
    """A class's methods and constants, or an object's attributes, but not Python's own notes."""
    members = getattr(item, "__dict__", {}).items()
    return [member for name, member in members if callable(member) or not name.startswith("__")]


def _packages_of(items: tuple[object, ...]) -> set[str]:
    return {_package_of(item) for item in items if callable(item)}


def _package_of(item: object) -> str:
    module = item.__name__ if isinstance(item, ModuleType) else getattr(item, "__module__", None)
    return str(module or "builtins").partition(".")[0]
