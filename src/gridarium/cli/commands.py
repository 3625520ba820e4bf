"""The commands. Making one imports its world's settings, so only those that are needed are made."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any

import typer

from gridarium import catalog
from gridarium.cli import console
from gridarium.cli.adding import add_command, add_run_command
from gridarium.cli.flags import (
    COUNT,
    LIST,
    QUESTION_PARAMETERS,
    WORLD,
    Command,
    Group,
    RunFlags,
    argument,
    as_settings,
    command_for,
    parameters_for,
)
from gridarium.cli.own_commands import add_play, add_run, play
from gridarium.cli.world_files import WorldFile
from gridarium.core.files.names import as_path
from gridarium.core.parsing.numbers import parse_count


def application(command: str | None = None, words: Sequence[str] = ()) -> typer.Typer:
    """The program, with only this command if it is one, and otherwise with them all.

    `words` are those that follow the command. They may name a file that has flags of its own.
    """
    app = typer.Typer(
        cls=Group,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_start)
    adders: dict[str, Callable[[typer.Typer, str], None]] = {
        "play": partial(add_play, words=words if command == "play" else ()),
        **dict.fromkeys(catalog.WORLDS, _add_world),
        **dict.fromkeys(catalog.QUESTIONS, _add_question),
        "census": _add_census,
        "run": partial(add_run, words=words if command == "run" else ()),
        "resume": _add_resume,
        "sweep": _add_sweep,
    }
    for name, add in adders.items():
        if name == command or command not in adders:
            add(app, name)
    return app


def _start(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", metavar=" ", help="Print the version and exit.")
    ] = False,
) -> None:
    """Grid worlds to run, record and play with. With no command, open the playground."""
    if version:
        from importlib import metadata

        print(f"gridarium {metadata.version('gridarium')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        play()


def _add_world(app: typer.Typer, name: str) -> None:
    """Add the command that runs a world, with a flag for each of its settings."""

    def action(settings: dict[str, Any], flags: RunFlags) -> None:
        if settings.pop(LIST.name):
            console.print_presets(catalog.presets_of(name), flags.json)
            return

        from gridarium.cli.starting import run_world

        count = settings.pop(COUNT.name)
        run_world(catalog.world_class(name), as_settings(model, settings), flags, count)

    model = catalog.settings_class(name)
    parameters = [*parameters_for(model), LIST, COUNT]
    add_run_command(app, name, model.__doc__ or "", parameters, action, command_for(model))


def _add_question(app: typer.Typer, name: str) -> None:
    """Add a command that prints the answer of a world's action of the same name."""
    world, help = catalog.QUESTIONS[name]

    def command(steps: str | None, json: bool, **settings: Any) -> None:
        from gridarium.cli.starting import build_world

        cap = None if steps is None else parse_count("steps", steps, 1)
        console.print_answer(build_world(world, settings).act(name, max_steps=cap), json)

    parameters = parameters_for(catalog.settings_class(world), needs_argument=True)
    add_command(app, name, help, [*parameters, *QUESTION_PARAMETERS], command)


def _add_resume(app: typer.Typer, name: str) -> None:
    def action(values: dict[str, Any], flags: RunFlags) -> None:
        from gridarium.cli.starting import resume

        file = None if values["world"] is None else WorldFile(values["world"])
        resume(as_path(values["snapshot"]), flags, file)

    help = "Carry on from a snapshot, exactly as the unbroken run would have."
    snapshot = argument("snapshot", "A file saved with -o NAME.npz, or with --checkpoint.")
    add_run_command(app, name, help, [snapshot, WORLD], action)


def _add_census(app: typer.Typer, name: str) -> None:
    from gridarium.cli.census import census

    app.command(name, cls=Command)(census)


def _add_sweep(app: typer.Typer, name: str) -> None:
    from gridarium.cli.sweep import SweepCommand, sweep

    app.command(name, cls=SweepCommand)(sweep)
