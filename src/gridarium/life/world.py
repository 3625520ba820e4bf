"""Life, as a world."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, NonNegativeInt, PositiveInt

from gridarium.core.bits import Word
from gridarium.core.brush import Indices
from gridarium.core.errors import SettingError, quote
from gridarium.core.parts import Chart, Display, Format, Tool
from gridarium.core.snapshot import Snapshot
from gridarium.core.source import Source
from gridarium.core.view import Bounds, Picture, View
from gridarium.core.world import World
from gridarium.life import start
from gridarium.life.bitmap import Bitmap, strip_count, tally
from gridarium.life.cycles import Cycle, Watch
from gridarium.life.files.apgcode import APGCODE
from gridarium.life.files.coordinates import write_life_106
from gridarium.life.files.drawings import write_life_105, write_plaintext
from gridarium.life.files.rle import write_rle
from gridarium.life.pattern import Pattern
from gridarium.life.render import ALIVE, DEAD, render
from gridarium.life.rule import Shape
from gridarium.life.settings import PRESETS, LifeSettings, check_size

# A run this long spends a small share of its generations watching for a cycle, which would let it
# skip to the end.
_LONG_RUN = 2**22
_SHARE_WATCHED = 16

_Coordinate = Annotated[int, Field(gt=-(2**62), lt=2**62)]
_Window = tuple[_Coordinate, _Coordinate, NonNegativeInt, NonNegativeInt]


def _text_format(description: str, write: Callable[[Pattern, Path], None]) -> Format:
    return Format(description, lambda life, path: write(life._as_pattern(), path), readable=True)


class Life(World):
    """Conway's Game of Life, and every other birth/survival rule.

    Life(size=(200, 150), density=0.1, seed=1)
    Life("acorn"); Life("breeder.rle"); Life(array, rule="B36/S23", edges="dead")
    """

    settings: LifeSettings

    colors = (DEAD, ALIVE)
    presets = PRESETS
    formats: ClassVar = {
        **World.formats,
        ".npy": Format("the cells", World.formats[".npy"].write, readable=True),
        ".rle": _text_format("a pattern", write_rle),
        ".cells": _text_format("a pattern as plaintext", write_plaintext),
        ".lif": _text_format("a pattern as Life 1.05", write_life_105),
        ".life": _text_format("a pattern as Life 1.06", write_life_106),
    }
    actions: ClassVar = {"clear": "Clear"}
    display = Display(
        about="A live cell with two or three live neighbours survives. A dead cell with exactly "
        "three is born, and shows red for one generation. Every other cell dies or stays dead.",
        readout=("generation", "population"),
        charts=(
            Chart("Population", {"population": "#3b8fe0"}),
            Chart("Births and deaths", {"births": "#f04848", "deaths": "#8792a3"}),
        ),
    )

    @classmethod
    def parse(cls, text: str, **settings: Any) -> Self:
        """A world from the text of a pattern, such as "bo$2bo$3o!"."""
        if not isinstance(text, str):
            raise SettingError(f"parse takes the text of a pattern, got {quote(text)}")
        return cls(Source("text", text.encode("utf-8", "replace")), **settings)

    @property
    def cells(self) -> NDArray[np.uint8]:
        """0 for dead and 1 for alive. On the open plane, the box around the live cells."""
        return (self._grid.now if self.bounded else self._grid.cut(self.bounds)).to_array()

    @property
    def bounds(self) -> Bounds:
        return self._grid.bounds

    @property
    def bounded(self) -> bool:
        return self.settings.edges != "open"

    @property
    def generation(self) -> int:
        """`steps`, plus the generation at which the pattern's file was saved."""
        return self._first_generation + self.steps

    @property
    def settled(self) -> bool:
        return self._watch.cycle is not None

    @property
    def notice(self) -> str:
        if not self.settled:
            return ""
        return "settled at generation {settled_at:,}, period {period:,}".format(**self._facts())

    @property
    def tools(self) -> Mapping[str, Tool]:
        return {"draw": Tool("Draw", ALIVE), "erase": Tool("Erase", DEAD)}

    def stats(self) -> dict[str, int | float]:
        population, births, deaths = tally(self._grid.now, self._grid.before)
        if not self.bounded:
            return {"population": population}
        return {"population": population, "births": births, "deaths": deaths}

    def clear(self) -> None:
        """Kill every cell."""
        self._grid.clear()
        self._begin_history()

    def randomized(self) -> Self:
        """A fresh soup, on the same grid if it has one."""
        edges = self.settings.edges if self.bounded else None
        return self.restarted(pattern=None, seed=None, edges=edges)

    @classmethod
    def _read(cls, setting: str, value: object) -> Source:
        source = Source.read(value)
        is_code = source.content is None and APGCODE.fullmatch(source)
        return Source(source, source.encode()) if is_code else source

    def _setup(self) -> None:
        pattern = start.read_pattern(self.settings.pattern)
        self.settings = start.resolve(self.settings, pattern)
        self._grid = start.first_grid(self.settings, pattern)
        self._first_generation = pattern.generation if pattern else 0
        self._comments = pattern.comments if pattern else ()
        if pattern:
            self._begin_history()
        else:
            self._watch = Watch(partial(start.soup, self.settings), 0)

    def _begin_history(self) -> None:
        self._watch = Watch(self._grid.now.copy().copy, self.steps)

    def _advance(self, limit: int) -> int:
        cycle = self._watch.cycle
        if cycle and limit >= cycle.period:
            return limit - limit % cycle.period
        length = self.steps + limit - self._watch.origin_step
        is_worth_watching = length >= _LONG_RUN and self._watch.watched < length // _SHARE_WATCHED
        if is_worth_watching and not cycle and self.bounded:
            return self._advance_watching(limit)
        return self._grid.advance(limit, self.threads)

    def _advance_watching(self, limit: int) -> int:
        if not self.bounded:
            raise SettingError(
                "settling can be told only on a bounded grid, not the open plane; "
                "give the pattern a size, like 200x150"
            )
        self._grid, taken = self._watch.advance(self._grid, self.steps, limit, self.threads)
        return taken

    def _facts(self) -> dict[str, Any]:
        facts = {"generation": self.generation, "rule": self.settings.rule}
        if cycle := self._watch.cycle:
            facts |= {"settled_at": self._first_generation + cycle.start, "period": cycle.period}
        return facts

    def _render(self, view: View) -> Picture:
        return render(self._grid, view)

    def _inspect(self, x: int, y: int) -> dict[str, Any]:
        x, y = x - self._grid.corner[0], y - self._grid.corner[1]
        alive = self._grid.now.get(x, y)
        return {"alive": alive, "newborn": alive and not self._grid.before.get(x, y)}

    def _paint(self, tool: str, xs: Indices, ys: Indices) -> None:
        self._grid.set(xs, ys, alive=tool == "draw")
        self._begin_history()

    def _configure(self, settings: LifeSettings) -> None:
        self.settings = start.with_rule(self.settings, settings.rule)
        rule = start.rule_of(self.settings)
        if rule != self._grid.rule:
            self._grid.rule = rule
            self._begin_history()

    def _as_pattern(self) -> Pattern:
        live = self._grid.live_bounds()
        position, shape = (live.x, live.y), None
        if self.bounded:
            _, _, width, height = self.bounds
            position = live.x - width // 2, live.y - height // 2
            shape = Shape((width, height), "wrap" if self._grid.wraps else "dead")
        return Pattern(
            self._grid.cut(live),
            frame=(live.width, live.height),
            position=position,
            rule=self._grid.rule,
            shape=shape,
            generation=self.generation,
            comments=self._comments,
        )

    def _state(self) -> dict[str, Any]:
        grid, watch = self._grid, self._watch
        state = {
            "now": grid.now.words,
            "before": grid.before.words,
            "first_generation": self._first_generation,
            "comments": self._comments,
        }
        if not self.bounded:
            return state | {"window": grid.now.bounds.moved(*grid.corner)}
        history = {"origin": watch.origin().words, "origin_step": watch.origin_step}
        return state | history | {"cycle": watch.cycle}

    def _restore(self, snapshot: Snapshot) -> None:
        if not self.settings.edges or (self.bounded and not self.settings.size):
            raise snapshot.damaged("it does not say what its grid is")
        x, y, width, height = 0, 0, *(self.settings.size or (0, 0))
        if not self.bounded:
            x, y, width, height = snapshot.value("window", _Window)
            check_size("the pattern", width, height)

        def bitmap(name: str) -> Bitmap:
            cells = Bitmap(snapshot.array(name, (strip_count(width), height), Word), width)
            cells.clear_padding()
            return cells

        self._grid = start.grid_of(self.settings, bitmap("now"), bitmap("before"), (x, y))
        self._first_generation = snapshot.value("first_generation", NonNegativeInt)
        self._comments = snapshot.value("comments", tuple[str, ...])
        self._begin_history()
        if self.bounded:
            self._watch = Watch(bitmap("origin").copy, snapshot.value("origin_step", int))
            cycle = snapshot.value("cycle", tuple[NonNegativeInt, PositiveInt] | None)
            self._watch.cycle = cycle and Cycle(*cycle)
