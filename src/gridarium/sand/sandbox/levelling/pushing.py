"""Levelling through several bodies, as when water pushes a plug of oil along a pipe.

A **chain** is a row of bodies, each touching the next. The first gives a cell from its surface into
the second, which gives the cell that this displaces into the third, and so on, until the last gives
one into the air. Each body passes on the head that presses on it. So we find the greatest head that
any chain brings to each body, and use the chain if that body has a receiver of a lower head.
"""

from typing import NamedTuple

import numpy as np

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import signed
from gridarium.core.native.kernel import inline, kernel
from gridarium.sand.sandbox.cell import MATERIAL, is_gas, is_still_liquid
from gridarium.sand.sandbox.grid import Grid, get, move, place_of, wake
from gridarium.sand.sandbox.levelling.bodies import Runs
from gridarium.sand.sandbox.levelling.ports import (
    ANY_AIR,
    BODY,
    CELL,
    COVER,
    DONOR,
    HEAD,
    ROLE,
    Ports,
    density_of,
    is_air_cover,
)
from gridarium.sand.sandbox.rules import Rules

_ROUNDS = 4
"""Chains of this many links are sure to be found, which is enough for two plugs."""
_NONE = -1


class _Chains(NamedTuple):
    """For each body, the best chain so far that ends in it."""

    cell: Indices
    """The body's cell that the chain moves, or `_NONE` if no chain reaches it."""
    pusher: Indices
    """The body before it in the chain, or `_NONE` if it is the first."""
    head: Indices
    cover: Indices
    """The air over the chain's first cell, which must also be the air at its end."""


def push(grid: Grid, rules: Rules, runs: Runs, ports: Ports, order: Indices) -> int:
    """Move every chain that loses energy on by a cell, and return how many cells that moved."""
    chains = _Chains(*np.full((len(_Chains._fields), runs.body.size), _NONE, np.int64))
    return _push(grid, rules, runs, ports, order, chains)


@kernel
def _push(
    grid: Grid, rules: Rules, runs: Runs, ports: Ports, order: Indices, chains: _Chains
) -> int:
    _start_chains(grid, ports, order, chains)
    for _ in range(_ROUNDS):
        if not _lengthen_chains(grid, rules, runs, chains):
            break

    moves = 0
    for port in order:
        body = ports[BODY, port]
        target = ports[CELL, port]
        is_pushed = chains.pusher[body] != _NONE and chains.cover[body] == ports[COVER, port]
        is_lower = ports[ROLE, port] != DONOR and ports[HEAD, port] < chains.head[body]
        if is_pushed and is_lower and _would_lose_energy(grid, rules, chains, body, target):
            moves += _move_chain(grid, chains, body, target)
    return moves


@inline
def _start_chains(grid: Grid, ports: Ports, order: Indices, chains: _Chains) -> None:
    """Start a chain at each body's highest bare donor: under the open air, if it has one there."""
    for port in order:
        body = ports[BODY, port]
        cover = ports[COVER, port]
        at = ports[CELL, port]
        if ports[ROLE, port] != DONOR or not is_air_cover(cover) or cover == ANY_AIR:
            continue
        is_first_of_its_cover = chains.cell[body] == _NONE or chains.cover[body] != cover
        if is_first_of_its_cover and is_gas(get(grid, at - grid.stride)):
            chains.cell[body] = at
            chains.head[body] = -ports[HEAD, port]
            chains.cover[body] = cover


@inline
def _lengthen_chains(grid: Grid, rules: Rules, runs: Runs, chains: _Chains) -> bool:
    """Let each two runs that touch press on each other. Returns whether any chain is new."""
    is_new = False
    leftmost_above = 0
    for run in range(runs.first.size):
        first = runs.first[run]
        body = runs.body[run]
        if run > 0 and runs.last[run - 1] + 1 == first:
            is_new |= _press(grid, rules, chains, runs.body[run - 1], first - 1, body, first)

        while runs.last[leftmost_above] + grid.stride < first:
            leftmost_above += 1
        above = leftmost_above
        while runs.first[above] + grid.stride <= runs.last[run]:
            if runs.body[above] != body:
                left = max(first, runs.first[above] + grid.stride)
                right = min(runs.last[run], runs.last[above] + grid.stride)
                at = (left + right) // 2
                is_new |= _press(grid, rules, chains, runs.body[above], at - grid.stride, body, at)
            above += 1
    return is_new


@inline
def _press(
    grid: Grid, rules: Rules, chains: _Chains, one: int, one_at: int, other: int, other_at: int
) -> bool:
    """Let two bodies press on each other, at two cells that touch."""
    is_new = False
    for pusher, source, body, at in (
        (one, one_at, other, other_at),
        (other, other_at, one, one_at),
    ):
        if chains.cell[pusher] == _NONE or _is_in_chain(chains, body, pusher):
            continue
        _, y = place_of(grid, at)
        denser_by = density_of(rules, get(grid, at)) - density_of(rules, get(grid, source))
        head = chains.head[pusher] - (y * denser_by)
        is_better = chains.cover[body] == chains.cover[pusher] and head > chains.head[body]
        if is_better or chains.cell[body] == _NONE:
            chains.cell[body] = at
            chains.pusher[body] = pusher
            chains.head[body] = head
            chains.cover[body] = chains.cover[pusher]
            is_new = True
    return is_new


@inline
def _is_in_chain(chains: _Chains, body: int, last: int) -> bool:
    while last not in (_NONE, body):
        last = signed(chains.pusher[last])
    return last == body


@inline
def _would_lose_energy(grid: Grid, rules: Rules, chains: _Chains, body: int, target: int) -> bool:
    """Whether a chain can still move into a target, and would lose energy by that."""
    if not is_gas(get(grid, target)):
        return False
    lost = 0
    while body != _NONE:
        source = chains.cell[body]
        cell = get(grid, source)
        if not is_still_liquid(cell) or rules.traits[cell & MATERIAL]["flow"] == 0:
            return False
        _, source_y = place_of(grid, source)
        _, target_y = place_of(grid, target)
        lost += density_of(rules, cell) * (target_y - source_y)
        target = source
        body = chains.pusher[body]
    return lost > 0


@inline
def _move_chain(grid: Grid, chains: _Chains, body: int, target: int) -> int:
    """Move each cell of a chain into the place of the next, from the last back. Counts them."""
    moves = 0
    while body != _NONE:
        source = chains.cell[body]
        move(grid, get(grid, source), source, target)
        for at in (source, target):
            x, y = place_of(grid, at)
            wake(grid, x, y, y)
        moves += 1
        target = source
        body = chains.pusher[body]
    return moves
