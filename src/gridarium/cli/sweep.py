"""The `sweep` command."""

from typing import Annotated, Any

import typer

from gridarium import catalog
from gridarium.cli import console
from gridarium.cli.flags import Command, option
from gridarium.core.errors import NoResultError, SettingError, quote

_VARY_HELP = (
    "A setting and its values; may be repeated. density=0.1,0.2,0.5 is a list, and "
    "density=0.1:0.9:0.2 a range with both its ends."
)
_TABLE_HELP = (
    "The table, as .csv. Rows are added as they finish, and the same command carries on after an "
    "interruption. If left out, it is printed at the end."
)
_STEPS_HELP = "Steps for each run; with --until-settled, the cap. If left out, as for one run."


class SweepCommand(Command):
    """It knows a world's own flags, which a user is likely to try here, well enough to advise."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except typer.TyperException as error:
            flag = getattr(error, "option_name", "")
            name = flag.lstrip("-").removeprefix("no-").replace("-", "_")
            models = map(catalog.settings_class, catalog.WORLDS)
            if name != "size" and any(name in model.model_fields for model in models):
                raise SettingError(
                    f"a sweep has no {flag}; use --set {name}=VALUE or --vary {name}=VALUES"
                ) from None
            raise


def sweep(
    world: Annotated[str, typer.Argument(metavar="WORLD", help=", ".join(catalog.WORLDS))],
    start: Annotated[
        str | None, typer.Argument(metavar="START", help="A file or a built-in name to start from.")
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
    every: Annotated[
        str | None, option("Output", "N", "Also write a row for every Nth step of each run.")
    ] = None,
    plot: Annotated[str | None, option("Output", "FILE", "A chart: .png, .svg or .pdf.")] = None,
    y: Annotated[str | None, option("Output", "COLUMN", "What the chart shows.", "--y")] = None,
    json: Annotated[
        bool, option("Output", None, "With -o, print the counts of runs as JSON.", "--json")
    ] = False,
    jobs: Annotated[
        str | None,
        option("Workers", "N", "Processes on this computer. Default: one for each core."),
    ] = None,
    scheduler: Annotated[
        str | None, option("Workers", "ADDRESS", "Run on Dask instead, like tcp://HOST:8786.")
    ] = None,
) -> None:
    """Run a world many times, over settings and seeds, into one table and a chart."""
    from gridarium.cli.job import count_in, with_standard_input
    from gridarium.experiments.design import Design
    from gridarium.experiments.sweeping import Sweep, failure_note, fixed_for, table_path

    if json and not output:
        raise SettingError("--json would be mixed with the table; give that a file with -o")
    settings = _pairs("--set", [*(fixed or []), *([f"size={size}"] if size else [])])
    kind, settings = fixed_for(world, start, settings)
    settings = with_standard_input(kind.name, settings)
    design = Design.of(
        kind, settings, _pairs("--vary", vary or []), seeds, steps, every, until_settled
    )
    with table_path(output) as path:
        job = Sweep(design, path, plot, y)
        try:
            with console.progress_bar(
                lambda: (f"{job.done:,} of {design.count:,} runs", job.done / design.count)
            ):
                counts = job.run(count_in("jobs", jobs), scheduler)
        except KeyboardInterrupt:
            advice = "the same command carries on" if output else "with -o, it could carry on"
            console.say(f"stopped after {job.done:,} of {design.count:,} runs; {advice}")
            raise
        finally:
            if not output and path.exists():
                console.print_file(path)
    if output:
        console.print_summary(counts, json)
    if counts["failed"] == design.count:
        raise NoResultError(failure_note(design.count, design))
    if counts["failed"]:
        console.say(failure_note(counts["failed"], design))


def _pairs(flag: str, texts: list[str]) -> dict[str, Any]:
    pairs = {}
    for text in texts:
        name, equals, value = text.partition("=")
        name = name.strip().replace("-", "_")
        if not (name and equals):
            raise SettingError(
                f"{flag} {quote(text)}: expected a name, = and then a value, like size=64"
            )
        if name in pairs:
            raise SettingError(f"{flag} names {name} twice; put all its values in one list")
        pairs[name] = value.strip()
    return pairs
