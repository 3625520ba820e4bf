"""The sandbox's engine: the passes of a step in their order, and all that is done between steps."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word
from gridarium.core.native.random import keys_for
from gridarium.core.native.threads import in_parallel, threads_for
from gridarium.core.pictures.drawing import Picture, Selection
from gridarium.core.snapshots.reading import Snapshot
from gridarium.sand.engine import Conditions, Ids, StepResult
from gridarium.sand.materials.table import Materials
from gridarium.sand.sandbox import cell as bits
from gridarium.sand.sandbox import painting, saving, sparks, wind
from gridarium.sand.sandbox.blowing import blow
from gridarium.sand.sandbox.falling import fall
from gridarium.sand.sandbox.grid import (
    AWAKE,
    BAND,
    REACTIONS,
    ROOM,
    TOOLS,
    Bands,
    as_rows,
    count_woken,
    grow_drowsy,
    new_grid,
)
from gridarium.sand.sandbox.heat import handling
from gridarium.sand.sandbox.heat.conduction import conduct
from gridarium.sand.sandbox.heat.handling import Temperatures
from gridarium.sand.sandbox.levelling.bodies import new_marks
from gridarium.sand.sandbox.levelling.levelling import level
from gridarium.sand.sandbox.openings import find_openings
from gridarium.sand.sandbox.reacting import react
from gridarium.sand.sandbox.render import draw_cells, draw_temperatures, has_tints, palette_of
from gridarium.sand.sandbox.rules import WIRE, tabulate
from gridarium.sand.sandbox.sources import teach_sources
from gridarium.sand.sandbox.spreading import spread

# Levelling looks at all the liquid there is, so in a large world it waits until the steps have
# paid off the effort of the last time. Its cost then follows what moves. These figures are in the
# units of `levelling.Outcome.effort`, and count only the segments that were woken.
_PAID_PER_STEP = 100_000
_PAID_PER_SEGMENT = 10
_OWED_PER_SEGMENT = 40
_SavedLevelling = tuple[int, Annotated[int, Field(ge=0, lt=2**32)]]
"""The effort that is still owed, and the number of steps since the last levelling."""

_SEGMENTS_PER_THREAD = 3000


class _Keys(NamedTuple):
    """A key for each of the random parts of one step."""

    fall: Word
    bands: Word
    react: Word
    spread: Word
    level: Word
    shade: Word
    wind: Word
    heat: Word


class Sandbox:
    """An `Engine` of powders, liquids, gases and solids."""

    def __init__(self, ids: Ids, materials: Materials, settings: Conditions) -> None:
        self._materials = materials
        self._seed = settings.seed or 0
        self._rules = tabulate(materials, settings)
        self._palette = palette_of(materials)

        height, width = ids.shape
        self.grid = new_grid(width, height)
        painting.fill(self.grid, self._rules, self._keys(0).shade, np.ascontiguousarray(ids))
        self._woken_segments = self.grid.alertness.size
        if settings.heat:
            self._start_heat()

        # Until something needs one of these passes, it is not run, nor even compiled.
        self._may_react = False
        self._may_have_solids = False
        self._note_all_that_is_present()

        self._marks = new_marks(self.grid)
        self._effort_owed = 0
        self._steps_unlevelled = 0

    # Stepping

    def step(self, step: int, threads: int | None) -> StepResult:
        grid = self.grid
        keys = self._keys(step)
        busy_threads = threads_for(self._woken_segments, _SEGMENTS_PER_THREAD, threads)
        moves = self._fall(keys, busy_threads)
        for half in (0, 1):
            moves += self._react_and_spread(keys, half, busy_threads)

        is_windy = grid.wind.is_stirred.any()
        if is_windy:
            moves += blow(grid, self._rules, keys.wind)
            wind.advance(grid, self._rules)

        self._woken_segments = count_woken(grid.alertness)
        levelled, is_still = self._level_if_due(keys)
        is_heat_flowing = False
        if grid.warmth.is_in_play[0]:
            is_heat_flowing = conduct(grid, self._rules, keys.heat, self._seed, step, threads)

        grow_drowsy(grid.alertness)
        return StepResult(moves + levelled, is_still and not (is_windy or is_heat_flowing))

    def _keys(self, step: int) -> _Keys:
        return _Keys(*keys_for(self._seed, step, len(_Keys._fields)))

    def _fall(self, keys: _Keys, threads: int) -> int:
        """Let everything fall, with a strip of columns for each thread. Returns the moves."""
        grid = self.grid

        def strip(thread: int) -> tuple[int, int]:
            return (grid.segments * thread) // threads, (grid.segments * (thread + 1)) // threads

        # A reaction may make a solid, and so may freezing.
        if self._may_have_solids or self._may_react or grid.warmth.is_in_play[0]:
            in_parallel(lambda thread: find_openings(grid, *strip(thread)), threads)

        def take_share(thread: int) -> int:
            return fall(grid, self._rules, keys.fall, *strip(thread))

        return sum(in_parallel(take_share, threads))

    def _react_and_spread(self, keys: _Keys, half: int, threads: int) -> int:
        """Take the even bands or the odd ones, dealt out among the threads. Returns the moves."""
        shift = int(keys.bands) % (2 * BAND)
        # Heat may turn something that does not react into something that does.
        may_react = self._may_react or self.grid.warmth.is_in_play[0]

        def take_share(thread: int) -> int:
            first_band = half + (2 * thread)
            bands = Bands(top=(first_band * BAND) - shift, every=2 * threads * BAND)
            xs = np.empty(self.grid.width, np.int64)
            if may_react:
                react(self.grid, self._rules, keys.react, bands, xs)
            return spread(self.grid, self._rules, keys.spread, bands, xs)

        return sum(in_parallel(take_share, threads))

    def _level_if_due(self, keys: _Keys) -> tuple[int, bool]:
        """Returns the cells carried, and whether nothing at all could move or react."""
        self._effort_owed -= _PAID_PER_STEP + (_PAID_PER_SEGMENT * self._woken_segments)
        self._steps_unlevelled += 1
        is_all_else_still = self._woken_segments == 0
        if self._effort_owed > 0 and not is_all_else_still:
            return 0, False

        outcome = level(self.grid, self._rules, self._marks, keys.level, self._steps_unlevelled)
        self._effort_owed = outcome.effort + (_OWED_PER_SEGMENT * self._woken_segments)
        self._steps_unlevelled = 0
        return outcome.moves, is_all_else_still and outcome.is_level

    # Looking

    def ids(self) -> Ids:
        return self._cells.astype(np.uint8)  # A cell's lowest byte is its material.

    @property
    def _cells(self) -> NDArray[np.uint32]:
        return as_rows(self.grid, self.grid.cells)

    def counts(self) -> list[int]:
        counts: list[int] = painting.count_materials(self.grid).tolist()
        return counts[: len(self._materials.kinds)]

    def colors(self, shown: Selection, step: int) -> Picture:
        return draw_cells(self.grid, self._rules, self._palette, self._keys(step).shade, shown)

    def thermal_colors(self, shown: Selection) -> Picture:
        return draw_temperatures(self.grid, self._rules, shown)

    def has_tints(self) -> bool:
        return has_tints(self.grid, self._rules, self._palette)

    def inspect(self, x: int, y: int) -> dict[str, Any]:
        names = list(self._materials.kinds)
        cell = int(self._cells[y, x])
        traits = self._rules.traits[cell & bits.MATERIAL]
        facts: dict[str, Any] = {"material": names[cell & bits.MATERIAL]}
        memory = (cell & bits.MEMORY) >> bits.MEMORY_SHIFT
        if traits["copies"] > 0 and memory != bits.AIR:
            facts["copies"] = names[memory]
        if traits["electric"] == WIRE:
            facts["spark"] = memory == sparks.LIVE
        return facts

    @property
    def room_temperature(self) -> float:
        return self._rules.thermal.room

    def temperatures(self, ys: Indices, xs: Indices) -> Temperatures:
        return handling.temperatures_of(self.grid, self._rules, ys, xs)

    def energy(self, counts: list[int]) -> int:
        """All the energy in the grid, in the units of `thermal.py`, given its `counts`."""
        return handling.energy_of(self.grid, self._rules, counts)

    def ledger(self) -> list[int]:
        """The balance of each account, in the same units."""
        balances: list[int] = self.grid.warmth.ledger.sum(axis=1).tolist()
        return balances

    def live_wires(self) -> NDArray[np.bool_]:
        """Whether each cell carries a spark, indexed [y, x]."""
        is_live = np.zeros(self.grid.cells.size, np.bool_)
        sparks.find_sparks(self.grid, self._rules, is_live)
        return as_rows(self.grid, is_live).copy()

    def count_sparks(self, counts: list[int]) -> int:
        has_wires = (self._rules.traits["electric"][np.flatnonzero(counts)] == WIRE).any()
        return int(np.count_nonzero(self.live_wires())) if has_wires else 0

    # Changing

    def paint(self, material: int, xs: Indices, ys: Indices, step: int) -> None:
        key = self._keys(step).shade
        self._use_brush(painting.paint, key, material, xs, ys)
        self._note_arrivals([material])

    def warm(self, amount: int, xs: Indices, ys: Indices) -> None:
        self._use_brush(handling.warm, xs, ys, amount)

    def strike_sparks(self, xs: Indices, ys: Indices) -> None:
        self._use_brush(sparks.strike_sparks, xs, ys)

    def _use_brush(self, brush: Callable[..., None], *arguments: Any) -> None:
        brush(self.grid, self._rules, *arguments)
        # The segments that a step wakes decide when levelling is due. Those that the brush woke
        # must not count, or a snapshot, which keeps no alertness, would have another future.
        np.minimum(self.grid.alertness, AWAKE, out=self.grid.alertness)

    def set_temperatures(
        self, temperatures: Iterable[NDArray[Any]], is_the_start: bool = False
    ) -> None:
        """Give the cells rows of temperatures, in which NaN leaves a cell as it is."""
        for y, row in enumerate(temperatures):
            handling.set_row(self.grid, self._rules, y, row.astype(np.float64))
        self.grid.alertness[:] = AWAKE
        if is_the_start:
            self.grid.warmth.ledger[:] = 0

    def clear(self) -> None:
        with self._entered_under(TOOLS):
            self._cells[:] = self._rules.traits["cell"][bits.AIR]
            self.grid.warmth.heat[:] = 0
        self.grid.wind.field[:] = 0
        self.grid.wind.is_stirred[:] = False
        self.grid.alertness[:] = AWAKE

    def configure(self, settings: Conditions) -> None:
        old = self._rules.thermal
        rules = tabulate(self._materials, settings)
        if old.is_on != rules.thermal.is_on:
            account = TOOLS
        else:
            was_held, is_held = (each.traits[bits.AIR]["is_held"] for each in (old, rules.thermal))
            account = ROOM if old.room != rules.thermal.room or was_held != is_held else REACTIONS

        with self._entered_under(account):
            self._rules = rules
            if not settings.heat:
                self._use_heat(np.zeros(0, np.int32))
            elif old.is_on:
                handling.convert(self.grid, old, rules.thermal)
            else:
                self._start_heat()
            flag_of_material = (rules.traits["cell"] & bits.REACTS).astype(np.uint32)
            cells = self._cells
            cells &= ~np.uint32(bits.REACTS)
            cells |= flag_of_material[self.ids()]
            self._note_all_that_is_present()
        self.grid.alertness[:] = AWAKE

    @contextmanager
    def _entered_under(self, account: int) -> Iterator[None]:
        """Enter in the ledger whatever a block of code does to the energy."""
        before = self.energy(self.counts())
        yield
        self.grid.warmth.ledger[account, 0] += self.energy(self.counts()) - before

    def _start_heat(self) -> None:
        self._use_heat(np.zeros(self.grid.cells.size, np.int32))
        handling.fill_fresh(self.grid, self._rules)

    def _use_heat(self, heat: NDArray[np.int32]) -> None:
        self.grid = self.grid._replace(warmth=self.grid.warmth._replace(heat=heat))

    def _note_all_that_is_present(self) -> None:
        present = np.flatnonzero(self.counts()).tolist()
        thermal = self._rules.thermal
        is_restless = thermal.is_on and thermal.traits["is_restless"][present].any()
        self.grid.warmth.is_in_play[0] = is_restless or self.grid.warmth.heat.any()
        self._note_arrivals(present)

    def _note_arrivals(self, materials: list[int]) -> None:
        """Prepare for the next step, after these materials have been put in from outside."""
        new_cells = self._rules.traits["cell"][materials]
        self._may_react |= bool((new_cells & bits.REACTS).any())
        self._may_have_solids |= bool(((new_cells & bits.PHASE) == bits.SOLID).any())
        if self._may_react:
            teach_sources(self.grid, self._rules)

    # Snapshots

    def state(self) -> dict[str, Any]:
        levelling = (self._effort_owed, self._steps_unlevelled)
        return saving.state_of(self.grid, self._rules) | {"levelling": levelling}

    def restore(self, snapshot: Snapshot) -> None:
        saving.restore(self.grid, self._rules, snapshot)
        self.grid.warmth.is_in_play[0] |= self.grid.warmth.heat.any()
        self._effort_owed, self._steps_unlevelled = snapshot.value("levelling", _SavedLevelling)
