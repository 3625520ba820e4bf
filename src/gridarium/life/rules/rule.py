"""A rule as a table, and its usual spelling."""

import base64
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self

from gridarium.life.rules.neighborhood import (
    BLOCKS,
    CENTER,
    HEXAGONAL,
    MOORE,
    SYMMETRIES,
    VON_NEUMANN,
    Symmetry,
    by_letter,
    turned,
    with_count,
)

Edges = Literal["wrap", "dead", "open"]
NEIGHBORS_BY_SUFFIX = {"": MOORE, "V": VON_NEUMANN, "H": HEXAGONAL}


@dataclass(frozen=True)
class Rule:
    table: int
    """Bit k says whether the centre of block k lives on; `neighborhood.py` numbers the blocks."""

    @classmethod
    def of(cls, birth: int, survival: int) -> Self:
        """From two sets of blocks with a dead centre."""
        return cls(birth | survival << CENTER)

    def lives(self, block: int) -> bool:
        return bool(self.table >> block & 1)

    @cached_property
    def symmetries(self) -> list[Symmetry]:
        """The turns and mirrorings after which any pattern behaves as it did."""
        return [
            symmetry
            for symmetry in SYMMETRIES
            if all(self.lives(block) == self.lives(turned(block, symmetry)) for block in BLOCKS)
        ]

    def __str__(self) -> str:
        spellings = []
        for suffix, neighbors in NEIGHBORS_BY_SUFFIX.items():
            birth, survival = (_spelled(self.table >> shift, neighbors) for shift in (0, CENTER))
            if birth is not None and survival is not None:
                spellings.append(f"B{birth}/S{survival}{suffix}")
        if spellings:
            return min(spellings, key=lambda text: text != text.upper())  # Letters only if need be.
        first_bit_first = int(f"{self.table:0512b}"[::-1], 2).to_bytes(64)
        return f"MAP{base64.b64encode(first_bit_first).decode().rstrip('=')}"


CONWAY = Rule.of(with_count(3, MOORE), with_count(2, MOORE) | with_count(3, MOORE))


def _spelled(blocks: int, neighbors: int) -> str | None:
    """As counts, with Hensel's letters if it needs them; None if even they will not do."""
    text = ""
    for count in range(neighbors.bit_count() + 1):
        chosen = blocks & with_count(count, neighbors)
        if chosen == with_count(count, neighbors):
            text += str(count)
        elif chosen:
            shapes = by_letter(count) if neighbors == MOORE else {}
            present = [letter for letter, shape in shapes.items() if chosen & shape]
            if chosen != sum(shapes[letter] for letter in present):
                return None
            absent = ["-", *(letter for letter in shapes if letter not in present)]
            text += str(count) + "".join(absent if len(absent) < len(present) else present)
    return text


class Shape(NamedTuple):
    """A bounded grid. Golly writes it after the rule: T (torus) wraps, P (plane) has dead edges."""

    size: tuple[int, int]
    edges: Edges

    def __str__(self) -> str:
        return f":{'T' if self.edges == 'wrap' else 'P'}{self.size[0]},{self.size[1]}"
