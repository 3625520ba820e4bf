"""A world of your own: trees grow, lightning strikes, and fire spreads from tree to tree.

This is the model of Drossel and Schwabl (1992). To open it in the playground:

    gridarium play examples/forest_fire.py
"""

import numpy as np

import gridarium as ga

GROUND, TREE, FIRE = 0, 1, 2
COLORS = ((38, 28, 22), (52, 140, 62), (255, 140, 30))


def is_beside(marked):
    """For each cell, whether one of its four neighbours is marked."""
    padded = np.pad(marked, 1)
    above = padded[:-2, 1:-1]
    below = padded[2:, 1:-1]
    left = padded[1:-1, :-2]
    right = padded[1:-1, 2:]
    return above | below | left | right


class ForestSettings(ga.Settings):
    # Every world also has the settings `size` and `seed`.
    density: float = ga.setting(0.6, "The share of cells with a tree at first.", low=0, high=1)
    growth: float = ga.setting(0.01, "The chance that a tree grows.", low=0, high=0.1, live=True)
    lightning: float = ga.setting(2e-5, "The chance of a strike.", low=0, high=0.001, live=True)


class Forest(ga.World):
    settings: ForestSettings
    colors = COLORS
    tools = {"ignite": ga.Tool("Ignite", COLORS[FIRE]), "fell": ga.Tool("Fell", COLORS[GROUND])}
    display = ga.Display(about="Fire burns for one step, and lights the four trees beside it.")

    def _setup(self):
        width, height = self.settings.size
        has_tree = self.rng.random((height, width)) < self.settings.density
        self.grid = np.where(has_tree, TREE, GROUND).astype(np.uint8)
        self.grid[has_tree[:, 0], 0] = FIRE  # The trees along the left edge are alight.
        self.burnt = 0

    def _step(self):
        burns = self.grid == FIRE
        luck = self.rng.random(self.grid.shape)
        is_struck = luck < self.settings.lightning
        catches = (self.grid == TREE) & (is_beside(burns) | is_struck)
        grows = (self.grid == GROUND) & (luck < self.settings.growth)
        self.grid[burns] = GROUND
        self.grid[grows] = TREE
        self.grid[catches] = FIRE
        self.burnt += burns.sum()

    def _paint(self, tool, xs, ys):
        self.grid[ys, xs] = FIRE if tool == "ignite" else GROUND

    @property
    def cells(self):
        return self.grid.copy()

    @property
    def settled(self):
        has_chance_events = self.settings.growth > 0 or self.settings.lightning > 0
        return not has_chance_events and FIRE not in self.grid

    def stats(self):
        _, trees, burning = np.bincount(self.grid.ravel(), minlength=3)
        return {"trees": trees, "burning": burning, "burnt": self.burnt}


if __name__ == "__main__":
    ga.play(Forest(size=(240, 160)))
