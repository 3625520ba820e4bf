"""Long work on a table of nodes, cut into pieces so that a pause need not wait for all of it.

A **chore** is a generator that yields after each piece, and returns its result at the end.
"""

from collections.abc import Generator, Iterator
from typing import Any, TypeVar, cast

from numpy.typing import NDArray

Result = TypeVar("Result")
Chore = Generator[None, None, Result]

NODES_PER_PIECE = 2**16


def pieces(count: int) -> Iterator[tuple[int, int]]:
    """The start and stop of each piece of `range(count)`."""
    for start in range(0, count, NODES_PER_PIECE):
        yield start, min(start + NODES_PER_PIECE, count)


def clear(array: NDArray[Any]) -> Chore[None]:
    """Write 0 all over an array. If it is new, that spares a later piece the wait for its pages."""
    for start, stop in pieces(len(array)):
        array[start:stop] = 0
        yield


def all_at_once(chore: Chore[Result]) -> Result:
    """Do a chore without a break, and return its result."""
    try:
        while True:
            next(chore)
    except StopIteration as end:
        return cast(Result, end.value)
