"""The built-in scenes, drawn at any size. Positions are in hundredths of the width and height."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Point = tuple[float, float]


class _Canvas:
    def __init__(self, size: tuple[int, int], ids: Mapping[str, int], seed: int) -> None:
        self.image = Image.new("L", size)
        self.rng = np.random.default_rng(seed)
        self._draw, self._ids = ImageDraw.Draw(self.image), ids

    def _cells(self, *points: Point) -> list[tuple[int, int]]:
        width, height = self.image.size
        return [(round(x * (width - 1) / 100), round(y * (height - 1) / 100)) for x, y in points]

    def box(self, material: str, left: float, top: float, right: float, bottom: float) -> None:
        self._draw.rectangle(self._cells((left, top), (right, bottom)), self._ids[material])

    def oval(self, material: str, x: float, y: float, across: float, down: float) -> None:
        corners = self._cells((x - across, y - down), (x + across, y + down))
        self._draw.ellipse(corners, self._ids[material])

    def shape(self, material: str, *corners: Point) -> None:
        self._draw.polygon(self._cells(*corners), self._ids[material])

    def line(self, material: str, *points: Point) -> None:
        thickness = max(2, round(min(self.image.size) / 70))
        self._draw.line(self._cells(*points), self._ids[material], thickness, joint="curve")

    def tap(self, material: str, x: float, across: float) -> None:
        """A source in the ceiling, with a first layer below it for it to copy."""
        (left, _), (right, _) = self._cells((x - across, 0), (x + across, 0))
        self._draw.rectangle((left - 2, 0, right + 2, 3), self._ids["wall"])
        self._draw.rectangle((left, 0, right, 3), self._ids["source"])
        self._draw.rectangle((left, 4, right, 4), self._ids[material])

    def spring(self, material: str, x: float, y: float) -> None:
        """A small source, wrapped in what it copies."""
        ((x, y),) = self._cells((x, y))
        self._draw.rectangle((x - 1, y - 1, x + 2, y + 1), self._ids[material])
        self._draw.rectangle((x, y, x + 1, y), self._ids["source"])

    def tree(self, x: float, ground: float, height: float) -> None:
        top = ground - height
        self.box("wood", x - height / 50, top, x + height / 50, ground)
        for _ in range(9):
            across, down = self.rng.uniform(-1, 1, 2) * height * (0.14, 0.2)
            self.oval("plant", x + across, top + down, height * 0.1, height * 0.13)

    def scatter(self, shares: Mapping[str, float]) -> None:
        counts = [round(share * 256) for share in shares.values()]
        ids = np.repeat(np.array([self._ids[name] for name in shares], np.uint8), counts)
        luck = self.rng.integers(ids.size, size=self.image.size[::-1], dtype=np.uint8)
        self.image = Image.fromarray(ids[luck])


def _cascade(canvas: _Canvas) -> None:
    canvas.box("drain", 0, 99.5, 100, 100)
    canvas.box("water", 41, 82, 71, 93)
    canvas.line("glass", (40, 74), (40, 93), (72, 93), (72, 77))
    canvas.line("wood", (8, 20), (28, 31))
    canvas.line("wood", (38, 40), (17, 53))
    canvas.shape("sand", (6, 80), (16, 65), (26, 80))
    canvas.line("wood", (4, 81), (30, 81))
    canvas.box("water", 45, 22, 57, 30)
    canvas.line("rock", (44, 16), (44, 30), (58, 30), (58, 21))
    canvas.line("rock", (68, 40), (48, 56))
    canvas.line("wall", (94, 22), (78, 34))
    canvas.line("wall", (72, 46), (88, 56))
    canvas.line("wall", (96, 60), (67, 70))
    for material, x in (("sand", 15), ("water", 51), ("oil", 87)):
        canvas.tap(material, x, 0.5)


def _hourglass(canvas: _Canvas) -> None:
    def outline(grown: float, top: float, bottom: float) -> list[Point]:
        ys = np.linspace(top, bottom, 60)
        away = np.abs(ys - 50)
        halves = grown + 0.3 + 17 * np.sin(np.minimum(away / 41, 1) * np.pi / 2) ** 1.15
        return [*zip(50 - halves, ys, strict=True), *zip(50 + halves[::-1], ys[::-1], strict=True)]

    canvas.shape("glass", *outline(1.5, 4, 96))
    canvas.shape("air", *outline(0, 4, 96))
    canvas.shape("sand", *outline(0, 18, 50))
    for top in (0, 96):
        canvas.box("wood", 25, top, 75, top + 4)
    for left in (26.5, 72):
        canvas.box("wood", left, 0, left + 1.5, 100)


def _dam_break(canvas: _Canvas) -> None:
    canvas.box("water", 0, 15, 33, 100)


def _u_tube(canvas: _Canvas) -> None:
    canvas.box("wall", 22, 5, 78, 97)
    canvas.box("air", 25, 5, 75, 93)
    canvas.box("water", 25, 8, 40, 93)
    canvas.box("water", 25, 80, 75, 93)
    canvas.box("wall", 40, 5, 60, 80)
    canvas.box("air", 43, 5, 57, 76)


def _volcano(canvas: _Canvas) -> None:
    canvas.box("water", 0, 80, 100, 100)
    for x, ground in ((12, 77), (19, 70), (26, 60), (63, 66), (70, 75)):
        canvas.tree(x, ground + 2, canvas.rng.uniform(12, 16))
    slopes = (0, 86), (8, 79), (20, 69), (31, 53), (39, 31), (47, 31), (56, 55), (72, 77), (92, 100)
    canvas.shape("rock", *slopes, (0, 100))
    canvas.box("lava", 42, 36, 44, 90)
    canvas.oval("lava", 43, 89, 9, 6)
    # The crater is a bowl of wall, in which a source of gunpowder keeps throwing the lava out.
    canvas.shape("wall", (37.5, 32), (48.5, 32), (51, 39), (43, 41), (35, 39))
    canvas.box("air", 37, 28, 49, 31.5)
    canvas.shape("lava", (40, 32), (46, 32), (45, 35), (41, 35))
    for material, x in (("lava", 41), ("gunpowder", 43), ("lava", 45)):
        canvas.spring(material, x, 30.5)
    canvas.box("drain", 0, 0, 100, 0)


def _forest_fire(canvas: _Canvas) -> None:
    xs = np.linspace(0, 100, 41)
    ground = 88 + 4 * np.sin(xs / 11 + canvas.rng.uniform(0, 6))
    for x in np.arange(6, 100, 8.8):
        canvas.tree(x + canvas.rng.uniform(-1.5, 1.5), 95, canvas.rng.uniform(30, 52))
    for material, lift in (("plant", 2), ("rock", 0)):
        canvas.shape(material, *zip(xs, ground - lift, strict=True), (100, 100), (0, 100))
    canvas.oval("ember", 2.5, ground[1] - 2, 1.5, 2)


def _quarry(canvas: _Canvas) -> None:
    canvas.shape("rock", (0, 92), (30, 92), (38, 42), (44, 36), (100, 36), (100, 100), (0, 100))
    canvas.box("air", 50, 36, 94, 42)
    canvas.oval("water", 72, 42, 22, 14)
    canvas.box("air", 48, 20, 96, 38)
    for x, y in ((41, 84), (51, 74), (62, 63)):
        canvas.oval("gunpowder", x, y, 7, 8)
    canvas.box("plant", 24, 89, 40, 91.5)
    canvas.oval("ember", 24, 90, 1, 1.5)


_DRAWINGS: dict[str, Callable[[_Canvas], None]] = {
    "cascade": _cascade,
    "hourglass": _hourglass,
    "dam-break": _dam_break,
    "u-tube": _u_tube,
    "volcano": _volcano,
    "forest-fire": _forest_fire,
    "quarry": _quarry,
    "shower": lambda canvas: canvas.scatter({"air": 0.5, "sand": 0.25, "water": 0.25}),
    "empty": lambda canvas: None,
}


def draw(name: str, size: tuple[int, int], ids: Mapping[str, int], seed: int) -> NDArray[np.uint8]:
    """`ids` gives the number to draw each material with."""
    canvas = _Canvas(size, ids, seed)
    _DRAWINGS[name](canvas)
    return np.array(canvas.image)
