"""Finding the distinct items in an array, faster than `np.unique` does along an axis."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices

_PAIR_BASE = 2**32  # A pair is sorted as one number, which has two digits in this base.


def number_items(items: NDArray[Any]) -> tuple[Indices, Indices]:
    """Number the distinct items along the first axis, in the order in which they first occur.

    The result is where each distinct item first occurs, and then the number of every item.
    """
    rows = np.ascontiguousarray(items).reshape(len(items), -1)
    if rows.size == 0:  # Items with nothing in them are all alike.
        return np.zeros(1, np.int64), np.zeros(len(items), np.int64)

    rows_as_bytes = rows.view(f"V{rows[0].nbytes}").ravel()
    _, firsts, numbers = np.unique(rows_as_bytes, return_index=True, return_inverse=True)
    # NumPy has numbered them in order of content.
    by_occurrence = np.argsort(firsts)
    new_numbers = np.argsort(by_occurrence)
    return firsts[by_occurrence], new_numbers[numbers]


def distinct_pairs(pairs: Indices) -> Indices:
    """Pairs of whole numbers, sorted and without repeats, as the rows of an array."""
    firsts, seconds = np.asarray(pairs, np.int64).reshape(-1, 2).T
    as_one_number = (firsts * _PAIR_BASE) + seconds
    return np.stack(np.divmod(np.unique(as_one_number), _PAIR_BASE), axis=1)
