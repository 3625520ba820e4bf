"""The scenes in which things only fall and flow."""

import numpy as np

from gridarium.sand.scenes.canvas import Canvas, Point


def cascade(canvas: Canvas) -> None:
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


def hourglass(canvas: Canvas) -> None:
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
    half_widths = widened_by + 0.95 + (17 * bulge)
    left_side = list(zip(50 - half_widths, ys, strict=True))
    right_side = list(zip(50 + half_widths, ys, strict=True))
    return left_side + right_side[::-1]


def dam_break(canvas: Canvas) -> None:
    canvas.box("water", 0, 15, 33, 100)


def u_tube(canvas: Canvas) -> None:
    # A tank holds water in its left arm and along its floor.
    canvas.box("wall", 22, 5, 78, 97)
    canvas.box("air", 25, 5, 75, 93)
    canvas.box("water", 25, 8, 40, 93)
    canvas.box("water", 25, 80, 75, 93)
    # A hollow block parts the two arms.
    canvas.box("wall", 40, 5, 60, 80)
    canvas.box("air", 43, 5, 57, 76)


def siphon(canvas: Canvas) -> None:
    # A tank stands on a table, and has a bell of air in it.
    canvas.box("wood", 4, 58, 52, 61)
    for left in (8, 46):
        canvas.box("wood", left, 61, left + 2, 100)
    canvas.box("water", 7, 22, 49, 57)
    canvas.line("glass", (7, 16), (7, 57), (49, 57), (49, 16))
    canvas.box("air", 15, 34, 29, 47)
    canvas.line("glass", (15, 49), (15, 34), (29, 34), (29, 49))
    canvas.box("wood", 19, 43, 25, 44)
    canvas.oval("flower", 22, 40.5, 1.2, 2)
    # A lower tank stands on the floor.
    canvas.line("glass", (56, 72), (56, 99), (96, 99), (96, 72))
    # The tube is full, and is open at both ends.
    tube = (41, 54), (41, 8), (64, 8), (64, 66)
    canvas.strand("glass", *tube, cells=5)
    canvas.strand("water", (41, 54.7), *tube, (64, 66.7), cells=3)


def shower(canvas: Canvas) -> None:
    canvas.scatter({"air": 0.5, "sand": 0.25, "water": 0.25})


def empty(canvas: Canvas) -> None:
    """Leave the canvas as it is, all air."""
