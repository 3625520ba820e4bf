"""Saying why an output could not be made, as far as that can be told."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from gridarium.core.errors import quote
from gridarium.wfc.model.model import DOWN, LEFT, RIGHT, UP, Model
from gridarium.wfc.model.tiles import OPEN, TileGrid
from gridarium.wfc.settings import WfcSettings

Place = tuple[int, int]
"""The x and y of a cell."""

CanStand = Callable[[TileGrid], bool]
"""A function that propagates from some fixed cells, and says whether every cell has an option."""

_MOST_NAMED = 4
_SIDE_NAMES = {RIGHT: "to its right", DOWN: "below it", LEFT: "to its left", UP: "above it"}


def explain_no_answer(model: Model, settings: WfcSettings, fixed: TileGrid) -> str:
    """The reason to give when no answer exists, and no clash of fixed cells explains it."""
    demands = []
    if settings.periodic:
        demands.append("wraps round")
    if settings.ground:
        demands.append("has the ground")
    if (fixed != OPEN).any():
        demands.append("keeps the fixed cells")

    height, width = fixed.shape
    reason = f"the sample allows no {width}x{height} output"
    if demands:
        reason += f" that {' and '.join(demands)}"
    if model.dead_ends.size > 0:
        reason += _note_on_dead_ends(model)
    elif settings.periodic:
        reason += "; a pattern that repeats may need another size"
    return reason


def explain_giving_up(model: Model, repairs: int, conflict: Place) -> str:
    """The reason to give when the search has stalled for good."""
    x, y = conflict
    return (
        f"{repairs:,} repairs did not clear the contradictions, the last near x={x}, y={y}. "
        "An answer may still exist; try another seed or size, or more effort"
        f"{_note_on_dead_ends(model)}"
    )


def explain_clash(model: Model, fixed: TileGrid, conflict: Place, can_stand: CanStand) -> str:
    """The reason to give when the fixed cells clash. It names a few that are to blame."""
    culprits = _culprits(fixed, conflict, can_stand)
    in_reading_order = sorted((y, x) for x, y in culprits[:_MOST_NAMED])
    named = [
        f"{quote(model.tiles.names[fixed[y, x]])} at x={x}, y={y}" for y, x in in_reading_order
    ]
    if len(named) == 1:
        return f"the fixed cell {named[0]} cannot stand there{_note_on_dead_ends(model)}"
    reason = f"these fixed cells clash: {'; '.join(named)}"
    if len(culprits) > _MOST_NAMED:
        reason += " and others"
    return reason


def _culprits(fixed: TileGrid, conflict: Place, can_stand: CanStand) -> list[Place]:
    """Some fixed cells that cannot stand together. It stops at one more than can be named.

    The suspects are added in order of their distance from the conflict, and the one that first
    makes them clash must be a culprit. With that one kept, the same search finds the next.
    """
    ys, xs = np.nonzero(fixed != OPEN)
    conflict_x, conflict_y = conflict
    nearest_first = np.argsort(np.hypot(xs - conflict_x, ys - conflict_y), kind="stable")
    ys, xs = ys[nearest_first], xs[nearest_first]
    culprits: list[Place] = []

    def clash_with_culprits(suspect_count: int) -> bool:
        suspects = ys[:suspect_count], xs[:suspect_count]
        trial = np.full_like(fixed, OPEN)
        trial[suspects] = fixed[suspects]
        for x, y in culprits:
            trial[y, x] = fixed[y, x]
        return not can_stand(trial)

    suspects_left = ys.size
    while len(culprits) <= _MOST_NAMED:
        fewest_that_clash = bisect_left(range(suspects_left), True, key=clash_with_culprits)
        if fewest_that_clash == 0:  # The culprits clash by themselves.
            break
        last_added = fewest_that_clash - 1
        culprits.append((int(xs[last_added]), int(ys[last_added])))
        suspects_left = last_added
    return culprits


def _note_on_dead_ends(model: Model) -> str:
    """A clause about the options beside which nothing fits. It is empty if there are none."""
    if model.dead_ends.size == 0:
        return ""
    if model.n > 1:
        count = np.unique(model.dead_ends[:, 0]).size
        return (
            f"; {count:,} patterns at the sample's edges have no neighbour, so try periodic input"
        )

    clauses = [
        f"tile {quote(model.tiles.names[tile])} has no possible neighbour {_SIDE_NAMES[side]}"
        for tile, side in model.dead_ends[:_MOST_NAMED]
    ]
    unnamed = len(model.dead_ends) - len(clauses)
    if unnamed > 0:
        clauses.append(f"and {unnamed:,} more like that")
    return f"; {', '.join(clauses)}"
