"""A tab's set-up as a command or as Python, which make the same run again."""

import shlex
from typing import Any

from gridarium import catalog
from gridarium.core.errors import SettingError, quote
from gridarium.core.files.source import Source
from gridarium.core.parsing.numbers import as_typed
from gridarium.core.settings.specs import specs
from gridarium.core.world import World
from gridarium.playground.runs.tab import Tab


def preset_name(world: World) -> str | None:
    return next((name for name, one in world.presets.items() if one is world.preset), None)


def chosen_settings(world: World) -> dict[str, Any]:
    """Those that differ from what its preset, or else their defaults, would give."""
    of_the_preset = world.preset.settings if world.preset else {}
    return {
        name: as_typed(value) if spec.kind == "size" else value
        for name, spec in specs(type(world.settings)).items()
        if (value := getattr(world.settings, name))
        not in (None, of_the_preset.get(name, spec.default))
    }


def recipe(tab: Tab, language: str) -> dict[str, Any]:
    world = tab.world
    if language not in ("command", "python"):
        raise SettingError(f"there is no language {quote(language)}; choose from command, python")
    is_built_in = world.name in catalog.WORLDS and type(world) is catalog.world_class(world.name)
    if language == "command" and not is_built_in:
        raise SettingError("a world of your own has no command; copy it as Python")
    settings = chosen_settings(world)
    notes = ["Hand edits, and any other changes during the run, are left out."] * tab.is_edited
    if any(isinstance(value, Source) and value.content is not None for value in settings.values()):
        notes.append("It needs the file that it names, which Save offers, in the same folder.")
    if notes:
        notes.append("A snapshot holds everything.")
    lines = (
        _command(world, settings)
        if language == "command"
        else _python(world, settings, is_built_in)
    )
    note = " ".join(notes)
    return {"type": "recipe", "text": "\n".join(lines), "note": note}


def _command(world: World, settings: dict[str, Any]) -> list[str]:
    words = ["gridarium", world.name]
    for name, value in settings.items():
        flag = name.replace("_", "-")
        if isinstance(value, Source) and value.startswith("-"):
            value = f"./{value}"
        if name == world.settings.argument:
            words.insert(2, str(value))
        elif isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}", str(value)]
    return [shlex.join([*words, "--steps", str(world.steps), "-o", f"{world.name}.png"])]


def _python(world: World, settings: dict[str, Any], is_built_in: bool) -> list[str]:
    plain = {name: str(item) if isinstance(item, str) else item for name, item in settings.items()}
    first = [repr(plain.pop(name))] if (name := world.settings.argument or "") in plain else []
    arguments = ", ".join([*first, *(f"{name}={value!r}" for name, value in plain.items())])
    module, kind = type(world).__module__, type(world).__name__
    heading = (
        f"# Below the class {kind}:" if module == "__main__" else f"from {module} import {kind}"
    )
    return [
        "import gridarium as ga" if is_built_in else heading,
        "",
        f"world = {'ga.' * is_built_in}{kind}({arguments})",
        f"world.step({world.steps})",
        f"world.save({f'{world.name}.png'!r})",
    ]
