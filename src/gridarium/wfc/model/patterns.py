"""The overlapping model: every n x n window of the output is one that the sample has."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.geometry.bounds import Indices
from gridarium.wfc.model.model import DOWN, LEFT, RIGHT, UP, join, number_rows

_WINDOWS_AT_ONCE = 2**15
_WORTH_COUNTING = 2**25  # Cells of windows. With more, a refusal gives only a lower bound.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Patterns(NamedTuple):
    cells: NDArray[Any]
    """The sample's own values, indexed [pattern, y, x]."""
    counts: NDArray[np.float64]
    ground: NDArray[np.bool_]
    """As in `Model`."""


class TooManyError(Exception):
    def __init__(self, count: int, is_exact: bool) -> None:
        super().__init__(f"{'' if is_exact else 'at least '}{count:,}")


def find_patterns(sample: NDArray[Any], n: int, symmetry: int, periodic: bool) -> Patterns:
    """Windows are told apart by a 64-bit hash, a batch at a time, so a photo is refused quickly."""
    found = Patterns(np.zeros((0, n, n), sample.dtype), np.zeros(0), np.zeros((n + 1, 0), bool))
    batches = _batches(sample, n, symmetry, periodic)
    for windows, roles in batches:
        known, cells = len(found.cells), np.concatenate((found.cells, windows))
        hashes, firsts, numbers = np.unique(_hash(cells), return_index=True, return_inverse=True)
        if hashes.size > limits.WFC_OPTIONS:
            if sample.size * symmetry * n * n > _WORTH_COUNTING:
                raise TooManyError(hashes.size, is_exact=False)
            rest = [_hash(windows) for windows, _ in batches]
            raise TooManyError(np.unique(np.concatenate([hashes, *rest])).size, is_exact=True)
        counts = np.bincount(numbers, np.append(found.counts, np.ones(len(windows))))
        ground = np.zeros((n + 2, hashes.size), bool)
        ground[:-1, numbers[:known]], ground[roles, numbers[known:]] = found.ground, True
        found = Patterns(cells[firsts], counts.astype(float), ground[:-1])
    # In order of content, so that patterns with a face in common tend to share words of a bitset.
    order = np.lexsort(found.cells.reshape(len(found.cells), -1).T[::-1])
    return Patterns(found.cells[order], found.counts[order], found.ground[:, order])


def _batches(
    sample: NDArray[Any], n: int, symmetry: int, periodic: bool
) -> Iterator[tuple[NDArray[Any], Indices]]:
    """Windows, and for each the row of `Model.ground` that it counts for, or n + 1 for none."""
    (height, width), short = sample.shape, 0 if periodic else n - 1
    count, square = (height - short) * (width - short), np.arange(n * n).reshape(n, n)
    turns = [np.rot90(square, turn) for turn in range(4)]
    variants = [one for turned in turns for one in (turned, turned[:, ::-1])][:symmetry]
    for first in range(0, count, _WINDOWS_AT_ONCE):
        ys, xs = np.divmod(np.arange(first, min(first + _WINDOWS_AT_ONCE, count)), width - short)
        rows, columns = (ys[:, None] + square[0]) % height, (xs[:, None] + square[0]) % width
        windows = sample[rows[:, :, None], columns[:, None]].reshape(-1, n * n)[:, variants]
        roles = np.minimum(height - 1 - ys, n)[:, None].repeat(symmetry, axis=1)
        # Ground that is turned on its side is no ground, and belongs nowhere.
        roles[roles[:, 0] < n, 2:] = n + 1
        yield windows.reshape(-1, n, n), roles.ravel()


def _hash(windows: NDArray[Any]) -> NDArray[np.uint64]:
    hashes = np.zeros(len(windows), np.uint64)
    for cells in windows.reshape(len(windows), -1).T:
        hashes += cells.astype(np.uint64)
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(29)
    return hashes


def overlaps(patterns: NDArray[np.int32]) -> tuple[Indices, Indices]:
    """Faces and links. A pattern's right face is all of it but the left column, and so on."""
    sides, links = {}, []
    halves = {
        (RIGHT, LEFT): (patterns[:, :, 1:], patterns[:, :, :-1]),
        (DOWN, UP): (patterns[:, 1:], patterns[:, :-1]),
    }
    for (side, opposite), both in halves.items():
        sides[side], sides[opposite] = np.split(number_rows(np.concatenate(both))[1], 2)
        is_shared = np.isin(sides[side], sides[opposite], kind="table")
        links.append(sides[side][is_shared, None].repeat(2, axis=1))
    return join([sides[side] for side in range(4)], *links)
