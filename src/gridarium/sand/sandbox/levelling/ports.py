"""The table of the places at which levelling may take liquid from a body, or add to it.

A **port** is a cell at the edge of a body. It is a **donor** if the liquid in it can leave, and a
**receiver** if liquid can arrive in it. Its **load** is the column of lighter things that floats
on it, which sinks or rises with it. Its **head** is the pressure that it stands for: its height
times the liquid's density, plus the weight of its load.

A port's **cover** is what it trades places with, and only ports with the same cover trade. Usually
that is the open air. If it is a pocket of trapped air, then liquid can enter that pocket only as
other liquid leaves it, which is what keeps a diving bell dry. Where a lighter body lies against
this one there is a second port, whose cover is that body, and which has no load.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.native.bits import signed
from gridarium.core.native.kernel import inline
from gridarium.sand.sandbox.cell import MATERIAL, is_resting, outweighs
from gridarium.sand.sandbox.grid import Grid, get, place_of
from gridarium.sand.sandbox.levelling.bodies import Runs
from gridarium.sand.sandbox.rules import Rules

Ports = NDArray[np.int64]
"""A table with a column for each port, and the rows below. It is sorted by each up to `DISTANCE`.

A donor's head and distance are negated, so that the highest and the farthest sort first.
"""
BODY = 0
COVER = 1
ROLE = 2
HEAD = 3
DISTANCE = 4
CELL = 5
ROWS = 6

DONOR = 0
RECEIVER = 1

# A cover from 0 up is a body. These are air, and so are the pockets, which count on down from here.
OPEN_AIR = -1
ANY_AIR = -(2**62)
"""The cover of a mouth through which air can bubble up, and so reach any part of the body."""


class Listing(NamedTuple):
    """A table of ports as it is being filled. A port that does not fit is only counted."""

    ports: Ports
    middles: Indices
    """For each body, the x of the middle of its top row, in half cells."""
    glugs: NDArray[np.bool_]
    """For each body, whether it has a mouth whose cover is `ANY_AIR`."""
    favours_left: bool
    """Which of two ports as far from the middle counts as nearer. A fixed side would be a drift."""


@inline
def is_air_cover(cover: int) -> bool:
    return cover < 0


@inline
def air_cover_at(grid: Grid, air: Runs, at: int) -> int:
    """The cover that a cell of gas belongs to. If no pockets were sought, all air is open."""
    if air.first.size == 0:
        return OPEN_AIR
    low = 0
    high = air.first.size
    while high - low > 1:
        middle = (low + high) // 2
        if air.first[middle] <= at:
            low = middle
        else:
            high = middle
    pocket = signed(air.body[low])
    _, top_y = place_of(grid, air.first[pocket])
    return OPEN_AIR if top_y == 0 else OPEN_AIR - 1 - pocket


@inline
def distance_of(listing: Listing, body: int, x: int) -> int:
    """How far a column is from the middle of a body, in quarters of a cell, with no ties."""
    offset: int = (2 * x) - listing.middles[body]
    is_disfavoured = (offset > 0) == listing.favours_left
    return (2 * abs(offset)) + is_disfavoured


@inline
def density_of(rules: Rules, cell: int) -> int:
    return signed(rules.traits[cell & MATERIAL]["density"])


@inline
def head_at(grid: Grid, rules: Rules, liquid: int, entry: int, cover: int) -> tuple[int, int]:
    """The head of a liquid if it stood in `entry`, and the first cell above its load there."""
    _, y = place_of(grid, entry)
    head = -y * density_of(rules, liquid)
    if not is_air_cover(cover):
        return head, entry
    above_load = entry
    while is_resting(get(grid, above_load)) and outweighs(liquid, get(grid, above_load)):
        head += density_of(rules, get(grid, above_load))
        above_load -= grid.stride
    return head, above_load


class Port(NamedTuple):
    """A port, before its cover and its role are known."""

    body: int
    head: int
    distance: int
    cell: int


@inline
def add_receiver(listing: Listing, count: int, port: Port, cover: int) -> int:
    """Put a receiver in the table, and return the new count of ports."""
    column = (port.body, cover, signed(RECEIVER), port.head, port.distance, port.cell)
    return _add(listing.ports, count, column)


@inline
def add_donor(listing: Listing, count: int, port: Port, cover: int) -> int:
    """Put a donor in the table, and return the new count of ports."""
    column = (port.body, cover, signed(DONOR), -port.head, -port.distance, port.cell)
    return _add(listing.ports, count, column)


@inline
def _add(ports: Ports, count: int, column: tuple[int, int, int, int, int, int]) -> int:
    if count < ports.shape[1]:
        for row, value in enumerate(column):
            ports[row, count] = value
    return count + 1
