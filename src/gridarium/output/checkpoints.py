"""A *checkpoint*: a snapshot that is saved now and then, so that a killed run can be finished.

Until the run is done, the snapshot also holds its *goal* and its stats so far. It never holds the
names of the run's files, since opening a snapshot must not decide what is written.
"""

import csv
import hashlib
import io
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pydantic import BaseModel, NonNegativeInt, PositiveInt

from gridarium.core import limits
from gridarium.core.errors import warn
from gridarium.core.files.names import kind_of
from gridarium.core.files.source import Source
from gridarium.core.files.writing import check_writable
from gridarium.core.snapshots.reading import open_snapshot
from gridarium.core.world import World
from gridarium.output.past import columns_in_text
from gridarium.output.plan import Plan

SECONDS_BETWEEN_SAVES = 30.0
"""This leaves as long again for a slow step and a slow disk, before a minute is at risk."""

# These keys have spaces, so that no attribute of a world can have the same name.
_GOAL = "the goal"
_TABLE = "the stats so far"


class Goal(BaseModel, frozen=True, defer_build=True):
    """What a run set out to do."""

    setup: str
    """A hash of what it started from, by which the same command knows its own checkpoint."""
    first_step: NonNegativeInt
    last_step: NonNegativeInt
    every: PositiveInt | None
    until_settled: bool
    watch: bool

    @classmethod
    def of(cls, setup: str, world: World, plan: Plan) -> Self:
        return cls(
            setup=setup,
            first_step=world.steps - plan.steps_done,
            last_step=world.steps + plan.steps,
            every=plan.every if plan.is_every_given else None,
            until_settled=plan.until_settled,
            watch=plan.watch,
        )

    def plan_from(self, world: World) -> Plan:
        """The rest of the run."""
        steps = max(self.last_step - world.steps, 0)
        plan = Plan.of(world, steps, self.every, self.until_settled)
        return replace(plan, watch=self.watch, steps_done=max(world.steps - self.first_step, 0))


@dataclass(frozen=True)
class Unfinished:
    """What a checkpoint says of the run that left it."""

    goal: Goal
    step: int
    table: str
    """The stats before `step`, as CSV. It is empty if the run kept none."""


def unfinished_run_in(path: Path) -> Unfinished | None:
    """The run that a snapshot was saved in the middle of, if any."""
    with open_snapshot(path) as snapshot:
        if not snapshot.has(_GOAL):
            return None
        goal = snapshot.value(_GOAL, Goal)
        try:
            table = _rows_before(snapshot.steps, snapshot.content(_TABLE).decode())
        except (ValueError, OverflowError, csv.Error):
            raise snapshot.damaged("its stats cannot be read") from None
        return Unfinished(goal, snapshot.steps, table)


def _rows_before(step: int, table: str) -> str:
    """A table without its row for this step, which the rest of the run will add if it is due."""
    if not table:
        return ""
    columns_in_text(table)  # This checks its form.
    earlier, _, last_line = table.removesuffix("\n").rpartition("\n")
    last_step = next(csv.reader(io.StringIO(last_line)))[0]
    return f"{earlier}\n" if last_step == str(step) else table


def setup_of(world: World, is_seed_given: bool, *more: object) -> str:
    """A hash of a world's settings, the files that they name, and any `more` that sets it apart."""
    digest = hashlib.sha256(repr((world.name, world.steps, more)).encode())
    for name, value in world.settings:
        if name == "seed" and not is_seed_given:
            continue
        if isinstance(value, set | frozenset):
            value = sorted(value, key=repr)  # Each process has its own order.
        digest.update(repr((name, value)).encode())
        if isinstance(value, Source) and value.content is not None:
            content = value.content
            digest.update(content if isinstance(content, bytes) else content.tobytes())
    return digest.hexdigest()


class Checkpoints:
    """The file to which one run is saved. Each save replaces it whole, or not at all."""

    def __init__(self, path: Path, world: World, goal: Goal, table: Callable[[], str]) -> None:
        """`table` gives the run's stats so far."""
        self.path = path
        self._world = world
        self._goal = goal
        self._table = table
        self._due = time.perf_counter()  # The first save shows at once whether saving works.
        self._saved_step: int | None = None

    def save_if_due(self) -> float:
        """Save the world if it is time to, and return the seconds until it next is."""
        if time.perf_counter() >= self._due:
            self.save()
            self._due = time.perf_counter() + SECONDS_BETWEEN_SAVES
        return self._due - time.perf_counter()

    def save(self) -> None:
        if self._saved_step == self._world.steps:
            return
        table = self._table().encode()
        if len(table) > limits.FILE_BYTES:
            warn("the stats so far are too many for the checkpoint to hold; raise --every")
            table = b""
        self._world._save_snapshot(self.path, {_GOAL: self._goal.model_dump(), _TABLE: table})
        self._saved_step = self._world.steps

    def finish(self) -> None:
        """Leave a plain snapshot of how the run ended."""
        self._world._save_snapshot(self.path)


def check_can_save_to(path: Path) -> None:
    kind_of(path, [".npz"])
    check_writable(path)
