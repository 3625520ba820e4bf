"""Stats through time, as arrays in memory or as a CSV file."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.files.writing import csv_writer
from gridarium.core.world import World
from gridarium.output.plan import Plan
from gridarium.output.recorder import LimitedRecorder
from gridarium.output.run import run


def record(
    world: World, steps: int | None = None, *, every: int = 1, until_settled: bool = False
) -> dict[str, NDArray[Any]]:
    """Run the world, and return `step` and each of its stats as an array, from the start on.

    `pandas.DataFrame(record(world, steps=500))` makes a table of it.
    """
    plan = Plan.of(world, steps, every, until_settled)
    columns = _Columns(plan)
    run(world, plan, [columns])
    return {name: np.array(values) for name, values in columns.values.items()}


def row_of(world: World) -> dict[str, int | float]:
    """The step and its stats, as one row of a table."""
    return {"step": world.steps} | world.stats()


class _Columns(LimitedRecorder):
    """A recorder that gathers the values of each stat in a list."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(plan, limits.TABLE_ROWS, "rows")
        self.values: dict[str, list[int | float]] = {}

    def keep(self, world: World) -> None:
        for name, value in row_of(world).items():
            self.values.setdefault(name, []).append(value)


class CsvFile(LimitedRecorder):
    """A recorder that writes a line at each sample."""

    def __init__(self, path: Path, plan: Plan) -> None:
        super().__init__(plan, limits.TABLE_ROWS, "rows")
        self._path = path
        self._copy: io.StringIO | None = None

    @contextmanager
    def open(self, world: World) -> Iterator[None]:
        with csv_writer(self._path) as self._writer:
            if earlier := self.table_so_far():
                self._writer.writerows(csv.reader(io.StringIO(earlier)))
            else:
                self._write(row_of(world).keys())
            yield

    def keep(self, world: World) -> None:
        self._write(row_of(world).values())

    def carry_on_from(self, table: str) -> None:
        """Begin with these lines, and from now on keep a copy of all of them."""
        self._copy = io.StringIO()
        self._copy.write(table)

    def table_so_far(self) -> str:
        return self._copy.getvalue() if self._copy else ""

    def _write(self, entries: Iterable[object]) -> None:
        self._writer.writerow(entries)
        if self._copy:
            csv.writer(self._copy, lineterminator="\n").writerow(entries)
