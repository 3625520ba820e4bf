"""Pieces of a pattern: what lies in a box, turned, and as text."""

import io
from collections.abc import Iterable
from typing import Literal

from gridarium.core import limits
from gridarium.core.errors import LimitError, SettingError, quote
from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.core.parsing.numbers import whole_number
from gridarium.life.files import runs
from gridarium.life.rules.rule import Rule
from gridarium.life.sparse import Sparse

Box = tuple[int, int, int, int]
Turn = Literal["clockwise", "anticlockwise", "left-right", "up-down"]

_FARTHEST = 2**60


def checked(box: Box) -> Bounds:
    parts = [whole_number(part) for part in box] if isinstance(box, Iterable) else []
    if len(parts) != 4 or None in parts:
        raise SettingError(f"box {quote(box)}: must be four whole numbers, (x, y, width, height)")
    bounds = Bounds(*(part or 0 for part in parts))
    if min(bounds[2:]) < 1 or max(map(abs, bounds)) > _FARTHEST:
        raise SettingError(
            f"box {quote(box)}: must be (x, y, width, height), with sides from 1 up, within 2^60"
        )
    return bounds


def cells_within(cells: Sparse, box: Bounds) -> tuple[Indices, Indices]:
    """Counted from the box's corner."""
    if cells.population > (most := limits.allowed(limits.LIFE_SELECTED_CELLS)):
        raise LimitError(f"a selection or a stamp may have at most {most:,} live cells")
    return box.moved(-box.x, -box.y).clipped(*cells.coordinates((box.x, box.y)))


def turned(xs: Indices, ys: Indices, box: Bounds, how: Turn) -> tuple[Indices, Indices, Bounds]:
    """The cells of a box, and the box itself, turned about its middle."""
    x, y, width, height = box
    # Rounding towards 0 lets a second quarter turn undo what the first did to an odd difference.
    shift = (abs(width - height) // 2) * (1 if width > height else -1)
    upright = Bounds(x + shift, y - shift, height, width)
    choices = {
        "clockwise": (height - 1 - ys, xs, upright),
        "anticlockwise": (ys, width - 1 - xs, upright),
        "left-right": (width - 1 - xs, ys, box),
        "up-down": (xs, height - 1 - ys, box),
    }
    if how not in choices:
        raise SettingError(f"there is no turn {quote(how)}; choose from {', '.join(choices)}")
    return choices[how]


def as_rle(cells: Sparse, rule: Rule) -> str:
    body = io.BytesIO()
    runs.encode(cells, body)
    _, _, width, height = cells.bounds
    return f"x = {width}, y = {height}, rule = {rule}\n{body.getvalue().decode()}"
