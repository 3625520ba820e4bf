"""A world of your own: trees grow, lightning strikes, and fire spreads from tree to tree.

This is the model of Drossel and Schwabl (1992). Run this file to open it in the playground.
"""

import numpy as np

import gridarium as ga

GROUND, TREE, FIRE = 0, 1, 2
COLORS = ((38, 28, 22), (52, 140, 62), (255, 140, 30))


class ForestSettings(ga.Settings):  # size and seed are inherited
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
        self.grid = (self.rng.random((height, width)) < self.settings.density).astype(np.uint8)
        self.grid[:, 0] *= FIRE  # The trees along the left edge are alight.
        self.burnt = 0

    def _step(self):
        fire = np.pad(self.grid == FIRE, 1)
        is_beside_fire = fire[:-2, 1:-1] | fire[2:, 1:-1] | fire[1:-1, :-2] | fire[1:-1, 2:]
        luck = self.rng.random(self.grid.shape)
        catches = (self.grid == TREE) & (is_beside_fire | (luck < self.settings.lightning))
        grows = (self.grid == GROUND) & (luck < self.settings.growth)
        self.grid[self.grid == FIRE] = GROUND
        self.grid[grows], self.grid[catches] = TREE, FIRE
        self.burnt += fire.sum()

    def _paint(self, tool, xs, ys):
        self.grid[ys, xs] = FIRE if tool == "ignite" else GROUND

    @property
    def cells(self):
        return self.grid.copy()

    @property
    def settled(self):
        return not (self.settings.growth or self.settings.lightning or FIRE in self.grid)

    def stats(self):
        _, trees, burning = np.bincount(self.grid.ravel(), minlength=3)
        return {"trees": trees, "burning": burning, "burnt": self.burnt}


if __name__ == "__main__":
    ga.play(Forest(size=(240, 160)))
