"""The pass that changes one material into another, by reactions, decay and copying.

As in `spreading.py`, a row first lists the cells that could act. What is made in a step is `FRESH`
and takes no further part in it, so fire crosses one cell a step whichever way the rows are read.
"""

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, set_bits, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.random import random_word
from gridarium.core.native.window import WINDOW
from gridarium.sand.sandbox.blasts import blast, flame_of
from gridarium.sand.sandbox.cell import FRESH, MATERIAL, is_reactive
from gridarium.sand.sandbox.dice import DECAY_ROLL, FIRST_SIDE_ROLL, is_read_leftwards, roll
from gridarium.sand.sandbox.grid import (
    SIDES,
    Bands,
    Grid,
    awake_among,
    get,
    index_of,
    look,
    neighbor,
    rows_upwards,
    wake,
    within,
)
from gridarium.sand.sandbox.rules import Rules, become
from gridarium.sand.sandbox.sources import can_learn_or_fill, learn_or_fill

_SECOND_SHADE_SHIFT = 3
"""Shifting a roll by this much gives a reaction's second product a shade of its own."""


@kernel
def react(grid: Grid, rules: Rules, key: Word, bands: Bands, xs: Indices) -> None:
    """Let the cells of some bands react. `xs` is room for a list of one row's cells."""
    for top in range(bands.top, grid.height, bands.every):
        for y in rows_upwards(grid, top):
            count = _list_reactive(grid, rules, y, xs)
            if count == 0:
                continue
            is_leftwards = is_read_leftwards(key, y)
            for i in range(count):
                x = xs[count - 1 - i] if is_leftwards else xs[i]
                _react_cell(grid, rules, key, x, y)


@inline
def _list_reactive(grid: Grid, rules: Rules, y: int, xs: Indices) -> int:
    """Fill `xs` with the cells of a row that could react, and return how many there are."""
    count = signed(0)
    for group in range(0, grid.segments, WINDOW):
        for segment in set_bits(awake_among(grid, y, group, grid.segments)):
            x = (group + segment) * WINDOW
            start = index_of(grid, x, y)
            count_before = count
            for i in set_bits(is_reactive(look(grid, start)) & within(x, grid.width)):
                # To spare a branch, every cell is written, and the next overwrites a reject.
                xs[count] = x + i
                count += _could_react(grid, rules, start + i)
            if count > count_before:
                wake(grid, x, y - 1, y + 1)
    return count


@inline
def _could_react(grid: Grid, rules: Rules, at: int) -> bool:
    """Whether a cell would decay, react or copy, given the right roll of the dice."""
    cell = get(grid, at)
    material = cell & MATERIAL
    traits = rules.traits[material]
    could: bool = traits["decay"] > 0
    for side in range(SIDES):
        other = get(grid, neighbor(grid, at, side))
        could |= _has_side(rules.reactions[material, other & MATERIAL]["sides"], side)
        could |= traits["copies"] > 0 and can_learn_or_fill(cell, other)
    return could


@inline
def _has_side(sides: int, side: int) -> bool:
    return ((sides >> side) & 1) == 1


@inline
def _react_cell(grid: Grid, rules: Rules, key: Word, x: int, y: int) -> None:
    """Let a cell meet each neighbour in turn, and then decay, until it has itself changed."""
    at = index_of(grid, x, y)
    cell_key = random_word(key, at)
    material = get(grid, at) & MATERIAL
    traits = rules.traits[material]
    first_side = roll(cell_key, signed(FIRST_SIDE_ROLL))
    for turn in range(SIDES):
        cell = get(grid, at)
        if not is_reactive(cell):
            return
        side = (first_side + turn) % SIDES
        there = neighbor(grid, at, side)
        other = get(grid, there)
        if traits["copies"] > 0 and can_learn_or_fill(cell, other):
            learn_or_fill(grid, rules, at, there, roll(cell_key, side))
            continue

        reaction = rules.reactions[material, other & MATERIAL]
        if not _has_side(reaction["sides"], side) or (other & FRESH):
            continue
        luck = roll(cell_key, side)
        if luck < reaction["chance"]:
            first = signed(reaction["first"])
            second = signed(reaction["second"])
            become(grid, rules, at, first, luck)
            become(grid, rules, there, second, luck << _SECOND_SHADE_SHIFT)
            if reaction["blast"] > 0:
                flame = flame_of(rules, first, second)
                blast(grid, rules, cell_key, x, y, signed(reaction["blast"]), flame)

    luck = roll(cell_key, signed(DECAY_ROLL))
    if luck < traits["decay"] and is_reactive(get(grid, at)):
        product = 0
        while luck >= rules.decays[material, product]:
            product += 1
        become(grid, rules, at, product, luck)
