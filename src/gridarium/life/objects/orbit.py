"""Small objects as sets of cells, each followed by itself until it is the same again."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from gridarium.core.interrupts import checkpoint
from gridarium.life.rules.neighborhood import OFFSETS
from gridarium.life.rules.rule import Rule

Cell = tuple[int, int]
Cells = frozenset[Cell]


class Orbit(NamedTuple):
    """A still life, an oscillator or a spaceship: its phases, and how far they carry it."""

    phases: tuple[Cells, ...]
    dx: int
    dy: int

    @property
    def period(self) -> int:
        return len(self.phases)

    @property
    def velocity(self) -> tuple[Fraction, Fraction]:
        return Fraction(self.dx, self.period), Fraction(self.dy, self.period)

    @property
    def moves(self) -> bool:
        return bool(self.dx or self.dy)


@lru_cache(maxsize=4096)
def orbit_of(cells: Cells, rule: Rule, longest: int) -> Orbit | None:
    """For cells whose corner is (0, 0). None unless they are back within `longest` generations."""
    phases = [cells]
    while len(phases) <= longest and (later := next_generation(phases[-1], rule)):
        checkpoint()
        if len(later) == len(cells):
            shape, corner = at_origin(later)
            if shape == cells:
                return Orbit(tuple(phases), *corner)
        phases.append(later)
    return None


def next_generation(cells: Cells, rule: Rule) -> Cells:
    return frozenset(cell for cell, block in blocks_around(cells).items() if rule.lives(block))


def blocks_around(cells: Iterable[Cell]) -> dict[Cell, int]:
    """The block of each cell that has a live one in it."""
    blocks: dict[Cell, int] = defaultdict(int)
    for x, y in cells:
        for bit, (dx, dy) in OFFSETS.items():
            blocks[x - dx, y - dy] |= bit
    return blocks


def moved(cells: Iterable[Cell], dx: int, dy: int) -> Cells:
    return frozenset((x + dx, y + dy) for x, y in cells)


def at_origin(cells: Iterable[Cell]) -> tuple[Cells, Cell]:
    """The cells with their corner moved to (0, 0), and where it was."""
    xs, ys = zip(*cells, strict=True)
    left, top = min(xs), min(ys)
    return moved(zip(xs, ys, strict=True), -left, -top), (left, top)
