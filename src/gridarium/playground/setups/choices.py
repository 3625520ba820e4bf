"""Reading a set-up back from a world: what the user chose, for a link or a recipe to repeat."""

from typing import Any

from gridarium.core.settings.specs import specs
from gridarium.core.world import World


def preset_name(world: World) -> str | None:
    """The name of the preset that a world started from, if it started from one."""
    for name, preset in world.presets.items():
        if preset is world.preset:
            return name
    return None


def chosen_settings(world: World) -> dict[str, Any]:
    """A world's settings that differ from its preset's, or else from their defaults."""
    preset_settings = world.preset.settings if world.preset else {}
    chosen = {}
    for name, spec in specs(type(world.settings)).items():
        value = getattr(world.settings, name)
        usual = preset_settings.get(name, spec.default)
        is_idle = value == "" and usual is None  # It switches off what was never on.
        if value is not None and value != usual and not is_idle:
            chosen[name] = spec.as_typed(value)
    return chosen
