"""One output on its way: the solver, the cells that it must keep, and how it stands."""

import copy

import numpy as np
from numpy.typing import NDArray

from gridarium.core.errors import GaveUp, SettingError, Unsolvable, warn
from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Words
from gridarium.wfc.draft import failures
from gridarium.wfc.draft.constraints import allowed_options
from gridarium.wfc.model.model import OPEN, Given, Model
from gridarium.wfc.settings import WfcSettings
from gridarium.wfc.solver.layout import Layout
from gridarium.wfc.solver.solver import Solver, Status, check_memory


class Draft:
    def __init__(self, model: Model, settings: WfcSettings, given: Given) -> None:
        self.model, self.given, self._settings = model, given, settings
        height, width = given.shape
        layout = Layout.of((width, height), model.n, settings.periodic)
        if min(layout.width, layout.height) < 1:
            raise SettingError(
                f"size {width}x{height} is smaller than one {model.n}x{model.n} pattern"
            )
        check_memory(model, layout)
        order = "fewest" if settings.classic else settings.order
        weighted = settings.choice == "weighted" and not settings.classic
        self.solver = Solver(model, layout, order, weighted, settings.seed or 0)
        self.status: Status = "partial"
        self.trouble = self._begin(given)
        """Why there is no result, once that is so."""
        self._take_stock()

    def _holds(self, given: Given) -> bool:
        solver = self.solver
        return solver.begin(
            allowed_options(self.model, solver.layout, self._settings.ground, given)
        )

    def _begin(self, given: Given) -> str:
        """Start the solver from these cells, or say why it cannot be."""
        if self._holds(given):
            return ""
        near, nothing = self._conflict(), np.full_like(given, OPEN)
        if (given != OPEN).any() and self._holds(nothing):
            reason = failures.clash(self.model, given, near, self._holds)
        else:
            reason = self._no_way()
        self.solver.start[:] = allowed_options(self.model, self.solver.layout, False, nothing)
        self.solver.reset(self.solver.start)
        return reason

    def _conflict(self) -> tuple[int, int]:
        y, x = divmod(int(self.solver.tally["conflict"]), self.solver.layout.width)
        return x, y

    def _no_way(self) -> str:
        height, width = self.given.shape
        demands = {
            "wraps round": self._settings.periodic,
            "has the ground": self._settings.ground,
            "keeps the fixed cells": (self.given != OPEN).any(),
        }
        that = " and ".join(demand for demand, is_made in demands.items() if is_made)
        advice = failures.dead_ends(self.model)
        if self._settings.periodic and not advice:
            advice = "; a pattern that repeats may need another size"
        return (
            f"the sample allows no {width}x{height} output{f' that {that}' if that else ''}{advice}"
        )

    def _take_stock(self) -> None:
        self._pinned = (self.given != OPEN).nonzero()
        self.status = (
            "unsolvable" if self.trouble else "solved" if self.solver.is_solved else "partial"
        )

    def check(self) -> None:
        """Raise the reason why there is no result, if there is one."""
        if self.status == "unsolvable":
            raise Unsolvable(f"no answer exists: {self.trouble}")
        if self.status == "gave_up":
            raise GaveUp(f"gave up at the effort limit: {self.trouble}")

    def advance(self, step: int, limit: int) -> int:
        """Returns the steps taken. With none, it has finished or failed."""
        taken, solver, order = 0, self.solver, self.solver.order
        while not taken and self.status == "partial":
            taken, self.status = solver.advance(step, limit, self._settings.effort)
        if solver.order != order:
            warn("repairs stalled, so it began again in scanline order, which shifts the mix")
        if self.status == "unsolvable" and not self.trouble:
            self.trouble = self._no_way()
            solver.reset(solver.start)
        elif self.status == "gave_up" and not self.trouble:
            self.trouble = (
                "{:,} repairs did not clear the contradictions, the last near x={}, y={}. "
                "An answer may still exist; try another seed or size, or more effort{}"
            ).format(solver.tally["repairs"], *self._conflict(), failures.dead_ends(self.model))
        return taken

    def tiles(self, ys: Indices, xs: Indices) -> NDArray[np.int32]:
        """The tile in each of these cells, or `OPEN`."""
        cells, rows, columns = self.solver.layout.owners(ys, xs)
        chosen = self.solver.chosen[cells]
        return np.where(chosen < 0, self.given[ys, xs], self.model.patterns[chosen, rows, columns])

    def decided(self) -> int:
        """How many cells of the output have their tile."""
        ys, xs = self._pinned
        waiting = self.solver.chosen[self.solver.layout.owners(ys, xs)[0]] < 0
        return int(self.solver.tally["decided"] + waiting.sum())

    def resume(self, status: Status, trouble: str) -> None:
        """With the solver as a snapshot left it."""
        self._take_stock()
        if status in ("unsolvable", "gave_up"):
            self.status, self.trouble = status, trouble or "as it was saved"

    def pin(self, ys: Indices, xs: Indices, tiles: NDArray[np.int32] | int) -> None:
        """Fix these cells, and redo as much around them as has to be. A clash changes nothing."""
        given = self.given.copy()
        given[ys, xs] = tiles
        old, self.solver = self.solver, copy.deepcopy(self.solver)
        if trouble := self._begin(given):
            self.solver = old
            raise SettingError(f"that cannot be pinned: {trouble}")
        self.given, self.trouble = given, ""
        self._redo(old.options, np.zeros(given.shape, bool), ys, xs)

    def erase(self, ys: Indices, xs: Indices) -> None:
        """Open these cells, whether they were pinned or not."""
        before, erased = self.solver.options.copy(), np.zeros(self.given.shape, bool)
        self.given[ys, xs], erased[ys, xs] = OPEN, True
        self.trouble = self._begin(self.given)
        self._redo(before, erased, ys, xs)

    def _redo(self, before: Words, cells: NDArray[np.bool_], ys: Indices, xs: Indices) -> None:
        """Reopen `cells`, and if the rest does not then fit, ever more around (xs, ys)."""
        reach = 0
        while not self.trouble and not self.solver.redo(before, self._patterns_near(cells, reach)):
            cells[ys, xs], reach = True, 2 * reach + 1
        self._take_stock()

    def _patterns_near(self, cells: NDArray[np.bool_], reach: int) -> NDArray[np.bool_]:
        """The solver's cells whose pattern comes within `reach` of one of these."""
        layout, span = self.solver.layout, 2 * reach + self.model.n
        margins = (reach + 1, reach + self.model.n - 1), (0, 0)
        for _ in range(2):  # Down the columns, and then along the rows.
            sums = np.pad(cells, margins, "wrap" if layout.periodic else "constant").cumsum(axis=0)
            cells = (sums[span:] > sums[:-span]).T
        return cells[: layout.height, : layout.width].ravel()
