"""The pass for the moves that are not straight down: sliding, wafting and flying.

A row first lists every cell that could move, and then moves them, from a side chosen by a coin.
So the outcome has no bias to one side, and owes nothing to where segments begin or which sleep.
"""

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import ONE, ZERO, Word, set_bits, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.window import WINDOW
from gridarium.sand.sandbox.cell import (
    FALLS,
    MATERIAL,
    MOVED,
    QUARTERS,
    can_enter,
    is_air,
    is_falling,
    is_gas,
    is_liquid,
    is_loose,
    is_powder,
    is_resting,
    is_thrown,
    with_speed,
)
from gridarium.sand.sandbox.dice import is_read_leftwards, left_or_right, roll
from gridarium.sand.sandbox.flying import fly
from gridarium.sand.sandbox.grid import (
    Bands,
    Grid,
    awake_among,
    fetch_ahead,
    get,
    index_of,
    look,
    move,
    put,
    rows_upwards,
    wake,
    within,
)
from gridarium.sand.sandbox.rules import Rules
from gridarium.sand.sandbox.sliding import drop_beside, may_roll, near_shores, tread_at
from gridarium.sand.sandbox.wafting import could_waft, waft_target


@kernel
def spread(grid: Grid, rules: Rules, key: Word, bands: Bands, xs: Indices) -> int:
    """Spread the cells of some bands, and return how many moved. `xs` is room for one row's."""
    moves = 0
    for top in range(bands.top, grid.height, bands.every):
        for y in rows_upwards(grid, top):
            count = _list_movers(grid, rules, y, xs)
            if count == 0:
                continue
            is_leftwards = is_read_leftwards(key, y)
            for i in range(count):
                x = xs[count - 1 - i] if is_leftwards else xs[i]
                moves += _move_cell(grid, rules, key, x, y)
    return moves


@inline
def _list_movers(grid: Grid, rules: Rules, y: int, xs: Indices) -> int:
    """Fill `xs` with the cells of a row that could move, and return how many there are."""
    count = signed(0)
    for group in range(0, grid.segments, WINDOW):
        for segment in set_bits(awake_among(grid, y, group, grid.segments)):
            x = (group + segment) * WINDOW
            start = index_of(grid, x, y)
            sure, unsure = _candidates(grid, rules, x, y)
            count_before = count
            for i in set_bits(sure | unsure):
                is_sure = ((sure >> Word(i)) & ONE) == ONE
                if _could_move(grid, rules, start + i, y, is_sure):
                    xs[count] = x + i
                    count += 1
            if count > count_before:
                wake(grid, x, y - 1, y + 1)
    return count


@inline
def _candidates(grid: Grid, rules: Rules, x: int, y: int) -> tuple[Word, Word]:
    """The cells of a segment that surely have somewhere to go, and those that need a closer look.

    It tests all 64 at once, so the many that stay put cost almost nothing.
    """
    start = index_of(grid, x, y)
    fetch_ahead(grid, start)
    here = look(grid, start)
    waiting = ((here & MOVED) == 0) & ~is_air(here) & within(x, grid.width)
    if not waiting:
        return ZERO, ZERO

    sure = waiting & is_thrown(here)
    unsure = waiting & is_gas(here)
    below = look(grid, start + grid.stride)
    supported = waiting & is_resting(here) & ~can_enter(here, below)
    in_openings = grid.openings[y, x // WINDOW]
    if in_openings:
        supported &= ~(in_openings & is_liquid(here) & is_loose(look(grid, start - grid.stride)))
    if supported:
        for side in (-1, 1):
            has_room = supported & can_enter(here, look(grid, start + side))
            diagonal = look(grid, start + side + grid.stride)
            sure |= has_room & can_enter(here, diagonal)
            unsure |= supported & is_falling(diagonal)
            rollers = has_room & ~sure & ~unsure & is_powder(here)
            if rollers:
                at_drops, at_streams = may_roll(grid, rules, start, y, rollers, signed(side))
                sure |= at_drops
                unsure |= at_streams
        unsure |= supported & is_liquid(here) & near_shores(grid, start)
    return sure, unsure


@inline
def _could_move(grid: Grid, rules: Rules, at: int, y: int, is_sure_of_room: bool) -> bool:
    """Whether one of the candidates would move, given the right roll of the dice."""
    cell = get(grid, at)
    if is_gas(cell):
        return could_waft(grid, rules, at)
    tread = tread_at(rules, cell, y)
    if tread == 0:
        return bool(is_thrown(cell))
    if is_sure_of_room or drop_beside(grid, at, signed(-1), tread) != at:
        return True
    return drop_beside(grid, at, signed(1), tread) != at


@inline
def _move_cell(grid: Grid, rules: Rules, key: Word, x: int, y: int) -> bool:
    """Let a listed cell fly, waft or slide, and return whether it moved."""
    at = index_of(grid, x, y)
    cell = get(grid, at)
    if (cell & MOVED) or is_air(cell):
        return False  # The cell that was listed has been pushed aside since.
    luck = roll(key, at)
    if is_thrown(cell):
        return fly(grid, x, y, luck)

    flows = luck < rules.traits[cell & MATERIAL]["flow"]
    if is_gas(cell):
        to = waft_target(grid, rules, at, flows, luck)
    elif flows:
        side = left_or_right(luck)
        tread = tread_at(rules, cell, y)
        to = drop_beside(grid, at, side, tread)
        if to == at:
            to = drop_beside(grid, at, -side, tread)
        cell = with_speed(cell, signed(QUARTERS))
    else:
        return False
    if to == at:
        return False

    move(grid, cell, at, to)
    if get(grid, at - grid.stride) & FALLS:
        # The gap is kept for the cell above to fall into. If cells could slide into it, gaps would
        # be passed on upwards, and would line up where a band ends.
        put(grid, at, get(grid, at) | MOVED)
    return True
