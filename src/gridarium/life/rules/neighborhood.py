"""A cell and its eight neighbours as a number from 0 to 511, and the families of those numbers.

The bits are in the order of a MAP rule:    256 128  64
                                             32  16   8
                                              4   2   1
"""

from collections.abc import Callable
from functools import cache

NW, N, NE, W, CENTER, E, SW, S, SE = (256 >> place for place in range(9))
BLOCKS = range(512)
OFFSETS = {256 >> place: (place % 3 - 1, place // 3 - 1) for place in range(9)}
"""The (x, y) of each bit, from the centre."""

MOORE = 511 - CENTER
VON_NEUMANN = N | W | E | S
HEXAGONAL = MOORE - NE - SW

Symmetry = Callable[[int, int], tuple[int, int]]
SYMMETRIES: tuple[Symmetry, ...] = (
    lambda x, y: (x, y),
    lambda x, y: (-x, y),
    lambda x, y: (x, -y),
    lambda x, y: (-x, -y),
    lambda x, y: (y, x),
    lambda x, y: (-y, x),
    lambda x, y: (y, -x),
    lambda x, y: (-y, -x),
)

# Alan Hensel's letter for each way in which up to four neighbours can lie, turned or mirrored.
_SHAPES = {
    1: {"c": NE, "e": N},
    2: {"a": N | NE, "c": NE | SE, "e": N | E, "i": N | S, "k": N | SE, "n": NE | SW},
    3: {
        "a": N | NE | E,
        "c": NE | SE | SW,
        "e": N | E | S,
        "i": NW | N | NE,
        "j": W | N | NE,
        "k": N | E | SW,
        "n": N | NE | SE,
        "q": N | NE | SW,
        "r": N | NE | S,
        "y": N | SE | SW,
    },
    4: {
        "a": N | NE | E | SE,
        "c": NW | NE | SE | SW,
        "e": N | E | S | W,
        "i": N | NE | SE | S,
        "j": N | NE | S | W,
        "k": N | NE | SE | W,
        "n": NW | N | NE | SE,
        "q": N | NE | E | SW,
        "r": N | NE | E | S,
        "t": NW | N | NE | S,
        "w": N | NE | SW | W,
        "y": N | NE | SE | SW,
        "z": N | NE | S | SW,
    },
}


def turned(block: int, symmetry: Symmetry) -> int:
    moved = {symmetry(*offset) for bit, offset in OFFSETS.items() if block & bit}
    return sum(bit for bit, offset in OFFSETS.items() if offset in moved)


@cache
def with_count(count: int, neighbors: int) -> int:
    """The blocks with a dead centre in which so many of `neighbors` live, as a set of 512 bits."""
    fitting = (block for block in BLOCKS if (block & neighbors).bit_count() == count)
    return sum(1 << block for block in fitting if not block & CENTER)


@cache
def by_letter(count: int) -> dict[str, int]:
    """`with_count`, divided by Hensel's letters. Past four, a letter tells where the dead lie."""
    flip = MOORE if count > 4 else 0
    return {
        letter: sum({1 << turned(shape ^ flip, symmetry) for symmetry in SYMMETRIES})
        for letter, shape in _SHAPES.get(min(count, 8 - count), {}).items()
    }
