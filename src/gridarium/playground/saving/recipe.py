"""A *recipe*: a command line, or a few lines of Python, that makes a tab's run again."""

import shlex
from typing import Any, NamedTuple

from gridarium import catalog
from gridarium.core.errors import SettingError, quote
from gridarium.core.files.source import Source
from gridarium.core.world import World
from gridarium.playground.runs.tab import Tab
from gridarium.playground.setups.choices import chosen_settings


class Recipe(NamedTuple):
    text: str
    note: str
    """What the text leaves out or needs, for the page to show beside it. It may be empty."""


def recipe(tab: Tab, language: str) -> Recipe:
    """The recipe for a tab's run, up to the step on show. `language` is "command" or "python"."""
    settings = chosen_settings(tab.world)
    if language == "command":
        text = _as_command(tab.world, settings)
    elif language == "python":
        text = _as_python(tab.world, settings)
    else:
        raise SettingError(f"there is no language {quote(language)}; choose from command, python")
    return Recipe(text, _note_on(tab, settings))


def _note_on(tab: Tab, settings: dict[str, Any]) -> str:
    sentences = []
    if tab.is_edited:
        sentences.append("Hand edits, and any other changes during the run, are left out.")
    if any(_is_a_file(value) for value in settings.values()):
        sentences.append("It needs the file that it names, which Save offers, in the same folder.")
    if sentences:
        sentences.append("A snapshot holds everything.")
    return " ".join(sentences)


def _is_a_file(value: object) -> bool:
    return isinstance(value, Source) and value.content is not None


def _is_built_in(world: World) -> bool:
    return world.name in catalog.WORLDS and type(world) is catalog.world_class(world.name)


def _as_command(world: World, settings: dict[str, Any]) -> str:
    if not _is_built_in(world):
        raise SettingError("a world of your own has no command; copy it as Python")
    words = ["gridarium", world.name]
    argument = world.settings.argument
    if argument in settings:
        words.append(_as_word(settings[argument]))
    for name, value in settings.items():
        if name != argument:
            words += _as_flag(name, value)
    words += ["--steps", str(world.steps), "-o", f"{world.name}.png"]
    return shlex.join(words)


def _as_flag(name: str, value: object) -> list[str]:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    return [f"--{flag}", _as_word(value)]


def _as_word(value: object) -> str:
    if isinstance(value, Source) and value.startswith("-"):
        return f"./{value}"  # Otherwise the file's name would be taken for a flag.
    return str(value)


def _as_python(world: World, settings: dict[str, Any]) -> str:
    kind = type(world).__name__
    module = type(world).__module__
    if _is_built_in(world):
        heading = "import gridarium as ga"
        kind = f"ga.{kind}"
    elif module == "__main__":
        heading = f"# Below the class {kind}:"
    else:
        heading = f"from {module} import {kind}"

    picture = f"{world.name}.png"
    lines = [
        heading,
        "",
        f"world = {kind}({_python_arguments(world, settings)})",
        f"world.step({world.steps})",
        f"world.save({picture!r})",
    ]
    return "\n".join(lines)


def _python_arguments(world: World, settings: dict[str, Any]) -> str:
    positional = []
    keywords = []
    for name, value in settings.items():
        literal = repr(str(value)) if isinstance(value, str) else repr(value)
        if name == world.settings.argument:
            positional.append(literal)
        else:
            keywords.append(f"{name}={literal}")
    return ", ".join(positional + keywords)
