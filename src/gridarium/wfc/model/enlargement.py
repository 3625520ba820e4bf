"""Noticing a sample that has been enlarged, as sprites on the web often are.

Each pixel of such a picture has become a flat square, so a pattern sees little but flat colour, and
the output looks nothing like the sample.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from gridarium.core.errors import quote, warn
from gridarium.core.geometry.bounds import Indices
from gridarium.wfc.model.model import Model

_FEWEST_CHANGES = 3  # With fewer along either axis, a common factor may well be chance.


def warn_if_enlarged(model: Model, name: str) -> None:
    """Warn if a picture's flat squares are larger than its patterns."""
    if model.kind != "picture" or model.preview is None:
        return
    factor = enlargement_of(model.preview)
    if factor > model.n:
        warn(f"{quote(name)} {advice_to_shrink(model.preview, factor)}")


def enlargement_of(picture: NDArray[Any]) -> int:
    """The side of the flat squares that a picture is made of, or 1 if that cannot be told."""
    rows = _rows_that_change(picture)
    columns = _rows_that_change(picture.swapaxes(0, 1))
    if min(rows.size, columns.size) < _FEWEST_CHANGES:
        return 1
    edges = np.concatenate((rows, columns, picture.shape[:2]))
    return int(np.gcd.reduce(edges))


def _rows_that_change(picture: NDArray[Any]) -> Indices:
    """The y of each row that differs from the row above it."""
    within_a_row = tuple(range(1, picture.ndim))
    differs = (picture[1:] != picture[:-1]).any(axis=within_a_row)
    return np.flatnonzero(differs) + 1


def advice_to_shrink(picture: NDArray[Any], factor: int) -> str:
    """The rest of a sentence whose subject is an enlarged picture."""
    height, width = picture.shape[:2]
    return (
        f"looks enlarged {factor} times, so patterns see too little of it; "
        f"shrink it to {width // factor}x{height // factor} without smoothing"
    )
