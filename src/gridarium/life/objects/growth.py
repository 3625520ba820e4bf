"""Guns and puffers: patterns whose population gains the same amount in each period."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridarium.core.geometry.bounds import Bounds
from gridarium.life.objects.ash import can_be_examined, cells_of
from gridarium.life.objects.separation import REACH, clusters
from gridarium.life.plane.building import tree_of
from gridarium.life.plane.plane import Plane
from gridarium.life.sparse import Sparse

_REPEATS = 4
_FAR_AHEAD = 64  # times the generations that were noted: enough for a slow puffer to have left


class Growth(NamedTuple):
    period: int
    cells: int
    """Gained in each period. If that varies with the phase, as ships make it, the least."""
    is_gun: bool


def growth_of(plane: Plane, populations: Sequence[int], horizon: int) -> Growth | None:
    """From the population of each generation up to the plane's. It must hold at `horizon` too."""
    if not can_be_examined(plane.tree) or not (found := _steady_gains(populations)):
        return None
    period, gain = len(found), found[-1]
    periods = 1 << (max(horizon, _FAR_AHEAD * len(populations)) // period).bit_length()
    far = plane.fork()
    for doubling in range(periods.bit_length()):  # By degrees, since it may turn to chaos.
        far.run(period << max(doubling - 1, 0))
        if far.population != populations[-1] + (gain << doubling):
            return None
    # A gun is still where the pattern was, and works without what it has fired.
    left_behind = _part_within(far, plane.tree.bounds)
    before = left_behind.population
    left_behind.run(period * periods)
    return Growth(period, min(found), is_gun=2 * (left_behind.population - before) > gain * periods)


def _steady_gains(populations: Sequence[int]) -> list[int] | None:
    """For the shortest period over which each phase always gains the same: what each gains."""
    recent = np.array(populations[len(populations) // 2 :])
    for period in range(1, len(recent) // _REPEATS + 1):
        if recent[2 * period] - recent[period] != recent[period] - recent[0]:
            continue
        gains = recent[period:] - recent[:-period]
        if (gains[period:] == gains[:-period]).all():
            return gains[-period:].tolist() if gains.min() > 0 else None
    return None


def _part_within(plane: Plane, box: Bounds) -> Plane:
    """Without any group of cells that reaches far outside."""
    inner = box.grown(max(box.width, box.height) // 2)
    cells = set(cells_of(plane.tree.cut(inner.grown(REACH)), inner[:2]))
    kept = [
        cell
        for group in clusters(cells, cells)
        if all(0 <= x < inner.width and 0 <= y < inner.height for x, y in group)
        for cell in group
    ]
    xs, ys = np.array(kept, np.int64).reshape(-1, 2).T
    return plane.fork(tree_of(Sparse.at(xs, ys).moved(inner.x, inner.y), plane.tree.store))
