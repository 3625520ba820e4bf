"""Which Gridarium is doing a world's runs: its version, and the data that is built into it.

The version vouches for the code. The data is hashed as well, because people do edit files such as
materials.toml in place, and the same settings then give other runs.
"""

import hashlib
from collections.abc import Callable, Iterator
from importlib import import_module, metadata
from pathlib import Path
from typing import Any, NamedTuple

from gridarium import catalog
from gridarium.core.settings.specs import specs
from gridarium.core.world import World

DATA_DIGITS = 8

_SUFFIXES_OF_CODE = (".py", ".pyc", ".pyi", ".js")
# Editors, file browsers and Python itself leave such files about.
_LITTER = ("__pycache__/*", ".*", "*~", "#*#", "*.bak", "*.orig", "Thumbs.db", "desktop.ini")
_DATA_IN_PYTHON = "scenes/*.py"  # It is code, but all that it does is draw the presets.


class Edition(NamedTuple):
    """Two copies of Gridarium that have the same edition give the same runs."""

    version: str
    data: str
    """A short hash of the world's built-in data."""

    def __str__(self) -> str:
        return f"Gridarium {self.version} with built-in data {self.data}"


def edition_for(world: str | None) -> Edition:
    """This process's edition of a built-in world. With None for the world, there is no data."""
    data = [] if world is None else [_files_of(world), _settings_of(world)]
    digest = hashlib.sha256(repr(data).encode()).hexdigest()
    return Edition(metadata.version("gridarium"), digest[:DATA_DIGITS])


def is_users(code: Callable[..., Any]) -> bool:
    """Whether a class or a function is from outside Gridarium."""
    return not code.__module__.startswith("gridarium.")


def is_built_in(kind: type[World]) -> bool:
    return kind is not World and not is_users(kind)


def built_in_base(kind: type[World]) -> str | None:
    """The name of the built-in world that a class is or extends, if there is one."""
    for base in kind.__mro__:
        if issubclass(base, World) and is_built_in(base):
            return base.name
    return None


def _files_of(world: str) -> list[tuple[str, str]]:
    """The name and the hash of each data file in a world's folder."""
    folder = catalog.folder_of(world)
    files = []
    for file in _data_files(folder):
        content = file.read_bytes().replace(b"\r\n", b"\n")  # Git may give Windows either.
        files.append((file.relative_to(folder).as_posix(), hashlib.sha256(content).hexdigest()))
    return sorted(files)


def _data_files(folder: Path) -> Iterator[Path]:
    for file in folder.rglob("*"):
        is_data = file.suffix not in _SUFFIXES_OF_CODE or file.match(_DATA_IN_PYTHON)
        if is_data and not _is_litter(file) and file.is_file():
            yield file


def _is_litter(file: Path) -> bool:
    return any(file.match(pattern) for pattern in _LITTER)


def _settings_of(world: str) -> list[object]:
    """What a world's settings.py decides: the defaults, the presets, and its constants."""
    defaults = {name: spec.default for name, spec in specs(catalog.settings_class(world)).items()}
    presets = {
        name: (dict(preset.settings), preset.steps)
        for name, preset in catalog.presets_of(world).items()
    }
    module = import_module(f"gridarium.{world}.settings")
    constants = {name: value for name, value in vars(module).items() if _is_constant(name, value)}
    return [sorted(table.items()) for table in (defaults, presets, constants)]


def _is_constant(name: str, value: object) -> bool:
    """Whether a module's member is a plain, public constant, other than a text of help."""
    is_public_constant = name.isupper() and not name.startswith("_")
    is_plain = isinstance(value, int | float | str | tuple)
    return is_public_constant and is_plain and not name.endswith("_HELP")
