"""The sandbox, slowly and obviously: a cell at a time, with no bits and nothing asleep.

It rolls the engine's dice, so the two must agree on every cell. It leaves out the cells' shades,
and the estimate of effort by which a large world puts off levelling, so it is told when to level.
"""

from tests.reference.sand.blowing import blow
from tests.reference.sand.dice import key_of
from tests.reference.sand.falling import fall
from tests.reference.sand.grid import Grid
from tests.reference.sand.heat.cells import heat_for, set_heat, temperature_of
from tests.reference.sand.heat.conduction import conduct
from tests.reference.sand.levelling import level
from tests.reference.sand.openings import find_openings
from tests.reference.sand.reacting import react_row
from tests.reference.sand.sources import teach_sources
from tests.reference.sand.spreading import spread_row
from tests.reference.sand.wind import advance

BAND = 32
RANDOM_PARTS = ["fall", "bands", "react", "spread", "level", "shade", "wind", "heat"]


class Sandbox:
    def __init__(self, ids, materials, settings):
        self.grid = Grid(ids, materials, settings)
        self.seed = settings.seed
        self.steps = 0
        self.steps_unlevelled = 0
        if settings.reactions:
            teach_sources(self.grid)

    def set_temperatures(self, degrees):
        """Give the cells temperatures, indexed [y, x], as a tool would."""
        grid = self.grid
        for (x, y), cell in grid.items():
            wanted = float(degrees[y, x])
            if wanted != temperature_of(grid, cell):
                set_heat(grid, cell, heat_for(grid, cell, wanted), "tools")

    def step(self, levels):
        """Take a step, with or without levelling, and say how many cells moved."""
        grid = self.grid
        keys = {part: key_of(self.seed, self.steps, n) for n, part in enumerate(RANDOM_PARTS)}
        for cell in grid.values():
            cell.moved = False
            cell.is_fresh = False

        moves = 0
        grid.openings = find_openings(grid)
        for y in reversed(range(grid.height)):
            for x in range(grid.width):
                moves += fall(grid, keys["fall"], x, y)

        for half in (0, 1):
            rows = self.rows_of_every_other_band(keys["bands"], half)
            if grid.settings.reactions:
                for y in rows:
                    react_row(grid, keys["react"], y)
            for y in rows:
                moves += spread_row(grid, keys["spread"], y)

        if not grid.wind.is_calm:
            moves += blow(grid, keys["wind"])
            advance(grid)

        self.steps_unlevelled += 1
        if levels:
            moves += level(grid, keys["level"], self.steps_unlevelled)
            self.steps_unlevelled = 0

        if grid.settings.heat:
            conduct(grid, keys["heat"], self.seed, self.steps)
        self.steps += 1
        return moves

    def rows_of_every_other_band(self, key, half):
        """The rows of the even bands or of the odd ones, from the bottom up."""
        shift = key % (2 * BAND)
        rows = reversed(range(self.grid.height))
        return [y for y in rows if ((y + shift) // BAND) % 2 == half]
