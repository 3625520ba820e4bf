"""One run of one world, from the flags to the last file."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from gridarium.cli import console
from gridarium.cli.carrying_on import Course, Origin, command_to_finish, course_of, is_same_file
from gridarium.cli.flags import RunFlags
from gridarium.core import interrupts, limits
from gridarium.core.errors import GaveUp, NoResultError, SettingError
from gridarium.core.files.names import as_path, tagged
from gridarium.core.parsing.numbers import parse_count
from gridarium.core.pictures.shots import Shot
from gridarium.core.world import TO_THE_END, World, has_an_end
from gridarium.output.animation import plan_for
from gridarium.output.chart import ChartChoice
from gridarium.output.checkpoints import Checkpoints, Goal
from gridarium.output.failures import do_each
from gridarium.output.files import Outputs
from gridarium.output.plan import Plan
from gridarium.output.run import CUT_SHORT, Chore, run

_PRINTED = "-"


def count_in(name: str, text: str | None) -> int | None:
    """The number, from 1 up, that a flag was given, or None if the flag was left out."""
    return None if text is None else parse_count(name, text, 1)


def do_variations(first: World, flags: RunFlags, count_text: str) -> None:
    """Make runs from consecutive seeds, in numbered files. One that gives up stops no other."""
    count = parse_count("count", count_text, 1, limits.VARIATIONS)
    if _is_printed(flags):
        raise SettingError("--count writes numbered files, so -o - cannot go with it")
    if flags.checkpoint is not None:
        raise SettingError("--checkpoint saves one run; for many that can carry on, use sweep -o")
    first_seed = first.settings.seed or 0
    failures = 0
    for index in range(count):
        number = str(index + 1).zfill(len(str(count)))
        try:
            seed = (first_seed + index) % 2**64  # After the largest seed comes 0.
            world = first if index == 0 else first.restarted(seed=seed)
            do_job(world, _flags_of_variation(flags, number), Origin(), is_variation=True)
        except GaveUp as error:
            console.say(f"variation {number}: {error}")
            failures += 1
    if failures:
        raise GaveUp(f"{failures} of {count} variations gave up")


def _flags_of_variation(flags: RunFlags, number: str) -> RunFlags:
    output = [tagged(path, number) for path in flags.output or []]
    plot = tagged(flags.plot, number) if flags.plot else flags.plot
    return replace(flags, output=output, plot=plot)


def do_job(world: World, flags: RunFlags, origin: Origin, is_variation: bool = False) -> None:
    """Run a world as the flags ask, write its files and print its summary."""
    world.threads = count_in("threads", flags.threads)
    if _is_printed(flags):
        _check_can_print(world, flags)
    scale = count_in("scale", flags.scale)
    shot = Shot.of(scale, flags.view, flags.grid, flags.caption, flags.follow, flags.loop)
    asked = _plan(world, flags, shot, is_resumed=origin.snapshot is not None)
    course = course_of(world, asked, flags, origin)
    outputs = _outputs(course, flags, shot)
    if outputs.recorders and course.plan is asked and not asked.steps and flags.steps is None:
        console.say("no steps were asked for, so only the start is recorded; add --steps N")

    as_json = flags.json or is_variation  # Each variation has one line.
    with interrupts.Held(), _saving(course, outputs, flags, origin) as chore:
        _run_to_the_last_file(course, outputs, flags, as_json, chore)


def _outputs(course: Course, flags: RunFlags, shot: Shot) -> Outputs:
    for name in ("x", "y", "compare"):
        if getattr(flags, name) and flags.plot is None:
            raise SettingError(f"--{name} is for a chart; add one, as with --plot NAME.png")
    checkpoint = None if flags.checkpoint is None else as_path(flags.checkpoint)
    paths = [as_path(path) for path in flags.output or [] if path != _PRINTED]
    outputs = Outputs(
        course.world,
        course.plan,
        paths=[path for path in paths if not is_same_file(path, checkpoint)],
        plot=None if flags.plot is None else as_path(flags.plot),
        shot=shot,
        fps=count_in("fps", flags.fps),
        chart=ChartChoice(flags.x, flags.y, flags.compare),
    )
    if checkpoint or course.earlier_table is not None:
        outputs.carry_on_from(course.earlier_table)
    return outputs


@contextmanager
def _saving(
    course: Course, outputs: Outputs, flags: RunFlags, origin: Origin
) -> Iterator[Chore | None]:
    """Give the chore that saves any checkpoint, and save that once more however the job ends."""
    if flags.checkpoint is None:
        yield None
        return
    goal = Goal.of(course.setup, course.world, course.plan)
    checkpoints = Checkpoints(as_path(flags.checkpoint), course.world, goal, outputs.table_so_far)
    try:
        yield checkpoints.save_if_due
    except interrupts.Abrupt:  # Half a step must not replace a sound checkpoint.
        raise
    except CUT_SHORT as cause:
        do_each([checkpoints.save], after=cause)
        command = command_to_finish(checkpoints.path, origin)
        console.say(f"the same command carries on, and so does: {command}")
        raise
    except NoResultError:
        checkpoints.finish()
        raise
    checkpoints.finish()


def _run_to_the_last_file(
    course: Course, outputs: Outputs, flags: RunFlags, as_json: bool, chore: Chore | None
) -> None:
    world, plan = course.world, course.plan
    report = partial(_report, world, flags, as_json)
    ending: list[Callable[[], None]] = [outputs.save_stills, report]
    if _is_printed(flags):
        ending.insert(0, partial(_print_cells, world))
    try:
        with console.progress_bar(partial(_progress, world, plan, world.steps)):
            run(world, plan, outputs.recorders, chore)
    except CUT_SHORT as cause:
        console.say(f"stopped at step {world.steps:,}")
        do_each(ending, after=cause)
        raise
    except NoResultError:
        _print_summary(world, flags, as_json)
        raise
    if flags.until_settled and not world.settled:
        length = plan.steps_done + plan.steps
        console.say(f"not settled after {length:,} steps; raise the cap with --steps")
    do_each(ending)


def _is_printed(flags: RunFlags) -> bool:
    """Whether the cells go to standard output, which then has nothing else."""
    return _PRINTED in (flags.output or [])


def _check_can_print(world: World, flags: RunFlags) -> None:
    if world._printed_format is None:
        raise SettingError(f"-o - prints a pattern of Life's; for {world.name}, name a file")
    if flags.json:
        raise SettingError("--json would be mixed with the pattern; give that a file with -o")


def _print_cells(world: World) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"cells{world._printed_format}")
        world.save(path)
        console.print_file(path)


def _plan(world: World, flags: RunFlags, shot: Shot, is_resumed: bool) -> Plan:
    is_length_given = flags.steps is not None or flags.until_settled
    # Unless it is told how far to go, or has an end to reach, a snapshot is only converted.
    is_only_converted = is_resumed and not is_length_given and not has_an_end(world)
    steps = 0 if is_only_converted else flags.steps
    plan = plan_for(world, steps, flags.every, flags.until_settled, shot)
    return replace(plan, watch=flags.watch)


def _progress(world: World, plan: Plan, first_step: int) -> tuple[str, float]:
    """The words of the progress bar, and the share of the run that is done."""
    done = plan.steps_done + world.steps - first_step
    words = f"step {done:,}" if done < 2**64 else f"step 2^{done.bit_length() - 1}"
    if plan.steps == TO_THE_END:
        return words, world.progress or 0
    return words, done / max(plan.steps_done + plan.steps, 1)


def _report(world: World, flags: RunFlags, as_json: bool) -> None:
    if has_an_end(world) and not world.settled:
        percent = int(100 * (world.progress or 0))
        console.say(f"the result is partial: {percent}% is done")
    _print_summary(world, flags, as_json)


def _print_summary(world: World, flags: RunFlags, as_json: bool) -> None:
    if _is_printed(flags):
        return
    summary = world.summary()
    if not (as_json or world.settled or world._is_settled_certain()):
        could_look = type(world).settled is not World.settled
        should_look = could_look and not (flags.watch or flags.until_settled)
        summary["settled"] = "not known (add --watch to look)" if should_look else "not known"
    if flags.json:  # It was asked for, by a program that may need to read an .npy too.
        summary |= world._legend()
    console.print_summary(summary, as_json)
