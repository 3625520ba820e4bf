"""A sweep from start to finish: checked, run, and written as a table and a chart.

`sweep` is the library's way in. The command line uses `Sweep` itself, so that it can show progress.
"""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from gridarium import catalog
from gridarium.core import interrupts
from gridarium.core.errors import SettingError, quote, warn
from gridarium.core.files.names import PathLike, as_path, kind_of
from gridarium.core.files.writing import check_writable
from gridarium.core.settings.arguments import name_arguments
from gridarium.core.settings.specs import specs
from gridarium.core.world import World
from gridarium.experiments.design.design import Design
from gridarium.experiments.design.rehearsal import rehearse
from gridarium.experiments.entries import ERROR, Row
from gridarium.experiments.results.arrays import arrays_of
from gridarium.experiments.results.charting import SweepChart, check_chart_file
from gridarium.experiments.results.tally import Tally
from gridarium.experiments.runs import TRACEBACK, rows_of_crash, rows_of_run
from gridarium.experiments.table.columns import Columns
from gridarium.experiments.table.lock import reserved
from gridarium.experiments.table.table import Table
from gridarium.experiments.workers.batches import Pool
from gridarium.experiments.workers.dispatch import Outcome, outcomes_of
from gridarium.experiments.workers.pools import open_pool


def sweep(
    world: type[World] | str,
    start: Any = None,
    /,
    *,
    vary: Mapping[str, Any] | None = None,
    seeds: int | None = None,
    steps: int | None = None,
    every: int | None = None,
    until_settled: bool = False,
    output: PathLike | None = None,
    plot: PathLike | None = None,
    x: Any = None,
    y: str | Sequence[str] | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> dict[str, NDArray[Any]]:
    """Run a world for every combination in `vary`, with seeds 0 to `seeds` - 1; a row for each.

        ga.sweep(ga.Life, vary={"density": "0.1:0.9:0.1"}, seeds=20, size=64, until_settled=True)

    `start` and other keywords are as for the world itself. With an `output` file the rows are saved
    as they finish, and the same call carries on after an interruption. `plot` charts column `y`:
    through time if `every` is given, or against the column `x`.
    """
    kind = world_class(world)
    if "x" in specs(kind.settings_model):  # A world's own setting keeps its name.
        settings["x"] = x
        x = None
    fixed = name_arguments(kind.settings_model, start, settings)
    design = Design.of(
        kind, fixed, vary or {}, seeds=seeds, steps=steps, every=every, until_settled=until_settled
    )
    with table_path(output) as path:
        job = Sweep(design, path, plot, y, x)
        counts = job.run(jobs, scheduler)
        if counts["failed"]:
            warn(failure_note(counts))
        return job.arrays()


def world_class(world: type[World] | str) -> type[World]:
    """The class that a user means by a class or by a built-in world's name."""
    kind = catalog.world_class(world) if isinstance(world, str) else world
    if not (isinstance(kind, type) and issubclass(kind, World)):
        raise SettingError(f"expected a world's class or name, such as ga.Life, got {quote(world)}")
    return kind


def failure_note(counts: Mapping[str, int]) -> str:
    return f"{counts['failed']:,} of {counts['runs']:,} runs failed; the column {ERROR!r} says why"


@contextmanager
def table_path(output: PathLike | None) -> Iterator[Path]:
    """A path for the table that no other sweep is using. With no `output`, it is temporary."""
    if output is None:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder, "runs.csv")
        return
    path = as_path(output)
    kind_of(path, [".csv"])
    check_writable(path)
    with reserved(path, "sweep"):
        yield path


class Sweep:
    """A sweep that has been checked, and is ready to run."""

    def __init__(
        self, design: Design, path: Path, plot: PathLike | None, y: object, x: object = None
    ) -> None:
        """Check everything that can be checked without touching the table or the chart."""
        self._design = design
        self._path = path
        if plot is not None:
            check_chart_file(as_path(plot))
        elif x or y:
            raise SettingError(
                f"{'x' if x else 'y'} chooses what the chart shows, so give a plot too"
            )
        self._rehearsal = rehearse(design)
        self._chart = None
        if plot is not None:
            self._chart = SweepChart(as_path(plot), design, self._rehearsal, x, y)
        self._columns = Columns(design, self._rehearsal)
        self.done_count = 0
        """The number of runs that the table has so far."""
        self.first_traceback = ""
        """That of the first run to fail in the user's own code, if any has."""

    def run(self, jobs: int | None, scheduler: str | None) -> dict[str, int]:
        """Do the runs that the table lacks, draw any chart, and count how all the runs went."""
        task = partial(rows_of_run, self._design)
        pool = open_pool(task, self._design.kind, jobs, scheduler)
        with interrupts.Held(), closing(pool):
            self._table = Table(self._path, self._columns, do_run=partial(self._do_one_run, pool))
            already_done = self._table.done_count
            with closing(self._table):
                self._fill_table(pool)

        y = self._chart.ys[0] if self._chart else self._rehearsal.usual_y
        tally = Tally(self._table, y, self._rehearsal.has_cap)
        if self._chart:
            self._chart.write(self._table, tally)
        return {
            "runs": self._design.run_count,
            "already_done": already_done,
            "capped": int(tally.capped.sum()),
            "failed": int(tally.failed.sum()),
        }

    def arrays(self) -> dict[str, NDArray[Any]]:
        """The table's columns, once the sweep has run."""
        return arrays_of(self._table)

    def _fill_table(self, pool: Pool) -> None:
        table = self._table
        self.done_count = table.done_count
        # One round is enough, unless the user saves an older copy of the table over it meanwhile.
        while self.done_count < self._design.run_count:
            for outcomes in outcomes_of(table.missing_runs(), pool):
                table.add({outcome.run: self._rows_of(outcome) for outcome in outcomes})
                self.done_count += len(outcomes)
            table.put_in_order()
            self.done_count = table.done_count

    def _do_one_run(self, pool: Pool, run: int) -> list[Row]:
        (outcome,) = next(outcomes_of([run], pool))
        return self._rows_of(outcome)

    def _rows_of(self, outcome: Outcome) -> list[Row]:
        rows: list[Row] = rows_of_crash() if outcome.result is None else outcome.result
        traceback = rows[-1].pop(TRACEBACK, "")
        self.first_traceback = self.first_traceback or traceback
        return rows
