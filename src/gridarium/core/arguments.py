"""From a caller's arguments to a world's settings.

What the caller gives wins over a preset, and that over the defaults. Files are read here, once.
"""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from gridarium.core.errors import FileError, SettingError, quote, suggest
from gridarium.core.parts import Preset
from gridarium.core.settings import Settings, specs
from gridarium.core.source import Source

if TYPE_CHECKING:
    from gridarium.core.world import World


def gather_settings(kind: type[World], start: Any, given: Mapping[str, Any]) -> Settings:
    model = kind.settings_model
    values = with_files_read(kind, kind._fill_in_arguments(named(model, start, given)))
    preset = preset_named(kind, values.get(model.argument or ""))
    return model(**{"seed": draw_seed(), **(preset.settings if preset else {}), **values})


def named(model: type[Settings], start: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    """A world's arguments, with the first under its setting's name. None leaves one unset."""
    known = specs(model)
    values = {key: item for key, item in given.items() if item is not None or key not in known}
    if start is None:
        return values
    if model.argument is None:
        raise SettingError(f"this world takes only named settings, got {quote(start)}")
    if model.argument in values:
        raise SettingError(f"{model.argument} is given twice")
    return values | {model.argument: start}


def with_files_read(kind: type[World], settings: dict[str, Any]) -> dict[str, Any]:
    """The settings, with each file's content beside its name."""
    files = [name for name, spec in specs(kind.settings_model).items() if spec.kind == "file"]
    return settings | {
        name: _source(kind, name, settings[name]) for name in files if name in settings
    }


def _source(kind: type[World], setting: str, value: object) -> Source:
    source = kind._read_setting(setting, value)
    built_in = kind.presets if setting == kind.settings_model.argument else {}
    if source.content is None and source.lower() not in built_in:
        advice = f" and no built-in {setting} of that name; {suggest(source, built_in)}"
        raise FileError(f"there is no file {quote(source)}{advice if built_in else ''}")
    return source


def preset_named(kind: type[World], name: object) -> Preset | None:
    """None also for a file that happens to have a preset's name."""
    if not isinstance(name, str) or (isinstance(name, Source) and name.content is not None):
        return None
    return kind.presets.get(name.lower())


def draw_seed() -> int:
    return secrets.randbelow(10**9)  # Short enough to read off a screen and type.
