"""The commands, and what each kind of ending does to the exit code."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Sequence
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer

from gridarium import catalog
from gridarium.cli import console
from gridarium.cli.flags import (
    COUNT,
    LIST,
    QUESTION_PARAMETERS,
    RUN_PARAMETERS,
    Command,
    Group,
    RunFlags,
    argument,
    parameters_for,
)
from gridarium.cli.sweep import SweepCommand, sweep
from gridarium.core import interrupts
from gridarium.core.errors import GridariumError, NoResultError
from gridarium.core.parsing.numbers import parse_count

_NO_RESULT = 1
_BAD_INPUT = 2
_KILLED_BY_SIGNAL = 128  # As in a shell, the signal's number is added to this.
_MOST_DIGITS = 20_000  # Python refuses to print a population of more than 4,300 unless told.

app = typer.Typer(
    cls=Group,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(invoke_without_command=True)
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


@app.command("play", cls=Command)
def _play(
    port: Annotated[
        int | None,
        typer.Option(metavar="N", help="The port to serve on. If left out, 8765 or any free one."),
    ] = None,
    host: Annotated[
        str | None,
        typer.Option(
            metavar="ADDRESS",
            help="For a class: listen here (0.0.0.0 for every network), and let in whoever has "
            "the printed link.",
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(metavar=" ", help="Open it in the web browser.")] = True,
) -> None:
    """Open the playground, which only this computer can reach unless --host is given."""
    from gridarium.playground.launch import Playground

    Playground(None, port, host, browser=browser).wait()


def _add_run_command(
    name: str, help: str, own: list[Parameter], action: Callable[[dict[str, Any], RunFlags], None]
) -> None:
    """Add a command that takes the parameters in `own` and the flags that all runs share."""

    def command(**values: Any) -> None:
        own_values = {parameter.name: values.pop(parameter.name) for parameter in own}
        action(own_values, RunFlags(**values))

    _add_command(name, help, [*own, *RUN_PARAMETERS], command)


def _add_command(
    name: str, help: str, parameters: list[Parameter], command: Callable[..., None]
) -> None:
    """Add a command whose flags are known only now. Typer reads them from its signature."""
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    app.command(name, cls=Command, help=help)(command)


def _add_world(name: str) -> None:
    """Add the command that runs a world, with a flag for each of its settings."""

    def action(settings: dict[str, Any], flags: RunFlags) -> None:
        if settings.pop(LIST.name):
            console.print_presets(catalog.presets_of(name), flags.json)
            return

        from gridarium.cli.job import build_world, do_job, do_variations

        count = settings.pop(COUNT.name)
        if count is None:
            do_job(build_world(name, settings), flags)
        else:
            do_variations(build_world(name, settings), flags, count)

    model = catalog.settings_class(name)
    _add_run_command(name, model.__doc__ or "", [*parameters_for(model), LIST, COUNT], action)


def _add_question(name: str, world: str, help: str) -> None:
    """Add a command that prints the answer of a world's action of the same name."""

    def command(steps: str | None, json: bool, **settings: Any) -> None:
        from gridarium.cli.job import build_world

        cap = None if steps is None else parse_count("steps", steps, 1)
        console.print_answer(build_world(world, settings).act(name, max_steps=cap), json)

    parameters = parameters_for(catalog.settings_class(world), needs_argument=True)
    _add_command(name, help, [*parameters, *QUESTION_PARAMETERS], command)


def _resume(values: dict[str, Any], flags: RunFlags) -> None:
    from gridarium.cli.job import do_job

    do_job(catalog.load(values["snapshot"]), flags, is_resumed=True)


for _name in catalog.WORLDS:
    _add_world(_name)
for _name, (_world, _help) in catalog.QUESTIONS.items():
    _add_question(_name, _world, _help)
_add_run_command(
    "resume",
    "Carry on from a snapshot, exactly as the unbroken run would have.",
    [argument("snapshot", "A file saved with -o NAME.npz.")],
    _resume,
)
app.command("sweep", cls=SweepCommand)(sweep)


def exit_code(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code. Typer turns Ctrl-C into 130."""
    try:
        with console.library_notes():
            return int(app(arguments, prog_name="gridarium", standalone_mode=False) or 0)
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "gridarium"
        console.say(f"error: {error.format_message().rstrip('.')}; see '{command} --help'")
    except NoResultError as error:
        console.say(error)
        return _NO_RESULT
    except GridariumError as error:
        console.say(f"error: {error}")
    except MemoryError:
        console.say("error: this computer has too little memory for that; try a smaller size")
    return _BAD_INPUT


def main() -> None:
    """Be the `gridarium` program: set up this process for one command, run it, and exit."""
    # Nothing here does linear algebra, and NumPy starts sooner without a pool of threads for it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing Numba makes a great many objects that live to the end. Searching them for garbage,
    # again and again and once more on the way out, takes a quarter of a short run.
    gc.set_threshold(200_000)
    sys.set_int_max_str_digits(_MOST_DIGITS)
    console.print_any_text()
    received = _stop_gently_on("SIGTERM", "SIGHUP")
    code = exit_code()
    gc.freeze()
    sys.exit((_KILLED_BY_SIGNAL + received[0]) if received else code)


def _stop_gently_on(*names: str) -> list[int]:
    """Treat these signals as Ctrl-C, and note them in the list that is returned."""
    received: list[int] = []

    def stop(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:  # `timeout` and a closing terminal each send theirs twice.
            interrupts.interrupt()

    for name in names:
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) is signal.SIG_DFL:
            signal.signal(number, stop)
    return received
