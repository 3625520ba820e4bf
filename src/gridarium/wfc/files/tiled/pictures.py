"""Drawing the tiles of a Tiled map: each is cut from its tileset, flipped, and laid on the last."""

from bisect import bisect_right
from xml.etree.ElementTree import Element

import numpy as np
from PIL import Image

from gridarium.wfc.files.bundle import Bundle
from gridarium.wfc.files.tiled.attributes import first_id, tile_size_of, whole_number
from gridarium.wfc.model.tiled_map import TiledMap
from gridarium.wfc.model.tiles import Pixels, check_tile_pixels

# The top four bits of an id are flags. The lowest of them is only for hexagonal maps.
_FLIPPED_HORIZONTALLY = 1 << 31
_FLIPPED_VERTICALLY = 1 << 30
_FLIPPED_DIAGONALLY = 1 << 29
_WITHOUT_FLAGS = (1 << 28) - 1


class _Art:
    """The pictures in a map's tilesets. Each file is decoded when a tile of it is first wanted.

    A tileset is either one *sheet* of tiles in rows, or a *collection* with an image for each tile.
    """

    def __init__(self, bundle: Bundle, tilesets: list[Element]) -> None:
        self._bundle = bundle
        self._tilesets = sorted(tilesets, key=first_id)
        self._sheets = {tileset: tileset.find("image") for tileset in tilesets}
        self._collections = {tileset: _tiles_with_images(tileset) for tileset in tilesets}
        self._decoded: dict[Element, Pixels] = {}

    def tile(self, tile_id: int) -> Pixels:
        """The picture of the tile with this id, which must have no flags."""
        tilesets_begun = bisect_right(self._tilesets, tile_id, key=first_id)
        if tilesets_begun > 0:
            tileset = self._tilesets[tilesets_begun - 1]
            number = tile_id - first_id(tileset)
            sheet = self._sheets[tileset]
            if sheet is not None:
                return _cut_from_sheet(self._pixels_of(sheet), tileset, number)
            tile = self._collections[tileset].get(str(number))
            if tile is not None:
                return _cut_from_own_image(self._pixels_of(tile.findall("image")[0]), tile)
        raise ValueError(f"no tileset has tile {tile_id}")

    def _pixels_of(self, image: Element) -> Pixels:
        if image not in self._decoded:
            pixels = self._bundle.picture(image.attrib["source"])
            if see_through := image.get("trans"):  # A colour such as "ff00ff".
                rgb = list(bytes.fromhex(see_through.lstrip("#")))
                pixels[(pixels[..., :3] == rgb).all(axis=2)] = 0
            self._decoded[image] = pixels
        return self._decoded[image]


def draw_tiles(bundle: Bundle, tiled: TiledMap, cell_size: tuple[int, int]) -> Pixels:
    """The picture of each stack of ids in `tiled`, indexed [tile, y, x, channel]."""
    width, height = cell_size
    check_tile_pixels(bundle.main, len(tiled.ids) * width * height, bundle.allowance)
    art = _Art(bundle, tiled.tilesets)

    pictures = []
    for stack in tiled.ids.tolist():
        cell = Image.new("RGBA", cell_size)
        for flagged_id, layer in zip(stack, tiled.layers, strict=True):
            tile_id = flagged_id & _WITHOUT_FLAGS
            if tile_id != 0 and layer.get("visible") != "0":
                tile = _flipped(art.tile(tile_id), flagged_id)
                _lay_on(cell, tile, opacity=float(layer.get("opacity", 1)))
        pictures.append(np.asarray(cell))
    return np.stack(pictures)


def _flipped(tile: Pixels, flagged_id: int) -> Pixels:
    """A tile as the flags of its id show it. Tiled flips along the diagonal first."""
    if flagged_id & _FLIPPED_DIAGONALLY:
        tile = tile.swapaxes(0, 1)
    if flagged_id & _FLIPPED_VERTICALLY:
        tile = np.flipud(tile)
    if flagged_id & _FLIPPED_HORIZONTALLY:
        tile = np.fliplr(tile)
    return tile


def _lay_on(cell: Image.Image, tile: Pixels, opacity: float) -> None:
    """Draw a tile over a cell. It stands on the bottom left corner, and is cut off at the edges."""
    visible = tile[-cell.height :, : cell.width].copy()
    alphas = visible[..., 3]
    alphas[:] = np.rint(alphas * np.clip(opacity, 0, 1))
    top = cell.height - len(visible)
    cell.alpha_composite(Image.fromarray(visible), (0, top))


def _tiles_with_images(tileset: Element) -> dict[str | None, Element]:
    """The <tile> elements of a collection, by their number within it."""
    return {tile.get("id"): tile for tile in tileset.iterfind("tile[image]")}


def _cut_from_sheet(sheet: Pixels, tileset: Element, number: int) -> Pixels:
    width, height = tile_size_of(tileset)
    margin = whole_number(tileset, "margin", least=0)
    spacing = whole_number(tileset, "spacing", least=0)
    sheet_width = sheet.shape[1]
    columns = max(1, (sheet_width - margin + spacing) // (width + spacing))

    row, column = divmod(number, columns)
    x = margin + (column * (width + spacing))
    y = margin + (row * (height + spacing))
    tile = sheet[y : y + height, x : x + width]
    if tile.shape[:2] != (height, width):
        raise ValueError(f"tile {first_id(tileset) + number} is outside its tileset's picture")
    return tile


def _cut_from_own_image(image: Pixels, tile: Element) -> Pixels:
    """The part of its image that a tile of a collection shows, which by default is all of it."""
    image_height, image_width, _ = image.shape
    x = whole_number(tile, "x", least=0)
    y = whole_number(tile, "y", least=0)
    width = whole_number(tile, "width", least=0) or image_width
    height = whole_number(tile, "height", least=0) or image_height
    return image[y : y + height, x : x + width]
