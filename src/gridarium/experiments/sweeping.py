"""A sweep from start to finish: checked, run, and written as a table and a chart."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium import catalog
from gridarium.core import interrupts, limits
from gridarium.core.errors import SettingError, quote, suggest, warn
from gridarium.core.files.names import PathLike, as_path, kind_of
from gridarium.core.files.writing import check_writable
from gridarium.core.machine import cores
from gridarium.core.parsing.numbers import parse_count
from gridarium.core.settings.arguments import name_arguments
from gridarium.core.world import World, has_an_end
from gridarium.experiments.chart import charted_axes, write_chart
from gridarium.experiments.design import Design
from gridarium.experiments.dispatch import outcomes_of
from gridarium.experiments.entries import as_column
from gridarium.experiments.pools import DaskPool, LocalPool, Pool
from gridarium.experiments.table import ERROR, SWEEP, Table, reserved
from gridarium.experiments.tally import Tally
from gridarium.output.chart import CHART_KINDS, charts_of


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
    y: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **settings: Any,
) -> dict[str, NDArray[Any]]:
    """Run a world for every combination in `vary`, with seeds 0 to `seeds` - 1; a row for each.

        ga.sweep(ga.Life, vary={"density": "0.1:0.9:0.1"}, seeds=20, size=64, until_settled=True)

    `start` and other keywords are as for the world itself. With an `output` file the rows are saved
    as they finish, and the same call carries on after an interruption. `plot` charts column `y`.
    """
    design = Design.of(
        *fixed_for(world, start, settings), vary or {}, seeds, steps, every, until_settled
    )
    with table_path(output) as path:
        job = Sweep(design, path, plot, y)
        if failed := job.run(jobs, scheduler)["failed"]:
            warn(failure_note(failed, design))
        return job.columns()


def failure_note(failed: int, design: Design) -> str:
    return f"{failed:,} of {design.count:,} runs failed; the column {ERROR!r} says why"


def fixed_for(
    world: type[World] | str, start: Any, settings: Mapping[str, Any]
) -> tuple[type[World], dict[str, Any]]:
    kind = catalog.world_class(world) if isinstance(world, str) else world
    if not (isinstance(kind, type) and issubclass(kind, World)):
        raise SettingError(f"expected a world's class or name, such as ga.Life, got {quote(world)}")
    return kind, name_arguments(kind.settings_model, start, settings)


@contextmanager
def table_path(output: PathLike | None) -> Iterator[Path]:
    """One that no other sweep is using; a temporary one, if the table is not to be kept."""
    if output is None:
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder, "runs.csv")
    else:
        with reserved(path := as_path(output)):
            yield path


class Sweep:
    def __init__(self, design: Design, path: Path, plot: PathLike | None, y: str | None) -> None:
        """Everything is checked here, before the table or the chart is touched."""
        self._design, self._plot = design, None if plot is None else as_path(plot)
        if self._plot:
            kind_of(self._plot, CHART_KINDS)
            check_writable(self._plot)
            charted_axes(design)
        elif y:
            raise SettingError("y chooses what the chart shows, so give a plot too")

        self._example: dict[str, Any] = {}
        for world in design.rehearse():
            self._example |= world.summary()
        self._example |= {key: 0 for key in world.outcomes if key not in self._example}
        self._has_cap = design.until_settled or has_an_end(world)
        self._y = y or _usual_y(world, design.until_settled)
        numbers = [key for key, value in self._example.items() if not isinstance(value, str)]
        if self._y not in numbers:
            raise SettingError(
                f"there is no number {quote(y)} to chart; {suggest(self._y, numbers)}"
            )
        self._table = Table(path, design, list(self._example))
        self.done = 0

    def run(self, jobs: int | None, scheduler: str | None) -> dict[str, int]:
        """Do the runs that the table lacks, and say how they all went."""
        if jobs is not None and scheduler is not None:
            raise SettingError("jobs is for this computer; with a scheduler, leave it out")
        count = cores() if jobs is None else parse_count("jobs", jobs, 1, limits.THREADS)
        table, design = self._table, self._design
        pool: Pool = LocalPool(design, count) if scheduler is None else DaskPool(design, scheduler)
        with interrupts.Held(), closing(pool):
            table.open()
            earlier = self.done = int(np.count_nonzero(table.is_done))
            waiting = (run for run in range(design.count) if not table.is_done[run])
            for outcomes in outcomes_of(waiting, pool):
                table.add(outcomes)
                self.done += len(outcomes)
        table.put_in_order()
        tally = Tally(table, design, self._y, self._has_cap)
        if self._plot:
            write_chart(self._plot, design, tally, self._y)
        counts = {"capped": int(tally.capped.sum()), "failed": int(tally.failed.sum())}
        return {"runs": tally.runs, "already_done": earlier} | counts

    def columns(self) -> dict[str, NDArray[Any]]:
        rows = list(self._table.rows())
        texts = {key for key, value in self._example.items() if isinstance(value, str)} | {ERROR}
        names = (name for name in self._table.columns if name != SWEEP)
        return {name: as_column([row[name] for row in rows], name in texts) for name in names}


def _usual_y(world: World, until_settled: bool) -> str:
    if until_settled:
        return world.outcomes[0] if world.outcomes else "step"
    return next((name for chart in charts_of(world) for name in chart.series), "step")
