"""The ways in which a tile can be turned and mirrored.

A tileset gives each tile a letter that has the same symmetry as the tile's picture. The letter
decides how many different *orientations* the tile has, and each of those is a tile of the model.
"""

from typing import NamedTuple

QUARTER_TURNS = 4


class Symmetry(NamedTuple):
    """What becomes of each orientation of a tile when the tile is moved."""

    turned: tuple[int, ...]
    """The orientation that each becomes after a quarter turn anticlockwise."""
    mirrored: tuple[int, ...]
    """The orientation that each becomes when its left and right are swapped."""

    @property
    def orientations(self) -> range:
        return range(len(self.turned))

    def orientation_after(self, move: int) -> int:
        """The orientation that "name k" means, where k is the `move`.

        Moves 0 to 3 are that many quarter turns. Moves 4 to 7 are the same, and then a mirror.
        """
        orientation = 0
        for _ in range(move % QUARTER_TURNS):
            orientation = self.turned[orientation]
        if move >= QUARTER_TURNS:
            orientation = self.mirrored[orientation]
        return orientation


SYMMETRIES = {
    "X": Symmetry(turned=(0,), mirrored=(0,)),
    "I": Symmetry(turned=(1, 0), mirrored=(0, 1)),
    "\\": Symmetry(turned=(1, 0), mirrored=(1, 0)),
    "L": Symmetry(turned=(1, 2, 3, 0), mirrored=(1, 0, 3, 2)),
    "T": Symmetry(turned=(1, 2, 3, 0), mirrored=(0, 3, 2, 1)),
    "F": Symmetry(turned=(1, 2, 3, 0, 7, 4, 5, 6), mirrored=(4, 5, 6, 7, 0, 1, 2, 3)),
}
