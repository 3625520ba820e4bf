"""The picture: each cell's tile, or a blend of those that it might yet be, by their weights."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridarium.core.geometry.bounds import Indices
from gridarium.core.geometry.view import View
from gridarium.core.native.bits import Words, set_bits
from gridarium.core.native.kernel import kernel
from gridarium.core.pictures.drawing import OUTSIDE, Picture
from gridarium.wfc.model.model import Pixels
from gridarium.wfc.solver.solver import Solver


class _Axis(NamedTuple):
    """For each pixel along it."""

    cell: Indices
    """Which of the cells in sight, or -1 outside the grid."""
    within: Indices
    """Which pixel of that cell's picture."""


def render(solver: Solver, size: tuple[int, int], view: View) -> Picture:
    """Transparent parts are drawn over black."""
    rgba = solver.model.tiles.pictures.astype(np.float32)
    pictures = _shrunk(rgba[..., :3] * rgba[..., 3:] / np.float32(255), view.scale)
    xs, across = _axis(view.x, view.width, view.scale, size[0], pictures.shape[2])
    ys, down = _axis(view.y, view.height, view.scale, size[1], pictures.shape[1])
    return _draw(solver, pictures, ys, xs, down, across)


def render_exactly(solver: Solver, size: tuple[int, int], zoom: int) -> Pixels:
    """Every pixel of every tile, `zoom` times over, with transparency if the tiles have any."""
    pictures = solver.model.tiles.pictures
    channels = 3 if (pictures[..., 3] == 255).all() else 4
    across, down = (
        _Axis(*np.divmod(np.arange(cells * side * zoom) // zoom, side))
        for cells, side in zip(size, pictures.shape[2:0:-1], strict=True)
    )
    ys, xs = np.arange(size[1]), np.arange(size[0])
    return _draw(solver, pictures[..., :channels].astype(np.float32), ys, xs, down, across)


def _shrunk(pictures: NDArray[np.float32], scale: float) -> NDArray[np.float32]:
    """With no more pixels than will show, each the mean of those that it stands for."""
    for axis in (1, 2):
        side = pictures.shape[axis]
        if (pixels := math.ceil(min(scale, side))) < side:
            edges = np.arange(pixels + 1) * side // pixels
            shape = (-1, *[1] * (3 - axis))
            pictures = np.add.reduceat(pictures, edges[:-1], axis) / np.diff(edges).reshape(shape)
    return np.ascontiguousarray(pictures, np.float32)


def _axis(start: float, pixels: int, scale: float, cells: int, side: int) -> tuple[Indices, _Axis]:
    places = (start + np.arange(pixels) / scale + 1e-6).clip(-1, cells)
    shown, numbers = np.unique(places.clip(0, cells - 1).astype(np.int64), return_inverse=True)
    numbers[(places < 0) | (places >= cells)] = -1
    return shown, _Axis(numbers, (places % 1 * side).astype(np.int64).clip(max=side - 1))


def _draw(
    solver: Solver,
    pictures: NDArray[np.float32],
    ys: Indices,
    xs: Indices,
    down: _Axis,
    across: _Axis,
) -> Pixels:
    model = solver.model
    cells, rows, columns = np.broadcast_arrays(*solver.layout.owners(ys[:, None], xs))
    chosen = solver.chosen[cells]
    looks = model.patterns[chosen, rows, columns].astype(np.int64)

    # Most undecided cells are like the one before, and share its blend.
    is_open = chosen < 0
    options, places = solver.options[cells[is_open]], (rows * model.n + columns)[is_open]
    is_new = np.ones(len(options), bool)
    is_new[1:] = (options[1:] != options[:-1]).any(axis=1) | (places[1:] != places[:-1])
    looks[is_open] = len(pictures) + is_new.cumsum() - 1
    blends = np.zeros((is_new.sum(), pictures[0].size), np.float32)
    if blends.size:
        tiles, flat = model.patterns.reshape(-1, model.n**2), pictures.reshape(len(pictures), -1)
        _blend(options[is_new], places[is_new], tiles, solver.tables.weights, flat, blends)

    every_look = np.concatenate((pictures, blends.reshape(-1, *pictures.shape[1:])))
    picture = np.empty((down.cell.size, across.cell.size, pictures.shape[3]), np.uint8)
    _paste(every_look.round().astype(np.uint8), looks, down, across, picture)
    return picture


@kernel
def _blend(
    options: Words,
    places: Indices,
    tiles: NDArray[np.int32],
    weights: NDArray[np.float64],
    pictures: NDArray[np.float32],
    blends: NDArray[np.float32],
) -> None:
    for cell in range(len(options)):
        total = 0.0
        for word in range(options.shape[1]):
            for bit in set_bits(options[cell, word]):
                option = 64 * word + bit
                total += weights[option]
                share, tile = np.float32(weights[option] / total), tiles[option, places[cell]]
                for i in range(pictures.shape[1]):
                    blends[cell, i] += share * (pictures[tile, i] - blends[cell, i])


@kernel
def _paste(pictures: Pixels, looks: Indices, down: _Axis, across: _Axis, picture: Pixels) -> None:
    for y in range(picture.shape[0]):
        for x in range(picture.shape[1]):
            if down.cell[y] < 0 or across.cell[x] < 0:
                picture[y, x, 0], picture[y, x, 1], picture[y, x, 2] = OUTSIDE
                continue
            look = looks[down.cell[y], across.cell[x]]
            for channel in range(picture.shape[2]):
                picture[y, x, channel] = pictures[look, down.within[y], across.within[x], channel]
