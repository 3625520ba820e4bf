"""The walk from some code to all that it names, and the hash that is made on the way."""

import hashlib
from collections import deque
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from gridarium.core.digest.data import members_of_container, own_members, plain_text
from gridarium.core.digest.functions import (
    enclosed_values,
    names_in,
    parts_of_library_object,
    read_loaded,
    read_source,
    what_it_wraps,
)
from gridarium.core.digest.packages import is_library, package_of, packages_of

_Reader = Callable[[FunctionType], tuple[str, set[str]]]
"""A way to read a function. It gives the function's text, and the global names that it may use."""


def digest_of_code(*items: object) -> str:
    """A hash of a user's classes, functions and values, which is the same on every computer."""
    return _Walk(packages_of(items) - {"gridarium"}, read_source).digest(items)


def digest_of_loaded_code(*items: object) -> str:
    """A hash of some code as this process would run it, even if its file has been edited since."""
    return _Walk(packages_of(items), read_loaded).digest(items)


class _Walk:
    """A walk from some code to all that it names, which stops at the edge of each library.

    It may meet any object at all, so it never asks one for an attribute that it might not have:
    a `__getattr__` could answer anything, or raise anything.
    """

    def __init__(self, own_packages: set[str], read: _Reader) -> None:
        """Walk into `own_packages` even if they are installed as libraries are."""
        self._own_packages = own_packages
        self._read = read

    def digest(self, start: object) -> str:
        digest = hashlib.sha256()
        waiting = deque([start])
        numbers: dict[int, int] = {}  # The order in which objects were met, by their ids.
        met: list[object] = []  # Holding an object keeps its id from going to another.
        while waiting:
            item = waiting.popleft()
            text = plain_text(item)
            if text is None and id(item) in numbers:
                text = f"object {numbers[id(item)]} again"
            elif text is None:
                numbers[id(item)] = len(met)
                met.append(item)
                parts = self._parts(item)
                waiting += parts
                text = f"{len(parts)} parts"
            digest.update(text.encode(errors="backslashreplace") + b"\n")
        return digest.hexdigest()

    def _parts(self, item: Any) -> list[object]:
        if (members := members_of_container(item)) is not None:
            return members
        if (wrapped := what_it_wraps(item)) is not None:
            return wrapped
        if isinstance(item, ModuleType):  # Only the parts that a function names count.
            return []
        if not self._is_users(item):
            return parts_of_library_object(item)
        if isinstance(item, FunctionType):
            return self._parts_of_function(item)
        bases = item.__bases__ if isinstance(item, type) else ()
        return [*own_members(item), *bases, type(item)]

    def _parts_of_function(self, function: FunctionType) -> list[object]:
        text, global_names = self._read(function)
        module = function.__globals__
        named = [module[name] for name in sorted(global_names) if name in module]
        named += enclosed_values(function)
        defaults = [function.__defaults__, function.__kwdefaults__]
        return [text, defaults, *named, *self._reached_through_modules(named, function)]

    def _reached_through_modules(self, named: list[Any], function: FunctionType) -> list[object]:
        """The values of such names as `helpers.RATE` and `my.rules.step` in a function."""
        attributes = sorted(names_in(function.__code__))
        reached = list(named)
        modules_seen = []
        for item in reached:  # The list grows as we go, since a module may hold modules.
            if isinstance(item, ModuleType) and item not in modules_seen and self._is_users(item):
                modules_seen.append(item)
                reached += [vars(item)[name] for name in attributes if name in vars(item)]
        return reached[len(named) :]

    def _is_users(self, item: object) -> bool:
        package = package_of(item)
        return package in self._own_packages or not is_library(package)
