"""The sandbox's engine. In each step things fall, then react and spread, and then liquids level."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, signed
from gridarium.core.native.kernel import kernel
from gridarium.core.native.random import keys_for
from gridarium.core.native.threads import in_parallel, threads_for
from gridarium.core.pictures.drawing import Picture, Selection
from gridarium.core.snapshots.reading import Snapshot
from gridarium.sand.engine import Ids, StepResult
from gridarium.sand.materials.table import Materials
from gridarium.sand.sandbox import cell as bits
from gridarium.sand.sandbox.bodies import new_marks
from gridarium.sand.sandbox.dice import roll
from gridarium.sand.sandbox.falling import fall
from gridarium.sand.sandbox.grid import (
    AWAKE,
    BAND,
    Bands,
    Grid,
    as_rows,
    count_woken,
    get,
    grow_drowsy,
    index_of,
    new_grid,
    put,
    wake,
)
from gridarium.sand.sandbox.levelling import level
from gridarium.sand.sandbox.reacting import react
from gridarium.sand.sandbox.render import draw_cells, palette_of
from gridarium.sand.sandbox.rules import Rules, new_cell, tabulate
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
_TALLIES = 4


class _Keys(NamedTuple):
    """A key for each of the random parts of one step."""

    fall: Word
    bands: Word
    react: Word
    spread: Word
    level: Word
    shade: Word


class Sandbox:
    """An `Engine` of powders, liquids, gases and solids."""

    def __init__(self, ids: Ids, materials: Materials, seed: int, reacting: bool) -> None:
        self._materials = materials
        self._seed = seed
        self._rules = tabulate(materials, reacting)
        self._palette = palette_of(materials)

        height, width = ids.shape
        self.grid = new_grid(width, height)
        _fill(self.grid, self._rules, self._keys(0).shade, np.ascontiguousarray(ids))
        self._woken_segments = self.grid.alertness.size

        # Until something that reacts is put in, that pass is not run, nor even compiled.
        self._may_react = False
        self._note_arrivals(self._materials_present())

        self._marks = new_marks(self.grid)
        self._effort_owed = 0
        self._steps_unlevelled = 0

    # Stepping

    def step(self, step: int, threads: int | None) -> StepResult:
        keys = self._keys(step)
        threads = threads_for(self._woken_segments, _SEGMENTS_PER_THREAD, threads)
        moves = self._fall(keys, threads)
        for half in (0, 1):
            moves += self._react_and_spread(keys, half, threads)

        self._woken_segments = count_woken(self.grid.alertness)
        self._effort_owed -= _PAID_PER_STEP + (_PAID_PER_SEGMENT * self._woken_segments)
        self._steps_unlevelled += 1
        was_at_rest = self._woken_segments == 0
        # Levelling never waits when all else is still.
        if was_at_rest or self._effort_owed <= 0:
            outcome = level(self.grid, self._rules, self._marks, keys.level, self._steps_unlevelled)
            moves += outcome.moves
            was_at_rest = was_at_rest and outcome.is_level
            self._effort_owed = outcome.effort + (_OWED_PER_SEGMENT * self._woken_segments)
            self._steps_unlevelled = 0

        grow_drowsy(self.grid.alertness)
        return StepResult(moves, was_at_rest)

    def _keys(self, step: int) -> _Keys:
        return _Keys(*keys_for(self._seed, step, len(_Keys._fields)))

    def _fall(self, keys: _Keys, threads: int) -> int:
        """Let everything fall, with a strip of columns for each thread. Returns the moves."""

        def take_share(thread: int) -> int:
            first = (self.grid.segments * thread) // threads
            end = (self.grid.segments * (thread + 1)) // threads
            return fall(self.grid, self._rules, keys.fall, first, end)

        return sum(in_parallel(take_share, threads))

    def _react_and_spread(self, keys: _Keys, half: int, threads: int) -> int:
        """Take the even bands or the odd ones, dealt out among the threads. Returns the moves."""
        shift = int(keys.bands) % (2 * BAND)

        def take_share(thread: int) -> int:
            first_band = half + (2 * thread)
            bands = Bands(top=(first_band * BAND) - shift, every=2 * threads * BAND)
            xs = np.empty(self.grid.width, np.int64)
            if self._may_react:
                react(self.grid, self._rules, keys.react, bands, xs)
            return spread(self.grid, self._rules, keys.spread, bands, xs)

        return sum(in_parallel(take_share, threads))

    # Looking

    def ids(self) -> Ids:
        return as_rows(self.grid).astype(np.uint8)  # A cell's lowest byte is its material.

    def counts(self) -> list[int]:
        tallies = np.zeros((_TALLIES, bits.MATERIAL + 1), np.int64)
        _tally_materials(self.grid.cells, tallies)
        counts: list[int] = tallies.sum(axis=0).tolist()
        return counts[: len(self._materials.kinds)]

    def _materials_present(self) -> Indices:
        return np.flatnonzero(self.counts())

    def colors(self, shown: Selection, step: int) -> Picture:
        return draw_cells(self.grid, self._palette, self._keys(step).shade, shown)

    def inspect(self, x: int, y: int) -> dict[str, Any]:
        names = list(self._materials.kinds)
        cell = int(as_rows(self.grid)[y, x])
        facts = {"material": names[cell & bits.MATERIAL]}
        memory = (cell & bits.MEMORY) >> bits.MEMORY_SHIFT
        if (cell & bits.PHASE) == bits.SOLID and memory != bits.AIR:
            facts["copies"] = names[memory]
        return facts

    # Changing

    def paint(self, material: int, xs: Indices, ys: Indices, step: int) -> None:
        _paint(self.grid, self._rules, self._keys(step).shade, material, xs, ys)
        self._note_arrivals(material)
        # The segments that a step wakes decide when levelling is due. Those that the brush woke
        # must not count, or a snapshot, which keeps no alertness, would have another future.
        np.minimum(self.grid.alertness, AWAKE, out=self.grid.alertness)

    def set_reacting(self, reacting: bool) -> None:
        self._rules = tabulate(self._materials, reacting)
        flag_of_material = (self._rules.traits["cell"] & bits.REACTS).astype(np.uint32)
        cells = as_rows(self.grid)
        cells &= ~np.uint32(bits.REACTS)
        cells |= flag_of_material[self.ids()]
        self.grid.alertness[:] = AWAKE
        self._note_arrivals(self._materials_present())

    def _note_arrivals(self, materials: Indices | int) -> None:
        """Prepare for the next step, after these materials have been put in from outside."""
        new_cells = self._rules.traits["cell"][materials]
        if (new_cells & bits.REACTS).any():
            self._may_react = True
        if self._may_react:
            teach_sources(self.grid, self._rules)

    # Snapshots

    def state(self) -> dict[str, Any]:
        cells = as_rows(self.grid)
        shades = (cells & bits.SHADE) >> bits.SHADE_SHIFT
        motion = (cells & bits.MOTION) >> bits.SPEED_SHIFT
        return {
            "shades": shades.astype(np.uint8),
            "motion": motion.astype(np.uint8),
            "levelling": (self._effort_owed, self._steps_unlevelled),
        }

    def restore(self, snapshot: Snapshot) -> None:
        cells = as_rows(self.grid)
        shades = snapshot.array("shades", cells.shape, np.uint8)
        motion = snapshot.array("motion", cells.shape, np.uint8)
        self._check_saved_cells(snapshot, shades, motion)
        cells &= ~np.uint32(bits.SHADE | bits.MOTION)
        cells |= shades.astype(np.uint32) << bits.SHADE_SHIFT
        cells |= motion.astype(np.uint32) << bits.SPEED_SHIFT
        self._effort_owed, self._steps_unlevelled = snapshot.value("levelling", _SavedLevelling)

    def _check_saved_cells(
        self, snapshot: Snapshot, shades: NDArray[np.uint8], motion: NDArray[np.uint8]
    ) -> None:
        """Refuse any shade, motion or memory that no run could have given these cells."""
        cells = as_rows(self.grid)
        falls = (cells & bits.FALLS) != 0
        has_no_drift = motion < bits.SPEED_CODES
        rises_unthrown = falls & has_no_drift & (motion > bits.TOP_SPEED)
        if shades.max() >= bits.SHADES or rises_unthrown.any():
            raise snapshot.damaged("some of its shades or speeds are out of range")

        # In a cell that does not fall, the bits of a motion are a source's memory.
        remembers = ~falls & (motion != 0)
        is_source = self._rules.traits["copies"][cells[remembers] & bits.MATERIAL] > 0
        is_a_material = motion[remembers] < len(self._materials.kinds)
        if not (is_source.all() and is_a_material.all()):
            raise snapshot.damaged("some of its cells copy what they cannot")


@kernel
def _fill(grid: Grid, rules: Rules, key: Word, ids: Ids) -> None:
    """Give every place in the grid a new cell, of the material in `ids`."""
    for y in range(grid.height):
        for x in range(grid.width):
            at = index_of(grid, x, y)
            put(grid, at, new_cell(rules, signed(ids[y, x]), roll(key, at)))


@kernel
def _paint(grid: Grid, rules: Rules, key: Word, material: int, xs: Indices, ys: Indices) -> None:
    """Put a material in these cells. Only air or another solid replaces a solid."""
    for i in range(xs.size):
        at = index_of(grid, xs[i], ys[i])
        old = get(grid, at)
        new = new_cell(rules, material, roll(key, at))
        may_replace = material == bits.AIR or bits.is_solid(new) or not bits.is_solid(old)
        if may_replace and (old & bits.MATERIAL) != material:
            put(grid, at, new)
            wake(grid, xs[i], ys[i], ys[i])


@kernel
def _tally_materials(cells: NDArray[np.uint32], tallies: Indices) -> None:
    """Count the cells of each material, in several rows of tallies that must be added up.

    With only one row, a stretch of one material would keep waiting on a single counter.
    """
    for at in range(cells.size):
        tallies[at % _TALLIES, cells[at] & bits.MATERIAL] += 1
