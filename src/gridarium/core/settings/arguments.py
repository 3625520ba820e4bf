"""Turning a caller's arguments into a world's settings.

What the caller gives wins over a preset, and a preset wins over the defaults. Files are read here,
once.
"""

import os
import secrets
from collections.abc import Callable, Mapping
from typing import Any

from gridarium.core.errors import FileError, SettingError, quote, suggest, warn
from gridarium.core.files.names import as_path
from gridarium.core.files.source import Source
from gridarium.core.parts import Preset
from gridarium.core.settings.model import Settings
from gridarium.core.settings.specs import specs, takes_none

Arguments = dict[str, Any]
Presets = Mapping[str, Preset]


def name_arguments(model: type[Settings], start: Any, given: Mapping[str, Any]) -> Arguments:
    """A world's arguments by name, `start` among them. A setting that is None is left out."""
    known = specs(model)
    arguments = {
        name: value for name, value in given.items() if value is not None or name not in known
    }
    if start is None:
        return arguments
    if model.argument is None:
        raise SettingError(f"this world takes only named settings, got {quote(start)}")
    if model.argument in arguments:
        raise SettingError(f"{model.argument} is given twice")
    return arguments | {model.argument: start}


def read_files(
    model: type[Settings],
    presets: Presets,
    read: Callable[[str, object], Source],
    arguments: Arguments,
) -> Arguments:
    """The arguments, with each that names a file replaced by `read(setting, value)`."""
    sources = {}
    for name, spec in specs(model).items():
        if name not in arguments:
            continue
        value = arguments[name]
        if spec.means_a_file(value) or model._names_a_file(name, value):
            sources[name] = read(name, value)
            if spec.or_file and sources[name].content is None:
                raise SettingError(
                    f"{name} {quote(value)}: there is no such file; it must be {spec.allowed}"
                )
            _check_found(name, sources[name], presets if name == model.argument else {})
    return arguments | sources


def _check_found(setting: str, source: Source, presets: Presets) -> None:
    if source.content is not None or source.lower() in presets:
        return
    message = f"there is no file {quote(source)}"
    with_hidden_ending = f"{source}.txt"  # Editors add it, and file managers do not show it.
    if os.path.isfile(as_path(with_hidden_ending)):  # noqa: PTH113 (never raises)
        message += f", but there is {quote(with_hidden_ending)}"
    elif presets:
        message += f" and no built-in {setting} of that name; {suggest(source, presets)}"
    raise FileError(message)


def settings_from(model: type[Settings], presets: Presets, arguments: Arguments) -> Settings:
    """The settings that the arguments ask for, completed by their preset and by a fresh seed."""
    preset = preset_named(presets, arguments.get(model.argument or ""))
    if preset is None:
        _warn_of_unknown_preset(model, presets, arguments)
    from_preset = preset.settings if preset else {}
    extended = model._extended_for({**from_preset, **arguments})
    added = specs(extended).keys() - specs(model).keys()
    given = {
        name: value for name, value in arguments.items() if value is not None or name not in added
    }
    return extended(**{"seed": draw_seed(), **from_preset, **given})


def _warn_of_unknown_preset(model: type[Settings], presets: Presets, arguments: Arguments) -> None:
    """Warn if a first argument that is plain text names none of the world's presets."""
    spec = specs(model).get(model.argument or "")
    if spec is None or spec.kind != "text" or not presets:
        return
    name = arguments.get(spec.name, spec.default)
    if isinstance(name, str) and not isinstance(name, Source) and name != spec.default:
        warn(
            f"{spec.name} {quote(name)} is not a preset, so none is used; {suggest(name, presets)}"
        )


def changed_settings(settings: Settings, preset: Preset | None, changes: Arguments) -> Settings:
    """The settings after some changes. One that is changed to None is left unset, as at the start.

    It then has its preset's value or its default, unless None is itself a value that it takes.
    """
    model = type(settings)
    values = dict(settings) | changes
    from_preset = preset.settings if preset else {}
    for name, field in model.model_fields.items():
        if name in changes and changes[name] is None and not takes_none(field):
            values[name] = from_preset.get(name, specs(model)[name].default)
    return model(**values)


def preset_named(presets: Presets, name: object) -> Preset | None:
    """The preset of this name, if any. A file that happens to have such a name is not one."""
    is_file = isinstance(name, Source) and name.content is not None
    if is_file or not isinstance(name, str):
        return None
    return presets.get(name.lower())


def draw_seed() -> int:
    return secrets.randbelow(10**9)  # Short enough to read off a screen and type.
