"""A world of the user's own, named as FILE.py or FILE.py:Class.

Only what is typed on the command line names such a file. A snapshot or a page never does.
"""

import inspect
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import invalidate_caches
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from gridarium.core.errors import FileError, SettingError, quote, suggest
from gridarium.core.files.names import as_path, reporting

if TYPE_CHECKING:
    from gridarium.core.world import World

FORM = "FILE.py[:Class]"
_NAME_OF_A_FILE = re.compile(r"(?P<path>.+\.py)(:(?P<class_name>[^:/\\]*))?", re.IGNORECASE)


class BrokenFileError(Exception):
    """The user's file raised the error that is this one's cause, as it was being run."""


def is_world_file(word: str) -> bool:
    return _NAME_OF_A_FILE.fullmatch(word) is not None


def world_file_among(words: Sequence[str]) -> "WorldFile | None":
    names = [word for word in words if is_world_file(word) and not word.startswith("-")]
    return WorldFile(names[0]) if names else None


class WorldFile:
    """A Python file that defines a world. It can be run again after it has been edited."""

    def __init__(self, text: str) -> None:
        parts = _NAME_OF_A_FILE.fullmatch(text)
        if parts is None:
            raise SettingError(f"{quote(text)}: expected a Python file, like model.py:Forest")
        self.text = text
        self.path = as_path(parts["path"])
        self._class_name = parts["class_name"]
        self._file = self.path.resolve()
        self._neighbours: dict[str, Path] = {}
        """The modules in its folder that it has imported, by name."""

    @property
    def files(self) -> list[Path]:
        """The files in which the world's code lies."""
        return [self._file, *self._neighbours.values()]

    def load(self, name: str | None = None) -> "type[World]":
        """Run the file, and give its world. Of several, one that has this `name` is preferred."""
        module = self._run()
        kind = self._named_class(module) if self._class_name else self._only_class(module, name)
        if inspect.isabstract(kind):
            missing = " and ".join(sorted(kind.__abstractmethods__))
            raise SettingError(f"{kind.__name__} in {quote(str(self.path))} must define {missing}")
        return kind

    def _run(self) -> ModuleType:
        with reporting("read", self.path):
            source = self._file.read_bytes()
        if str(self._file.parent) not in sys.path:
            # At the end, a pupil's `random.py` beside it cannot be taken for a library.
            sys.path.append(str(self._file.parent))
        for name in self._neighbours:
            sys.modules.pop(name, None)
        invalidate_caches()

        module = ModuleType(self._module_name())
        module.__file__ = str(self._file)
        module.__dict__["__world_file__"] = str(self.path)  # The playground looks for this.
        sys.modules[module.__name__] = module
        try:
            with self._noting_neighbours():
                exec(compile(source, self._file, "exec", dont_inherit=True), vars(module))
        except (Exception, SystemExit) as error:
            raise BrokenFileError(self.path) from error
        return module

    def _module_name(self) -> str:
        """The name by which the file would be imported, unless that belongs to something else."""
        stem = self._file.stem
        if stem in sys.modules:
            origin = getattr(sys.modules[stem], "__file__", None)
        else:
            spec = find_spec(stem) if stem.isidentifier() else None
            origin = spec.origin if spec else None
        is_importable = origin == str(self._file) and stem != "__main__"
        return stem if is_importable else "own_" + re.sub(r"\W", "_", stem) + "_world"

    @contextmanager
    def _noting_neighbours(self) -> Iterator[None]:
        from gridarium.core.digest.packages import is_library

        known = set(sys.modules)
        # Python would take a file that is saved twice in a second for its stored bytecode.
        usual = sys.dont_write_bytecode
        sys.dont_write_bytecode = True
        try:
            yield
        except SyntaxError as error:  # A module that failed is not among the modules.
            self._neighbours[f"the broken {error.filename}"] = Path(error.filename or self._file)
            raise
        finally:
            sys.dont_write_bytecode = usual
            for name in sys.modules.keys() - known:
                file = getattr(sys.modules[name], "__file__", None)
                is_beside = file and Path(file).is_relative_to(self._file.parent)
                if is_beside and not is_library(name.partition(".")[0]):
                    self._neighbours[name] = Path(str(file))

    def _named_class(self, module: ModuleType) -> "type[World]":
        worlds = _worlds_in(module)
        if self._class_name not in worlds:
            advice = suggest(self._class_name, worlds)
            raise SettingError(
                f"{quote(str(self.path))} has no world {quote(self._class_name)}; {advice}"
            )
        return worlds[self._class_name]

    def _only_class(self, module: ModuleType, name: str | None) -> "type[World]":
        """The world that the file defines, or if it defines none, the user's that it imports."""
        worlds = list(dict.fromkeys(_worlds_in(module).values()))
        users = [kind for kind in worlds if not kind.__module__.startswith("gridarium.")]
        found = [kind for kind in users if kind.__module__ == module.__name__] or users
        whole = [kind for kind in found if not inspect.isabstract(kind)] or found[-1:]
        choices = [kind for kind in users if kind.name == name] or whole
        file = quote(str(self.path))
        if not choices:
            raise FileError(f"{file} has no world: it needs a class like `class Mine(ga.World):`")
        if len(choices) > 1:
            names = ", ".join(kind.__name__ for kind in choices)
            example = f"{self.path}:{choices[-1].__name__}"
            raise SettingError(f"{file} has several worlds ({names}); name one, as in {example}")
        return choices[0]


def _worlds_in(module: ModuleType) -> "dict[str, type[World]]":
    from gridarium.core.world import World

    return {
        name: item
        for name, item in vars(module).items()
        if isinstance(item, type) and issubclass(item, World) and item is not World
    }
