"""Levelling, with bodies found by flooding. The engine's `levelling/ports.py` has the terms."""

from tests.reference.sand.dice import bit
from tests.reference.sand.levelling.bodies import Survey, flood
from tests.reference.sand.levelling.mouths import add_mouths
from tests.reference.sand.levelling.ports import Vessels
from tests.reference.sand.levelling.pushing import push
from tests.reference.sand.levelling.surfaces import add_surfaces
from tests.reference.sand.levelling.trading import trade


def level(grid, key, steps):
    """Do the levelling of this many steps, and say how many cells it carried."""
    survey = Survey(grid)
    all_vessels = []
    for body in survey.bodies:
        vessels = Vessels(body, favours_left=bit(key, 0))
        if survey.has_solids:
            add_mouths(grid, survey, vessels)
        add_surfaces(grid, survey, vessels)
        all_vessels.append(vessels)

    moves = sum(trade(grid, key, steps, vessels) for vessels in all_vessels)
    if survey.has_solids:  # Without any, there is nothing that a plug could block.
        moves += push(grid, survey, all_vessels)
    return moves


def unevenness(ids, material):
    """The most by which the open surface of any one body of a material varies in height."""
    ys, xs = (ids == material).nonzero()
    places = zip(xs.tolist(), ys.tolist(), strict=True)
    most = 0
    for body in flood(dict.fromkeys(places, material)):
        surface = [y for x, y in body if y > 0 and ids[y - 1, x] == 0]
        if surface:
            most = max(most, max(surface) - min(surface))
    return most
