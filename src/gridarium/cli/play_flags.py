"""The flags of `play`, which it takes with a file of the user's or without one."""

from inspect import Parameter, signature
from typing import Annotated

import typer


def _play_flags(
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
    """The flags that say where the playground is served."""


PLAY_PARAMETERS = [
    parameter.replace(kind=Parameter.KEYWORD_ONLY)
    for parameter in signature(_play_flags).parameters.values()
]
