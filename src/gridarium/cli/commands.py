"""The commands. Making one imports its world's settings, so only those that are needed are made."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer

from gridarium import catalog
from gridarium.cli import console
from gridarium.cli.flags import (
    COUNT,
    EXTENSIONS,
    LIST,
    QUESTION_PARAMETERS,
    RUN_PARAMETERS,
    Command,
    Group,
    RunFlags,
    argument,
    command_for,
    parameters_for,
)
from gridarium.core.files.names import as_path
from gridarium.core.parsing.numbers import parse_count


def application(command: str | None = None) -> typer.Typer:
    """The program, with only this command if it is one, and otherwise with them all."""
    app = typer.Typer(
        cls=Group,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_start)
    adders: dict[str, Callable[[typer.Typer, str], None]] = {
        "play": _add_play,
        **dict.fromkeys(catalog.WORLDS, _add_world),
        **dict.fromkeys(catalog.QUESTIONS, _add_question),
        "census": _add_census,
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
        _play()


def _add_play(app: typer.Typer, name: str) -> None:
    app.command(name, cls=Command)(_play)


def _play(
    port: Annotated[
        int | None,
        typer.Option(metavar="N", help="The port to serve on. If left out, 8765 or the next free."),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="For a class: listen here (0.0.0.0 for every network), and let in whoever has "
            "the printed link.",
        ),
    ] = None,
    url: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="Behind a proxy: the address at which it publishes the playground, such as "
            "https://school.example/gridarium/.",
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(metavar=" ", help="Open it in the web browser.")] = True,
) -> None:
    """Open the playground, which only this computer can reach without --host or --url."""
    from gridarium.playground.launch import Playground

    Playground(None, port, host, url=url, browser=browser).wait()


def _add_run_command(
    app: typer.Typer,
    name: str,
    help: str,
    own: list[Parameter],
    action: Callable[[dict[str, Any], RunFlags], None],
    kind: type[Command] = Command,
) -> None:
    """Add a command that takes the parameters in `own` and the flags that all runs share."""

    def command(_context: typer.Context, **values: Any) -> None:
        own_values = {parameter.name: values.pop(parameter.name) for parameter in own}
        action(own_values | _context.meta.get(EXTENSIONS, {}), RunFlags(**values))

    context = Parameter("_context", Parameter.KEYWORD_ONLY, annotation=typer.Context)
    _add_command(app, name, help, [context, *own, *RUN_PARAMETERS], command, kind)


def _add_command(
    app: typer.Typer,
    name: str,
    help: str,
    parameters: list[Parameter],
    command: Callable[..., None],
    kind: type[Command] = Command,
) -> None:
    """Add a command whose flags are known only now. Typer reads them from its signature."""
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    app.command(name, cls=kind, help=help)(command)


def _add_world(app: typer.Typer, name: str) -> None:
    """Add the command that runs a world, with a flag for each of its settings."""

    def action(settings: dict[str, Any], flags: RunFlags) -> None:
        if settings.pop(LIST.name):
            console.print_presets(catalog.presets_of(name), flags.json)
            return

        from gridarium.cli.carrying_on import Origin
        from gridarium.cli.job import build_world, do_job, do_variations

        count = settings.pop(COUNT.name)
        if count is None:
            origin = Origin(is_seed_given=settings["seed"] is not None)
            do_job(build_world(name, settings), flags, origin)
        else:
            do_variations(build_world(name, settings), flags, count)

    model = catalog.settings_class(name)
    parameters = [*parameters_for(model), LIST, COUNT]
    _add_run_command(app, name, model.__doc__ or "", parameters, action, command_for(model))


def _add_question(app: typer.Typer, name: str) -> None:
    """Add a command that prints the answer of a world's action of the same name."""
    world, help = catalog.QUESTIONS[name]

    def command(steps: str | None, json: bool, **settings: Any) -> None:
        from gridarium.cli.job import build_world

        cap = None if steps is None else parse_count("steps", steps, 1)
        console.print_answer(build_world(world, settings).act(name, max_steps=cap), json)

    parameters = parameters_for(catalog.settings_class(world), needs_argument=True)
    _add_command(app, name, help, [*parameters, *QUESTION_PARAMETERS], command)


def _add_resume(app: typer.Typer, name: str) -> None:
    def action(values: dict[str, Any], flags: RunFlags) -> None:
        from gridarium.cli.carrying_on import Origin
        from gridarium.cli.job import do_job

        path = as_path(values["snapshot"])
        do_job(catalog.load(path), flags, Origin(snapshot=path))

    help = "Carry on from a snapshot, exactly as the unbroken run would have."
    snapshot = argument("snapshot", "A file saved with -o NAME.npz.")
    _add_run_command(app, name, help, [snapshot], action)


def _add_census(app: typer.Typer, name: str) -> None:
    from gridarium.cli.census import census

    app.command(name, cls=Command)(census)


def _add_sweep(app: typer.Typer, name: str) -> None:
    from gridarium.cli.sweep import SweepCommand, sweep

    app.command(name, cls=SweepCommand)(sweep)
