"""Saying why there is no answer, as far as that can be told."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from gridarium.core.errors import quote
from gridarium.wfc.model.model import OPEN, SIDE_NAMES, Given, Model

_MOST_NAMED = 4


def clash(model: Model, given: Given, near: tuple[int, int], holds: Callable[[Given], bool]) -> str:
    """Name a few given cells that cannot all stand. `holds` propagates from some of them.

    Going outwards from the contradiction, the cell that first makes them clash must be one of the
    culprits. Keeping it and asking again finds the next.
    """
    ys, xs = (given != OPEN).nonzero()
    suspects = np.argsort(np.hypot(xs - near[0], ys - near[1]), kind="stable")
    culprits: list[int] = []

    def clashes(count: int) -> bool:
        some = np.append(suspects[:count], culprits).astype(int)
        trial = np.full_like(given, OPEN)
        trial[ys[some], xs[some]] = given[ys[some], xs[some]]
        return not holds(trial)

    count = suspects.size + 1
    while len(culprits) <= _MOST_NAMED and (
        count := bisect_left(range(count - 1), True, key=clashes)
    ):
        culprits.append(int(suspects[count - 1]))
    places = [
        f"{quote(model.tiles.names[given[ys[i], xs[i]]])} at x={xs[i]}, y={ys[i]}"
        for i in sorted(culprits[:_MOST_NAMED])
    ]
    if len(places) == 1:
        return f"the fixed cell {places[0]} cannot stand there{dead_ends(model)}"
    more = " and others" if len(culprits) > _MOST_NAMED else ""
    return f"these fixed cells clash: {'; '.join(places)}{more}"


def dead_ends(model: Model) -> str:
    """A clause about options that nothing fits beside, if there are any."""
    if not model.dead_ends.size:
        return ""
    if model.n > 1:
        count = np.unique(model.dead_ends[:, 0]).size
        return (
            f"; {count:,} patterns at the sample's edges have no neighbour, so try periodic input"
        )
    named = [
        f"tile {quote(model.tiles.names[tile])} has no possible neighbour {SIDE_NAMES[side]}"
        for tile, side in model.dead_ends[:_MOST_NAMED]
    ]
    more = len(model.dead_ends) - len(named)
    return f"; {', '.join(named)}{f', and {more:,} more like that' if more else ''}"
