"""Finding the patterns of an example, which are its distinct n x n windows, and which ones overlap.

Windows are taken a batch at a time and told apart by a 64-bit hash. A photo, which has far too many
patterns, is therefore refused after the first batch.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.geometry.bounds import Indices
from gridarium.wfc.model.distinct import number_items
from gridarium.wfc.model.model import join_sides

_WINDOWS_AT_ONCE = 2**15
_MOST_CELLS_WORTH_COUNTING = 2**25  # With more in its windows, a refusal gives only a lower bound.
_UPRIGHT_VARIANTS = 2  # The first variants of a window are itself and its mirror image.

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HASH_SHIFT = np.uint64(29)


class Patterns(NamedTuple):
    """The distinct windows of an example."""

    cells: NDArray[Any]
    """The example's own values in each pattern, indexed [pattern, y, x]."""
    counts: NDArray[np.float64]
    """How often each pattern occurs."""
    ground: NDArray[np.bool_]
    """The heights at which each pattern occurs, as in `Model.ground`."""


class TooManyPatternsError(Exception):
    """An example is past the limit on patterns. The message is how many it has."""


class _Batch(NamedTuple):
    """Some of an example's windows, with their turned and mirrored variants."""

    windows: NDArray[Any]
    """The values in each window, indexed [window, y, x]."""
    heights: Indices
    """The height of each window, as in `Model.ground`, or n + 1 if it counts for no height."""


def find_patterns(example: NDArray[Any], n: int, symmetry: int, periodic: bool) -> Patterns:
    """The patterns of a grid of whole numbers, sorted by their content."""
    found = Patterns(np.zeros((0, n, n), example.dtype), np.zeros(0), np.zeros((n + 1, 0), bool))
    for batch in _batches(example, n, symmetry, periodic):
        found = _with_batch(found, batch)
        if len(found.cells) > limits.WFC_OPTIONS:
            if example.size * symmetry * n * n > _MOST_CELLS_WORTH_COUNTING:
                raise TooManyPatternsError(f"at least {len(found.cells):,}")
            raise TooManyPatternsError(f"{_count_patterns(example, n, symmetry, periodic):,}")

    # Once sorted, the patterns that share a face tend to lie in the same few words of a bitset.
    values_by_place = found.cells.reshape(-1, n * n).T
    order = np.lexsort(values_by_place[::-1])  # It sorts by the last key first.
    return Patterns(found.cells[order], found.counts[order], found.ground[:, order])


def _with_batch(known: Patterns, batch: _Batch) -> Patterns:
    """The patterns that are known so far, together with those of one more batch."""
    cells = np.concatenate((known.cells, batch.windows))
    _, firsts, numbers = np.unique(_hashes(cells), return_index=True, return_inverse=True)
    numbers_of_known = numbers[: len(known.cells)]
    numbers_of_batch = numbers[len(known.cells) :]

    counts = np.bincount(numbers_of_batch, minlength=firsts.size).astype(float)
    counts[numbers_of_known] += known.counts

    # The extra row takes the windows that count for no height, and is then dropped.
    ground = np.zeros((len(known.ground) + 1, firsts.size), bool)
    ground[:-1, numbers_of_known] = known.ground
    ground[batch.heights, numbers_of_batch] = True
    return Patterns(cells[firsts], counts, ground[:-1])


def _count_patterns(example: NDArray[Any], n: int, symmetry: int, periodic: bool) -> int:
    """How many patterns an example has, found without keeping them."""
    hashes = [_hashes(batch.windows) for batch in _batches(example, n, symmetry, periodic)]
    return np.unique(np.concatenate(hashes)).size


def _batches(example: NDArray[Any], n: int, symmetry: int, periodic: bool) -> Iterator[_Batch]:
    """Every window of an example, in batches, from the top left to the bottom right."""
    height, width = example.shape
    margin = 0 if periodic else n - 1
    windows_per_row = width - margin
    window_count = (height - margin) * windows_per_row
    variants = _variants(n)[:symmetry]

    for first in range(0, window_count, _WINDOWS_AT_ONCE):
        end = min(first + _WINDOWS_AT_ONCE, window_count)
        tops, lefts = np.divmod(np.arange(first, end), windows_per_row)
        ys = (tops[:, None] + np.arange(n)) % height
        xs = (lefts[:, None] + np.arange(n)) % width
        upright = example[ys[:, :, None], xs[:, None, :]]
        windows = upright.reshape(-1, n * n)[:, variants]

        upright_heights = np.minimum(height - 1 - tops, n)
        heights = upright_heights[:, None].repeat(symmetry, axis=1)
        # Ground that is turned on its side is no longer ground, and belongs at no height.
        has_ground = upright_heights < n
        heights[has_ground, _UPRIGHT_VARIANTS:] = n + 1
        yield _Batch(windows.reshape(-1, n, n), heights.ravel())


def _variants(n: int) -> list[Indices]:
    """The eight ways to turn and mirror a window. Each says where every cell is taken from."""
    places = np.arange(n * n).reshape(n, n)
    variants = []
    for quarter_turns in range(4):
        turned = np.rot90(places, quarter_turns)
        variants += [turned, turned[:, ::-1]]
    return variants


def _hashes(windows: NDArray[Any]) -> NDArray[np.uint64]:
    """The hash of each window, which takes in its values one at a time and stirs after each."""
    hashes = np.zeros(len(windows), np.uint64)
    for values in windows.reshape(len(windows), -1).T:
        hashes += values.astype(np.uint64)
        hashes *= _HASH_MULTIPLIER
        hashes ^= hashes >> _HASH_SHIFT
    return hashes


def overlaps(patterns: NDArray[np.int32]) -> tuple[Indices, Indices]:
    """A model's `faces` and `links`, by which neighbouring patterns must agree where they overlap.

    A pattern's right face is all of it but its left column, and likewise for the other sides. A
    face is linked to the face on the opposite side that has the same tiles.
    """
    right_faces, left_faces, across = _matching_faces(patterns[:, :, 1:], patterns[:, :, :-1])
    bottom_faces, top_faces, down = _matching_faces(patterns[:, 1:], patterns[:, :-1])
    return join_sides((right_faces, bottom_faces, left_faces, top_faces), across, down)


def _matching_faces(
    forward_parts: NDArray[np.int32], backward_parts: NDArray[np.int32]
) -> tuple[Indices, Indices, Indices]:
    """Each pattern's face on one side, its face on the opposite side, and the links between."""
    _, numbers = number_items(np.concatenate((forward_parts, backward_parts)))
    forward_faces, backward_faces = np.split(numbers, 2)
    on_both_sides = forward_faces[np.isin(forward_faces, backward_faces, kind="table")]
    links = np.stack((on_both_sides, on_both_sides), axis=1)
    return forward_faces, backward_faces, links
