"""A rule as a table, the grid that may go with it, and how both are spelled when we write them.

`notation.py` reads the many spellings that people use.
"""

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
    """Any two-state rule on the 3 x 3 neighbourhood."""

    table: int
    """The set of blocks whose centre is alive a generation later. See `neighborhood.py`."""

    @classmethod
    def of(cls, birth: int, survival: int) -> Self:
        """The rule for two sets of blocks, which are both given with a dead centre."""
        # A live centre adds CENTER to a block's number, and so moves its bit up by that much.
        return cls(birth | (survival << CENTER))

    def lives(self, block: int) -> bool:
        """Whether the centre of a block is alive in the next generation."""
        return bool((self.table >> block) & 1)

    @property
    def fills_empty_space(self) -> bool:
        """Whether a cell with no live neighbour is born, as in the rules with B0."""
        return self.lives(0)

    @cached_property
    def symmetries(self) -> list[Symmetry]:
        """The turns and mirrorings after which any pattern behaves as it did."""
        return [
            symmetry
            for symmetry in SYMMETRIES
            if all(self.lives(block) == self.lives(turned(block, symmetry)) for block in BLOCKS)
        ]

    def __str__(self) -> str:
        """The plainest spelling: counts if they will do, then Hensel's letters, and last a MAP."""
        spellings = []
        for suffix, neighbors in NEIGHBORS_BY_SUFFIX.items():
            birth = _as_counts(self.table, neighbors)
            survival = _as_counts(self.table >> CENTER, neighbors)
            if birth is not None and survival is not None:
                spellings.append(f"B{birth}/S{survival}{suffix}")
        if not spellings:
            return self._as_map()
        without_letters = [spelling for spelling in spellings if spelling.isupper()]
        return (without_letters or spellings)[0]

    def _as_map(self) -> str:
        outcomes = "".join(str(int(self.lives(block))) for block in BLOCKS)
        packed = int(outcomes, 2).to_bytes(len(BLOCKS) // 8)
        return "MAP" + base64.b64encode(packed).decode().rstrip("=")


CONWAY = Rule.of(birth=with_count(3, MOORE), survival=with_count(2, MOORE) | with_count(3, MOORE))


def _as_counts(blocks: int, neighbors: int) -> str | None:
    """A set of blocks as text like 2-a34q, or None if counts and letters cannot describe it."""
    text = ""
    for count in range(neighbors.bit_count() + 1):
        possible = with_count(count, neighbors)
        chosen = blocks & possible
        if chosen == possible:
            text += str(count)
        elif chosen:
            letters = _as_letters(chosen, count)
            if neighbors != MOORE or letters is None:
                return None
            text += f"{count}{letters}"
    return text


def _as_letters(chosen: int, count: int) -> str | None:
    """Hensel's letters for some of the blocks of one count, or None if no letters fit them."""
    shapes = by_letter(count)
    present = "".join(letter for letter, shape in shapes.items() if chosen & shape)
    if chosen != sum(shapes[letter] for letter in present):
        return None
    all_but = "-" + "".join(letter for letter in shapes if letter not in present)
    return all_but if len(all_but) < len(present) else present


class Shape(NamedTuple):
    """A bounded grid. Golly writes it after the rule: T (torus) wraps, P (plane) has dead edges."""

    size: tuple[int, int]
    edges: Edges

    def __str__(self) -> str:
        letter = "T" if self.edges == "wrap" else "P"
        width, height = self.size
        return f":{letter}{width},{height}"


def spell_rule(rule: Rule, shape: Shape | None) -> str:
    """A rule with its grid, if it has one, as in B3/S23:T72,48."""
    return f"{rule}{shape}" if shape else str(rule)
