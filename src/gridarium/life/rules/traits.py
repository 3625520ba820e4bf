"""A block's **traits**: facts about it that no turn or mirroring changes.

Hensel's letters sort the 256 ways to fill a neighbourhood into 51 shapes, and seven traits tell
nearly all of those apart. A circuit that starts from the traits deals with each shape once, where
one that starts from the cells deals with it in up to eight positions.
"""

from gridarium.life.rules.circuit import CELL_WIRES
from gridarium.life.rules.wiring import Wire, Wiring


def add_traits(wiring: Wiring) -> tuple[list[int], int]:
    """Add the traits. Returns the six wires about sides or corners, and the one about both."""
    nw, n, ne, w, _, e, sw, s, se = (Wire(wiring, number) for number in CELL_WIRES)
    of_sides_or_corners = [*_traits_of_four(n, e, s, w), *_traits_of_four(nw, ne, se, sw)]

    # This is 1 if an odd number of pairs of a live side and a live corner touch each other.
    north_or_south = (n & (nw ^ ne)) ^ (s & (sw ^ se))
    west_or_east = (w & (nw ^ sw)) ^ (e & (ne ^ se))
    has_odd_contacts = north_or_south ^ west_or_east
    return [trait.number for trait in of_sides_or_corners], has_odd_contacts.number


def _traits_of_four(a: Wire, b: Wire, c: Wire, d: Wire) -> list[Wire]:
    """Three traits of the live ones among four cells, given in order around the centre."""
    has_odd_count = (a ^ c) ^ (b ^ d)
    has_two_adjacent = (a | c) & (b | d)
    has_two_opposite = (a & c) | (b & d)
    return [has_odd_count, has_two_adjacent, has_two_opposite]
