"""The worlds that come with Gridarium. This is the only place that lists them.

A world called `Life` is the class `gridarium.life.world.Life`, with its settings in
`gridarium.life.settings.LifeSettings`. Each is imported only when it is asked for: the world
brings Numba with it, and the settings do not.
"""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from gridarium.core.errors import FileError, SettingError, quote, suggest
from gridarium.core.files.names import PathLike, as_path

if TYPE_CHECKING:
    from collections.abc import Mapping

    from gridarium.core.parts import Preset
    from gridarium.core.settings.model import Settings
    from gridarium.core.world import AnyWorld, World

WORLDS = {
    "life": "Life",
    "sand": "Sand",
    "rabbits": "Rabbits",
    "wfc": "Wfc",
}
QUESTIONS = {
    "identify": ("life", "Say what a Life pattern is, or when it settles and what it leaves."),
}
"""The commands that print the answer of a world's action, each with its world and its help."""


def world_class(name: str) -> type[World]:
    folder = name.lower()
    if folder not in WORLDS:
        raise SettingError(f"there is no built-in world {quote(name)}; {suggest(name, WORLDS)}")
    kind: type[World] = getattr(import_module(f"gridarium.{folder}.world"), WORLDS[folder])
    return kind


def settings_class(name: str) -> type[Settings]:
    """The class of a world's settings, found without importing the world itself."""
    module = import_module(f"gridarium.{name}.settings")
    model: type[Settings] = getattr(module, f"{WORLDS[name]}Settings")
    return model


def presets_of(name: str) -> Mapping[str, Preset]:
    presets: Mapping[str, Preset] = import_module(f"gridarium.{name}.settings").PRESETS
    return presets


def folder_of(name: str) -> Path:
    return Path(__file__).with_name(name)


def panel_files() -> dict[str, Path]:
    """The script of each world that brings a panel of its own to the playground."""
    files = {name: folder_of(name) / "panel.js" for name in WORLDS}
    return {name: file for name, file in files.items() if file.exists()}


@overload
def load(path: PathLike, *, world: None = None) -> World: ...
@overload
def load(path: PathLike, *, world: type[AnyWorld]) -> AnyWorld: ...
def load(path: PathLike, *, world: Any = None) -> Any:
    """The world in a snapshot, ready to carry on. Name the class of a world of your own."""
    from gridarium.core.snapshots.reading import open_snapshot
    from gridarium.core.world import restore

    with open_snapshot(as_path(path)) as snapshot:
        holds = f"{quote(str(path))} holds the world {quote(snapshot.world)}"
        if world is None and snapshot.world not in WORLDS:
            raise FileError(
                f"{holds}, which is not built in; in Python, use load(path, world=ItsClass)"
            )
        if world is not None and world.name != snapshot.world:
            raise FileError(f"{holds}, not {world.name!r}")
        return restore(world or world_class(snapshot.world), snapshot)
