"""Schelling's segregation (1971): a mild wish for like neighbours sorts a whole town.

gridarium play examples/schelling.py
gridarium sweep examples/schelling.py --vary wish=0:0.7:0.1 --steps 250 --plot wish.png
"""

import numpy as np

import gridarium as ga

EMPTY, BLUE, ORANGE = 0, 1, 2
HOUSEHOLD = np.dtype([("x", int), ("y", int), ("group", np.uint8), ("moves", int)])


def count_around(marked):
    """For each cell, how many of its eight neighbours are marked. The edges wrap."""
    marked = marked.astype(int)
    rows = np.roll(marked, 1, axis=0) + marked + np.roll(marked, -1, axis=0)
    return np.roll(rows, 1, axis=1) + rows + np.roll(rows, -1, axis=1) - marked


class TownSettings(ga.Settings):
    wish: float = ga.setting(0.4, "The share of like neighbours wanted.", low=0, high=1, live=True)
    density: float = ga.setting(0.9, "The share of homes that are lived in.", low=0.1, high=0.99)


class Town(ga.World):
    settings: TownSettings
    colors = ("#f3efe6", "#2f6fb5", "#f08c28")
    display = ga.Display(about="A household with too few like neighbours moves house.", rate=5)

    def _setup(self):
        width, height = self.settings.size
        is_lived_in = self.rng.random((height, width)) < self.settings.density
        self.households = np.zeros(is_lived_in.sum(), HOUSEHOLD)  # It has a row for each.
        self.households["y"], self.households["x"] = np.nonzero(is_lived_in)
        self.households["group"] = self.rng.choice([BLUE, ORANGE], len(self.households))

    def _step(self):
        is_unhappy = self.likeness() < self.settings.wish
        movers = self.households[is_unhappy]
        is_free = self.cells == EMPTY
        is_free[movers["y"], movers["x"]] = True
        homes = self.rng.permutation(np.argwhere(is_free))[: len(movers)]
        movers["y"], movers["x"] = homes.T
        movers["moves"] += 1
        self.households[is_unhappy] = movers

    def likeness(self):
        """For each household, the share of its neighbours that are of its own group."""
        x, y, group = self.households["x"], self.households["y"], self.households["group"]
        cells = self.cells
        blue = count_around(cells == BLUE)[y, x]
        orange = count_around(cells == ORANGE)[y, x]
        alike = np.where(group == BLUE, blue, orange)
        neighbors = blue + orange
        return np.where(neighbors > 0, alike / np.maximum(neighbors, 1), 1)

    @property
    def cells(self):
        width, height = self.settings.size
        cells = np.zeros((height, width), np.uint8)
        cells[self.households["y"], self.households["x"]] = self.households["group"]
        return cells

    @property
    def settled(self):
        return self.stats()["unhappy"] == 0

    def stats(self):
        likeness = self.likeness()
        return {"alike": likeness.mean(), "unhappy": (likeness < self.settings.wish).sum()}
