"""Telling objects apart: first roughly, by distance, and then by what depends on what."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from gridarium.core.interrupts import checkpoint
from gridarium.life.objects.orbit import Cell, Orbit, at_origin, blocks_around, orbit_of
from gridarium.life.rules.neighborhood import OFFSETS
from gridarium.life.rules.rule import Rule

REACH = 2
"""Cells that are farther apart than this have no neighbour in common."""

_NEARBY = list(product(range(-REACH, REACH + 1), repeat=2))
_MOST_CELLS_SPLIT = 2**16  # over all phases

_Moment = tuple[int, Cell]
"""A cell in one phase."""


def clusters(
    cells: set[Cell], visited: set[Cell], torus: tuple[int, int] | None = None
) -> Iterator[list[Cell]]:
    """`cells` in groups that cannot affect each other while all stay within `visited`.

    A group that lies across the edge of a torus is given in one piece.
    """

    def wrapped(x: int, y: int) -> Cell:
        return (x % torus[0], y % torus[1]) if torus else (x, y)

    unclaimed = set(visited)
    for first in sorted(cells):
        if first not in unclaimed:
            continue
        checkpoint()
        unclaimed.remove(first)
        group = [first]
        for x, y in group:
            for dx, dy in _NEARBY:
                if (near := wrapped(x + dx, y + dy)) in unclaimed:
                    unclaimed.remove(near)
                    group.append((x + dx, y + dy))
        yield [cell for cell in group if wrapped(*cell) in cells]


@lru_cache(maxsize=4096)
def parts_of(orbit: Orbit, rule: Rule) -> tuple[Orbit, ...]:
    """The objects that each run alone as they do here: four blinkers, for a traffic light.

    A cell belongs with those it was born from. Where neighbouring parts would each by itself give
    a birth that together they do not, as the quarters of a pulsar would, they belong together too.
    """
    if sum(map(len, orbit.phases)) > _MOST_CELLS_SPLIT:
        return (orbit,)
    parts = _Parts()
    crowded: list[dict[_Moment, int]] = []
    for phase, cells in enumerate(orbit.phases):
        wraps = phase + 1 == orbit.period
        for (x, y), block in blocks_around(cells).items():
            bits = {
                (phase, (x + dx, y + dy)): bit for bit, (dx, dy) in OFFSETS.items() if block & bit
            }
            if rule.lives(block):
                child = (0, (x - orbit.dx, y - orbit.dy)) if wraps else (phase + 1, (x, y))
                parts.join([child, *bits])
            else:
                crowded.append(bits)
    while clashes := [bits for bits in crowded if any(map(rule.lives, parts.blocks(bits)))]:
        for bits in clashes:
            parts.join(list(bits))

    firsts: dict[_Moment, list[Cell]] = defaultdict(list)
    for cell in orbit.phases[0]:
        firsts[parts.leader((0, cell))].append(cell)
    alone = (orbit_of(at_origin(cells)[0], rule, orbit.period) for cells in firsts.values())
    return tuple(part for part in alone if part)


class _Parts:
    """A union-find structure."""

    def __init__(self) -> None:
        self._above: dict[_Moment, _Moment] = {}

    def leader(self, moment: _Moment) -> _Moment:
        while (above := self._above.get(moment, moment)) != moment:
            self._above[moment] = self._above.get(above, above)
            moment = above
        return moment

    def join(self, moments: list[_Moment]) -> None:
        leader = self.leader(moments[0])
        for moment in moments[1:]:
            self._above[self.leader(moment)] = leader

    def blocks(self, bits: dict[_Moment, int]) -> list[int]:
        """What each part puts into one block."""
        shares: dict[_Moment, int] = defaultdict(int)
        for moment, bit in bits.items():
            shares[self.leader(moment)] |= bit
        return list(shares.values())
