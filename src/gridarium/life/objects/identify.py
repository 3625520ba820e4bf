"""What kind of thing a pattern is. docs/identify.md lists the keys of the answer."""

import math
from collections import Counter
from typing import Any

import numpy as np

from gridarium.core.interrupts import checkpoint
from gridarium.core.world import SETTLE_CAP
from gridarium.life.grid.cycles import Cycle, Watch
from gridarium.life.grid.grid import Grid
from gridarium.life.objects.ash import MOST_CELLS, can_be_examined, cells_of
from gridarium.life.objects.growth import growth_of
from gridarium.life.objects.names import (
    COMMON_NAMES,
    apgcode_of,
    census_of,
    kind_of,
    oversized_code,
    speed_of,
)
from gridarium.life.objects.orbit import Orbit, at_origin, orbit_of
from gridarium.life.objects.separation import clusters
from gridarium.life.objects.settling import Scout
from gridarium.life.plane.plane import Plane
from gridarium.life.plane.tree import Tree
from gridarium.life.rules.rule import Rule
from gridarium.life.sparse import Sparse

Facts = dict[str, Any]

_FIRST_HORIZON = 64
_MOST_CELLS_NAMED = 2**18  # over all phases
_LONGEST_ON_A_GRID = 256  # the period of an object in a bounded grid's census
# As `Plane.spent` counts: for taking generations one by one, and without a cap, for the rest.
_COST_OF_NOTING, _COST_OF_SCOUTING = 10**9, 10**10


def identify_on_plane(start: Plane, generation: int, cap: int | None) -> Facts:
    """`generation` is the plane's own. It is followed for `cap` more at most."""
    if not start.population:
        return {"kind": "empty"}
    most = SETTLE_CAP if cap is None else cap
    stepper, scout = start.fork(), Scout(start.tree, 0)
    populations, horizon = [start.population], 0
    while horizon < most and (cap is not None or scout.spent < _COST_OF_SCOUTING):
        horizon = min(max(_FIRST_HORIZON, horizon + horizon // 2), most)
        noted = len(populations)
        while len(populations) <= horizon and stepper.spent < _COST_OF_NOTING:
            checkpoint()
            stepper.advance(1)
            populations.append(stepper.population)
            if populations[-1] == populations[0] and (move := _move(start.tree, stepper.tree)):
                return _recurring(start, len(populations) - 1, *move)
        is_long_enough = len(populations) > max(noted, _FIRST_HORIZON)
        if is_long_enough and (growth := growth_of(stepper, populations, most)):
            kind = "gun" if growth.is_gun else "puffer"
            return {"kind": kind, "period": growth.period, "growth": growth.cells}
        while not scout.cycle and scout.cleared < horizon:
            scout.look_ahead(start, 0)
        if scout.cycle and scout.ash and scout.cycle.start <= most:
            groups = {orbit: len(corners) for orbit, corners in scout.ash.corners.items()}
            return _as_ash(start, generation, scout.cycle, groups)
    is_too_large = not can_be_examined(start.tree)
    return {"kind": "unsettled", "checked_to": generation + horizon, "too_large": is_too_large}


def _move(early: Tree, late: Tree) -> tuple[int, int] | None:
    """How far one is from the other, if they are the same shape."""
    if early.bounds[2:] != late.bounds[2:] or not early.can_be_listed:
        return None
    one, other = (tree.sparse().coordinates(tree.bounds[:2]) for tree in (early, late))
    dx, dy = late.bounds.x - early.bounds.x, late.bounds.y - early.bounds.y
    return (dx, dy) if np.array_equal(one, other) else None


def _recurring(plane: Plane, period: int, dx: int, dy: int) -> Facts:
    tree, moves = plane.tree, bool(dx or dy)
    if can_be_examined(tree) and tree.population * period <= _MOST_CELLS_NAMED:
        cells = frozenset(cells_of(tree.sparse(), tree.bounds[:2]))
        if orbit := orbit_of(cells, plane.rule, period):
            return _named(orbit, plane.rule)
    code = oversized_code(period, moves, tree.population)
    facts = {"kind": kind_of(period, moves), "period": period, "apgcode": code}
    return facts | (speed_of(period, dx, dy) if moves else {})


def _named(orbit: Orbit, rule: Rule) -> Facts:
    code = apgcode_of(orbit, rule)
    return {
        "kind": kind_of(orbit.period, orbit.moves),
        "name": COMMON_NAMES.get(code),
        "period": orbit.period,
        "apgcode": code,
        "census": census_of({orbit: 1}, rule),
    } | (speed_of(orbit.period, orbit.dx, orbit.dy) if orbit.moves else {})


def _as_ash(start: Plane, generation: int, cycle: Cycle, groups: dict[Orbit, int]) -> Facts:
    census = {"census": census_of(groups, start.rule)}
    velocities = {orbit.velocity for orbit in groups}
    if not cycle.start and len(velocities) == 1:
        period = math.lcm(*(orbit.period for orbit in groups))
        return _recurring(start, period, *(int(v * period) for v in velocities.pop())) | census
    end = start.fork()
    end.run(cycle.start)
    return _settles(generation, cycle, end.population) | census


def _settles(generation: int, cycle: Cycle, population: int) -> Facts:
    return {
        "kind": "settles",
        "period": cycle.period,
        "settled_at": generation + cycle.start,
        "final_population": population,
    }


def identify_on_grid(start: Grid, generation: int, cap: int | None) -> Facts:
    """As the grid itself runs it, edges and all."""
    grid, watch, step = start, Watch(start.now.copy, 0), 0
    while not watch.cycle:
        checkpoint()
        if not (left := (SETTLE_CAP if cap is None else cap) - step):
            return {"kind": "unsettled", "checked_to": generation + step}
        grid, taken = watch.advance(grid, step, left, None)
        step += taken
    cycle, grid = watch.cycle, start.copy()
    grid.run(cycle.start, None)
    population = int(np.bitwise_count(grid.now.words).sum())
    groups = _groups_on(grid, cycle.period) if population <= MOST_CELLS else None
    census = {"census": None if groups is None else census_of(groups, grid.rule)}
    if cycle.start:
        return _settles(generation, cycle, population) | census
    if groups and groups.total() == 1:
        return _named(next(iter(groups)), grid.rule)
    kind = kind_of(cycle.period, moves=False) if population else "empty"
    return {"kind": kind, "period": cycle.period} | census


def _groups_on(grid: Grid, period: int) -> Counter[Orbit] | None:
    """None if any of them depends on the grid, by leaning on its edge or reaching right round."""
    if grid.rule.lives(0):
        return None
    cells, visited = set(cells_of(Sparse.of(grid.now), (0, 0))), grid.now.copy()
    span, later = min(period, _LONGEST_ON_A_GRID), grid.copy()
    for _ in range(span):
        later.advance(1, None)
        visited.words[:] |= later.now.words
    torus = (grid.now.width, grid.now.height) if grid.wraps else None
    groups: Counter[Orbit] = Counter()
    for group in clusters(cells, set(cells_of(Sparse.of(visited), (0, 0))), torus):
        longest = min(span, _MOST_CELLS_NAMED // len(group))
        if not (orbit := orbit_of(at_origin(group)[0], grid.rule, longest)):
            return None
        groups[orbit] += 1
    return groups
