"""The ground of the plain ecosystem, and where one can get to on it."""

from collections import defaultdict

MEADOW, WATER, FENCE, BURROW, POOR_SOIL = range(5)
STEPS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
_ANSWERS = defaultdict(lambda: ({}, {}))
"""Many runs share one map, so what is worked out about it is kept."""


def distance(one, other):
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


class ByPlace(dict):
    """The same lists as `by_cell` holds, but found by place."""

    def __init__(self, land, by_cell):
        super().__init__(by_cell)
        self._land = land

    def __missing__(self, place):
        self[place] = self[self._land.cell_at(place)]
        return self[place]


class Land:
    """A field whose cells are (x, y). A *place* is like a cell, but may lie past an edge."""

    def __init__(self, terrain, wraps):
        self.height, self.width = terrain.shape
        self.wraps = wraps
        self.ground = {(x, y): terrain[y, x] for y in range(self.height) for x in range(self.width)}
        self.cells = list(self.ground)
        self._reaches, self._sides = _ANSWERS[terrain.tobytes(), terrain.shape, wraps]

    def cell_at(self, place):
        x, y = place
        return (x % self.width, y % self.height) if self.wraps else place

    def is_open(self, place, kind):
        ground = self.ground.get(self.cell_at(place), FENCE)
        return ground not in (WATER, FENCE) and (ground != BURROW or kind.burrows)

    def may_step(self, place, step, kind):
        """A diagonal step may not squeeze between two cells that are both closed."""
        (x, y), (dx, dy) = place, step
        has_a_gap = self.is_open((x + dx, y), kind) or self.is_open((x, y + dy), kind)
        return has_a_gap and self.is_open((x + dx, y + dy), kind)

    def within(self, cell, steps, kind):
        """The places of the other cells that so many steps can get to."""
        key = (cell, steps, kind.burrows)
        if key not in self._reaches:
            places = {cell}
            for _ in range(steps):
                places |= {
                    (place[0] + step[0], place[1] + step[1])
                    for place in places
                    for step in STEPS
                    if self.may_step(place, step, kind)
                }
            self._reaches[key] = sorted(each for each in places if self.cell_at(each) != cell)
        return self._reaches[key]

    def beside(self, cell, kind):
        key = (cell, kind.burrows)
        if key not in self._sides:
            places = [(cell[0] + dx, cell[1] + dy) for dx, dy in STEPS]
            self._sides[key] = [place for place in places if self.is_open(place, kind)]
        return self._sides[key]
