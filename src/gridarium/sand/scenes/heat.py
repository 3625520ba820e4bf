"""The scenes that show what heat does."""

import numpy as np

from gridarium.sand.scenes.canvas import Canvas, Point


def kettle(canvas: Canvas) -> None:
    _table(canvas, top=92)
    canvas.box("wall", 33, 88, 67, 91.5)
    canvas.line("wood", (35, 48), (27, 46), (24, 54), (26, 70), (33, 78))
    # The body is a shell of metal, with a spout and a knob.
    canvas.shape("metal", (33, 88), (33, 62), (36, 44), (43, 37), (57, 37), (64, 44), (67, 88))
    canvas.shape("metal", (58, 38), (74, 26), (76, 31), (66, 56))
    canvas.oval("wood", 50, 35, 2, 2)
    canvas.shape("air", (34, 86), (34, 62), (37, 45), (43, 39), (57, 39), (63, 45), (66, 86))
    canvas.shape("air", (56, 41), (74.5, 27.5), (75.5, 29.5), (63, 54))
    # The element runs all through the ice, so that all of it warms alike.
    canvas.shape("ice", (34, 86), (34, 62), (35, 57), (64, 57), (66, 86))
    canvas.start_at(-40, 32, 56, 68, 88)
    canvas.studs("heater", within="ice", around=(50, 78), every=6)
    canvas.thermometer(50, 78)
    canvas.strand("drain", (0, 0), (100, 0))


def iced_drink(canvas: Canvas) -> None:
    _table(canvas, top=88)
    # The two drinks differ only in that the cubes of one are frozen. All the cubes are at 0 °C.
    for middle, cubes in ((29, "ice"), (71, "water")):
        canvas.shape("glass", *_tumbler(middle, half_width=15, top=22, bottom=87.5))
        canvas.shape("water", *_tumbler(middle, half_width=14, top=22, bottom=83))
        canvas.shape("air", *_tumbler(middle, half_width=14, top=22, bottom=29))
        for across, top in ((-11, 29), (-3, 28), (5, 30), (-8, 41), (1, 42), (-3, 53)):
            cube = (middle + across, top, middle + across + 5.5, top + 8)
            canvas.box(cubes, *cube)
            canvas.start_at(0, *cube)
        canvas.thermometer(middle, 72)


def _tumbler(middle: float, half_width: float, top: float, bottom: float) -> list[Point]:
    """The outline of a glass that has this half-width at the top, and narrows downwards."""
    rim = half_width - ((top - 22) / 20)
    foot = half_width - ((bottom - 22) / 20)
    return [
        (middle - rim, top),
        (middle + rim, top),
        (middle + foot, bottom),
        (middle - foot, bottom),
    ]


def _table(canvas: Canvas, top: float) -> None:
    canvas.box("wood", 6, top, 94, top + 3)
    for left in (12, 85):
        canvas.box("wood", left, top, left + 3, 100)


def foundry(canvas: Canvas) -> None:
    # A furnace on two legs has heaters in its walls and in its charge, which is already red-hot.
    for left in (22, 74):
        canvas.box("rock", left, 42, left + 4, 100)
    canvas.box("wall", 22, 12, 78, 44)
    canvas.box("heater", 24, 14, 76, 41)
    canvas.shape("air", (27, 12), (73, 12), (73, 31), (50, 38), (27, 31))
    canvas.shape("metal", (27, 25), (73, 25), (73, 31), (50, 38), (27, 31))
    for x in (38, 50, 62):
        canvas.box("heater", x - 1.5, 14, x + 1.5, 34 if x == 50 else 31)
    canvas.start_at(1200, 24, 14, 76, 41)
    canvas.thermometer(44, 30)
    # The tap is stopped with a plug of metal, which melts once the rest is well past melting.
    canvas.box("wall", 47.5, 37, 52.5, 50)
    canvas.box("air", 48.5, 37, 51.5, 50)
    canvas.box("metal", 48.5, 36, 51.5, 37.5)
    # The mould of a cog stands in a trough of water, under a funnel.
    canvas.box("water", 31, 74, 69, 98)
    canvas.line("wall", (31, 68), (31, 99), (69, 99), (69, 68))
    canvas.box("glass", 38, 62, 62, 98)
    canvas.shape("wall", (42, 54), (58, 54), (55, 67), (45, 67))
    canvas.shape("air", (43.5, 54), (56.5, 54), (52, 69), (48, 69))
    canvas.shape("air", *_cog(50, 81, radius=14))
    canvas.thermometer(50, 81)
    canvas.strand("drain", (0, 0), (100, 0))


def _cog(x: float, y: float, radius: float) -> list[Point]:
    """The outline of a cog of eight teeth, which is round on a canvas of the usual shape."""
    angles = np.linspace(0, 2 * np.pi, 160)
    radii = np.where(np.cos(8 * angles) > 0, radius, 0.78 * radius)
    xs = x + (radii * np.sin(angles) * 2 / 3)
    ys = y - (radii * np.cos(angles))
    return list(zip(xs, ys, strict=True))


def water_cycle(canvas: Canvas) -> None:
    # Heaters stand in for the sun, under a sea that is about to boil.
    canvas.box("water", 0, 74, 60, 100)
    canvas.strand("heater", (0, 99.5), (36, 99.5), cells=2)
    canvas.start_at(99, 0, 74, 60, 100)
    # The land rises to a tarn and a peak.
    shore = [(37, 100), (44, 80), (52, 71), (60, 69), (66, 59)]
    tarn = [(69, 58), (72, 64), (78, 64), (82, 54)]
    canvas.box("water", 69, 59, 82, 64)
    canvas.shape("rock", *shore, *tarn, (91, 38), (95, 44), (100, 40), (100, 100))
    canvas.shape("ice", (87, 45), (91, 37), (95, 43), (100, 39), (100, 46), (94, 49), (91, 45))
    # The wind takes the steam inland, where the sky is cold.
    canvas.strand("fan_right", (0, 0), (64, 0), cells=3)
    canvas.strand("cooler", (64, 0), (100, 0), (100, 15), cells=3)


def circuit(canvas: Canvas) -> None:
    _table(canvas, top=90)
    canvas.box("battery", 8, 72, 14, 89.5)
    canvas.strand("metal", (14, 89), (66, 89), (66, 30), (92, 30), (92, 40), cells=2)
    # The first branch lights a lamp.
    canvas.oval("glass", 25, 50, 8, 12)
    canvas.oval("air", 25, 50, 7.3, 11)
    canvas.box("wall", 22, 60, 28, 67)
    canvas.strand("metal", (25, 89), (25, 58), cells=2)
    filament = [(25, 58), (25, 54), (21, 54), (21, 50), (29, 50), (29, 46), (22, 46)]
    canvas.strand("coil", *filament, cells=2)
    # The second heats a beaker of water.
    canvas.box("water", 40, 62, 56, 79)
    canvas.line("glass", (40, 52), (40, 80), (56, 80), (56, 52))
    canvas.strand("metal", (48, 89), (48, 82), cells=2)
    canvas.strand("coil", (40, 81.5), (56, 81.5), cells=4)
    canvas.thermometer(48, 74)
    # The third lights a long fuse, to gunpowder under a heap of ash.
    zigzag = [(92, 41), (92, 46), (71, 46), (71, 54), (92, 54), (92, 62), (71, 62), (71, 70)]
    canvas.shape("ash", (72, 89.5), (81, 76), (90, 89.5))
    canvas.box("gunpowder", 78, 85, 84, 89.5)
    canvas.strand("fuse", *zigzag, (81, 70), (81, 85), cells=2)
    canvas.strand("drain", (0, 0), (100, 0))
