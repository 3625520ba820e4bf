"""What runs in a worker: a batch of runs, each of which becomes rows whatever happens in it."""

import os
import pickle
import signal
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import psutil

from gridarium.core import limits
from gridarium.core.errors import GridariumError, LimitError, collecting_warnings
from gridarium.core.world import World
from gridarium.experiments.design import Design
from gridarium.experiments.entries import as_entry
from gridarium.output.recorder import Recorder
from gridarium.output.run import run

Row = dict[str, str]

_LONGEST_BATCH_SECONDS = 0.5
_held: list[bytes] = []


class Outcome(NamedTuple):
    run: int
    rows: list[Row]
    """Its summary at each sample. The last has any `error`."""


class Report(NamedTuple):
    outcomes: list[Outcome]
    """For the first so many runs of the batch. The rest would have kept these waiting."""
    seconds: float


def begin(design: bytes, parent: int) -> None:
    """For a local process: it holds the design, leaves Ctrl-C to its parent, and ends with it."""
    _held.append(design)
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_the_parent() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=follow_the_parent, daemon=True).start()


def run_batch(pickled: bytes | None, runs: Sequence[int]) -> Report:
    design, outcomes, began = _unpickled(pickled or _held[0]), [], time.perf_counter()
    with collecting_warnings():  # The rehearsal has given those that come of the settings.
        for number in runs:
            outcomes.append(Outcome(number, _rows_of(design, number)))
            if time.perf_counter() - began > _LONGEST_BATCH_SECONDS:
                break
    return Report(outcomes, time.perf_counter() - began)


@lru_cache(maxsize=2)
def _unpickled(design: bytes) -> Design:
    unpickled: Design = pickle.loads(design)
    return unpickled


class _Summaries(Recorder):
    def __init__(self, every: int) -> None:
        super().__init__(every)
        self.rows: list[Row] = []

    def sample(self, world: World) -> None:
        if len(self.rows) == limits.SWEEP_ROWS + 1:
            raise LimitError(f"a run may have {limits.SWEEP_ROWS:,} rows")
        self.rows.append(_row_of(world))


def _rows_of(design: Design, number: int) -> list[Row]:
    world, samples = None, _Summaries(design.every or 1)
    try:
        world, plan = design.start(number)
        run(world, plan, [samples] if design.every else [])
        return samples.rows or [_row_of(world)]
    except Exception as error:
        reason = error if isinstance(error, GridariumError) else f"{type(error).__name__}: {error}"
        last = _last_words(world) | {"error": as_entry(reason)}
        return [*(row for row in samples.rows if row["step"] != last.get("step")), last]


def _last_words(world: World | None) -> Row:
    try:
        return _row_of(world) if world else {}
    except Exception:  # It may be the summary itself that fails.
        return {}


def _row_of(world: World) -> Row:
    return {key: as_entry(value) for key, value in world.summary().items()}
