"""The places at which levelling may take liquid from a body, or add to it."""

from collections import defaultdict
from typing import NamedTuple


class Cover(NamedTuple):
    """What a port trades places with. Only ports that have the same cover trade."""

    kind: str
    number: int = 0
    """Which pocket or which body it is, in reading order."""

    @property
    def is_air(self):
        return self.kind != "body"

    @property
    def turn(self):
        """Its place in the order in which a body's vessels trade."""
        rank = ["any air", "pocket", "open air", "body"].index(self.kind)
        return rank, -self.number if self.kind == "pocket" else self.number


OPEN_AIR = Cover("open air")
ANY_AIR = Cover("any air")
"""The air that bubbles in through a wide mouth, and so can reach any part of the body."""


class Port(NamedTuple):
    place: tuple[int, int]
    head: int


class Vessels:
    """One body's donors and receivers, by cover."""

    def __init__(self, body, favours_left):
        self.body = body
        self.favours_left = favours_left
        self.donors = defaultdict(list)
        self.receivers = defaultdict(list)

    def covers(self):
        return sorted(self.donors.keys() | self.receivers.keys(), key=lambda cover: cover.turn)

    def highest_donors(self, cover):
        """Within a head, the farthest from the middle go first, so that no specks are left."""
        return sorted(self.donors.get(cover, []), key=self.rank, reverse=True)

    def lowest_receivers(self, cover):
        return sorted(self.receivers.get(cover, []), key=self.rank)

    def rank(self, port):
        x, _ = port.place
        offset = x - self.body.middle
        is_disfavoured = (offset > 0) == self.favours_left  # A fixed side would make a drift.
        return port.head, abs(offset), is_disfavoured


def head_at(grid, liquid, place, cover):
    """The head of a liquid if it stood in a place, and the first place above its load there."""
    x, y = place
    head = -y * liquid.density
    while cover.is_air and grid[x, y].is_resting and liquid.outweighs(grid[x, y]):
        head += grid[x, y].density
        y -= 1
    return head, (x, y)
