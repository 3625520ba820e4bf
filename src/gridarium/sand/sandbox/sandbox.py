"""The sandbox's step: things fall, then react and spread, then liquids level."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, Words, signed
from gridarium.core.native.kernel import kernel
from gridarium.core.native.random import keys_for
from gridarium.core.native.threads import in_parallel, threads_for
from gridarium.core.pictures.drawing import Picture, Selection
from gridarium.core.snapshots.reading import Snapshot
from gridarium.sand.engine import Ids
from gridarium.sand.materials import Materials
from gridarium.sand.render import paint_cells, palette_of
from gridarium.sand.sandbox import cell as bits
from gridarium.sand.sandbox.bodies import new_marks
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
from gridarium.sand.sandbox.reacting import react, teach_sources
from gridarium.sand.sandbox.rules import Rules, new_cell, roll, tabulate
from gridarium.sand.sandbox.spreading import spread

# Levelling looks at all the liquid there is, so in a large world it waits until the steps have
# earned its effort. Its cost then follows what moves. It never waits when all else is still.
_EARNED_PER_STEP, _EARNED_PER_SEGMENT = 100_000, 10
_EFFORT_PER_SEGMENT = 40

_SEGMENTS_PER_THREAD = 3000
_FALL, _BANDS, _REACT, _SPREAD, _LEVEL, _SHADE = _KEYS = range(6)
_Levelling = tuple[int, Annotated[int, Field(ge=0, lt=2**32)]]


class Sandbox:
    def __init__(self, ids: Ids, materials: Materials, seed: int, reacting: bool) -> None:
        self._materials, self._seed = materials, seed
        self._rules, self._palette = tabulate(materials, reacting), palette_of(materials)
        self.grid = new_grid(*ids.shape[::-1])
        _fill(self.grid, self._rules, self._keys(0)[_SHADE], np.ascontiguousarray(ids))
        self._may_react = False
        self._note_arrivals(np.flatnonzero(self.counts()))
        self._marks = new_marks(self.grid)
        self._awake = self.grid.alertness.size
        self._effort_owed = self._steps_unlevelled = 0

    def _keys(self, step: int) -> Words:
        return keys_for(self._seed, step, len(_KEYS))

    def step(self, step: int, threads: int | None) -> tuple[int, bool]:
        grid, rules, keys = self.grid, self._rules, self._keys(step)
        count = threads_for(self._awake, _SEGMENTS_PER_THREAD, threads)
        cuts = [grid.segments * thread // count for thread in range(count + 1)]
        moves = sum(in_parallel(lambda i: fall(grid, rules, keys[_FALL], *cuts[i : i + 2]), count))
        moves += self._react_and_spread(keys, 0, count) + self._react_and_spread(keys, 1, count)

        self._awake = count_woken(grid.alertness)
        self._effort_owed -= _EARNED_PER_STEP + _EARNED_PER_SEGMENT * self._awake
        self._steps_unlevelled += 1
        is_at_rest = not self._awake
        if is_at_rest or self._effort_owed <= 0:
            outcome = level(grid, rules, self._marks, keys[_LEVEL], self._steps_unlevelled)
            moves += outcome.moves
            is_at_rest &= outcome.is_level
            self._effort_owed = outcome.effort + _EFFORT_PER_SEGMENT * self._awake
            self._steps_unlevelled = 0
        grow_drowsy(grid.alertness)
        return moves, is_at_rest

    def _react_and_spread(self, keys: Words, half: int, threads: int) -> int:
        shift = int(keys[_BANDS]) % (2 * BAND)

        def take_share(thread: int) -> int:
            bands = Bands((half + 2 * thread) * BAND - shift, 2 * threads * BAND)
            if self._may_react:
                react(self.grid, self._rules, keys[_REACT], bands)
            return spread(self.grid, self._rules, keys[_SPREAD], bands)

        return sum(in_parallel(take_share, threads))

    def _note_arrivals(self, materials: Indices | int) -> None:
        """Until something that reacts is put in, that part of a step is not run, nor compiled."""
        self._may_react |= bool((self._rules.traits["cell"][materials] & bits.REACTS).any())
        if self._may_react:
            teach_sources(self.grid, self._rules)

    def ids(self) -> Ids:
        return as_rows(self.grid).astype(np.uint8)

    def counts(self) -> list[int]:
        counts: list[int] = _count_materials(self.grid.cells).sum(axis=0).tolist()
        return counts[: len(self._materials.kinds)]

    def colors(self, shown: Selection, step: int) -> Picture:
        return paint_cells(self.grid, self._palette, self._keys(step)[_SHADE], shown)

    def inspect(self, x: int, y: int) -> dict[str, Any]:
        cell, names = int(as_rows(self.grid)[y, x]), list(self._materials.kinds)
        facts: dict[str, Any] = {"material": names[cell & bits.MATERIAL]}
        if cell & bits.MEMORY and not cell & bits.FALLS:
            facts["copies"] = names[(cell & bits.MEMORY) >> bits.MEMORY_SHIFT]
        return facts

    def paint(self, material: int, xs: Indices, ys: Indices, step: int) -> None:
        _paint(self.grid, self._rules, self._keys(step)[_SHADE], material, xs, ys)
        self._note_arrivals(material)
        # Only a step's own waking counts towards the time of levelling; a snapshot keeps none.
        np.minimum(self.grid.alertness, AWAKE, out=self.grid.alertness)

    def set_reacting(self, reacting: bool) -> None:
        self._rules = tabulate(self._materials, reacting)
        cells = as_rows(self.grid)
        cells &= ~np.uint32(bits.REACTS)
        cells |= (self._rules.traits["cell"] & bits.REACTS).astype(np.uint32)[self.ids()]
        self.grid.alertness[:] = AWAKE
        self._note_arrivals(np.flatnonzero(self.counts()))

    def state(self) -> dict[str, Any]:
        cells = as_rows(self.grid)
        return {
            "shades": ((cells & bits.SHADE) >> bits.SHADE_SHIFT).astype(np.uint8),
            "motion": ((cells & bits.MOTION) >> bits.SPEED_SHIFT).astype(np.uint8),
            "levelling": (self._effort_owed, self._steps_unlevelled),
        }

    def restore(self, snapshot: Snapshot, renumbered: NDArray[np.uint8]) -> None:
        cells = as_rows(self.grid)
        shades, motion = (
            snapshot.array(name, cells.shape, np.uint8) for name in ("shades", "motion")
        )
        remembers = (motion != 0) & (cells & bits.FALLS == 0)
        memories = motion[remembers]
        is_source = self._rules.traits["copies"][cells[remembers] & bits.MATERIAL] > 0
        rises_unthrown = (motion > bits.TOP_SPEED) & (motion < 32) & ~remembers
        if shades.max() >= bits.SHADES or rises_unthrown.any():
            raise snapshot.damaged("some of its shades or speeds are out of range")
        if not is_source.all() or (memories >= renumbered.size).any():
            raise snapshot.damaged("some of its cells copy what they cannot")
        motion[remembers] = renumbered[memories]
        cells &= ~np.uint32(bits.SHADE | bits.MOTION)
        cells |= shades.astype(np.uint32) << bits.SHADE_SHIFT
        cells |= motion.astype(np.uint32) << bits.SPEED_SHIFT
        self._effort_owed, self._steps_unlevelled = snapshot.value("levelling", _Levelling)


@kernel
def _fill(grid: Grid, rules: Rules, key: Word, ids: Ids) -> None:
    for y in range(grid.height):
        for x in range(grid.width):
            at = index_of(grid, x, y)
            put(grid, at, new_cell(rules, signed(ids[y, x]), roll(key, at)))


@kernel
def _paint(grid: Grid, rules: Rules, key: Word, material: int, xs: Indices, ys: Indices) -> None:
    """What is poured goes round solids. A solid, or air, replaces anything."""
    for i in range(xs.size):
        at = index_of(grid, xs[i], ys[i])
        old, new = get(grid, at), new_cell(rules, material, roll(key, at))
        fits = material == bits.AIR or bits.is_solid(new) or not bits.is_solid(old)
        if fits and old & bits.MATERIAL != material:
            put(grid, at, new)
            wake(grid, xs[i], ys[i], ys[i])


@kernel
def _count_materials(cells: NDArray[np.uint32]) -> Indices:
    # Four tallies, so that a stretch of one material does not wait on a single counter.
    counts = np.zeros((4, bits.MATERIAL + 1), np.int64)
    for at in range(cells.size):
        counts[at % 4, cells[at] & bits.MATERIAL] += 1
    return counts
