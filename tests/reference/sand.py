"""Sand, slowly and obviously: the classic rule, the sandbox's motion, and what "level" means."""

from dataclasses import dataclass

from gridarium.sand.materials_file import read_materials

KINDS = list(read_materials(None).kinds.values())
AIR, SAND = 0, 1


def classic_step(cells):
    """In place."""
    height, width = cells.shape
    for y in range(height - 2, -1, -1):
        for x in range(width):
            for to in (x, x - 1, x + 1):
                if cells[y, x] == SAND and 0 <= to < width and cells[y + 1, to] == AIR:
                    cells[y, x], cells[y + 1, to] = AIR, SAND


def word(key, index):
    """SplitMix64."""
    value = (key + (index + 1) * 0x9E3779B97F4A7C15) % 2**64
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    value = (value ^ value >> 27) * 0x94D049BB133111EB % 2**64
    return value ^ value >> 31


def roll(key, index):
    return word(key, index) >> 32


@dataclass
class Cell:
    material: int
    speed: int = 0  # in quarters of a cell
    moved: bool = False

    def __post_init__(self):
        kind = KINDS[self.material]
        self.phase, self.flow = kind.phase, round(kind.flow * 2**32)
        self.density = float("inf") if self.phase == "solid" else kind.density
        self.is_loose = self.phase in ("powder", "liquid")
        self.is_fluid = self.phase in ("gas", "liquid")

    def outweighs(self, other):
        return self.density > other.density and not other.moved

    def can_enter(self, other):
        return self.outweighs(other) and other.is_fluid


class Sandbox:
    """Powders and liquids among air and solids, a cell at a time, with nothing asleep.

    There are no splashes, reactions or levelling. It rolls the engine's dice, to agree exactly.
    """

    def __init__(self, ids, seed):
        self.height, self.width = ids.shape
        self.cells = {
            (x, y): Cell(int(ids[y, x])) for y in range(self.height) for x in range(self.width)
        }
        self.seed, self.steps = seed, 0

    def ids(self):
        return [[self[x, y].material for x in range(self.width)] for y in range(self.height)]

    def __getitem__(self, place):
        return self.cells.get(place) or Cell(3)

    def index(self, x, y):
        return 64 + (y + 1) * (self.width + 1) + x

    def swap(self, here, there):
        self.cells[here], self.cells[there] = self[there], self[here]
        for cell in (self[here], self[there]):
            cell.moved = cell.material != AIR

    def step(self):
        step_key = word(word(self.seed, -1), self.steps)
        fall, bands, _, spread = (word(step_key, part) for part in range(4))
        for cell in self.cells.values():
            cell.moved = False
        for y in reversed(range(self.height)):
            for x in range(self.width):
                if self[x, y].is_loose:
                    self.fall(fall, x, y)
        for half in (0, 1):
            for top in range(32 * half - bands % 64, self.height, 64):
                for y in reversed(range(max(top, 0), min(top + 32, self.height))):
                    self.spread(spread, y)
        self.steps += 1

    def fall(self, key, x, y):
        cell, below, left, bit = self[x, y], self[x, y + 1], x - x % 64, x % 64
        if below.material == AIR:
            heads, again = (word(key, index - left) >> bit & 1 for index in (-1, -2))
            rows = cell.speed // 4 + bool(cell.speed & (2 if heads else again))
            to = y + 1
            while to < y + rows and self[x, to + 1].material == AIR:
                to += 1
            cell.speed = min(max(cell.speed + 1, 4), 19)
            self.swap((x, y), (x, to))
            return
        if not below.speed:
            cell.speed = 0
        if cell.outweighs(below) and (cell.is_fluid or below.is_fluid):
            key = word(key, self.index(left, y))
            lucky = (word(key, -1) & (word(key, -2) | word(key, -3))) >> bit & 1
            if lucky and (below.phase != "liquid" or roll(key, bit) < below.flow):
                self.swap((x, y), (x, y + 1))

    def drop(self, x, y, side):
        cell, stream = self[x, y], 0
        for to in range(x + side, x + 9 * side, side):
            beside, floor = self[to, y], self[to, y + 1]
            if cell.can_enter(beside) and cell.can_enter(floor):
                return to, y + 1
            stream += floor.speed > 0
            if not cell.can_enter(beside) and beside.material != cell.material:
                return None
            if stream == 3 or (cell.phase == "powder" and not floor.speed):
                return None
        return None

    def could_slide(self, x, y):
        cell = self[x, y]
        rests = not cell.speed and not cell.moved and not cell.can_enter(self[x, y + 1])
        return cell.is_loose and cell.flow and rests and (self.drop(x, y, -1) or self.drop(x, y, 1))

    def spread(self, key, y):
        xs = [x for x in range(self.width) if self.could_slide(x, y)]
        for x in xs[::-1] if roll(key, -1 - y) & 1 else xs:
            cell, luck = self[x, y], roll(key, self.index(x, y))
            side = 1 if luck & 1 else -1
            if luck < cell.flow and (to := self.drop(x, y, side) or self.drop(x, y, -side)):
                cell.speed = 4
                self.swap((x, y), to)
                self[x, y].moved |= self[x, y - 1].is_loose


def bodies(cells, material):
    """Each set of (x, y) in which the material touches itself."""
    left = {(int(x), int(y)) for y, x in zip(*(cells == material).nonzero(), strict=True)}
    while left:
        body, edge = set(), [left.pop()]
        while edge:
            x, y = place = edge.pop()
            body.add(place)
            touching = left & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
            left -= touching
            edge += touching
        yield body


def unevenness(cells, material):
    """The most by which the open surface of any one body varies in height."""
    surfaces = (
        [y for x, y in body if y and cells[y - 1, x] == AIR] for body in bodies(cells, material)
    )
    return max((max(ys) - min(ys) for ys in surfaces if ys), default=0)
