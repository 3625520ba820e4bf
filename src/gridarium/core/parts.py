"""The small records with which a world describes itself to the front ends."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Color = tuple[int, int, int]
"""Red, green and blue, each from 0 to 255."""

# These colours are for the lines of charts. They show well on light and on dark.
BLUE = "#3b8fe0"
ORANGE = "#f08c28"
GREEN = "#3fae5a"
RED = "#f04848"
GRAY = "#8792a3"


@dataclass(frozen=True)
class Preset:
    """A named set-up. Settings that the user gives win over these."""

    description: str
    settings: Mapping[str, Any] = field(default_factory=dict)
    steps: int = 1000
    """The number of steps that it runs for when the user does not say."""
    rate: float | None = None
    """The steps in a second when it is watched, or None for the world's usual rate."""
    paused: bool = False
    """Whether the playground waits for the user to start it."""
    question: str = ""
    """What to predict, if it is a lesson. The playground then shows this, and holds back the
    description, as the answer, until `steps` have run or the user asks for it."""


@dataclass(frozen=True)
class Format:
    """A kind of file. `write(world, path)` saves one."""

    description: str
    write: Callable[[Any, Path], None]
    readable: bool = False
    """Whether the world can also start from such a file."""


@dataclass(frozen=True)
class Tool:
    """A brush for `World.paint`."""

    label: str
    color: Color
    about: str = ""
    repeats: bool = False
    """Whether the playground goes on using it while the button is held."""
    icon: str = ""
    """A picture as a data URL, which the playground shows in place of the colour and label."""
    group: str = ""
    """The heading under which the playground lists it. Those with none come first."""


@dataclass(frozen=True)
class Action:
    """A method that `World.act` may call. Its arguments and its answer are plain values."""

    label: str = ""
    """The words on its button in the playground. With no label it has no button."""
    edits: bool = True
    """Whether it changes the world, or only answers a question."""


USUALLY_CHARTED = 1200
MOST_CHARTED = 5000


@dataclass(frozen=True)
class Chart:
    """One pair of axes, with a line for each stat in `series`, in its colour, against `x`."""

    title: str
    series: Mapping[str, str]
    x: str = "step"
    recent: int = USUALLY_CHARTED
    """How many of the latest samples it shows in the playground, up to `MOST_CHARTED`."""


Point = tuple[float, float]


@dataclass(frozen=True)
class Projection:
    """Where the cells lie in the picture of a world that is not drawn as a plain grid of squares.

    Its lengths are in the picture's true pixels. A view of such a world is measured from the
    picture's top left corner, and in *units* where that of any other world is in cells.
    """

    unit: int
    size: tuple[int, int]
    """The picture's width and height."""
    outline: tuple[Point, ...]
    """The corners of a cell, measured from its *anchor*."""
    origin: Point
    """The anchor of cell (0, 0), before any shift."""
    across: Point
    """The step from a cell's anchor to that of the cell with the next x."""
    down: Point
    """The step to that of the cell with the next y."""
    shift: Point = (0, 0)
    """How far every second line of cells is moved: rows if this is across, and columns if down."""
    first_shifted: int = 1
    """The first line that is moved, which is 0 or 1."""


@dataclass(frozen=True)
class Display:
    """How a world likes to be shown."""

    about: str = ""
    """What the viewer is looking at, in a few sentences."""
    readout: tuple[str, ...] = ("step",)
    """The keys of `summary()` to keep in sight."""
    clock: str = "step"
    """The key of `summary()` that tells the time."""
    charts: tuple[Chart, ...] = ()
    """The charts of its stats. If there are none, each stat gets a chart of its own."""
    rate: float = 30
    """The steps in a second when it is watched."""
    detail: int = 1
    """The pixels per cell past which its picture is only enlarged, and gains no detail."""
    least_detail: int = 1
    """The pixels per cell below which its picture has no more detail than at 1."""
    tool: str | None = None
    """The tool that is in hand at first. With none, a click pauses."""
    brush: int = 0
    """The brush's radius at first."""
    unused: tuple[str, ...] = ()
    """Settings that do not apply to this set-up, and so get no control."""
    inset: str = ""
    """A small picture of what it started from, as a data URL."""
    cell_pixels: tuple[int, int] | None = None
    """A cell's true size in pixels, which a scale multiplies, if its picture is its product."""
    projection: Projection | None = None
    """Where its cells lie in its picture, unless they are squares in rows and columns."""
