"""Starting a new world of a known kind, from a preset or a file that the page has chosen."""

from collections.abc import Mapping

from gridarium.core.errors import SettingError, quote, suggest
from gridarium.core.files.source import Source
from gridarium.core.limits import Allowance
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
    _check_are_controls(kind, settings)
    all_settings = {**settings, **(files or {})}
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
    _check_are_controls(kind, settings)
    all_settings = {**earlier._lasting_settings(), **settings, **(files or {})}
    return build_within(allowance, kind, source, threads=earlier.threads, **all_settings)


def preset_source(kind: type[World], name: str) -> Source:
    """A preset's name as a `Source`, so that a file which happens to have that name is not read."""
    if name not in kind.presets:
        raise SettingError(f"there is no preset {quote(name)}; {suggest(name, kind.presets)}")
    return Source(name)


def _check_are_controls(kind: type[World], settings: Mapping[str, object]) -> None:
    for name, value in settings.items():
        control_named(kind.settings_model, name, value)
