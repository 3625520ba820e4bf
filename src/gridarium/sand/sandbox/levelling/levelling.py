"""One levelling, from finding the bodies to carrying their cells."""

from typing import NamedTuple

import numpy as np

from gridarium.core.native.bits import Word
from gridarium.sand.sandbox.grid import Grid
from gridarium.sand.sandbox.levelling.bodies import Marks, Survey, survey_of
from gridarium.sand.sandbox.levelling.mouths import add_mouths
from gridarium.sand.sandbox.levelling.ports import DISTANCE, ROWS, Listing, Ports
from gridarium.sand.sandbox.levelling.pushing import push
from gridarium.sand.sandbox.levelling.surfaces import add_surfaces, find_middles
from gridarium.sand.sandbox.levelling.trading import trade
from gridarium.sand.sandbox.rules import Rules

_EFFORT_PER_RUN = 40
_EFFORT_PER_PORT = 60
_EFFORT_PER_CELL_EXAMINED = 3

# These make a first guess at the size of the table. If it is too small, it is filled again.
_PORTS_PER_COLUMN = 4
_MOST_PORTS_GUESSED = 2**16


class Outcome(NamedTuple):
    """What one levelling did."""

    moves: int
    is_level: bool
    """Whether there was nothing left to carry."""
    effort: int
    """About how many nanoseconds it took. No clock is read, so a run is always the same."""


def level(grid: Grid, rules: Rules, marks: Marks, key: Word, steps: int) -> Outcome:
    """Do the levelling that is due after this many steps without any."""
    survey = survey_of(grid, marks, rules.has_air_pressure)
    runs = survey.liquid.first.size + survey.air.first.size
    effort = (2 * grid.openings.size) + (_EFFORT_PER_RUN * runs)
    if runs == 0:
        return Outcome(moves=0, is_level=True, effort=effort)

    ports, cells_examined = _find_ports(grid, rules, survey, key)
    order = np.lexsort(ports[DISTANCE::-1])  # It sorts by its last key first.
    effort += _EFFORT_PER_PORT * order.size
    effort += _EFFORT_PER_CELL_EXAMINED * cells_examined

    moves, is_level = trade(grid, rules, key, ports, order, steps)
    if survey.has_solids:  # Without any, there is nothing that a plug could block.
        pushes = push(grid, rules, survey.liquid, ports, order)
        moves += pushes
        is_level = is_level and pushes == 0
    return Outcome(moves, is_level, effort)


def _find_ports(grid: Grid, rules: Rules, survey: Survey, key: Word) -> tuple[Ports, int]:
    """The ports of every body, and the number of cells that were examined to find them."""
    runs = survey.liquid
    middles = np.empty_like(runs.body)
    find_middles(grid, runs, middles)
    glugs = np.zeros(runs.body.size, np.bool_)
    favours_left = bool(int(key) & 1)

    room = min(_PORTS_PER_COLUMN * grid.width, _MOST_PORTS_GUESSED)
    while True:
        listing = Listing(np.empty((ROWS, room), np.int64), middles, glugs, favours_left)
        count = add_mouths(grid, rules, survey, listing) if survey.has_solids else 0
        count, cells_examined = add_surfaces(grid, rules, survey, listing, count)
        if count <= room:
            return np.ascontiguousarray(listing.ports[:, :count]), cells_examined
        room = count
