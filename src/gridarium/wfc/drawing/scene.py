"""The picture of an output that has a `Scene`.

Each pixel of a view shows one true pixel, and only the cells in sight are drawn. From so far away
that those are nearly as many as the pixels, each pixel takes the mean colour of its cell instead.
"""

import math
from functools import lru_cache

import numpy as np

from gridarium.core.geometry.bounds import Bounds, Indices
from gridarium.core.geometry.projection import (
    Places,
    anchors_of,
    area_of,
    cells_near,
    rough_cells_at,
)
from gridarium.core.geometry.view import View, pixel_places
from gridarium.core.pictures.drawing import Picture, paint_outside
from gridarium.wfc.drawing.looks import Pictures, certain_tiles, looks_of, shrunk
from gridarium.wfc.drawing.sprites import Atlas, Canvas, Colors, lay_picture, lay_sprites, unpacked
from gridarium.wfc.model.chequerboard import DARK_GREY, LIGHT_GREY, dark_squares_in
from gridarium.wfc.model.scene import NO_SPRITE, ImageLayer, Scene, TileLayer
from gridarium.wfc.model.tiles import OPAQUE, OPEN, Pixels, Tiles
from gridarium.wfc.solver.solver import Solver

_LEAST_SCALE_FOR_SPRITES = 4
_WIDEST_BLEND = 32  # Blending is slow, and a blend has little detail to lose.


def over_black(solver: Solver, view: View) -> Picture:
    backdrop = np.full((view.height, view.width), _grey(0))
    return _Painter(solver, view, backdrop).opaque_picture()


def over_chequerboard(solver: Solver, view: View) -> Picture:
    backdrop = np.where(dark_squares_in(view, 1)[..., 0], _grey(DARK_GREY), _grey(LIGHT_GREY))
    return _Painter(solver, view, backdrop).opaque_picture()


def exactly(solver: Solver, zoom: int) -> Pixels:
    scene = solver.model.tiles.scene
    assert scene is not None
    projection = scene.shape.projection(*solver.layout.output_size)
    view = View.of(area_of(projection), zoom * projection.unit)
    return _Painter(solver, view, np.zeros((view.height, view.width), np.uint32)).picture()


def _grey(level: int) -> np.uint32:
    return np.uint32(int.from_bytes(bytes((level, level, level, OPAQUE)), "little"))


class _Painter:
    """It draws one view over a backdrop."""

    def __init__(self, solver: Solver, view: View, backdrop: Colors) -> None:
        assert solver.model.tiles.scene is not None
        self._solver = solver
        self._view = view
        self._scene = solver.model.tiles.scene
        self._projection = self._scene.shape.projection(*solver.layout.output_size)
        self._tile_layers = [layer for layer in self._scene.layers if isinstance(layer, TileLayer)]
        width, height = self._projection.size
        xs = self._true_pixels(view.x, view.width, width)
        ys = self._true_pixels(view.y, view.height, height)
        self._canvas = Canvas(backdrop, xs, ys)

    def _true_pixels(self, start: float, count: int, end: int) -> Indices:
        """The true pixel under each of a line of the view's, or -1 or `end` beyond the picture."""
        places = pixel_places(start, count, self._view.scale) * self._projection.unit
        return np.asarray(np.floor(places.clip(-1, end)), np.int64)

    def opaque_picture(self) -> Picture:
        pixels = self.picture()
        picture = np.stack([pixels[..., channel] for channel in range(3)], axis=2)
        _, xs, ys = self._canvas
        paint_outside(picture, xs, ys, self._projection.size)
        return picture

    def picture(self) -> Pixels:
        if self._view.scale < min(_LEAST_SCALE_FOR_SPRITES, self._projection.unit):
            self._draw_from_afar()
        else:
            self._draw_from_near()
        return unpacked(self._canvas.colors)

    def _draw_from_near(self) -> None:
        true_pixels_per_pixel = max(1, self._projection.unit / self._view.scale)
        atlas = _atlas_of(self._scene, blur=2 ** round(math.log2(true_pixels_per_pixel)))
        xs, ys = self._cells_in_sight(atlas)
        tiles = certain_tiles(self._solver, ys, xs)
        is_open = tiles == OPEN

        for layer in self._scene.layers:
            if isinstance(layer, ImageLayer):
                self._draw_image(layer)
                continue
            if layer is self._tile_layers[0] and is_open.any():
                self._draw_blends(layer, xs[is_open], ys[is_open])
            sprites = np.where(is_open, NO_SPRITE, layer.sprite_of_tile[tiles])
            has_one = sprites != NO_SPRITE
            anchors = self._anchors(layer, xs[has_one], ys[has_one])
            lay_sprites(self._canvas, atlas, sprites[has_one], *anchors)

    def _cells_in_sight(self, atlas: Atlas) -> tuple[Indices, Indices]:
        """The x and y of each cell whose sprites may show, in the order of drawing."""
        corners = np.concatenate((atlas.boxes[:, :2], atlas.boxes[:, :2] + atlas.boxes[:, 2:]))
        sprite_reach = np.abs(corners).max(initial=0) + self._projection.unit
        near = cells_near(
            self._projection, self._view, sprite_reach + max(self._scene.shape.margins)
        )
        left, top, width, height = near.overlap(Bounds(0, 0, *self._solver.layout.output_size))
        ys, xs = np.mgrid[top : top + height, left : left + width].reshape(2, -1)

        lefts, tops = anchors_of(self._projection, xs, ys)
        across, down = self._scene.direction
        order = np.lexsort((across * lefts, down * tops))  # It sorts by the last key first.
        return xs[order], ys[order]

    def _anchors(self, layer: TileLayer, xs: Indices, ys: Indices) -> tuple[Indices, Indices]:
        """The true pixels on which a layer anchors some cells."""
        lefts, tops = anchors_of(self._projection, xs, ys)
        across, down = layer.offset
        return _nearest(np.floor(lefts) + across), _nearest(tops + down)

    def _draw_blends(self, layer: TileLayer, xs: Indices, ys: Indices) -> None:
        box = self._scene.portrait_box
        zoom = min(self._view.scale, _WIDEST_BLEND) / self._projection.unit
        portraits = _portraits(self._solver.model.tiles, box.width * zoom, box.height * zoom)
        looks, look_of_cell = looks_of(self._solver, portraits, ys, xs)
        atlas = Atlas.of_one_size(_unweighted(looks), box)
        lay_sprites(self._canvas, atlas, look_of_cell, *self._anchors(layer, xs, ys))

    def _draw_image(self, layer: ImageLayer) -> None:
        height, width, _ = layer.pixels.shape
        left, top = _nearest(np.add(layer.offset, self._scene.shape.margins[:2]))
        repeats_across, repeats_down = layer.repeats
        xs = self._canvas.xs - left
        ys = self._canvas.ys - top
        pixels = layer.pixels.take(ys % height, axis=0).take(xs % width, axis=1)
        if not repeats_across:
            pixels[:, (xs < 0) | (xs >= width)] = 0
        if not repeats_down:
            pixels[(ys < 0) | (ys >= height)] = 0
        lay_picture(self._canvas, pixels)

    def _draw_from_afar(self) -> None:
        for layer in self._scene.layers:
            if isinstance(layer, ImageLayer):
                self._draw_image(layer)
            elif layer is self._tile_layers[0]:
                self._draw_mean_colors()

    def _draw_mean_colors(self) -> None:
        width, height = self._solver.layout.output_size
        xs, ys = rough_cells_at(self._projection, self._canvas.xs, self._canvas.ys[:, None])
        is_within = (xs >= 0) & (xs < width) & (ys >= 0) & (ys < height)
        means = _mean_colors(self._solver.model.tiles)
        looks, look_of_pixel = looks_of(self._solver, means, ys[is_within], xs[is_within])
        pixels = np.zeros((*xs.shape, 4), np.uint8)
        pixels[is_within] = _unweighted(looks)[look_of_pixel, 0, 0]
        lay_picture(self._canvas, pixels)


def _nearest(places: Places) -> Indices:
    return np.floor(places + 0.5).astype(np.int64)


@lru_cache(4)
def _atlas_of(scene: Scene, blur: int) -> Atlas:
    return Atlas.of_sprites(scene.sprites, blur)


@lru_cache(4)
def _portraits(tiles: Tiles, width: float, height: float) -> Pictures:
    """The tiles' pictures, no larger than this. Colours are weighted by alpha, to be blended."""
    weighted = tiles.pictures.astype(np.float32)
    weighted[..., :3] *= weighted[..., 3:] / OPAQUE
    return shrunk(weighted, width, height)


@lru_cache(4)
def _mean_colors(tiles: Tiles) -> Pictures:
    """The weighted mean colour of each tile, as if it were spread evenly over its cell."""
    assert tiles.scene is not None
    projection = tiles.scene.shape.projection(1, 1)
    cell_area = abs(np.linalg.det((projection.across, projection.down)))
    _, _, box_width, box_height = tiles.scene.portrait_box
    means = _portraits(tiles, 1, 1) * (box_width * box_height / cell_area)
    return np.asarray(means * OPAQUE / np.maximum(means[..., 3:], OPAQUE), np.float32)


def _unweighted(looks: Pixels) -> Pixels:
    """Plain colours, from those that are weighted by their alpha."""
    plain = looks.copy()
    colors = looks[..., :3].astype(np.uint16) * OPAQUE
    plain[..., :3] = np.minimum(colors // np.maximum(looks[..., 3:], 1), OPAQUE)
    return plain
