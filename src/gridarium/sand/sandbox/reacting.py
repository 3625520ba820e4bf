"""What changes one material into another: reactions, decay, copying and blasts.

As in `spreading`, a row first lists the cells that could act. What is made in a step is `FRESH`
and takes no further part in it, so fire crosses one cell a step whichever way the rows are read.
"""

import math

import numpy as np

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, set_bits, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.random import random_word
from gridarium.core.native.window import WINDOW
from gridarium.sand.sandbox.cell import (
    AIR,
    EDGE,
    FALLS,
    FRESH,
    MATERIAL,
    MEMORY,
    MEMORY_SHIFT,
    MOVED,
    REACTS,
    TOP_DRIFT,
    TOP_UPWARD_SPEED,
    is_air,
    is_solid,
    is_thin,
    thrown,
)
from gridarium.sand.sandbox.grid import (
    Bands,
    Grid,
    awake_among,
    get,
    index_of,
    look,
    put,
    rows_upwards,
    wake,
    within,
)
from gridarium.sand.sandbox.rules import ABOVE, BELOW, CERTAIN, RIGHT, Rules, new_cell, roll

BLAST_RAYS = 6

# Which of a cell's random numbers decides what. Those below 4 are for its neighbours.
_FIRST_SIDE, _DECAY, _RAYS = 4, 5, 6


@kernel
def react(grid: Grid, rules: Rules, key: Word, bands: Bands) -> None:
    xs = np.empty(grid.width, np.int64)
    for top in range(bands.top, grid.height, bands.every):
        for y in rows_upwards(grid, top):
            count = signed(0)
            for group in range(0, grid.segments, WINDOW):
                for segment in set_bits(awake_among(grid, y, group, grid.segments)):
                    count = _list_reactive(grid, rules, (group + segment) * WINDOW, y, xs, count)
            is_leftwards = count and roll(key, -1 - y) & 1
            for i in range(count):
                _react_cell(grid, rules, key, xs[count - 1 - i if is_leftwards else i], y)


@inline
def _list_reactive(grid: Grid, rules: Rules, x: int, y: int, xs: Indices, count: int) -> int:
    start, first = index_of(grid, x, y), count
    for i in set_bits((look(grid, start) & (REACTS | FRESH) == REACTS) & within(x, grid.width)):
        xs[count] = x + i
        count += _could_react(grid, rules, start + i)
    if count > first:
        wake(grid, x, y - 1, y + 1)
    return count


@inline
def _neighbor(grid: Grid, at: int, side: int) -> int:
    if side in (ABOVE, BELOW):
        return at + (grid.stride if side == BELOW else -grid.stride)
    return at + (1 if side == RIGHT else -1)


@inline
def _lesson(other: int) -> int:
    """What a source learns from a neighbour: its material, or what it copies. 0 for nothing."""
    return (other & MEMORY) >> MEMORY_SHIFT if is_solid(other) else other & MATERIAL


@inline
def _can_copy(source: int, other: int) -> bool:
    return bool(is_air(other) if source & MEMORY else _lesson(other) and not other & FRESH)


@kernel
def teach_sources(grid: Grid, rules: Rules) -> None:
    """Let those that are awake learn now, before what was drawn against them falls away."""
    for y in range(grid.height):
        for group in range(0, grid.segments, WINDOW):
            for segment in set_bits(awake_among(grid, y, group, grid.segments)):
                x = (group + segment) * WINDOW
                start = index_of(grid, x, y)
                blank = look(grid, start) & (REACTS | FALLS | MEMORY) == REACTS
                for i in set_bits(blank & within(x, grid.width)):
                    _teach(grid, rules, start + i)


@inline
def _teach(grid: Grid, rules: Rules, at: int) -> None:
    cell = get(grid, at)
    for side in range(4):
        other = get(grid, _neighbor(grid, at, side))
        if rules.traits[cell & MATERIAL]["copies"] and not is_solid(other) and not is_air(other):
            put(grid, at, cell | _lesson(other) << MEMORY_SHIFT)


@inline
def _could_react(grid: Grid, rules: Rules, at: int) -> bool:
    cell = get(grid, at)
    traits = rules.traits[cell & MATERIAL]
    could: bool = traits["decay"] > 0
    for side in range(4):
        other = get(grid, _neighbor(grid, at, side))
        could |= rules.reactions[cell & MATERIAL, other & MATERIAL]["sides"] >> side & 1 != 0
        could |= traits["copies"] > 0 and _can_copy(cell, other)
    return could


@inline
def _react_cell(grid: Grid, rules: Rules, key: Word, x: int, y: int) -> None:
    at = index_of(grid, x, y)
    key, material = random_word(key, at), get(grid, at) & MATERIAL
    traits, first_side = rules.traits[material], roll(key, signed(_FIRST_SIDE))
    for turn in range(4):
        side = (first_side + turn) % 4
        there = _neighbor(grid, at, side)
        cell, other = get(grid, at), get(grid, there)
        if cell & (REACTS | FRESH) != REACTS:
            return
        reaction = rules.reactions[material, other & MATERIAL]
        if traits["copies"] and _can_copy(cell, other):
            _copy(grid, rules, at, there, roll(key, side))
        elif reaction["sides"] >> side & 1 and not other & FRESH:
            luck = roll(key, side)
            if luck < reaction["chance"]:
                first, second = signed(reaction["first"]), signed(reaction["second"])
                _become(grid, rules, at, first, luck)
                _become(grid, rules, there, second, luck << 3)
                if reaction["blast"]:
                    _blast(grid, rules, key, x, y, signed(reaction["blast"]), first, second)

    luck = roll(key, signed(_DECAY))
    if luck < traits["decay"] and get(grid, at) & (REACTS | FRESH) == REACTS:
        product = 0
        while luck >= rules.decays[material, product]:
            product += 1
        _become(grid, rules, at, product, luck)


@inline
def _become(grid: Grid, rules: Rules, at: int, material: int, luck: int) -> None:
    if material != get(grid, at) & MATERIAL:
        put(grid, at, new_cell(rules, material, luck) | (FRESH | MOVED) * (material != AIR))


@inline
def _copy(grid: Grid, rules: Rules, at: int, there: int, luck: int) -> None:
    source = get(grid, at)
    if not source & MEMORY:
        put(grid, at, source | _lesson(get(grid, there)) << MEMORY_SHIFT | FRESH)
    elif luck < rules.traits[source & MATERIAL]["copies"]:
        _become(grid, rules, there, (source & MEMORY) >> MEMORY_SHIFT, luck)


@inline
def _blast(
    grid: Grid, rules: Rules, key: Word, x: int, y: int, reach: int, first: int, second: int
) -> None:
    """Send out rays in random directions. Each goes from cell to adjoining cell, up to a solid."""
    flame = second if second != AIR and is_thin(rules.traits[second]["cell"]) else first
    flame = flame if is_thin(rules.traits[flame]["cell"]) else AIR
    for ray in range(BLAST_RAYS):
        luck = roll(key, _RAYS + ray)
        angle = 2 * math.pi * luck / CERTAIN
        across, down = math.cos(angle), math.sin(angle)
        # Lifted, as if the ground threw back what it was given.
        drift, speed = round(TOP_DRIFT * across), round(TOP_UPWARD_SPEED * (2 - down) / 3)
        at, columns, rows = index_of(grid, x, y), 0, 0
        while columns * columns + rows * rows < reach * reach:
            if (2 * columns + 1) * abs(down) < (2 * rows + 1) * abs(across):
                at, columns = at + (1 if across > 0 else -1), columns + 1
            else:
                at, rows = at + (grid.stride if down > 0 else -grid.stride), rows + 1
            if not _strike(grid, rules, at, flame, drift, speed, luck + (at << 8)):
                break
    wake(grid, x, y - reach, y + reach)


@inline
def _strike(
    grid: Grid, rules: Rules, at: int, flame: int, drift: int, speed: int, luck: int
) -> bool:
    """Fill with flame, set off, break or throw. Returns whether the blast goes on."""
    cell = get(grid, at)
    material = cell & MATERIAL
    if material == EDGE:
        return False
    blast = rules.reactions[flame, material]["blast"] | rules.reactions[material, flame]["blast"]
    if is_air(cell) or blast:
        _become(grid, rules, at, flame, luck)
        return True
    _become(grid, rules, at, rules.traits[material]["breaks_into"], luck)
    if get(grid, at) & FALLS:
        put(grid, at, thrown(get(grid, at), drift, speed))
    return not is_solid(cell)
