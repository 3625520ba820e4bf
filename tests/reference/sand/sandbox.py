"""The sandbox, slowly and obviously: a cell at a time, with no bits and nothing asleep.

It rolls the engine's dice, so the two must agree on every cell. It leaves out the cells' shades,
and the estimate of effort by which a large world puts off levelling, so it is told when to level.
"""

import numpy as np

from tests.reference.sand.dice import word
from tests.reference.sand.falling import fall
from tests.reference.sand.grid import Grid
from tests.reference.sand.levelling import level
from tests.reference.sand.reacting import react_row, teach_sources
from tests.reference.sand.spreading import spread_row

BAND = 32


class Sandbox:
    def __init__(self, ids, materials, seed):
        self.grid = Grid(ids, materials)
        self.seed = seed
        self.steps = 0
        self.steps_unlevelled = 0
        teach_sources(self.grid)

    def ids(self):
        id_of = self.grid.materials.ids
        ids = np.zeros((self.grid.height, self.grid.width), np.uint8)
        for (x, y), cell in self.grid.cells.items():
            ids[y, x] = id_of[cell.name]
        return ids

    def step(self, levels):
        """Take a step, with or without levelling, and say how many cells moved."""
        grid = self.grid
        for cell in grid.cells.values():
            cell.moved = False
            cell.is_fresh = False

        moves = 0
        fall_key = self.key("fall")
        for y in reversed(range(grid.height)):
            for x in range(grid.width):
                moves += fall(grid, fall_key, x, y)

        for half in (0, 1):
            rows = self.rows_of_every_other_band(half)
            for y in rows:
                react_row(grid, self.key("react"), y)
            for y in rows:
                moves += spread_row(grid, self.key("spread"), y)

        self.steps_unlevelled += 1
        if levels:
            moves += level(grid, self.key("level"), self.steps_unlevelled)
            self.steps_unlevelled = 0
        self.steps += 1
        return moves

    def key(self, part):
        """The key to the dice of one part of this step."""
        step_key = word(word(self.seed, -1), self.steps)
        return word(step_key, ["fall", "bands", "react", "spread", "level"].index(part))

    def rows_of_every_other_band(self, half):
        """The rows of the even bands or of the odd ones, from the bottom up."""
        shift = self.key("bands") % (2 * BAND)
        rows = reversed(range(self.grid.height))
        return [y for y in rows if ((y + shift) // BAND) % 2 == half]
