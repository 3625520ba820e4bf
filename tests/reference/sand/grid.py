"""The reference sandbox's cells: an object for each, in a dict by (x, y)."""

import math
from collections import Counter

from gridarium.sand.materials.table import Material
from tests.reference.sand.dice import odds
from tests.reference.sand.heat.table import thermal_table
from tests.reference.sand.wind import Wind

SIDES = {"above": (0, -1), "right": (1, 0), "below": (0, 1), "left": (-1, 0)}


class Cell:
    def __init__(self, name, kind, thermal):
        self.name = name
        self.kind = kind
        self.thermal = thermal
        self.is_air = name == "air"
        self.is_gas = kind.phase == "gas"  # Air is one too.
        self.is_liquid = kind.phase == "liquid"
        self.is_powder = kind.phase == "powder"
        self.is_solid = kind.phase == "solid"
        self.is_loose = kind.phase in ("powder", "liquid")
        self.is_fluid = kind.phase in ("gas", "liquid")
        self.flow = odds(kind.flow)
        self.density = round(1000 * kind.density)  # whole, so that heads compare exactly
        # Any gas is lighter than the rest, and any solid heavier.
        self.weight = (not self.is_gas, math.inf if self.is_solid else kind.density)

        self.speed = 0  # downwards, in quarters of a cell
        self.drift = None  # to the right, for a cell that is in flight
        self.memory = None  # the material that a source copies
        self.charge = 0  # of a wire
        self.heat = thermal.fresh if thermal else 0  # above what it has at room temperature
        self.moved = False  # in this step
        self.is_fresh = False  # made in this step

    @property
    def is_thrown(self):
        return self.drift is not None

    @property
    def is_falling(self):
        return self.speed > 0 and not self.is_thrown

    @property
    def is_in_motion(self):
        return self.speed != 0 or self.is_thrown

    @property
    def is_resting(self):
        return self.is_loose and not self.is_in_motion and not self.moved

    def outweighs(self, other):
        return self.weight > other.weight and not other.moved

    def can_enter(self, other):
        return self.outweighs(other) and other.is_fluid

    def throw(self, drift, speed):
        self.drift = drift
        self.speed = speed


EDGE = Cell("the edge", Material(color="black", phase="solid"), thermal=None)


class Grid(dict):
    """The cells by place, in reading order."""

    def __init__(self, ids, materials, settings):
        self.height, self.width = ids.shape
        self.materials = materials
        self.settings = settings
        self.reactions = materials.reactions_with_heat() if settings.heat else materials.reactions
        self.reactants = {name for name, _ in self.reactions}
        self.thermal = thermal_table(materials, settings)

        self.wind = Wind(self.width, self.height)
        self.openings = {}
        """For each place that lay in an opening as this step began, the opening's columns."""
        self.ledger = Counter()
        """The heat that has come in, by account."""
        self.events = Counter()
        """How often each rule has come into play, so that a test can tell that it did."""

        names = list(materials.kinds)
        for y in range(self.height):
            for x in range(self.width):
                self[x, y] = self.new_cell(names[ids[y, x]])

    def __missing__(self, place):
        return EDGE

    def new_cell(self, name):
        return Cell(name, self.materials.kinds[name], self.thermal[name])

    def index(self, x, y):
        """The engine's number for a cell, which its dice depend on."""
        return 64 + ((y + 1) * (self.width + 1)) + x

    def exchange(self, here, there):
        self[here], self[there] = self[there], self[here]

    def move(self, here, there):
        """Exchange two cells, neither of which may then move again. Air always may."""
        self.exchange(here, there)
        for cell in (self[here], self[there]):
            if not cell.is_air:
                cell.moved = True


def beside(place, side):
    x, y = place
    across, down = SIDES[side]
    return x + across, y + down
