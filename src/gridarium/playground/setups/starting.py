"""Starting a new world of a known kind, from a preset or a file that the page has chosen.

A setting that neither the page nor the preset names takes any value in `_playground_settings`.
"""

from collections.abc import Mapping
from typing import Any

from gridarium.core.errors import SettingError, quote, suggest
from gridarium.core.files.source import Source
from gridarium.core.limits import Allowance
from gridarium.core.settings.arguments import preset_named
from gridarium.core.world import World, build_within
from gridarium.playground.setups.controls import control_named


def start_world(
    kind: type[World],
    source: Source | None,
    settings: Mapping[str, object],
    allowance: Allowance,
    files: Mapping[str, Source] | None = None,
) -> World:
    """A new world that starts from `source`, with settings and files that came from the page."""
    all_settings = {**playground_defaults(kind, source), **settings, **(files or {})}
    _check_are_controls(kind, source, all_settings, settings)
    return build_within(allowance, kind, source, threads=None, **all_settings)


def start_successor(
    earlier: World,
    source: Source,
    settings: Mapping[str, object],
    allowance: Allowance,
    files: Mapping[str, Source] | None = None,
) -> World:
    """Like `start_world`, for one that replaces another and keeps its lasting settings."""
    kind = type(earlier)
    lasting = dict(earlier._lasting_settings())
    for name, value in playground_defaults(kind, source).items():
        if lasting.get(name) is None:
            lasting[name] = value
    all_settings = {**lasting, **settings, **(files or {})}
    _check_are_controls(kind, source, all_settings, settings)
    return build_within(allowance, kind, source, threads=earlier.threads, **all_settings)


def playground_defaults(kind: type[World], source: Source | None = None) -> dict[str, Any]:
    """The playground's own settings for a new world, less any that its preset decides."""
    preset = preset_named(kind.presets, source)
    decided = preset.settings if preset else {}
    return {name: value for name, value in kind._playground_settings.items() if name not in decided}


def copy_for_the_playground(world: World) -> World:
    """A copy of a caller's world. If it has not begun, its unset settings are filled in."""
    twin = world.copy()
    unset = {name: world._playground_settings[name] for name in left_unset(world)}
    if unset and world.steps == 0:
        twin.configure(**unset)
    return twin


def left_unset(world: World) -> list[str]:
    """Those of a world's settings that are unset, though the playground has a value for them."""
    return [name for name in world._playground_settings if getattr(world.settings, name) is None]


def preset_source(kind: type[World], name: str) -> Source:
    """A preset's name as a `Source`, so that a file which happens to have that name is not read."""
    if name not in kind.presets:
        raise SettingError(f"there is no preset {quote(name)}; {suggest(name, kind.presets)}")
    return Source(name)


def _check_are_controls(
    kind: type[World],
    source: Source | None,
    all_settings: Mapping[str, object],
    from_the_page: Mapping[str, object],
) -> None:
    model = kind.settings_model
    model = model._extended_for({model.argument or "": source, **all_settings})
    for name, value in from_the_page.items():
        control_named(model, name, value)
