"""The `sweep` command: its flags, and what it prints. The work is done in `experiments`."""

from typing import Annotated, Any

import typer

from gridarium import catalog
from gridarium.cli import console
from gridarium.cli.flags import JOBS_HELP, SCHEDULER_HELP, Command, as_one_value, option
from gridarium.cli.world_files import WorldFile, is_world_file, world_file_among
from gridarium.core.errors import NoResultError, SettingError, quote
from gridarium.core.settings.arguments import name_arguments
from gridarium.core.settings.model import Settings
from gridarium.core.settings.specs import Spec, specs

_WORLD_HELP = f"{', '.join(catalog.WORLDS)}, or a world of your own as FILE.py or FILE.py:Class."
_VARY_HELP = (
    "A setting and its values; may be repeated. density=0.1,0.2,0.5 is a list, and "
    "density=0.1:0.9:0.2 a range with both its ends. For a setting that is itself a list, such as "
    "amounts, give one --vary for each value."
)
_TABLE_HELP = (
    "The table, as .csv. Rows are added as they finish, and the same command carries on after an "
    "interruption. If left out, it is printed at the end."
)
_X_HELP = "What runs along the chart's foot: a stat, for a phase plot, or a varied setting."
_Y_HELP = "What the chart shows. With --every or --x, it may be repeated."
_EVERY_HELP = "Also write a row for every Nth step of each run, and chart the runs' course."
_STEPS_HELP = "Steps for each run; with --until-settled, the cap. If left out, as for one run."


class SweepCommand(Command):
    """A command that answers a world's own flag, such as --foxes, with the way to give it here.

    The flag of a list, such as --amounts, is taken as it is, because `--set amounts=exit=1` is hard
    to read.
    """

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, list(args))  # It empties the list that it is given.
        except typer.TyperException as error:
            flag = getattr(error, "option_name", "")
            name = flag.lstrip("-").removeprefix("no-").replace("-", "_")
            spec = _setting_of_any_world(name, args)
            if spec is None or name == "size":  # A sweep does have --size.
                raise
        rewritten = _with_flag_as_set(args, spec.name) if spec.several else args
        if rewritten == args:
            raise SettingError(
                f"a sweep has no {flag}; use --set {name}=VALUE or --vary {name}=VALUES"
            )
        return self.parse_args(ctx, rewritten)


def _setting_of_any_world(name: str, words: list[str]) -> Spec | None:
    if file := world_file_among(words):
        return specs(file.load().settings_model).get(name)
    for world in catalog.WORLDS:
        if spec := specs(catalog.settings_class(world)).get(name):
            return spec
    return None


def _with_flag_as_set(words: list[str], name: str) -> list[str]:
    """A command's words, with each `--NAME VALUE` or `--NAME=VALUE` written as a --set."""
    rewritten = []
    remaining = iter(words)
    for word in remaining:
        flag, has_value, value = word.partition("=")
        if flag == f"--{name.replace('_', '-')}":
            rewritten += ["--set", f"{name}={value if has_value else next(remaining, '')}"]
        else:
            rewritten.append(word)
    return rewritten


def sweep(
    world: Annotated[str, typer.Argument(metavar="WORLD", help=_WORLD_HELP)],
    start: Annotated[
        list[str] | None,
        typer.Argument(metavar="START", help="A file or a built-in name to start from."),
    ] = None,
    vary: Annotated[list[str] | None, option("Runs", "NAME=VALUES", _VARY_HELP)] = None,
    fixed: Annotated[
        list[str] | None,
        option("Runs", "NAME=VALUE", "A setting for every run; may be repeated.", "--set"),
    ] = None,
    size: Annotated[str | None, option("Runs", "WxH", "Short for --set size=WxH.")] = None,
    seeds: Annotated[
        str | None, option("Runs", "K", "Run each combination with seeds 0 to K - 1. Default: 1.")
    ] = None,
    steps: Annotated[str | None, option("Runs", "N", _STEPS_HELP)] = None,
    until_settled: Annotated[
        bool, option("Runs", None, "Stop each run once it has settled.", "--until-settled")
    ] = False,
    output: Annotated[str | None, option("Output", "FILE", _TABLE_HELP, "--output", "-o")] = None,
    every: Annotated[str | None, option("Output", "N", _EVERY_HELP)] = None,
    plot: Annotated[str | None, option("Output", "FILE", "A chart: .png, .svg or .pdf.")] = None,
    x: Annotated[str | None, option("Output", "COLUMN", _X_HELP, "--x")] = None,
    y: Annotated[list[str] | None, option("Output", "COLUMN", _Y_HELP, "--y")] = None,
    json: Annotated[
        bool, option("Output", None, "With -o, print the counts of runs as JSON.", "--json")
    ] = False,
    jobs: Annotated[str | None, option("Workers", "N", JOBS_HELP)] = None,
    scheduler: Annotated[str | None, option("Workers", "ADDRESS", SCHEDULER_HELP)] = None,
) -> None:
    """Run a world many times, over settings and seeds, into one table and a chart."""
    # These bring in NumPy and more, which --help should not wait for.
    from gridarium.cli.job import count_in
    from gridarium.cli.starting import with_standard_input
    from gridarium.experiments.design.design import Design
    from gridarium.experiments.sweeping import Sweep, failure_note, table_path

    if json and not output:
        raise SettingError("--json would be mixed with the table; give that a file with -o")
    fixed = list(fixed or [])
    if size:
        fixed.append(f"size={size}")
    kind = WorldFile(world).load() if is_world_file(world) else catalog.world_class(world)
    model = kind.settings_model
    settings = name_arguments(model, _start_of(model, start or []), _fixed_settings(model, fixed))
    design = Design.of(
        kind,
        with_standard_input(model, settings),
        _varied_settings(model, vary or []),
        seeds=seeds,
        steps=steps,
        every=every,
        until_settled=until_settled,
    )

    with table_path(output) as path:
        job = Sweep(design, path, plot, y, x)
        try:
            with console.counting(lambda: job.done_count, design.run_count, "runs", bool(output)):
                counts = job.run(count_in("jobs", jobs), scheduler)
        finally:
            if job.first_traceback:
                console.say_in_full(job.first_traceback)
            if not output and path.exists():
                console.print_file(path)
    if output:
        console.print_summary(counts, json)
    if counts["failed"] == counts["runs"]:
        raise NoResultError(failure_note(counts))
    if counts["failed"]:
        console.say(failure_note(counts))


def _start_of(model: type[Settings], starts: list[str]) -> object:
    spec = specs(model).get(model.argument or "")
    if spec and spec.several:
        return as_one_value(spec, starts)
    if len(starts) > 1:
        raise SettingError(
            f"this world has one start, so {quote(starts[1])} is one too many; "
            "to try each in turn, use --vary"
        )
    return starts[0] if starts else None


def _fixed_settings(model: type[Settings], texts: list[str]) -> dict[str, Any]:
    """The settings of --set. A list that is set twice has the items of both."""
    return {
        name: values[0] if len(values) == 1 else as_one_value(specs(model)[name], values)
        for name, values in _values_by_name(model, "--set", texts).items()
    }


def _varied_settings(model: type[Settings], texts: list[str]) -> dict[str, Any]:
    """The settings of --vary. A list that is varied twice takes each text whole, in turn."""
    return {
        name: values[0] if len(values) == 1 else values
        for name, values in _values_by_name(model, "--vary", texts).items()
    }


def _values_by_name(model: type[Settings], flag: str, texts: list[str]) -> dict[str, list[str]]:
    """What a flag was given, in texts of the form NAME=VALUE. Only a list may be named twice."""
    lists = [spec.name for spec in specs(model).values() if spec.several]
    values: dict[str, list[str]] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        name = name.strip().replace("-", "_")
        if not (name and equals):
            raise SettingError(
                f"{flag} {quote(text)}: expected a name, = and then a value, like size=64"
            )
        if name in values and name not in lists:
            raise SettingError(f"{flag} names {name} twice; put all its values in one list")
        values.setdefault(name, []).append(value.strip())
    return values
