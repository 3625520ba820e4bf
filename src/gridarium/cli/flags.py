"""Flags: those that every run takes, and those made from a world's settings.

Values arrive as text and are checked by the library, so an error reads the same here as in Python.
"""

from dataclasses import dataclass
from inspect import Parameter, signature
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from gridarium.cli.console import without_markup
from gridarium.core.settings.model import Settings
from gridarium.core.settings.specs import Spec, specs

JOBS_HELP = "Processes on this computer. Default: one for each core, if the memory allows."
SCHEDULER_HELP = "Run on Dask instead, like tcp://HOST:8786."
EXTENSIONS = "extensions"

_METAVARS = {"int": "N", "float": "X", "size": "WxH", "file": "FILE", "text": "TEXT"}


class _PlainHelp:
    """A mixin that keeps Typer from printing <bool> beside --help."""

    def get_help_option(self, context: Any) -> Any:
        flag = super().get_help_option(context)  # type: ignore[misc]
        flag.metavar = " "
        return flag


class Command(_PlainHelp, TyperCommand):
    """One of our commands, such as `gridarium life`."""


class Group(_PlainHelp, TyperGroup):
    """The `gridarium` program, which holds the commands."""


def option(panel: str, metavar: str | None, help: str, *names: str) -> Any:
    """A flag, listed under `panel` in the help. `metavar` names its value; a switch has none."""
    return typer.Option(
        *names, metavar=metavar or " ", help=help, rich_help_panel=panel, show_default=False
    )


@dataclass(frozen=True)
class RunFlags:
    """The flags that every run takes, whichever its world."""

    steps: Annotated[
        str | None,
        option(
            "Run",
            "N",
            "Take this many more steps: 1000, 1e6 or 2^40. If left out, a built-in start runs "
            "for its own length, and a file is only converted; wfc runs to the end.",
        ),
    ] = None
    until_settled: Annotated[
        bool,
        option(
            "Run",
            None,
            "Stop once nothing new can happen. --steps is then the cap, 100,000 if left out.",
            "--until-settled",
        ),
    ] = False
    watch: Annotated[
        bool,
        option(
            "Run",
            None,
            "Take every step, but look on the way for whether it settles, as the playground does.",
            "--watch",
        ),
    ] = False
    checkpoint: Annotated[
        str | None,
        option(
            "Run",
            "FILE.npz",
            "Save a snapshot twice a minute. After a kill, the same command carries on from it.",
        ),
    ] = None
    threads: Annotated[
        str | None, option("Run", "N", "Threads to use. If left out, as many as pay.")
    ] = None
    play: Annotated[
        bool, option("Run", None, "Open this set-up in the playground instead.", "--play")
    ] = False
    output: Annotated[
        list[str] | None,
        option(
            "Output",
            "FILE",
            "Write a file; may be repeated. .png the last picture, .gif .mp4 .webm the run, "
            ".csv its stats, .npy the cells, .npz a snapshot, or a format of the world's own. "
            "For Life, - prints RLE.",
            "--output",
            "-o",
        ),
    ] = None
    plot: Annotated[
        str | None, option("Output", "FILE", "Write a chart of the stats: .png, .svg or .pdf.")
    ] = None
    x: Annotated[
        str | None,
        option("Output", "STAT", "Chart against this stat, and not the step: a phase plot.", "--x"),
    ] = None
    y: Annotated[
        list[str] | None, option("Output", "STAT", "Chart only this stat; may be repeated.", "--y")
    ] = None
    compare: Annotated[
        str | None,
        option("Output", "FILE.csv", "Draw an earlier run's table faintly in the chart."),
    ] = None
    every: Annotated[
        str | None, option("Output", "N", "Keep every Nth step in tables and animations.")
    ] = None
    json: Annotated[
        bool, option("Output", None, "Print the summary as one JSON object.", "--json")
    ] = False
    scale: Annotated[str | None, option("Pictures", "N", "Pixels per cell.")] = None
    view: Annotated[
        str | None,
        option("Pictures", "X,Y,W,H", "Show only these cells: the top left, a width and a height."),
    ] = None
    grid: Annotated[
        bool | None,
        option(
            "Pictures",
            None,
            "Draw lines between the cells. If left out, a close view, follow or loop has them.",
            "--grid/--no-grid",
        ),
    ] = None
    caption: Annotated[
        bool, option("Pictures", None, "Write the step below the picture.", "--caption")
    ] = False
    fps: Annotated[str | None, option("Pictures", "N", "Frames a second in animations.")] = None
    follow: Annotated[
        bool, option("Pictures", None, "Keep a spaceship still in an animation.", "--follow")
    ] = False
    loop: Annotated[
        bool,
        option(
            "Pictures",
            None,
            "Animate exactly one period, so that it loops without a seam. Any --steps come first.",
            "--loop",
        ),
    ] = False


RUN_PARAMETERS = [
    parameter.replace(kind=Parameter.KEYWORD_ONLY)
    for parameter in signature(RunFlags).parameters.values()
]


_COUNT_HELP = (
    "Make this many runs from consecutive seeds, in numbered files, with a JSON line each."
)


def _switch(name: str, panel: str, help: str) -> Parameter:
    annotation = Annotated[bool, option(panel, None, help, f"--{name}")]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=False, annotation=annotation)


def _valued(name: str, panel: str, metavar: str, help: str) -> Parameter:
    annotation = Annotated[str | None, option(panel, metavar, help)]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


COUNT = _valued("count", "Run", "K", _COUNT_HELP)
LIST = _switch("list", "Settings", "List the built-in names, and exit.")
WORLD = _valued(
    "world", "Run", "FILE.py", "The file that defines it, if it is a world of your own."
)
# A *question* is a command such as `identify`, which prints the answer of a world's action.
QUESTION_PARAMETERS = [
    _valued("steps", "Run", "N", "Follow it for at most this many steps; 100,000 if left out."),
    _switch("json", "Output", "Print the answer as one JSON object."),
]


def argument(
    name: str, help: str, default: Any = Parameter.empty, several: bool = False, metavar: str = ""
) -> Parameter:
    """A positional argument, which is required unless it has a default."""
    info = typer.Argument(metavar=metavar or name.upper(), help=help, show_default=False)
    annotation: Any = Annotated[list[str] | None, info] if several else Annotated[str | None, info]
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def parameters_for(model: type[Settings], needs_argument: bool = False) -> list[Parameter]:
    """A parameter for each of a world's settings, from which Typer makes its flag.

    Each defaults to None, which leaves the choice to the preset or to the setting's own default.
    """
    parameters = []
    for spec in specs(model).values():
        if spec.name == model.argument:
            default = Parameter.empty if needs_argument else None
            parameters.append(argument(spec.name, help_for(spec), default, spec.several))
        else:
            parameters.append(flag_for(spec))
    return parameters


def flag_for(spec: Spec) -> Parameter:
    word = spec.name.rstrip("_").replace("_", "-")  # Python has no name `lambda`, only `lambda_`.
    has_short_form = len(word) == 1 and word not in ("h", "o")  # Those are --help and --output.
    names = [f"--{word}", f"-{word}"] if has_short_form else [f"--{word}"]
    annotation: Any
    if spec.kind == "bool":
        info = option("Settings", None, help_for(spec), f"--{word}/--no-{word}")
        annotation = Annotated[bool | None, info]
    else:
        metavar = "|".join(spec.choices) or _METAVARS[spec.kind]
        if spec.items:
            metavar = "A,B,..."
        if spec.or_file:
            metavar += "|FILE"
        info = option("Settings", metavar, help_for(spec), *names)
        annotation = Annotated[str | None, info]
        if spec.several:
            annotation = Annotated[list[str] | None, info]
    return Parameter(spec.name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def as_settings(model: type[Settings], values: dict[str, Any]) -> dict[str, Any]:
    """What the parameters of `parameters_for` were given, in the form that a world takes."""
    lists = [spec for spec in specs(model).values() if spec.several]
    return values | {spec.name: as_one_value(spec, values[spec.name] or []) for spec in lists}


def as_one_value(spec: Spec, texts: list[str]) -> str | list[str] | None:
    """All that a setting was given. Files stay apart, since their names may have commas."""
    if not texts:
        return None
    if spec.kind == "file" and len(texts) > 1:
        return texts
    return ",".join(texts)


def help_for(spec: Spec) -> str:
    notes = [spec.help]
    if spec.kind == "file":
        notes.append("Use - for standard input.")
    elif spec.several:
        notes.append("May be repeated.")
    if isinstance(spec.default, bool):
        notes.append(f"Default: {'on' if spec.default else 'off'}.")
    elif spec.default is not None:
        notes.append(f"Default: {spec.as_typed(spec.default)}.")
    return without_markup(" ".join(notes))


def command_for(model: type[Settings]) -> type[Command]:
    """The class of a world's command, which also takes the flags that a file may bring with it.

    Those cannot be known until the file is read, so they are set aside, in `context.meta`.
    """

    class WorldCommand(Command):
        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            own_flags = {flag for each in self.params for flag in each.opts + each.secondary_opts}
            ctx.meta[EXTENSIONS], rest = _without_extensions(model, args, own_flags)
            return super().parse_args(ctx, rest)

    return WorldCommand


def _without_extensions(
    model: type[Settings], words: list[str], own_flags: set[str]
) -> tuple[dict[str, Any], list[str]]:
    """The values of flags such as `--wolf-speed 3`, by their settings, and the other words."""
    extensions: dict[str, Any] = {}
    rest = []
    remaining = iter(words)
    for word in remaining:
        flag, has_value, value = word.partition("=")
        name = flag.removeprefix("--").replace("-", "_")
        is_unknown_flag = flag.startswith("--") and flag not in own_flags
        kind = model._kind_of_extension(name) if is_unknown_flag else None
        if kind is None:
            rest.append(word)
        elif kind == "bool" and not has_value:
            extensions[name.removeprefix("no_")] = not name.startswith("no_")
        else:
            extensions[name] = value if has_value else next(remaining, "")
    return extensions, rest
