"""`run` and `play`, whose flags come from the user's file. It is run before they are parsed."""

import inspect
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import typer

from gridarium import catalog
from gridarium.cli import console
from gridarium.cli.adding import CONTEXT, add_command, add_run_command
from gridarium.cli.flags import COUNT, EXTENSIONS, LIST, RunFlags, argument, command_for
from gridarium.cli.own_flags import OwnFlags
from gridarium.cli.play_flags import PLAY_PARAMETERS
from gridarium.cli.world_files import FORM, WorldFile, world_file_among
from gridarium.core.errors import SettingError, quote
from gridarium.core.settings.flag_names import NAMES_OF_RUN_FLAGS

if TYPE_CHECKING:
    from gridarium.core.world import World

_FILE = "_world_file"
_FILE_HELP = "A Python file with a world of your own. If it has several, name one after a colon."
_RUN_HELP = "Run a world of your own. Its settings are flags: see 'gridarium run FILE.py --help'."
_PLAY_HELP = "Open the playground, which only this computer can reach without --host or --url."


def add_run(app: typer.Typer, name: str, words: Sequence[str]) -> None:
    """`words` are those that follow the command, if it is the one that was typed."""
    file = world_file_among(words)
    file_argument = argument(_FILE, _FILE_HELP, metavar=FORM)
    if file is None:
        if words and not {"-h", "--help"} & set(words):
            raise _no_file_among(name, words)
        add_run_command(app, name, _RUN_HELP, [file_argument], lambda *_: None)
        return

    kind = file.load()
    own = OwnFlags(kind.settings_model, NAMES_OF_RUN_FLAGS)

    def action(values: dict[str, Any], flags: RunFlags) -> None:
        from gridarium.cli.starting import run_world

        _check_is_first(values.pop(_FILE), file)
        count = values.pop(COUNT.name)
        if values.pop(LIST.name):
            console.print_presets(kind.presets, flags.json)
            return
        own.point_out_clashes(vars(flags) | {COUNT.name: count})
        run_world(kind, own.settings_in(values), flags, count, file)

    parameters = [file_argument, *own.parameters, LIST, COUNT]
    add_run_command(app, name, _help(kind), parameters, action, command_for(kind.settings_model))


def add_play(app: typer.Typer, name: str, words: Sequence[str]) -> None:
    file = world_file_among(words)
    file_help = f"{_FILE_HELP} It is reloaded when it is saved, and its settings are flags."
    file_argument = argument(_FILE, file_help, default=None, metavar=FORM)
    if file is None:

        def without_a_file(**where: Any) -> None:
            if where.pop(_FILE) is not None:
                raise _no_file_among(name, words)
            play(**where)

        add_command(app, name, _PLAY_HELP, [file_argument, *PLAY_PARAMETERS], without_a_file)
        return

    kind = file.load()
    own = OwnFlags(kind.settings_model, ["help", *(each.name for each in PLAY_PARAMETERS)])

    def command(_context: typer.Context, **values: Any) -> None:
        from gridarium.cli.reloading import play_file
        from gridarium.cli.starting import with_standard_input

        _check_is_first(values.pop(_FILE), file)
        where = {each.name: values.pop(each.name) for each in PLAY_PARAMETERS}
        own.point_out_clashes(where | {"browser": False})  # That one is on unless it is given.
        given = own.settings_in(values | _context.meta[EXTENSIONS])
        given = with_standard_input(kind.settings_model, given)
        play_file(file, kind(**given), given, **where)

    parameters = [CONTEXT, file_argument, *own.parameters, *PLAY_PARAMETERS]
    add_command(app, name, _help(kind), parameters, command, command_for(kind.settings_model))


def play(browser: bool = True, **where: Any) -> None:
    """Serve the built-in worlds until Ctrl-C."""
    from gridarium.playground.launch import Playground

    Playground(None, browser=browser, **where).wait()


def _help(kind: "type[World]") -> str:
    """The first paragraph that the user has written about a world, or else about its file."""
    texts = [kind.__doc__, inspect.getmodule(kind).__doc__]
    text = next(filter(None, texts), f"Run {kind.__name__}.")
    return console.without_markup(inspect.cleandoc(text).partition("\n\n")[0])


def _check_is_first(first_argument: str, file: WorldFile) -> None:
    if first_argument != file.text:
        raise SettingError(f"{quote(file.text)} must come before {quote(first_argument)}")


def _no_file_among(command: str, words: Sequence[str]) -> SettingError:
    message = f"{command} takes a Python file, as in 'gridarium {command} model.py'"
    if words[0] in catalog.WORLDS:
        flag = " --play" if command == "play" else ""
        return SettingError(f"{message}; for a built-in world, use 'gridarium {words[0]}{flag}'")
    return SettingError(f"{message}, and {quote(words[0])} is not one")
