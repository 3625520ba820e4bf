"""One run of one world, from the flags to the last file."""

from dataclasses import replace
from typing import Any

from gridarium import catalog
from gridarium.cli import console
from gridarium.cli.flags import RunFlags
from gridarium.core import interrupts, limits
from gridarium.core.errors import GaveUp, NoResultError, SettingError
from gridarium.core.files.names import as_path, extension_of, reporting
from gridarium.core.files.reading import read_stream
from gridarium.core.files.source import Source
from gridarium.core.parsing.numbers import parse_count
from gridarium.core.settings.specs import specs
from gridarium.core.world import TO_THE_END, World, has_an_end
from gridarium.output.files import Outputs
from gridarium.output.run import CUT_SHORT, Plan, run

_OK_WITH_PLAY = ("play", "threads")


def build_world(name: str, settings: dict[str, Any]) -> World:
    return catalog.world_class(name)(**with_standard_input(name, settings))


def with_standard_input(world: str, settings: dict[str, Any]) -> dict[str, Any]:
    """For a file that is given as -."""
    for spec in specs(catalog.settings_class(world)).values():
        if spec.kind == "file" and settings.get(spec.name) == "-":
            with reporting("read", "standard input"), open(0, "rb", closefd=False) as stream:
                content = read_stream(stream, "standard input", limits.WHOLE)
            settings = settings | {spec.name: Source("standard input", content)}
    return settings


def do_variations(first: World, flags: RunFlags, count_text: str) -> None:
    """Runs from consecutive seeds, in numbered files. One that gives up does not stop the rest."""
    count, seed = parse_count("count", count_text, 1, limits.VARIATIONS), first.settings.seed or 0
    if flags.play:
        raise SettingError("--play opens the playground instead of a run; leave out --count")
    failures = 0
    for index in range(count):
        number = f"{index + 1:0{len(str(count))}}"
        output = [_numbered(path, number) for path in flags.output or []]
        plot = flags.plot and _numbered(flags.plot, number)
        try:
            world = first.restarted(seed=(seed + index) % 2**64) if index else first
            do_job(world, replace(flags, output=output, plot=plot, json=True))
        except GaveUp as error:
            console.say(f"variation {number}: {error}")
            failures += 1
    if failures:
        raise GaveUp(f"{failures} of {count} variations gave up")


def _numbered(path: str, number: str) -> str:
    cut = len(path) - len(extension_of(path))
    return f"{path[:cut]}-{number}{path[cut:]}"


def do_job(world: World, flags: RunFlags, is_resumed: bool = False) -> None:
    world.threads = count_in("threads", flags.threads)
    if flags.play:
        _play(world, flags)
        return

    # A snapshot is only converted, unless it has an end to reach.
    stays = is_resumed and flags.steps is None and not flags.until_settled and not has_an_end(world)
    plan = Plan.of(world, 0 if stays else flags.steps, flags.every, flags.until_settled)
    paths = [as_path(path) for path in flags.output or []]
    plot = None if flags.plot is None else as_path(flags.plot)
    scale, fps = count_in("scale", flags.scale), count_in("fps", flags.fps)
    outputs = Outputs(world, plan, paths, plot, scale, fps)

    if outputs.recorders and not plan.steps and flags.steps is None:
        console.say("no steps were asked for, so only the start is recorded; add --steps N")
    start = world.steps

    def progress() -> tuple[str, float]:
        done = world.steps - start
        share = (world.progress or 0) if plan.steps == TO_THE_END else done / max(plan.steps, 1)
        return f"step {done:,}" if done < 2**64 else f"step 2^{done.bit_length() - 1}", share

    with interrupts.Held():
        try:
            with console.progress_bar(progress):
                run(world, plan, outputs.recorders)
        except CUT_SHORT:
            console.say(f"stopped at step {world.steps:,}")
            _finish(world, outputs, flags)
            raise
        except NoResultError:
            console.print_summary(world.summary(), flags.json)
            raise
        if flags.until_settled and not world.settled:
            console.say(f"not settled after {plan.steps:,} steps; raise the cap with --steps")
        _finish(world, outputs, flags)


def _finish(world: World, outputs: Outputs, flags: RunFlags) -> None:
    outputs.save_stills()
    if has_an_end(world) and not world.settled:
        console.say(f"the result is partial: {int(100 * (world.progress or 0))}% is done")
    console.print_summary(world.summary(), flags.json)


def count_in(name: str, text: str | None) -> int | None:
    return None if text is None else parse_count(name, text, 1)


def _play(world: World, flags: RunFlags) -> None:
    for name, value in vars(flags).items():
        if value and name not in _OK_WITH_PLAY:
            flag = f"--{name.replace('_', '-')}"
            raise SettingError(f"--play opens the playground instead of a run; leave out {flag}")
    from gridarium.playground.launch import Playground

    Playground(world, browser=True).wait()
