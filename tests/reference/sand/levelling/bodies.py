"""Finding the bodies of resting liquid, and the pockets of air."""

from tests.reference.sand.grid import SIDES, beside
from tests.reference.sand.levelling.ports import OPEN_AIR, Cover


class Body:
    def __init__(self, number, places):
        self.number = number
        self.places = places
        _, self.top = places[0]
        top_xs = [x for x, y in places if y == self.top]
        self.middle = (min(top_xs) + max(top_xs)) / 2


class Survey:
    """The bodies and the pockets, as they are before anything is carried."""

    def __init__(self, grid):
        liquid = {}
        airy = {}  # Air gets through powders, and through liquid that is on the move.
        for place, cell in grid.items():
            if cell.is_liquid and cell.is_resting:
                liquid[place] = cell.name
            elif not cell.is_solid:
                airy[place] = "air"
        self.has_solids = any(cell.is_solid for cell in grid.values())

        self.bodies = [Body(number, places) for number, places in enumerate(flood(liquid))]
        self.body_at = {place: body for body in self.bodies for place in body.places}

        self.air_at = dict.fromkeys(airy, OPEN_AIR)
        if grid.settings.air_pressure and self.has_solids and self.bodies:
            for number, places in enumerate(flood(airy)):
                _, top = places[0]
                if top > 0:  # Only the top of the grid is open to the sky.
                    self.air_at.update(dict.fromkeys(places, Cover("pocket", number)))

    def run_through(self, x, y):
        """The columns of the unbroken stretch of one body that holds a place."""
        body = self.body_at[x, y]
        left = x
        while self.body_at.get((left - 1, y)) is body:
            left -= 1
        right = x
        while self.body_at.get((right + 1, y)) is body:
            right += 1
        return range(left, right + 1)


def in_reading_order(places):
    return sorted(places, key=lambda place: (place[1], place[0]))


def flood(materials):
    """Each set of touching places of one material, in reading order. `materials` is by place."""
    unseen = set(materials)
    for start in in_reading_order(materials):
        if start not in unseen:
            continue
        unseen.remove(start)
        body = [start]
        for place in body:  # The list grows as the flood spreads.
            for side in SIDES:
                other = beside(place, side)
                if other in unseen and materials[other] == materials[start]:
                    unseen.remove(other)
                    body.append(other)
        yield in_reading_order(body)
