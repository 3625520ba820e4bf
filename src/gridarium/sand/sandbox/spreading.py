"""The moves that are not straight down: sliding, wafting and flying.

A row first lists every cell that could move, and then moves them, from a side chosen by a coin.
So the outcome has no bias to one side, and owes nothing to where segments begin or which sleep.
"""

import numpy as np

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import ZERO, Word, set_bits, signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.core.native.window import WINDOW
from gridarium.sand.sandbox.cell import (
    AIR,
    FALLS,
    LONGEST_FALL,
    MATERIAL,
    MOVED,
    QUARTERS,
    REACTS,
    TOP_SPEED,
    WEIGHT,
    can_enter,
    drift_of,
    is_air,
    is_falling,
    is_liquid,
    is_resting,
    is_thin,
    is_thrown,
    speed_of,
    thrown,
    with_speed,
)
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
from gridarium.sand.sandbox.rules import Rules, roll

LIQUID_REACH = 8
"""How far to the side a liquid finds a drop. A powder looks one cell."""
GAS_REACH = 24
"""How far along a ceiling a gas finds a way up."""
WIDEST_STREAM = 3
"""A cell may cross what is already falling off an edge, up to this width."""
DRAG_ONE_IN = 16
SHOVING_SPEED = -7
"""A cell that rises at least this fast throws what lies on it too."""


@kernel
def spread(grid: Grid, rules: Rules, key: Word, bands: Bands) -> int:
    """Returns how many cells moved."""
    xs, moves = np.empty(grid.width, np.int64), 0
    for top in range(bands.top, grid.height, bands.every):
        for y in rows_upwards(grid, top):
            count = signed(0)
            for group in range(0, grid.segments, WINDOW):
                for segment in set_bits(awake_among(grid, y, group, grid.segments)):
                    count = _list_movers(grid, rules, (group + segment) * WINDOW, y, xs, count)
            is_leftwards = count and roll(key, -1 - y) & 1
            for i in range(count):
                moves += _move_cell(grid, rules, key, xs[count - 1 - i if is_leftwards else i], y)
    return moves


@inline
def _list_movers(grid: Grid, rules: Rules, x: int, y: int, xs: Indices, count: int) -> int:
    start, inside = index_of(grid, x, y), within(x, grid.width)
    fetch_ahead(grid, start)
    here = look(grid, start)
    waiting = (here & MOVED == 0) & ~is_air(here) & inside
    if not waiting:
        return count
    sure, unsure = waiting & is_thrown(here), waiting & is_thin(here)
    supported = waiting & is_resting(here) & ~can_enter(here, look(grid, start + grid.stride))
    if supported:
        for side in (-1, 1):
            beside, diagonal = look(grid, start + side), look(grid, start + side + grid.stride)
            sure |= supported & can_enter(here, beside) & can_enter(here, diagonal)
            unsure |= supported & is_falling(diagonal)
        unsure |= supported & is_liquid(here) & _near_shores(grid, start)

    first = count
    for i in set_bits(sure | unsure):
        if _could_move(grid, rules, start + i, bool(sure >> Word(i) & Word(1))):
            xs[count] = x + i
            count += 1
    if count > first:
        wake(grid, x, y - 1, y + 1)
    return count


@inline
def _near_shores(grid: Grid, start: int) -> Word:
    """The cells of a window that may be within reach of liquid that has room beside it."""
    near = ZERO
    for offset in (-LIQUID_REACH, LIQUID_REACH):
        at = start + offset
        here, shores = look(grid, at), ZERO
        for step in (-1, 1):
            shores |= can_enter(here, look(grid, at + step))
        shores &= is_liquid(here)
        # The two windows overlap this one, so each is spread only towards it.
        for distance in (1, 1, 2, 4, 8):
            shores |= shores >> Word(distance) if offset < 0 else shores << Word(distance)
        near |= shores
    return near


@inline
def _could_move(grid: Grid, rules: Rules, at: int, has_room: bool) -> bool:
    cell = get(grid, at)
    if is_thin(cell):
        return _could_waft(grid, rules, at)
    if not rules.traits[cell & MATERIAL]["flow"]:
        return bool(is_thrown(cell))
    if has_room:
        return True
    return _drop_beside(grid, at, signed(-1)) != at or _drop_beside(grid, at, signed(1)) != at


@inline
def _move_cell(grid: Grid, rules: Rules, key: Word, x: int, y: int) -> bool:
    at = index_of(grid, x, y)
    cell, luck = get(grid, at), roll(key, at)
    if cell & MOVED or is_air(cell):
        return False  # Another took its place.
    if is_thrown(cell):
        return _fly(grid, x, y, luck)
    flows, side = luck < rules.traits[cell & MATERIAL]["flow"], 1 if luck & 1 else -1
    if is_thin(cell):
        # Half the time a step to the side; then, three times in four, a step up.
        to = _waft(grid, rules, at, side if flows and luck & 2 else 0, luck & 12 != 0)
    elif flows:
        to = _drop_beside(grid, at, side)
        to = to if to != at else _drop_beside(grid, at, -side)
        cell = with_speed(cell, signed(QUARTERS))
    else:
        return False
    if to != at:
        move(grid, cell, at, to)
        if get(grid, at - grid.stride) & FALLS:
            # Kept for what is above. Gaps passed on and on upwards would line up where a band ends.
            put(grid, at, get(grid, at) | MOVED)
    return to != at


@inline
def _drop_beside(grid: Grid, at: int, side: int) -> int:
    """The nearest free cell in the row below, or `at`. The way there is never through a corner."""
    cell, to, stream = get(grid, at), at, 0
    for _ in range(LIQUID_REACH):
        to += side
        beside, floor = get(grid, to), get(grid, to + grid.stride)
        if can_enter(cell, beside) and can_enter(cell, floor):
            return to + grid.stride
        stream += is_falling(floor)
        is_passable = can_enter(cell, beside) or beside & MATERIAL == cell & MATERIAL
        if not (is_passable and stream < WIDEST_STREAM and (is_liquid(cell) or is_falling(floor))):
            break
    return at


@inline
def _upwards(grid: Grid, rules: Rules, gas: int) -> int:
    """The step that a gas wants to take: up if it is lighter than air, and else down."""
    return -grid.stride if gas & WEIGHT < rules.traits[AIR]["cell"] & WEIGHT else grid.stride


@inline
def _gives_way(gas: int, other: int, upwards: int) -> bool:
    heavier, lighter = (other, gas) if upwards < 0 else (gas, other)
    return bool(is_thin(other) and not other & MOVED and heavier & WEIGHT > lighter & WEIGHT)


@inline
def _could_waft(grid: Grid, rules: Rules, at: int) -> bool:
    """Under a ceiling, a lasting gas moves only if it is near a way up, so that it can settle."""
    gas = get(grid, at)
    traits, upwards = rules.traits[gas & MATERIAL], _upwards(grid, rules, gas)
    if _gives_way(gas, get(grid, at + upwards), upwards):
        return True
    roams = traits["decay"] > 0 and gas & REACTS != 0
    for side in (-1, 1):
        for to in range(at + side, at + side * (GAS_REACH if traits["flow"] else 1), side):
            other = get(grid, to)
            if not _gives_way(gas, other, upwards):
                break
            if roams or _gives_way(gas, get(grid, to + upwards), upwards):
                return True
    return False


@inline
def _waft(grid: Grid, rules: Rules, at: int, side: int, rises: bool) -> int:
    gas, to = get(grid, at), at
    upwards = _upwards(grid, rules, gas)
    if _gives_way(gas, get(grid, to + side), upwards):
        to += side
    if rises and _gives_way(gas, get(grid, to + upwards), upwards):
        to += upwards
    return to


@inline
def _fly(grid: Grid, x: int, y: int, luck: int) -> bool:
    """Go up or down and then across, a cell at a time. A hit ends that part of its motion."""
    at = to = index_of(grid, x, y)
    cell = get(grid, at)
    speed, drift = speed_of(cell), drift_of(cell)
    # On the way up it slows at half the rate, which doubles the height of a throw.
    speed = min(speed + (speed >= 0 or luck >> 8 & 1), TOP_SPEED)
    down, side = grid.stride if speed > 0 else -grid.stride, 1 if drift > 0 else -1
    for _ in range((abs(speed) + luck % QUARTERS) // QUARTERS):
        ahead = get(grid, to + down)
        if is_thin(ahead):
            to += down
        elif speed > 0:
            speed = drift = 0
        elif is_resting(ahead) and speed <= SHOVING_SPEED:
            put(grid, to + down, thrown(ahead, drift, speed) | MOVED)
        elif not is_thrown(ahead):
            speed = 0
    for _ in range(abs(drift)):
        ahead = get(grid, to + side)
        if is_thin(ahead):
            to += side
        elif not is_thrown(ahead):
            drift = 0
    if drift and luck // QUARTERS % DRAG_ONE_IN == 0:
        drift -= side
    is_spent = drift == 0 and speed >= 0
    move(grid, with_speed(cell, speed) if is_spent else thrown(cell, drift, speed), at, to)
    wake(grid, x, y - LONGEST_FALL, y + LONGEST_FALL)
    return to != at
