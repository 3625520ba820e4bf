"""Grid worlds as one library, one command line and one browser playground.

    import gridarium as ga

    life = ga.Life(size=(200, 150), density=0.1, seed=1)
    life.step(100)

The names in `__all__` are public and stay; everything else in the package is private. Each is
imported when it is first used, so that `gridarium --help` need not wait for Numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gridarium.catalog import WORLDS, load
from gridarium.core.errors import (
    FileError,
    GaveUp,
    GridariumError,
    GridariumWarning,
    LimitError,
    SettingError,
    Unsolvable,
)

if TYPE_CHECKING:
    from gridarium.censuses.counting import census as census
    from gridarium.core.geometry.bounds import Bounds as Bounds
    from gridarium.core.geometry.view import View as View
    from gridarium.core.native.compiler.plain import kernel as kernel
    from gridarium.core.parts import Action as Action
    from gridarium.core.parts import Chart as Chart
    from gridarium.core.parts import Display as Display
    from gridarium.core.parts import Format as Format
    from gridarium.core.parts import Preset as Preset
    from gridarium.core.parts import Tool as Tool
    from gridarium.core.settings.model import Settings as Settings
    from gridarium.core.settings.model import setting as setting
    from gridarium.core.snapshots.reading import Snapshot as Snapshot
    from gridarium.core.world import World as World
    from gridarium.experiments.sweeping import sweep as sweep
    from gridarium.life.values.pattern import Pattern as Pattern
    from gridarium.life.world import Life as Life
    from gridarium.output.animation import animate as animate
    from gridarium.output.chart import plot as plot
    from gridarium.output.table import record as record
    from gridarium.playground.launch import play as play
    from gridarium.rabbits.world import Rabbits as Rabbits
    from gridarium.sand.world import Sand as Sand
    from gridarium.wfc.world import Wfc as Wfc

# The module that each name is imported from.
_HOMES = {
    "Action": "core.parts",
    "Bounds": "core.geometry.bounds",
    "Chart": "core.parts",
    "Display": "core.parts",
    "Format": "core.parts",
    "Pattern": "life.values.pattern",
    "Preset": "core.parts",
    "Settings": "core.settings.model",
    "Snapshot": "core.snapshots.reading",
    "Tool": "core.parts",
    "View": "core.geometry.view",
    "World": "core.world",
    "animate": "output.animation",
    "census": "censuses.counting",
    "kernel": "core.native.compiler.plain",
    "play": "playground.launch",
    "plot": "output.chart",
    "record": "output.table",
    "setting": "core.settings.model",
    "sweep": "experiments.sweeping",
    **{title: f"{name}.world" for name, title in WORLDS.items()},
}

__all__ = [
    "FileError",
    "GaveUp",
    "GridariumError",
    "GridariumWarning",
    "LimitError",
    "SettingError",
    "Unsolvable",
    "load",
]
__all__ += sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("gridarium")
    if name not in _HOMES:
        raise AttributeError(f"module 'gridarium' has no attribute {name!r}")
    return getattr(import_module(f"gridarium.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)
