"""Life on a bounded grid: a `Space`."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.core.geometry.view import View
from gridarium.core.native.bits import Word
from gridarium.core.pictures.drawing import Picture
from gridarium.core.snapshots.reading import Snapshot
from gridarium.life.grid.bitmap import Bitmap, strip_count, tally
from gridarium.life.grid.cycles import Cycle, Watch
from gridarium.life.grid.grid import Grid
from gridarium.life.grid.render import render
from gridarium.life.objects.identify import identify_on_grid
from gridarium.life.rules.rule import Rule
from gridarium.life.settings import LifeSettings
from gridarium.life.sparse import Sparse

# A run this long spends a small share of its generations watching for a cycle, which would let it
# skip to the end.
_LONG_RUN = 2**22
_SHARE_WATCHED = 16


class Bounded:
    def __init__(self, grid: Grid, watch: Watch) -> None:
        self._grid, self._watch = grid, watch

    @classmethod
    def starting(cls, first: Callable[[], Bitmap], rule: Rule, settings: LifeSettings) -> Self:
        """`first()` makes the cells, again whenever the search for a cycle needs them."""
        cells = first()
        return cls(Grid(cells, cells.copy(), rule, settings.edges == "wrap"), Watch(first, 0))

    @classmethod
    def restored(cls, snapshot: Snapshot, rule: Rule, settings: LifeSettings) -> Self:
        if not settings.size:
            raise snapshot.damaged("it does not say what its grid is")
        width, height = settings.size

        def bitmap(name: str) -> Bitmap:
            cells = Bitmap(snapshot.array(name, (strip_count(width), height), Word), width)
            cells.clear_padding()
            return cells

        watch = Watch(bitmap("origin").copy, snapshot.value("origin_step", int))
        watch.cycle = snapshot.value("cycle", Cycle | None)
        return cls(Grid(bitmap("now"), bitmap("before"), rule, settings.edges == "wrap"), watch)

    def state(self) -> dict[str, Any]:
        return {
            "now": self._grid.now.words,
            "before": self._grid.before.words,
            "origin": self._watch.origin().words,
            "origin_step": self._watch.origin_step,
            "cycle": self._watch.cycle,
        }

    @property
    def rule(self) -> Rule:
        return self._grid.rule

    @property
    def bounds(self) -> Bounds:
        return self._grid.now.bounds

    def cells(self) -> NDArray[np.uint8]:
        return self._grid.now.to_array()

    def stats(self) -> dict[str, int | float]:
        counts = tally(self._grid.now, self._grid.before)
        return dict(zip(("population", "births", "deaths"), counts, strict=True))

    def render(self, view: View) -> Picture:
        return render(self._grid, view)

    def inspect(self, x: int, y: int) -> dict[str, Any]:
        alive = self._grid.now.get(x, y)
        return {"alive": alive, "newborn": alive and not self._grid.before.get(x, y)}

    def as_saved(self) -> Sparse:
        return Sparse.of(self._grid.now).moved(
            -(self.bounds.width // 2), -(self.bounds.height // 2)
        )

    def near(self, box: Bounds) -> Sparse:
        strip, top = max(box.x, 0) // 64, max(box.y, 0)
        end, bottom = strip_count(max(box.x + box.width, 0)), max(box.y + box.height, 0)
        words = self._grid.now.words[strip:end, top:bottom]
        return Sparse.of(Bitmap(words, 64 * len(words))).moved(64 * strip, top)

    def cycle(self, step: int) -> Cycle | None:
        return self._watch.cycle

    def advance(self, step: int, limit: int, threads: int | None) -> int:
        cycle = self._watch.cycle
        if cycle and limit >= cycle.period:
            return limit - limit % cycle.period
        length = step + limit - self._watch.origin_step
        if not cycle and length >= _LONG_RUN and self._watch.watched < length // _SHARE_WATCHED:
            return self.advance_watching(step, limit, threads)
        return self._grid.advance(limit, threads)

    def advance_watching(self, step: int, limit: int, threads: int | None) -> int:
        self._grid, taken = self._watch.advance(self._grid, step, limit, threads)
        return taken

    def identify(self, generation: int, cap: int | None) -> dict[str, Any]:
        return identify_on_grid(self._grid, generation, cap)

    def paint(self, step: int, xs: Indices, ys: Indices, alive: bool) -> None:
        """An edited cell counts as neither a birth nor a death."""
        for bitmap in (self._grid.now, self._grid.before):
            bitmap.set(xs, ys, alive)
        self._begin_history(step)

    def clear(self, step: int) -> None:
        self._grid.now.words[:] = self._grid.before.words[:] = 0
        self._begin_history(step)

    def configure(self, step: int, rule: Rule, settings: LifeSettings) -> None:
        if rule != self.rule:
            self._grid.rule = rule
            self._begin_history(step)

    def _begin_history(self, step: int) -> None:
        self._watch = Watch(self._grid.now.copy().copy, step)
