"""Finding when a pattern on the open plane has become ash.

A **scout** runs ahead of the world. Now and then it notes the population of each generation for a
while. If that repeats or stays level, the pattern is taken apart, which proves that it is ash or
shows that it is not. Then the objects are run backwards, and the first generation that is just
those is found by halving. So the answer is exact, and the world can stop in time.
"""

from collections.abc import Sequence

import numpy as np

from gridarium.core.interrupts import checkpoint
from gridarium.life.grid.cycles import Cycle
from gridarium.life.objects.ash import MOST_CELLS, Ash
from gridarium.life.plane.plane import Plane
from gridarium.life.plane.tree import Tree

_SHORTEST_LOOK, _USUAL_LOOK = 32, 128
_REPEATS = 3
_LEAST_TO_LEVEL = 256
_COST_OF_A_LOOK = 10**8  # It may cost this, as `Plane.spent` counts, or as much as the way there.


class Scout:
    """The search in one history. An edit, or a change of rule, starts a new one."""

    def __init__(self, origin: Tree, origin_step: int) -> None:
        self.origin, self.origin_step = origin, origin_step
        self.cycle: Cycle | None = None
        self.ash: Ash | None = None
        self.cleared = origin_step - 1
        """The world can go on to this step without overshooting by much."""
        self._plane: Plane | None = None
        self._step = self._first_look = origin_step

    @property
    def spent(self) -> float:
        return self._plane.spent if self._plane else 0

    def look_ahead(self, world: Plane, step: int) -> None:
        """Go on to the next place to look, no earlier than the world's `step`, and look."""
        plane, self._plane = self._plane, None  # Ctrl-C would leave it at an unknown step.
        spent = plane.spent if plane else 0
        if plane and self._step >= step:
            age = self._step - self._first_look
            stride = 1 << max(age.bit_length() - 2, 0)
            plane.run(stride - age % stride)
            step = self._step + stride - age % stride
        else:
            plane, spent, self._first_look = world.fork(), 0, step
        longest = max(_USUAL_LOOK, (step - self.origin_step) // 2)
        ash, taken = _look(plane, longest, max(_COST_OF_A_LOOK, plane.spent - spent))
        if ash:
            start = self._first_step_of(ash, step + taken, plane)
            self.ash, self.cycle = ash, Cycle(start, ash.period)
        self.cleared = step - (step - self._first_look) // 4
        self._plane, self._step = plane, step + taken

    def _first_step_of(self, ash: Ash, ash_step: int, like: Plane) -> int:
        early, step, known = like.fork(self.origin), self.origin_step, ash_step
        if ash.matches(early.tree, step - ash_step):
            return step
        while known - step > 1:
            leap = 1 << (known - step - 1).bit_length() - 1
            later = early.fork()
            later.run(leap)
            if ash.matches(later.tree, step + leap - ash_step):
                known = step + leap
            else:
                early, step = later, step + leap
        return known


def _look(plane: Plane, longest: int, budget: float) -> tuple[Ash | None, int]:
    """The ash that the plane is at the end, if it is; and how many generations were taken."""
    populations, taken, limit = [plane.population], 0, plane.spent + budget
    length = _SHORTEST_LOOK
    while taken < 1 or (taken < longest and plane.spent < limit and populations[-1] <= MOST_CELLS):
        checkpoint()
        taken += plane.advance(1)
        populations.append(plane.population)
        if len(populations) < length:
            continue
        if _REPEATS * _shortest_period(populations) <= length or _is_level(populations):
            span = length // 2
            ash = Ash.of(plane.fork(), span)
            if ash:
                return None if ash.may_collide() else ash, taken
            limit -= span * _COST_OF_A_LOOK / _USUAL_LOOK
        length *= 2
    return None, taken


def _is_level(populations: Sequence[int]) -> bool:
    """For oscillators whose periods are short, but that take very long to repeat all together."""
    if len(populations) < _LEAST_TO_LEVEL:
        return False
    quarters = np.reshape(populations, (4, -1))
    return bool(np.ptp(quarters.mean(axis=1)) < quarters.std() / 3)


def _shortest_period(values: Sequence[int]) -> int:
    """The least shift under which they agree with themselves, by Knuth, Morris and Pratt."""
    overlaps = [0]
    for value in values[1:]:
        overlap = overlaps[-1]
        while overlap and value != values[overlap]:
            overlap = overlaps[overlap - 1]
        overlaps.append(overlap + (value == values[overlap]))
    return len(values) - overlaps[-1]
