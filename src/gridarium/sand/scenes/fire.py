"""The scenes in which things burn."""

import numpy as np

from gridarium.sand.scenes.canvas import Canvas


def volcano(canvas: Canvas) -> None:
    # A wooded mountain stands in the sea, over a shaft and a heated chamber of lava.
    canvas.box("water", 0, 80, 100, 100)
    for x, ground in ((12.0, 77), (19, 70), (26, 60), (53, 47), (71, 76)):
        canvas.tree(x, ground + 2, height=canvas.rng.uniform(12, 16))
    left_slope = [(0, 86), (8, 79), (20, 69), (31, 53), (39, 31)]
    right_slope = [(47, 31), (56, 55), (72, 77), (92, 100)]
    canvas.shape("rock", *left_slope, *right_slope, (0, 100))
    canvas.box("wall", 41.5, 36, 44.5, 84)
    canvas.box("lava", 42, 36, 44, 90)
    canvas.oval("lava", 43, 89, 9, 6)
    canvas.box("heater", 39, 94, 47, 96)
    # A vent on the flank sends a stream of lava to the sea.
    for x, y in ((62, 62), (63.5, 63), (65, 65)):
        canvas.spring("lava", x, y)
    # The crater is a bowl of wall, in which a source of gunpowder keeps throwing the lava out.
    canvas.shape("wall", (37.5, 32), (48.5, 32), (51, 39), (43, 41), (35, 39))
    canvas.box("air", 37, 28, 49, 31.5)
    canvas.shape("lava", (40, 32), (46, 32), (45, 35), (41, 35))
    for material, x in (("lava", 41), ("gunpowder", 43), ("lava", 45)):
        canvas.spring(material, x, 30.5)
    # The ceiling swallows the smoke.
    canvas.box("drain", 0, 0, 100, 0)


def forest_fire(canvas: Canvas) -> None:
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
    # A bank of fans makes the wind, and the far edge and the ceiling swallow the smoke.
    canvas.strand("fan_right", (0, 20), (0, 76), cells=3)
    canvas.strand("drain", (0, 0), (100, 0), (100, 80))


def quarry(canvas: Canvas) -> None:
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
