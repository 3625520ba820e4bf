"""A *recipe*: a command line, or a Python program, that makes a tab's run again."""

import inspect
from typing import Any, NamedTuple

from gridarium import catalog
from gridarium.core.errors import SettingError, quote
from gridarium.core.files.source import Source
from gridarium.core.settings.flag_names import NAMES_OF_RUN_FLAGS
from gridarium.core.world import World, has_an_end
from gridarium.playground.runs.edits import Deed, Edit, Stroke, Tuning
from gridarium.playground.runs.record import Start
from gridarium.playground.runs.tab import Tab
from gridarium.playground.saving.shells import command_line, suits_every_shell
from gridarium.playground.saving.starts import saved_name
from gridarium.playground.setups.choices import chosen_settings


class Recipe(NamedTuple):
    text: str
    note: str
    """What the text leaves out or needs, for the page to show beside it. It may be empty."""


def recipe(tab: Tab, language: str) -> Recipe:
    """The recipe for a tab's run, up to the step on show. `language` is "command" or "python"."""
    start = tab.record.start
    done = tab.record.journal.first(tab.player.replay.edits_done)
    edits = [edit for edit in done if edit not in start.refused]
    if language == "command":
        return _as_command(start, edits, tab.world)
    if language == "python":
        return Recipe(_as_python(start, edits, tab.world), _note_on_files(start))
    raise SettingError(f"there is no language {quote(language)}; choose from command, python")


def _names_of_files(start: Start) -> list[str]:
    names = [start.snapshot_name] if start.snapshot_name else start.files.values()
    return [saved_name(name) for name in names]


def _note_on_files(start: Start) -> str:
    names = " and ".join(_names_of_files(start))
    return f'It needs {names} in the same folder: Save has that under "start".' if names else ""


def _settings_of(start: Start) -> dict[str, Any]:
    files = {setting: saved_name(file) for setting, file in start.files.items()}
    return chosen_settings(start.world) | files


def _picture_name(start: Start) -> str:
    """What to call the result, which must not take the place of a file that the run needs."""
    name = start.world.name
    is_taken = f"{name}.png" in map(str.lower, _names_of_files(start))
    return f"{name}-again.png" if is_taken else f"{name}.png"


def _needs_watching(shown: World) -> bool:
    """Whether the page says "settled", which plain steps would not find out."""
    return shown.settled and not has_an_end(shown)


def _is_built_in(world: World) -> bool:
    return world.name in catalog.WORLDS and type(world) is catalog.world_class(world.name)


# The command line


def _as_command(start: Start, edits: list[Edit], shown: World) -> Recipe:
    if not _is_built_in(shown) and _world_file(shown) is None:
        raise SettingError("a world that came from Python has no command; copy it as Python")
    words = ["gridarium", *_words_of_start(start), "--steps", str(shown.steps - start.step)]
    if _needs_watching(shown):
        words.append("--watch")
    words += ["-o", _picture_name(start)]

    notes = [_note_on_files(start)]
    if edits:
        notes.append(
            "Hand edits, and settings changed during the run, are left out: this is the run as "
            'it began. "Copy as Python" has them all.'
        )
    if not suits_every_shell(words):
        notes.append("It is quoted for sh, and would need other quotes on Windows.")
    return Recipe(command_line(words), " ".join(notes).strip())


def _world_file(world: World) -> str | None:
    """The FILE.py:Class that names a world, if the command line loaded it from one."""
    path = _path_of_world_file(type(world))
    return _as_argument(f"{path}:{type(world).__name__}") if path else None


def _path_of_world_file(kind: type[World]) -> str | None:
    return getattr(inspect.getmodule(kind), "__world_file__", None)


def _words_of_start(start: Start) -> list[str]:
    file = _world_file(start.world)
    if start.snapshot_name:
        words = ["resume", _as_argument(saved_name(start.snapshot_name))]
        return [*words, "--world", file] if file else words
    settings = _settings_of(start)
    words = ["run", file] if file else [start.world.name]
    if start.world.settings.argument in settings:
        words.append(_as_argument(settings.pop(start.world.settings.argument)))
    for name, value in settings.items():
        flag = name.rstrip("_").replace("_", "-")
        if file and name in NAMES_OF_RUN_FLAGS:
            flag = f"set-{flag}"
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}", _as_argument(value) if name in start.files else str(value)]
    return words


def _as_argument(name: str) -> str:
    return f"./{name}" if name.startswith("-") else name  # It must not be taken for a flag.


# Python


def _as_python(start: Start, edits: list[Edit], shown: World) -> str:
    lines = [*_opening_lines(start)]
    step = start.step
    for edit in edits:
        if edit.step > step:
            lines.append(f"world.step({edit.step - step})")
            step = edit.step
        lines.append(_as_call(edit))
    can_watch = type(shown).step is World.step  # A user's own `step` may lack that argument.
    watching = ", watch=True" if can_watch and _needs_watching(shown) else ""
    lines.append(f"world.step({shown.steps - step}{watching})")
    lines.append(f"world.save({_picture_name(start)!r})")
    return "\n".join(lines)


def _opening_lines(start: Start) -> list[str]:
    """The imports, and the line that makes `world`."""
    kind = type(start.world)
    is_built_in = _is_built_in(start.world)
    lines = ["import gridarium as ga"] if is_built_in or not start.is_plain else []
    if kind.__module__ == "__main__":
        lines.append(f"# Below the class {kind.__name__}:")
    elif path := _path_of_world_file(kind):  # It may lie in a folder that Python does not search.
        lines = ["import runpy", *lines, ""]
        lines.append(f"{kind.__name__} = runpy.run_path({path!r})[{kind.__name__!r}]")
    elif not is_built_in:
        lines.append(f"from {kind.__module__} import {kind.__name__}")

    if start.snapshot_name:
        own_class = "" if is_built_in else f", world={kind.__name__}"
        call = f"ga.load({saved_name(start.snapshot_name)!r}{own_class})"
    else:
        settings = _settings_of(start)
        argument = start.world.settings.argument
        positional = [settings.pop(argument)] if argument in settings else []
        call = _call(f"ga.{kind.__name__}" if is_built_in else kind.__name__, positional, settings)
    return [*lines, "", f"world = {call}"]


def _as_call(edit: Edit) -> str:
    match edit:
        case Stroke():
            keywords: dict[str, Any] = {}
            if edit.end != edit.start:
                keywords["to"] = edit.end
            if edit.radius:
                keywords["radius"] = edit.radius
            return _call("world.paint", [edit.tool, *edit.start], keywords)
        case Deed():
            return _call("world.act", [edit.action], edit.arguments)
        case Tuning():
            return _call("world.configure", [], {edit.setting: edit.value})


def _call(function: str, positional: list[Any], keywords: dict[str, Any]) -> str:
    arguments = [_literal(value) for value in positional]
    if all(name.isidentifier() for name in keywords):
        arguments += [f"{name}={_literal(value)}" for name, value in keywords.items()]
    else:  # A link can name anything, and that must not become code.
        arguments.append(f"**{keywords!r}")
    return f"{function}({', '.join(arguments)})"


def _literal(value: object) -> str:
    return repr(str(value) if isinstance(value, Source) else value)
