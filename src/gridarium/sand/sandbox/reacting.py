"""The pass that changes one material into another, by reactions, decay, copying and sparks.

As in `spreading.py`, a row first lists the cells that could act. What is made in a step is `FRESH`
and takes no further part in it, so fire crosses one cell a step whichever way the rows are read.
"""

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import Word, set_bits, signed
from gridarium.core.native.kernel import inline, kernel, subroutine
from gridarium.core.native.random import random_word
from gridarium.core.native.window import WINDOW
from gridarium.sand.sandbox.becoming import become
from gridarium.sand.sandbox.blasts import blast, flame_of
from gridarium.sand.sandbox.cell import FRESH, MATERIAL, is_reactive
from gridarium.sand.sandbox.dice import (
    DECAY_ROLL,
    FIRST_SIDE_ROLL,
    SPARK_ROLL,
    is_read_leftwards,
    roll,
)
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
from gridarium.sand.sandbox.heat.cells import share_heat, temperature_at
from gridarium.sand.sandbox.rules import INSULATOR, Rules
from gridarium.sand.sandbox.sources import can_learn_or_fill, learn_or_fill
from gridarium.sand.sandbox.sparks import could_spark, spark
from gridarium.sand.sandbox.wind import drive, is_fan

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
    """Whether a cell would decay, react, copy, spark or blow, given the right roll of the dice."""
    cell = get(grid, at)
    material = cell & MATERIAL
    traits = rules.traits[material]
    could: bool = traits["decay"] > 0
    could |= is_fan(rules, cell)
    could |= traits["electric"] != INSULATOR and could_spark(grid, rules, at)
    for side in range(SIDES):
        other = get(grid, neighbor(grid, at, side))
        could |= _has_reaction(grid, rules, at, side)
        could |= traits["copies"] > 0 and can_learn_or_fill(rules, cell, other)
    return could


@inline
def _has_reaction(grid: Grid, rules: Rules, at: int, side: int) -> bool:
    """Whether a cell has a reaction with its neighbour on one side, as both are now."""
    there = neighbor(grid, at, side)
    reaction = rules.reactions[get(grid, at) & MATERIAL, get(grid, there) & MATERIAL]
    if ((reaction["sides"] >> side) & 1) == 0:
        return False
    return not rules.needs_temperatures or _is_warm_and_cool_enough(grid, rules, at, there)


@subroutine
def _is_warm_and_cool_enough(grid: Grid, rules: Rules, at: int, there: int) -> bool:
    reaction = rules.reactions[get(grid, at) & MATERIAL, get(grid, there) & MATERIAL]
    one = temperature_at(grid, rules, at)
    other = temperature_at(grid, rules, there)
    is_warm_enough: bool = max(one, other) > reaction["hotter_than"]
    is_cool_enough: bool = min(one, other) < reaction["colder_than"]
    return is_warm_enough and is_cool_enough


@inline
def _react_cell(grid: Grid, rules: Rules, key: Word, x: int, y: int) -> None:
    """Let a cell meet each neighbour in turn, and then decay, until it has itself changed."""
    at = index_of(grid, x, y)
    cell_key = random_word(key, at)
    material = get(grid, at) & MATERIAL
    traits = rules.traits[material]
    if is_fan(rules, get(grid, at)):
        drive(grid, rules, x, y)
    if traits["electric"] != INSULATOR:
        spark(grid, rules, at, roll(cell_key, signed(SPARK_ROLL)))

    first_side = roll(cell_key, signed(FIRST_SIDE_ROLL))
    for turn in range(SIDES):
        cell = get(grid, at)
        if not is_reactive(cell):
            return
        side = (first_side + turn) % SIDES
        there = neighbor(grid, at, side)
        other = get(grid, there)
        if traits["copies"] > 0 and can_learn_or_fill(rules, cell, other):
            learn_or_fill(grid, rules, at, there, roll(cell_key, side))
            continue

        if (other & FRESH) or not _has_reaction(grid, rules, at, side):
            continue
        reaction = rules.reactions[material, other & MATERIAL]
        luck = roll(cell_key, side)
        if luck < reaction["chance"]:
            first = signed(reaction["first"])
            second = signed(reaction["second"])
            become(grid, rules, at, first, luck)
            become(grid, rules, there, second, luck << _SECOND_SHADE_SHIFT)
            if reaction["heat"] != 0 and rules.thermal.is_on:
                share_heat(grid, rules, at, there, signed(reaction["heat"]))
            if reaction["blast"] > 0:
                flame = flame_of(rules, first, second)
                blast(grid, rules, cell_key, x, y, signed(reaction["blast"]), flame)

    luck = roll(cell_key, signed(DECAY_ROLL))
    if luck < traits["decay"] and is_reactive(get(grid, at)):
        product = 0
        while luck >= rules.decays[material, product]:
            product += 1
        become(grid, rules, at, product, luck)
