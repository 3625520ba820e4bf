"""The built-in scenes, a function for each. Positions are in hundredths of the width and height."""

from collections.abc import Callable, Mapping

import numpy as np

from gridarium.sand.canvas import Canvas, Point
from gridarium.sand.engine import Ids


def _cascade(canvas: Canvas) -> None:
    canvas.box("drain", 0, 99.5, 100, 100)
    # A glass basin stands at the bottom.
    canvas.box("water", 41, 82, 71, 93)
    canvas.line("glass", (40, 74), (40, 93), (72, 93), (72, 77))
    # On the left, sand runs down two planks to a heap.
    canvas.line("wood", (8, 20), (28, 31))
    canvas.line("wood", (38, 40), (17, 53))
    canvas.shape("sand", (6, 80), (16, 65), (26, 80))
    canvas.line("wood", (4, 81), (30, 81))
    # In the middle, water spills from a cup.
    canvas.box("water", 45, 22, 57, 30)
    canvas.line("rock", (44, 16), (44, 30), (58, 30), (58, 21))
    canvas.line("rock", (68, 40), (48, 56))
    # On the right, oil zigzags down three ledges.
    canvas.line("wall", (94, 22), (78, 34))
    canvas.line("wall", (72, 46), (88, 56))
    canvas.line("wall", (96, 60), (67, 70))
    for material, x in (("sand", 15), ("water", 51), ("oil", 87)):
        canvas.tap(material, x, across=0.5)


def _hourglass(canvas: Canvas) -> None:
    canvas.shape("glass", *_bulbs(top=4, bottom=96, widened_by=1.5))
    canvas.shape("air", *_bulbs(top=4, bottom=96))
    canvas.shape("sand", *_bulbs(top=18, bottom=50))
    # The frame is two boards and two posts.
    for top in (0, 96):
        canvas.box("wood", 25, top, 75, top + 4)
    for left in (26.5, 72):
        canvas.box("wood", left, 0, left + 1.5, 100)


def _bulbs(top: float, bottom: float, widened_by: float = 0) -> list[Point]:
    """The outline of the hourglass between two heights: down its left side, and up its right."""
    ys = np.linspace(top, bottom, 60)
    away_from_neck = np.minimum(np.abs(ys - 50) / 41, 1)
    bulge = np.sin(away_from_neck * np.pi / 2) ** 1.15
    half_widths = widened_by + 0.3 + (17 * bulge)
    left_side = list(zip(50 - half_widths, ys, strict=True))
    right_side = list(zip(50 + half_widths, ys, strict=True))
    return left_side + right_side[::-1]


def _dam_break(canvas: Canvas) -> None:
    canvas.box("water", 0, 15, 33, 100)


def _u_tube(canvas: Canvas) -> None:
    # A tank holds water in its left arm and along its floor.
    canvas.box("wall", 22, 5, 78, 97)
    canvas.box("air", 25, 5, 75, 93)
    canvas.box("water", 25, 8, 40, 93)
    canvas.box("water", 25, 80, 75, 93)
    # A hollow block parts the two arms.
    canvas.box("wall", 40, 5, 60, 80)
    canvas.box("air", 43, 5, 57, 76)


def _volcano(canvas: Canvas) -> None:
    # A wooded mountain stands in the sea, over a shaft and a chamber of lava.
    canvas.box("water", 0, 80, 100, 100)
    for x, ground in ((12, 77), (19, 70), (26, 60), (63, 66), (70, 75)):
        canvas.tree(x, ground + 2, height=canvas.rng.uniform(12, 16))
    left_slope = [(0, 86), (8, 79), (20, 69), (31, 53), (39, 31)]
    right_slope = [(47, 31), (56, 55), (72, 77), (92, 100)]
    canvas.shape("rock", *left_slope, *right_slope, (0, 100))
    canvas.box("lava", 42, 36, 44, 90)
    canvas.oval("lava", 43, 89, 9, 6)
    # The crater is a bowl of wall, in which a source of gunpowder keeps throwing the lava out.
    canvas.shape("wall", (37.5, 32), (48.5, 32), (51, 39), (43, 41), (35, 39))
    canvas.box("air", 37, 28, 49, 31.5)
    canvas.shape("lava", (40, 32), (46, 32), (45, 35), (41, 35))
    for material, x in (("lava", 41), ("gunpowder", 43), ("lava", 45)):
        canvas.spring(material, x, 30.5)
    # The ceiling swallows the smoke.
    canvas.box("drain", 0, 0, 100, 0)


def _forest_fire(canvas: Canvas) -> None:
    xs = np.linspace(0, 100, 41)
    hills_offset = canvas.rng.uniform(0, 6)
    ground = 88 + (4 * np.sin((xs / 11) + hills_offset))
    for x in np.arange(6, 100, 8.8):
        out_of_line = canvas.rng.uniform(-1.5, 1.5)
        canvas.tree(x + out_of_line, ground=95, height=canvas.rng.uniform(30, 52))
    # Undergrowth covers the rock, and an ember lies in it at the far left.
    for material, surface in (("plant", ground - 2), ("rock", ground)):
        canvas.shape(material, *zip(xs, surface, strict=True), (100, 100), (0, 100))
    canvas.oval("ember", 2.5, ground[1] - 2, 1.5, 2)


def _quarry(canvas: Canvas) -> None:
    # A cliff has a lake on top.
    canvas.shape("rock", (0, 92), (30, 92), (38, 42), (44, 36), (100, 36), (100, 100), (0, 100))
    canvas.box("air", 50, 36, 94, 42)
    canvas.oval("water", 72, 42, 22, 14)
    canvas.box("air", 48, 20, 96, 38)
    # Three charges lead up to the lake from a lit fuse.
    for x, y in ((41, 84), (51, 74), (62, 63)):
        canvas.oval("gunpowder", x, y, 7, 8)
    canvas.box("plant", 24, 89, 40, 91.5)
    canvas.oval("ember", 24, 90, 1, 1.5)


def _shower(canvas: Canvas) -> None:
    canvas.scatter({"air": 0.5, "sand": 0.25, "water": 0.25})


def _empty(canvas: Canvas) -> None:
    """Leave the canvas as it is, all air."""


_DRAWINGS: dict[str, Callable[[Canvas], None]] = {
    "cascade": _cascade,
    "hourglass": _hourglass,
    "dam-break": _dam_break,
    "u-tube": _u_tube,
    "volcano": _volcano,
    "forest-fire": _forest_fire,
    "quarry": _quarry,
    "shower": _shower,
    "empty": _empty,
}


def draw(name: str, size: tuple[int, int], ids: Mapping[str, int], seed: int) -> Ids:
    """The cells of a built-in scene. `ids` gives the number to draw each material with."""
    canvas = Canvas(size, ids, seed)
    _DRAWINGS[name](canvas)
    return canvas.cells()
