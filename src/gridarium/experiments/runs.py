"""One run of a sweep, as a worker does it. Whatever happens in the run, the result is rows."""

from gridarium.core import limits
from gridarium.core.errors import GridariumError, LimitError, collecting_warnings
from gridarium.core.tracebacks import users_traceback
from gridarium.core.world import World
from gridarium.experiments.design.design import Design
from gridarium.experiments.entries import ERROR, SETTLED, STEP, Row, as_entry
from gridarium.output.recorder import Recorder
from gridarium.output.run import run

TRACEBACK = "the traceback"
"""The key of a failed run's traceback, which comes back in its last row but is not a column."""

_LONGEST_REASON = 30_000  # A cell of a spreadsheet holds little more.


def rows_of_run(design: Design, number: int) -> list[Row]:
    """A run's summary at each sample, or only at its end. If it failed, the last row says why."""
    world = None
    samples = _Summaries(design.every or 1)
    with collecting_warnings():  # The rehearsal has already given those that the settings cause.
        try:
            world, plan = design.start(number)
            run(world, plan, [samples] if design.every else [])
            return samples.rows or [_row_of(world)]
        except Exception as error:
            last = _row_after_failure(world) | {ERROR: as_entry(_reason(error))}
            if not isinstance(error, GridariumError):
                last[TRACEBACK] = users_traceback(error) or ""
            earlier = [row for row in samples.rows if row[STEP] != last.get(STEP)]
            return [*earlier, last]


def rows_of_crash() -> list[Row]:
    """The rows of a run that took its whole process down."""
    return [{ERROR: "its worker died, perhaps for lack of memory"}]


class _Summaries(Recorder):
    """A recorder that keeps a row for each sample."""

    def __init__(self, every: int) -> None:
        super().__init__(every)
        self.rows: list[Row] = []

    def sample(self, world: World) -> None:
        if len(self.rows) > limits.SWEEP_ROWS:  # The row for step 0 is free.
            raise LimitError(f"a run may have {limits.SWEEP_ROWS:,} rows")
        self.rows.append(_row_of(world))


def _row_of(world: World) -> Row:
    summary = world.summary()
    summary[SETTLED] = bool(summary.get(SETTLED))  # A user's world may answer with 0 or None.
    return {key: as_entry(value) for key, value in summary.items()}


def _row_after_failure(world: World | None) -> Row:
    """The row of a run that failed: its summary if it can still give one, or else nothing."""
    if world is None:
        return {}
    try:
        return _row_of(world)
    except Exception:  # It may be the summary itself that fails.
        return {}


def _reason(error: Exception) -> str:
    reason = str(error)[:_LONGEST_REASON]
    if isinstance(error, GridariumError):
        return reason
    return f"{type(error).__name__}: {reason}"
