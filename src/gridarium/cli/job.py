"""One run of one world, from the flags to the last file."""

from typing import Any

from gridarium import catalog
from gridarium.cli import console
from gridarium.cli.flags import RunFlags
from gridarium.core import interrupts
from gridarium.core.errors import SettingError
from gridarium.core.files import as_path, read_stream, reporting
from gridarium.core.numbers import parse_count
from gridarium.core.settings import specs
from gridarium.core.source import Source
from gridarium.core.world import World
from gridarium.output.files import Outputs
from gridarium.output.run import CUT_SHORT, Plan, run

_OK_WITH_PLAY = ("play", "threads")


def build_world(name: str, settings: dict[str, Any]) -> World:
    for spec in specs(catalog.settings_class(name)).values():
        if spec.kind == "file" and settings[spec.name] == "-":
            with reporting("read", "standard input"), open(0, "rb", closefd=False) as stream:
                content = read_stream(stream, "standard input")
            settings[spec.name] = Source("standard input", content)
    return catalog.world_class(name)(**settings)


def do_job(world: World, flags: RunFlags, usual_steps: int | None = None) -> None:
    """`usual_steps` replaces the world's own default length."""
    world.threads = _count("threads", flags.threads)
    if flags.play:
        _play(world, flags)
        return

    steps = usual_steps if flags.steps is None and not flags.until_settled else flags.steps
    plan = Plan.of(world, steps, 1 if flags.every is None else flags.every, flags.until_settled)
    paths = [as_path(path) for path in flags.output or []]
    plot = None if flags.plot is None else as_path(flags.plot)
    scale, fps = _count("scale", flags.scale), _count("fps", flags.fps)
    outputs = Outputs(world, plan, paths, plot, scale, fps)

    start = world.steps
    with interrupts.Held():
        try:
            with console.progress_bar(plan.steps, lambda: world.steps - start):
                run(world, plan, outputs.recorders)
        except CUT_SHORT:
            console.say(f"stopped at step {world.steps:,}")
            _finish(world, outputs, flags)
            raise
        if plan.until_settled and not world.settled:
            console.say(f"not settled after {plan.steps:,} steps; raise the cap with --steps")
        _finish(world, outputs, flags)


def _finish(world: World, outputs: Outputs, flags: RunFlags) -> None:
    outputs.save_stills()
    console.print_summary(world.summary(), flags.json)


def _count(name: str, text: str | None) -> int | None:
    return None if text is None else parse_count(name, text, 1)


def _play(world: World, flags: RunFlags) -> None:
    for name, value in vars(flags).items():
        if value and name not in _OK_WITH_PLAY:
            flag = f"--{name.replace('_', '-')}"
            raise SettingError(f"--play opens the playground instead of a run; leave out {flag}")
    serve(world, port=None, browser=True)


def serve(world: World | None, port: int | None, browser: bool) -> None:
    from gridarium.playground.launch import Playground

    playground = Playground(world, port)
    if browser:
        playground.open_browser()
    playground.wait()
