"""The last pass of a step, in which heat is conducted, and rises through fluids.

Through each of its four sides, a cell gains the smaller of the two conductances times the
difference in temperature, cut to a whole number. The cell on the other side works out the very same
number with the other sign, so no heat is made or lost, whichever thread does which.

That needs the temperatures from before any heat has flowed. A thread goes down its rows, and keeps
the **readings** of just three at a time. Those of the rows that border on its share are taken
before any thread starts.

A segment is **due** if something has moved or any heat has flowed in or beside it. In any other,
no heat could flow. Temperatures here are in kelvins above the room's.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.native.bits import ZERO, Word, lowest_bit, set_bits, signed
from gridarium.core.native.kernel import inline, kernel, subroutine
from gridarium.core.native.random import keys_for
from gridarium.core.native.threads import in_parallel, threads_for
from gridarium.core.native.window import WINDOW, window
from gridarium.sand.sandbox.cell import AIR, FIRM, MATERIAL, is_air
from gridarium.sand.sandbox.dice import roll
from gridarium.sand.sandbox.grid import (
    ROOM,
    STALE,
    Grid,
    get,
    index_of,
    look,
    segment_index,
    wake,
    within,
)
from gridarium.sand.sandbox.heat.tending import change_if_paid, end_reached, supply_power
from gridarium.sand.sandbox.rules import Rules

_DEAD_BAND = np.float32(1 / 2048)
"""No heat flows across a smaller difference. Without this, rounding could keep it flowing."""
_LEAST_LIFT = np.float32(0.25)
"""A fluid's heat rises if it is this much warmer than the same fluid above."""
_SWAY = 12
"""Rising heat leans one way for this many rows and steps. Straight up, it would never spread."""

_SLOTS = 3
_SLOT_BELOW_THE_SHARE = _SLOTS
_SEGMENTS_PER_THREAD = 2000

_Due = NDArray[np.uint8]
"""For each segment, as in `Grid.alertness`, 1 if it is due."""


class _Readings(NamedTuple):
    """A slot for each of a few rows, end to end. Cell x is at x + 1 in its slot."""

    temperatures: NDArray[np.float32]
    conductances: NDArray[np.float32]
    needs_tending: NDArray[np.bool_]
    """For each [slot, segment], whether it may have a cell for `tending.py`."""
    slot_length: int


class _Share(NamedTuple):
    """One thread's rows, from `top` until `end`."""

    top: int
    end: int
    parity: int
    """Heat may rise within pairs of rows, and the upper of each has a y of this parity."""
    sway_key: Word


def conduct(grid: Grid, rules: Rules, key: Word, seed: int, step: int, threads: int | None) -> bool:
    """Let heat flow for one step, and return whether any did."""
    due = (grid.warmth.is_stirred | (grid.alertness > STALE)).view(np.uint8)
    grid.warmth.is_stirred[:] = False
    threads = threads_for(int(np.count_nonzero(due)), _SEGMENTS_PER_THREAD, threads)

    (sway_key,) = keys_for(seed, step // _SWAY, 1)
    shares = _shares(grid.height, threads, step % 2, sway_key)
    readings = [_new_readings(grid) for _ in shares]
    for share, its_readings in zip(shares, readings, strict=True):
        _read_borders(grid, rules, due, its_readings, share)

    def take_share(thread: int) -> bool:
        return _conduct_share(grid, rules, key, due, readings[thread], shares[thread])

    return any(in_parallel(take_share, len(shares)))


def _shares(height: int, threads: int, parity: int, sway_key: Word) -> list[_Share]:
    """The rows, cut into shares that split no pair."""
    cuts = {(2 * (height * thread // (2 * threads))) + parity for thread in range(1, threads)}
    tops = sorted({0} | (cuts - {height}))
    return [_Share(top, end, parity, sway_key) for top, end in pairwise([*tops, height])]


def _new_readings(grid: Grid) -> _Readings:
    slot_length = (grid.segments * WINDOW) + 2
    temperatures, conductances = np.empty((2, (_SLOTS + 1) * slot_length), np.float32)
    needs_tending = np.empty((_SLOTS + 1, grid.segments), np.bool_)
    return _Readings(temperatures, conductances, needs_tending, slot_length)


# Reading


@kernel
def _read_borders(grid: Grid, rules: Rules, due: _Due, readings: _Readings, share: _Share) -> None:
    for y in (share.top - 1, share.top, share.end):
        _read_row(grid, rules, due, readings, y, _slot_of(share, y))


@inline
def _slot_of(share: _Share, y: int) -> int:
    return _SLOT_BELOW_THE_SHARE if y == share.end else y % _SLOTS


@inline
def _due_among(grid: Grid, due: _Due, y: int, first: int) -> Word:
    """A bit for each due segment, of up to 64 in a row from `first` on."""
    is_due: Word = window(due, segment_index(grid, first, y)) != 0
    return is_due & within(first, grid.segments)


@inline
def _read_row(grid: Grid, rules: Rules, due: _Due, readings: _Readings, y: int, slot: int) -> None:
    """Read those segments of a row that are due, or that lie above or below one that is."""
    for group in range(0, grid.segments, WINDOW):
        wanted = ZERO
        for near_y in range(max(y - 1, 0), min(y + 2, grid.height)):
            wanted |= _due_among(grid, due, near_y, group)
        for i in set_bits(wanted):
            x = (group + i) * WINDOW
            to = (slot * readings.slot_length) + x + 1
            needs_tending = _read_segment(grid, rules, readings, x, y, to)
            readings.needs_tending[slot, group + i] = needs_tending


@inline
def _read_segment(grid: Grid, rules: Rules, readings: _Readings, x: int, y: int, to: int) -> bool:
    """Read a segment and the cell at each side of it. Returns whether it may need tending."""
    start = index_of(grid, x, y)
    for i in (-1, WINDOW):
        material = get(grid, start + i) & MATERIAL
        _read_cell(grid, _gauge_of(rules, material), readings, start + i, to + i)

    # A segment has few materials, and a loop that needs only one gauge is vectorised.
    needs_tending = False
    materials = look(grid, start) & MATERIAL
    # Past the row's edge cell lie later rows. If another thread changed a cell there, it would no
    # longer match `materials`, and the loop would never end.
    unread = within(x, grid.width + 1)
    while unread:
        material = get(grid, start + lowest_bit(unread)) & MATERIAL
        unread &= materials != material
        gauge = _gauge_of(rules, material)
        needs_tending |= rules.thermal.traits[material]["needs_tending"]
        for i in range(WINDOW):
            needs_tending |= _read_cell(grid, gauge, readings, start + i, to + i)
    return needs_tending


class _Gauge(NamedTuple):
    """What it takes to read one material. As plain values, these can stay in registers."""

    material: np.uint32
    kelvins_per_unit: np.float32
    lowest: np.float32
    highest: np.float32
    conductance: np.float32


@inline
def _gauge_of(rules: Rules, material: int) -> _Gauge:
    traits = rules.thermal.traits[material]
    return _Gauge(
        np.uint32(material),
        traits["kelvins_per_unit"],
        traits["lowest"],
        traits["highest"],
        traits["conductance"],
    )


@inline
def _read_cell(grid: Grid, gauge: _Gauge, readings: _Readings, at: int, to: int) -> bool:
    """Read a cell if it is of this material, and return whether it is at an end of its range."""
    is_of_material = np.uint32(get(grid, at) & MATERIAL) == gauge.material
    unbounded = np.float32(grid.warmth.heat[Word(at)]) * gauge.kelvins_per_unit
    is_at_cold_end = unbounded <= gauge.lowest
    is_at_warm_end = unbounded >= gauge.highest
    kelvins = gauge.lowest if is_at_cold_end else unbounded
    kelvins = gauge.highest if is_at_warm_end else kelvins

    old_kelvins = readings.temperatures[Word(to)]
    old_conductance = readings.conductances[Word(to)]
    readings.temperatures[Word(to)] = kelvins if is_of_material else old_kelvins
    readings.conductances[Word(to)] = gauge.conductance if is_of_material else old_conductance
    return bool(is_of_material & (is_at_cold_end | is_at_warm_end))


# Flowing


class _Stretch(NamedTuple):
    """Where one segment's cells and readings lie."""

    start: int
    length: int
    here: int
    """Where its readings begin, and those of the rows above and below it."""
    above: int
    below: int


@kernel
def _conduct_share(
    grid: Grid, rules: Rules, key: Word, due: _Due, readings: _Readings, share: _Share
) -> bool:
    """Let heat flow into the rows of a share, and return whether anything happened."""
    is_busy = False
    for y in range(share.top, share.end):
        if y + 1 < share.end:
            _read_row(grid, rules, due, readings, y + 1, _slot_of(share, y + 1))
        for group in range(0, grid.segments, WINDOW):
            for i in set_bits(_due_among(grid, due, y, group)):
                if _conduct_segment(grid, rules, key, readings, share, group + i, y):
                    _stir(grid, group + i, y)
                    is_busy = True
    return is_busy


@inline
def _conduct_segment(
    grid: Grid, rules: Rules, key: Word, readings: _Readings, share: _Share, segment: int, y: int
) -> bool:
    x = segment * WINDOW
    slot = _slot_of(share, y)
    stretch = _Stretch(
        start=index_of(grid, x, y),
        length=min(grid.width - x, WINDOW),
        here=(slot * readings.slot_length) + x + 1,
        above=(_slot_of(share, y - 1) * readings.slot_length) + x + 1,
        below=(_slot_of(share, y + 1) * readings.slot_length) + x + 1,
    )
    has_flow = _flow_into(grid, readings, stretch)
    if has_flow and rules.thermal.traits[AIR]["is_held"] and is_air(look(grid, stretch.start)):
        _air_to_room(grid, stretch, y)
    is_busy = has_flow
    if readings.needs_tending[slot, segment]:
        is_busy |= _tend(grid, rules, key, readings, stretch, x, y, has_flow)
    if has_flow and y > 0 and (y - 1) % 2 == share.parity:
        sway = (roll(share.sway_key, y // _SWAY) % 3) - 1
        _let_rise(grid, readings, stretch, sway)
        for upper_segment in (segment, min(max(segment + sway, 0), grid.segments - 1)):
            _stir(grid, upper_segment, y - 1)
    return is_busy


@inline
def _flow_into(grid: Grid, readings: _Readings, stretch: _Stretch) -> bool:
    """Give each cell of a segment what flows into it, and return whether anything flows."""
    any_flow = np.int32(0)
    for i in range(stretch.length):
        here = stretch.here + i
        from_left = _flow(readings, here - 1, here)
        from_right = _flow(readings, here + 1, here)
        from_above = _flow(readings, stretch.above + i, here)
        from_below = _flow(readings, stretch.below + i, here)
        any_flow = np.int32(any_flow | from_left | from_right | from_above | from_below)
        gain = from_left + from_right + from_above + from_below
        grid.warmth.heat[Word(stretch.start + i)] += gain
    return bool(any_flow != 0)


@inline
def _air_to_room(grid: Grid, stretch: _Stretch, y: int) -> None:
    """Let the room take whatever heat has flowed into a segment's air."""
    heat = grid.warmth.heat
    taken = 0
    for at in range(stretch.start, stretch.start + stretch.length):
        excess = heat[Word(at)] if is_air(get(grid, at)) else np.int32(0)
        heat[Word(at)] -= excess
        taken += signed(excess)
    grid.warmth.ledger[ROOM, y] -= taken


@inline
def _flow(readings: _Readings, source: int, target: int) -> np.int32:
    """The heat that flows from one cell to its neighbour."""
    difference = readings.temperatures[Word(source)] - readings.temperatures[Word(target)]
    flow = np.int32(_conductance(readings, source, target) * difference)
    return flow if abs(difference) > _DEAD_BAND else np.int32(0)


@inline
def _conductance(readings: _Readings, one: int, other: int) -> np.float32:
    first: np.float32 = readings.conductances[Word(one)]
    second: np.float32 = readings.conductances[Word(other)]
    return first if first < second else second


@inline
def _let_rise(grid: Grid, readings: _Readings, stretch: _Stretch, sway: int) -> None:
    """Swap each fluid's heat with that of a cooler cell of it, a row up and `sway` to the right."""
    heat = grid.warmth.heat
    for i in range(stretch.length):
        here = Word(stretch.here + i)
        lift = readings.temperatures[here] - readings.temperatures[Word(stretch.above + i + sway)]
        conducts = readings.conductances[here] > 0

        lower = stretch.start + i
        upper = lower - grid.stride + sway
        fluid = get(grid, lower) & (MATERIAL | FIRM)
        is_same_above = fluid == (get(grid, lower - grid.stride) & MATERIAL)
        is_same_there = fluid == (get(grid, upper) & MATERIAL)
        rises = is_same_above & is_same_there & conducts & (lift > _LEAST_LIFT)

        # Every cell is written, so that the loop is vectorised.
        lower_heat = heat[Word(lower)]
        upper_heat = heat[Word(upper)]
        heat[Word(lower)] = upper_heat if rises else lower_heat
        heat[Word(upper)] = lower_heat if rises else upper_heat


@subroutine
def _tend(
    grid: Grid,
    rules: Rules,
    key: Word,
    readings: _Readings,
    stretch: _Stretch,
    x: int,
    y: int,
    has_flow: bool,
) -> bool:
    """Supply a segment's power, and change its cells. Returns whether anything happened."""
    has_changed = False
    is_powered = False
    is_sensitive = False
    for i in range(stretch.length):
        at = stretch.start + i
        cell = get(grid, at)
        traits = rules.thermal.traits[cell & MATERIAL]
        is_sensitive |= traits["is_sensitive"]
        if traits["power"] != 0:
            is_powered |= supply_power(grid, rules, at)
        end = end_reached(rules, cell, readings.temperatures[Word(stretch.here + i)])
        if end >= 0:
            has_changed |= change_if_paid(grid, rules, key, at, end)

    may_react_now = is_sensitive and (has_flow or is_powered)
    if has_changed or may_react_now:
        wake(grid, x, y, y)
    return has_changed or is_powered


@inline
def _stir(grid: Grid, segment: int, y: int) -> None:
    """Make a segment and the four beside it due in the next step."""
    is_stirred = grid.warmth.is_stirred
    middle = segment_index(grid, segment, y)
    for side in (-1, 0, 1):
        is_stirred[Word(middle + side)] = True
    for near_y in range(max(y - 1, 0), min(y + 2, grid.height)):
        is_stirred[Word(segment_index(grid, segment, near_y))] = True
