"""The canvas on which the built-in scenes are drawn, with materials for its colours."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from gridarium.core.errors import warn
from gridarium.sand.engine import Ids

Point = tuple[float, float]
"""An x and a y, in hundredths of the canvas's width and height."""

_THINNEST_LINE = 2  # cells
_LINES_IN_THE_SHORTER_SIDE = 70
_CLUMPS_OF_LEAVES = 9
_LOTS = 256


class Canvas:
    """A grid of material ids, all air at first.

    Positions and lengths are in hundredths of its width and height, so a scene fits any size.
    """

    def __init__(self, size: tuple[int, int], ids: Mapping[str, int], seed: int) -> None:
        """`ids` gives the number to draw each material with."""
        self.rng = np.random.default_rng(seed)
        self._ids = ids
        self._image = Image.new("L", size)
        self._draw = ImageDraw.Draw(self._image)
        self._temperatures: list[tuple[range, slice, float]] = []
        """The rows, the columns and the temperature of each box that has one."""
        self.thermometers: list[tuple[int, int]] = []

    def cells(self) -> Ids:
        return np.array(self._image)

    def temperatures(self) -> Iterator[NDArray[np.float64]] | None:
        """The rows of the cells' temperatures, with NaN for a material's own, if any were set."""
        return map(self._temperatures_in, range(self._image.height)) if self._temperatures else None

    def _temperatures_in(self, y: int) -> NDArray[np.float64]:
        row = np.full(self._image.width, np.nan)
        for rows, columns, temperature in self._temperatures:
            if y in rows:
                row[columns] = temperature
        cells = np.asarray(self._image.crop((0, y, self._image.width, y + 1)))[0]
        row[cells == self._id_of("wall")] = np.nan  # It could never cool.
        return row

    def start_at(
        self, temperature: float, left: float, top: float, right: float, bottom: float
    ) -> None:
        """Give all but the wall in a box this temperature."""
        first_x, first_y = self._cell_at(left, top)
        last_x, last_y = self._cell_at(right, bottom)
        rows = range(first_y, last_y + 1)
        self._temperatures.append((rows, slice(first_x, last_x + 1), temperature))

    def thermometer(self, x: float, y: float) -> None:
        self.thermometers.append(self._cell_at(x, y))

    def box(self, material: str, left: float, top: float, right: float, bottom: float) -> None:
        corners = [self._cell_at(left, top), self._cell_at(right, bottom)]
        self._draw.rectangle(corners, self._id_of(material))

    def oval(self, material: str, x: float, y: float, across: float, down: float) -> None:
        """Draw an oval about (x, y), with the radii `across` and `down`."""
        corners = [self._cell_at(x - across, y - down), self._cell_at(x + across, y + down)]
        self._draw.ellipse(corners, self._id_of(material))

    def shape(self, material: str, *corners: Point) -> None:
        cells = [self._cell_at(x, y) for x, y in corners]
        self._draw.polygon(cells, self._id_of(material))

    def line(self, material: str, *points: Point) -> None:
        cells = [self._cell_at(x, y) for x, y in points]
        thickness = max(_THINNEST_LINE, round(min(self._image.size) / _LINES_IN_THE_SHORTER_SIDE))
        self._draw.line(cells, self._id_of(material), thickness, joint="curve")

    def strand(self, material: str, *points: Point, cells: int = 1) -> None:
        """Draw a line of so many cells across, whatever the size, with square corners."""
        before, after = (cells - 1) // 2, cells // 2
        for start, end in pairwise(points):
            (left, right), (top, bottom) = map(
                sorted, zip(self._cell_at(*start), self._cell_at(*end), strict=True)
            )
            box = (left - before, top - before, right + after, bottom + after)
            self._draw.rectangle(box, self._id_of(material))

    def studs(self, material: str, within: str, around: Point, every: int) -> None:
        """Set single cells in another material, `every` so many cells, and far from one point."""
        first_x, first_y = ((each + (every // 2)) % every for each in self._cell_at(*around))
        cells = self.cells()
        lattice = cells[first_y::every, first_x::every]
        lattice[lattice == self._id_of(within)] = self._id_of(material)
        self._image.paste(Image.fromarray(cells))

    def tap(self, material: str, x: float, across: float) -> None:
        """Draw a source in the ceiling, with a first layer below it for it to copy."""
        left, _ = self._cell_at(x - across, 0)
        right, _ = self._cell_at(x + across, 0)
        self._draw.rectangle((left - 2, 0, right + 2, 3), self._id_of("wall"))
        self._draw.rectangle((left, 0, right, 3), self._id_of("source"))
        self._draw.rectangle((left, 4, right, 4), self._id_of(material))

    def spring(self, material: str, x: float, y: float) -> None:
        """Draw a source of two cells, wrapped in what it copies."""
        column, row = self._cell_at(x, y)
        self._draw.rectangle((column - 1, row - 1, column + 2, row + 1), self._id_of(material))
        self._draw.rectangle((column, row, column + 1, row), self._id_of("source"))

    def tree(self, x: float, ground: float, height: float) -> None:
        """Draw a trunk of wood, with clumps of leaves at random about its top."""
        top = ground - height
        half_trunk = height / 50
        self.box("wood", x - half_trunk, top, x + half_trunk, ground)
        for _ in range(_CLUMPS_OF_LEAVES):
            across = self.rng.uniform(-1, 1) * height * 0.14
            down = self.rng.uniform(-1, 1) * height * 0.2
            self.oval("plant", x + across, top + down, height * 0.1, height * 0.13)

    def scatter(self, shares: Mapping[str, float]) -> None:
        """Fill every cell with one of these materials, drawn by lot in these shares."""
        ids = np.array([self._id_of(name) for name in shares], np.uint8)
        lots = np.repeat(ids, [round(share * _LOTS) for share in shares.values()])
        width, height = self._image.size
        drawn = self.rng.integers(lots.size, size=(height, width), dtype=np.uint8)
        self._image.paste(Image.fromarray(lots[drawn]))

    def _id_of(self, material: str) -> int:
        if material not in self._ids:
            warn(f"your materials leave no id for {material}, so this scene has wall in its place")
            return self._ids["wall"]
        return self._ids[material]

    def _cell_at(self, x: float, y: float) -> tuple[int, int]:
        width, height = self._image.size
        return round(x * (width - 1) / 100), round(y * (height - 1) / 100)
