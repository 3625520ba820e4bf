"""Gray and Scott's reaction: two chemicals that react and spread make spots, mazes and coral.

gridarium play examples/reaction_diffusion.py
gridarium run examples/reaction_diffusion.py spots --every 10 -o spots.gif
"""

import numpy as np

import gridarium as ga

TICKS_PER_STEP = 10  # The chemistry needs short ticks, in which little can be seen to change.


def spreading(field):
    """How far each cell lies below its four neighbours: the Laplacian. The edges wrap."""
    across = np.roll(field, 1, axis=1) + np.roll(field, -1, axis=1)
    down = np.roll(field, 1, axis=0) + np.roll(field, -1, axis=0)
    return across + down - 4 * field


class DishSettings(ga.Settings):
    argument = "pattern"
    pattern: str = ga.setting("coral", "The preset to start from.")
    feed: float = ga.setting(0.055, "How fast food flows in.", low=0, high=0.1, live=True)
    kill: float = ga.setting(0.062, "How fast the dye decays.", low=0, high=0.1, live=True)
    diffusion: tuple[float, float] = ga.setting(
        (0.16, 0.08), "How fast the food and the dye spread.", low=0, high=0.22, live=True
    )


class Dish(ga.World):
    settings: DishSettings
    colors = "magma"  # Cells that are real numbers are drawn through a colour map.
    color_range = (0, 0.45)
    tools = {"drop": ga.Tool("Drop", (252, 190, 130)), "wipe": ga.Tool("Wipe", (0, 0, 4))}
    display = ga.Display(about="Dye turns food into more dye, and decays.", tool="drop", brush=3)
    presets = {
        "coral": ga.Preset("Branches that fill the dish.", {"feed": 0.055, "kill": 0.062}),
        "spots": ga.Preset("Spots that divide like cells.", {"feed": 0.035, "kill": 0.065}),
        "maze": ga.Preset("Stripes that keep their distance.", {"feed": 0.029, "kill": 0.057}),
        "holes": ga.Preset("A sheet full of holes.", {"feed": 0.039, "kill": 0.058}),
    }

    def _setup(self):
        width, height = self.settings.size
        self.food = np.ones((height, width))
        self.dye = np.zeros((height, width))
        for x, y in self.rng.integers((width, height), size=(8, 2)):
            self.paint("drop", x, y, radius=4)

    def _step(self):
        feed, kill = self.settings.feed, self.settings.kill
        food_rate, dye_rate = self.settings.diffusion
        for _ in range(TICKS_PER_STEP):
            reaction = self.food * self.dye**2
            self.food += food_rate * spreading(self.food) - reaction + feed * (1 - self.food)
            self.dye += dye_rate * spreading(self.dye) + reaction - (feed + kill) * self.dye

    def _paint(self, tool, xs, ys):
        self.food[ys, xs] = 0.5 if tool == "drop" else 1
        self.dye[ys, xs] = 0.25 if tool == "drop" else 0

    @property
    def cells(self):
        return self.dye.copy()

    def stats(self):
        return {"dye": self.dye.mean(), "food": self.food.mean()}
