"""The search as Python sees it: setting it up, running it in slices, and saving it."""

import math
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gridarium.core import limits
from gridarium.core.errors import LimitError
from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, Words
from gridarium.core.native.lanes import aligned_words
from gridarium.core.native.random import keys_for
from gridarium.core.native.window import WINDOW
from gridarium.core.snapshots.reading import Snapshot
from gridarium.wfc.model.model import Model
from gridarium.wfc.settings import Order
from gridarium.wfc.solver.layout import Layout
from gridarium.wfc.solver.ranking import DECIDED, ORDERS, SCANLINE, Ranking
from gridarium.wfc.solver.search import search
from gridarium.wfc.solver.tables import as_bitsets, tabulate, words_for
from gridarium.wfc.solver.wave import QUEUED, TALLY, TOUCHED, Wave, neighbors_of

Status = Literal["partial", "solved", "unsolvable", "gave_up"]

_WORK_PER_SLICE = 500_000
# Work is counted in cells revised, of which a core does about 15 million a second. The search is
# reviewed after each spell of it, and must have decided a further share of the cells.
_SPELL, _SPELL_PER_CELL, _SPELLS = 15_000_000, 50, 50

_NO_CELLS = np.zeros(0, np.int64)
_SPARE_TRAIL = 2**16
_MOST_CHOICES = 2**16
_BYTES_PER_CELL = 64  # Besides three bitsets.
_Count = Annotated[int, Field(ge=-1, lt=2**62)]


class _Review(NamedTuple):
    """The tally as it was at the last one."""

    work: _Count = 0
    decided: _Count = 0
    repairs: _Count = 0


def check_memory(model: Model, layout: Layout) -> None:
    options = len(model.weights)
    per_cell = 3 * 8 * words_for(options) + _BYTES_PER_CELL
    most = limits.allowed(limits.WFC_BYTES)
    needed, side = layout.width * layout.height * per_cell, math.isqrt(most // per_cell)
    if needed > most:
        raise LimitError(
            f"{options:,} patterns at this size would take about {needed / 2**30:.1f} GB, and the "
            f"limit is {most / 2**30:.2g} GB; try a size of {side} or less"
        )


class Solver:
    def __init__(self, model: Model, layout: Layout, order: str, weighted: bool, seed: int) -> None:
        self.model, self.layout, self._weighted = model, layout, weighted
        self._ranking = Ranking(ORDERS.index(order), keys_for(seed, 0, 1)[0], layout.overhang)
        self._review = _Review()
        self._allocate()

    def _allocate(self) -> None:
        self.tables = tabulate(self.model, self._weighted)
        width, height, _, periodic = self.layout
        cells, words = width * height, self.tables.words
        options = aligned_words((cells + 1) * words + WINDOW // 8)
        options[cells * words :] = 0
        entries = 2 * cells + _SPARE_TRAIL
        self._wave = Wave(
            width,
            height,
            periodic,
            options,
            options.view(np.uint8),
            start=np.empty(cells * words, Word),
            neighbors=neighbors_of(width, height, periodic),
            standing=np.zeros(cells + 1, np.uint8),
            touched=np.empty(cells + 1, np.uint32),
            trail_cells=np.empty(entries, np.uint32),
            trail_options=aligned_words(entries * words),
            choices=np.empty((min(cells, _MOST_CHOICES), 3), np.int64),
            chosen=np.full(cells, -1, np.int32),
            ranks=np.full(2 * cells, DECIDED, Word),
            heat=np.zeros(cells, np.uint8),
            spare=np.empty(2 * words, Word),
            tallies=np.zeros(1, TALLY),
        )

    @property
    def options(self) -> Words:
        """A bitset for each cell. Not a copy."""
        return self._wave.options[: self._wave.start.size].reshape(-1, self.tables.words)

    @property
    def start(self) -> Words:
        return self._wave.start.reshape(-1, self.tables.words)

    @property
    def chosen(self) -> NDArray[np.int32]:
        return self._wave.chosen

    @property
    def tally(self) -> Any:
        return self._wave.tallies[0]

    @property
    def is_solved(self) -> bool:
        return bool(self._wave.ranks[1] == DECIDED)

    def begin(self, allowed: Words) -> bool:
        """Start from these options, less what they rule out. False if that empties a cell."""
        suspects = None
        if not self.model.dead_ends.size:
            # Between two cells that have every option there is nothing to find.
            differs = allowed != as_bitsets(np.ones(len(self.model.weights), bool))
            suspects = np.flatnonzero(differs.any(axis=1)) if differs.any() else _NO_CELLS
        if not self.load(allowed, suspects):
            return False
        self.start[:] = self.options
        return True

    def load(self, options: Words, suspects: Indices | None = None) -> bool:
        """Take these options and propagate from the `suspects`, by default every cell.

        If that empties a cell the answer is False, and other options must be loaded before use.
        """
        wave, tally = self._wave, self.tally
        queue = np.arange(len(options)) if suspects is None else suspects
        self.options[:] = options
        wave.standing[:-1], wave.standing[queue] = TOUCHED, QUEUED
        wave.touched[:-1], wave.trail_cells[: queue.size] = np.arange(len(options)), queue
        # With no past to compare with, each is checked in full, even if it shrinks while it waits.
        self._trail()[: queue.size] = 0
        tally["head"] = tally["depth"] = tally["backtracks"] = tally["calm"] = 0
        tally["tail"], tally["touched"] = queue.size, len(options)
        tally["mark"], tally["is_exhaustive"], work = -1, True, tally["work"]
        _, is_possible = search(wave, self.tables, self._ranking, 0, 0, 0)
        tally["head"], tally["tail"], tally["work"] = 0, 0, work
        return is_possible

    def reset(self, options: Words) -> None:
        """Take options that are known to be consistent, or that are only for show."""
        self.load(options, _NO_CELLS)

    def redo(self, options: Words, reopened: NDArray[np.bool_]) -> bool:
        """Keep what `options` decided, outside the `reopened` cells. False if that cannot be."""
        is_kept = ~reopened & (np.bitwise_count(options & self.start).sum(axis=1) == 1)
        is_consistent = self.load(np.where(is_kept[:, None], options & self.start, self.start))
        self.tally["is_exhaustive"] = not is_kept.any()
        self._wave.heat[:] = self.tally["restarts"] = 0
        self._review = _Review(int(self.tally["work"]), 0, int(self.tally["repairs"]))
        return is_consistent

    def _trail(self) -> Words:
        return self._wave.trail_options.reshape(-1, self.tables.words)

    def advance(self, step: int, most_steps: int, effort: float) -> tuple[int, Status]:
        """Take a moment's worth of steps, which may be none, and say how many."""
        tally, cells = self.tally, self.chosen.size
        spell = int(effort * (_SPELL + cells * (_SPELL_PER_CELL + len(self.model.weights) // 2)))
        if tally["work"] >= self._review.work + spell and not self._carry_on():
            return 0, "gave_up"
        work = min(self._review.work + max(spell, 1), int(tally["work"]) + _WORK_PER_SLICE)
        steps = min(most_steps, 2**40)
        taken, is_possible = search(
            self._wave, self.tables, self._ranking, step % 2**62, steps, work
        )
        return taken, "unsolvable" if not is_possible else "solved" if self.is_solved else "partial"

    def _carry_on(self) -> bool:
        """After a spell of work. If repairs have stalled it, the last resort is scanline order."""
        last, tally = self._review, self.tally
        wanted = min(self.chosen.size // _SPELLS, (self.chosen.size - last.decided) // 2)
        if tally["repairs"] > last.repairs and tally["decided"] <= last.decided + max(wanted, 0):
            if self._ranking.order == SCANLINE:
                return False
            self._ranking = self._ranking._replace(order=SCANLINE)
            self._wave.heat[:] = tally["restarts"] = 0
            self.reset(self.start)
        self._review = _Review(*tally[list(_Review._fields)].item())
        return True

    @property
    def order(self) -> str:
        return ORDERS[self._ranking.order]

    def state(self) -> dict[str, Any]:
        wave, tally = self._wave, self.tally
        return {
            "options": self.options,
            "trail_cells": wave.trail_cells[: tally["tail"]],
            "trail_options": self._trail()[: tally["tail"]],
            "choices": wave.choices[: tally["depth"]],
            "heat": wave.heat,
            "tally": dict(zip(TALLY.names or (), tally.item(), strict=True)),
            "order": self.order,
            "review": self._review,
        }

    def _resume(self, state: dict[str, Any]) -> None:
        self._ranking = self._ranking._replace(order=ORDERS.index(state["order"]))
        self.reset(state["options"])
        wave, tally = self._wave, self.tally
        for name in state["tally"].keys() - {"touched", "decided"}:
            tally[name] = state["tally"][name]
        tally["head"] = tally["tail"]
        wave.trail_cells[: tally["tail"]] = state["trail_cells"]
        self._trail()[: tally["tail"]] = state["trail_options"]
        wave.choices[: tally["depth"]] = state["choices"]
        wave.heat[:] = state["heat"]

    def restore(self, snapshot: Snapshot) -> None:
        """After `begin`."""
        wave, (cells, words) = self._wave, self.options.shape
        tally = snapshot.value("tally", dict[str, _Count])
        if set(tally) != set(TALLY.names or ()):
            raise snapshot.damaged("its tally is incomplete")
        tail, depth = tally["tail"], tally["depth"]
        fits = tally["mark"] <= tail <= wave.trail_cells.size and depth <= len(wave.choices)
        if not fits or min(tail, depth, tally["restarts"]) < 0 or tally["conflict"] >= cells:
            raise snapshot.damaged("its tally is out of range")
        state = {
            "options": snapshot.array("options", (cells, words), Word),
            "trail_cells": snapshot.array("trail_cells", (tail,), np.uint32),
            "trail_options": snapshot.array("trail_options", (tail, words), Word),
            "choices": snapshot.array("choices", (depth, 3), np.int64),
            "heat": snapshot.array("heat", (cells,), np.uint8),
        }
        marks, ends = state["choices"][:, 0], (tail, cells, len(self.model.weights))
        if (
            (state["trail_cells"] >= cells).any()
            or ((state["choices"] < 0) | (state["choices"] >= ends)).any()
            or (np.diff(marks) <= 0).any()
            or (state["trail_options"] & ~self.start[state["trail_cells"]]).any()
            or (state["options"] & ~self.start).any()
            or not self.load(state["options"])
            or (self.options != state["options"]).any()
        ):
            raise snapshot.damaged("its cells break the sample's rules")
        self._review = snapshot.value("review", _Review)
        self._resume(state | {"tally": tally, "order": snapshot.value("order", Order)})

    def __getstate__(self) -> dict[str, Any]:
        """Without the unused room, and without two views of one array, which would come apart."""
        own = {name: value for name, value in vars(self).items() if name not in ("_wave", "tables")}
        return {"own": own, "start": self.start, "state": self.state()}

    def __setstate__(self, saved: dict[str, Any]) -> None:
        vars(self).update(saved["own"])
        self._allocate()
        self.start[:] = saved["start"]
        self._resume(saved["state"])
