"""The scenes that show what heat does."""

from gridarium.sand.scenes.canvas import Canvas


def kettle(canvas: Canvas) -> None:
    canvas.box("snow", 36, 72, 64, 86)


def iced_drink(canvas: Canvas) -> None:
    canvas.box("snow", 36, 72, 64, 86)


def foundry(canvas: Canvas) -> None:
    canvas.box("snow", 36, 72, 64, 86)


def water_cycle(canvas: Canvas) -> None:
    canvas.box("snow", 36, 72, 64, 86)


def circuit(canvas: Canvas) -> None:
    canvas.box("snow", 36, 72, 64, 86)
