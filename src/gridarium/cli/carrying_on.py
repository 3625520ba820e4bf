"""Where a run begins: afresh, or where a checkpoint shows that it was cut off."""

import hashlib
import os
import shlex
from dataclasses import dataclass, replace
from pathlib import Path

from gridarium import catalog
from gridarium.cli import console
from gridarium.cli.flags import RunFlags
from gridarium.core.digest.walk import digest_of_code
from gridarium.core.errors import FileError, quote
from gridarium.core.files.names import as_path, reporting
from gridarium.core.world import TO_THE_END, World
from gridarium.experiments.edition import is_built_in
from gridarium.output.checkpoints import (
    Goal,
    Unfinished,
    check_can_save_to,
    setup_of,
    unfinished_run_in,
)
from gridarium.output.plan import Plan


@dataclass(frozen=True)
class Origin:
    """Where a command's world came from."""

    snapshot: Path | None = None
    is_seed_given: bool = True
    world_file: str | None = None
    """The user's FILE.py, as it was typed."""


@dataclass(frozen=True)
class Course:
    """A world, and what is left for it to do."""

    world: World
    plan: Plan
    setup: str = ""
    earlier_table: str | None = None
    """The stats from before it was cut off, or None if it was not."""


def course_of(world: World, plan: Plan, flags: RunFlags, origin: Origin) -> Course:
    """The run that the flags ask for, less whatever a checkpoint shows to be done already."""
    course = Course(world, plan)
    if origin.snapshot and (unfinished := unfinished_run_in(origin.snapshot)):
        course = _resumed(course, unfinished, flags, origin.snapshot)
    if flags.checkpoint is None:
        return course

    path = as_path(flags.checkpoint)
    check_can_save_to(path)
    course = replace(course, setup=course.setup or _setup_of(world, origin))
    if not path.exists() or is_same_file(path, origin.snapshot):
        return course
    return _with_work_in(path, course, origin)


def is_same_file(one: Path, other: Path | None) -> bool:
    return other is not None and os.path.realpath(one) == os.path.realpath(other)


def command_to_finish(checkpoint: Path, origin: Origin) -> str:
    words = ["gridarium", "resume", str(checkpoint), "--checkpoint", str(checkpoint)]
    if origin.world_file:
        words += ["--world", origin.world_file]
    return shlex.join(words)


def _resumed(course: Course, unfinished: Unfinished, flags: RunFlags, path: Path) -> Course:
    """The rest of a checkpoint's run, unless `resume` has been told how far to go."""
    goal = unfinished.goal
    if flags.steps is not None or (flags.until_settled and not goal.until_settled):
        if course.plan.steps:
            console.say(
                f"this run was to go {_extent_of(goal)}; without a length, resume does that"
            )
        return course

    every = course.plan.every if course.plan.is_every_given else goal.every
    goal = goal.model_copy(update={"every": every, "watch": goal.watch or flags.watch})
    _say_is_carrying_on(unfinished.step, goal, path)
    if flags.checkpoint is None:
        console.say(f"to go on saving it, add --checkpoint {shlex.quote(str(path))}")
    return Course(course.world, goal.plan_from(course.world), goal.setup, unfinished.table)


def _with_work_in(path: Path, course: Course, origin: Origin) -> Course:
    """The run from its checkpoint on, if the file is that. Another run's work is never replaced."""
    try:
        unfinished = unfinished_run_in(path)
    except FileError as error:
        raise FileError(f"{error}; delete it, or give --checkpoint another name") from None
    if unfinished is None or unfinished.step == unfinished.goal.first_step:
        return course

    goal = Goal.of(course.setup, course.world, course.plan)
    # The same run may be asked to go further, or less far, than it was at first.
    is_same_run = goal == unfinished.goal.model_copy(update={"last_step": goal.last_step})
    if not is_same_run or unfinished.step > goal.last_step:
        raise FileError(
            f"{quote(str(path))} holds another run, which stopped at step {unfinished.step:,}; "
            f"delete it, name another file, or finish it with: {command_to_finish(path, origin)}"
        )
    world = catalog.load(path, world=type(course.world))
    world.threads = course.world.threads
    _say_is_carrying_on(unfinished.step, goal, path)
    return Course(world, goal.plan_from(world), goal.setup, unfinished.table)


def _setup_of(world: World, origin: Origin) -> str:
    kind = type(world)
    code = None if is_built_in(kind) else digest_of_code(kind)
    start = None
    if origin.snapshot:
        with reporting("read", origin.snapshot), origin.snapshot.open("rb") as stream:
            start = hashlib.file_digest(stream, "sha256").hexdigest()
    return setup_of(world, origin.is_seed_given, code, start)


def _say_is_carrying_on(step: int, goal: Goal, path: Path) -> None:
    console.say(f"carrying on from step {step:,} in {quote(str(path))}, {_extent_of(goal)}")


def _extent_of(goal: Goal) -> str:
    if goal.until_settled:
        has_cap = goal.last_step - goal.first_step < TO_THE_END
        return "until it settles" if has_cap else "to its end"
    return f"to step {goal.last_step:,}"
