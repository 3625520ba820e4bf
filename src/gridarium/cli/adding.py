"""Adding a command whose flags are known only once its world is."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

import typer

from gridarium.cli.flags import EXTENSIONS, RUN_PARAMETERS, Command, RunFlags

CONTEXT = Parameter("_context", Parameter.KEYWORD_ONLY, annotation=typer.Context)


def add_run_command(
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

    add_command(app, name, help, [CONTEXT, *own, *RUN_PARAMETERS], command, kind)


def add_command(
    app: typer.Typer,
    name: str,
    help: str,
    parameters: list[Parameter],
    command: Callable[..., None],
    kind: type[Command] = Command,
) -> None:
    """Add a command with these parameters, which Typer reads from its signature."""
    command.__signature__ = Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    app.command(name, cls=kind, help=help)(command)
