"""Ash: a pattern that is only still lifes, oscillators and spaceships that will never meet."""

import math
from collections import defaultdict
from typing import NamedTuple, Self

import numpy as np

from gridarium.life.objects.orbit import Cell, Orbit, at_origin, moved, orbit_of
from gridarium.life.objects.separation import REACH, clusters
from gridarium.life.plane.building import painted
from gridarium.life.plane.plane import Plane
from gridarium.life.plane.tree import Tree
from gridarium.life.sparse import Sparse

MOST_CELLS = 2**21
MOST_CELLS_FOLLOWED = 2**22  # of one object, over all its phases

_WIDEST = 2**50  # Offsets are still exact as floats.


class Ash(NamedTuple):
    corners: dict[Orbit, list[Cell]]
    """Where each copy of an object is in its first phase, counted from `origin`."""
    origin: Cell

    @classmethod
    def of(cls, plane: Plane, span: int) -> Self | None:
        """If every object is back within `span` generations, through which `plane` is advanced."""
        if not can_be_examined(plane.tree):
            return None
        origin = plane.tree.bounds[:2]
        cells = set(cells_of(plane.tree.sparse(), origin))
        visited = plane.tree
        for _ in range(span):
            plane.advance(1)
            visited = painted(visited, plane.tree, alive=True)
        corners = defaultdict(list)
        for group in clusters(cells, set(cells_of(visited.sparse(), origin))):
            shape, corner = at_origin(group)
            longest = min(span, MOST_CELLS_FOLLOWED // len(shape))
            if not (orbit := orbit_of(shape, plane.rule, longest)):
                return None
            corners[orbit].append(corner)
        # Ships in convoy were seen not to touch, which counts only if every pairing of phases came.
        convoys = defaultdict(list)
        for orbit in corners:
            convoys[orbit.velocity].append(orbit.period if orbit.moves else 1)
        is_seen_through = all(math.lcm(*periods) <= span for periods in convoys.values())
        return cls(dict(corners), origin) if is_seen_through else None

    @property
    def period(self) -> int:
        """Of what stays; or if everything flies, of that."""
        staying = [orbit for orbit in self.corners if not orbit.moves]
        return math.lcm(*(orbit.period for orbit in staying or self.corners))

    def matches(self, tree: Tree, later: int) -> bool:
        """Whether `tree` is these objects `later` generations on. That may be negative."""
        population = sum(
            len(orbit.phases[later % orbit.period]) * len(corners)
            for orbit, corners in self.corners.items()
        )
        if tree.population != population or not population:
            return tree.population == population
        left, top, _, _ = tree.bounds
        expected: set[Cell] = set()
        for orbit, corners in self.corners.items():
            turns, phase = divmod(later, orbit.period)
            dx, dy = (
                self.origin[0] - left + turns * orbit.dx,
                self.origin[1] - top + turns * orbit.dy,
            )
            for x, y in corners:
                expected |= moved(orbit.phases[phase], x + dx, y + dy)
        return can_be_examined(tree) and set(cells_of(tree.sparse(), (left, top))) == expected

    def may_collide(self) -> bool:
        """Whether the box around any ship will ever come near that of something else."""
        if not any(orbit.moves for orbit in self.corners):
            return False
        kinds = [(*_box(orbit), orbit.velocity) for orbit in self.corners]
        copies = [len(corners) for corners in self.corners.values()]
        lows, highs, velocities = np.array(kinds, float).repeat(copies, axis=0).swapaxes(0, 1)
        places = np.concatenate(list(self.corners.values()))
        lows, highs = lows + places, highs + places
        for ship in np.flatnonzero(velocities.any(axis=1)):
            closing = velocities[ship] - velocities
            # When it enters and leaves their columns and their rows. Level with them, it is never
            # or always; the half keeps that from being 0 / 0.
            with np.errstate(divide="ignore"):
                one = (lows - highs[ship] - REACH - 0.5) / closing
                other = (highs - lows[ship] + REACH + 0.5) / closing
            enters, leaves = np.minimum(one, other).max(axis=1), np.maximum(one, other).min(axis=1)
            if ((enters <= leaves) & (leaves >= 0) & closing.any(axis=1)).any():
                return True
        return False


def _box(orbit: Orbit) -> tuple[Cell, Cell]:
    """Two corners of a box that holds it always, if it glides at its mean speed."""
    vx, vy = orbit.velocity
    xs, ys = zip(
        *((x - t * vx, y - t * vy) for t, cells in enumerate(orbit.phases) for x, y in cells),
        strict=True,
    )
    return (math.floor(min(xs)), math.floor(min(ys))), (math.ceil(max(xs)), math.ceil(max(ys)))


def can_be_examined(tree: Tree) -> bool:
    return tree.population <= MOST_CELLS and max(tree.bounds[2:]) < _WIDEST


def cells_of(sparse: Sparse, origin: Cell) -> list[Cell]:
    xs, ys = sparse.coordinates(origin)
    return list(zip(xs.tolist(), ys.tolist(), strict=True))
