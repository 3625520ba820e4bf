"""The tiles of a Tiled map, and what each looks like."""

from bisect import bisect_right
from xml.etree.ElementTree import Element

import numpy as np
from PIL import Image

from gridarium.core import limits
from gridarium.core.files.images import read_image
from gridarium.wfc.model.model import Pixels, check_tile_pixels
from gridarium.wfc.model.tiled_map import TiledMap

# The top bits of a tile's id, in the order in which they apply.
_DIAGONAL, _HORIZONTAL, _VERTICAL = 1 << 29, 1 << 31, 1 << 30
_ID = (1 << 28) - 1


def count_in(element: Element, key: str, least: int = 1) -> int:
    count = int(element.get(key, 0))
    if count < least:
        raise ValueError(f"<{element.tag}> needs a {key} from {least} up")
    return count


def first_id(tileset: Element) -> int:
    return int(tileset.attrib["firstgid"])


def pictures_of(name: str, tiled: TiledMap, width: int, height: int) -> Pixels:
    check_tile_pixels(name, len(tiled.ids), height, width)
    sheets, pictures = _Sheets(tiled), []
    for stack in tiled.ids.tolist():
        cell = Image.new("RGBA", (width, height))
        for flagged, layer in zip(stack, tiled.layers, strict=True):
            if flagged & _ID and layer.get("visible") != "0":
                tile = sheets.tile(flagged & _ID)
                tile = tile.transpose(1, 0, 2) if flagged & _DIAGONAL else tile
                tile = tile[::-1] if flagged & _VERTICAL else tile
                tile = tile[:, ::-1] if flagged & _HORIZONTAL else tile
                # One that is larger than a cell stands on the cell's bottom left corner.
                tile = tile[-height:, :width].copy()
                tile[..., 3] = np.rint(tile[..., 3] * np.clip(float(layer.get("opacity", 1)), 0, 1))
                cell.alpha_composite(Image.fromarray(tile), (0, height - len(tile)))
        pictures.append(np.asarray(cell))
    return np.stack(pictures)


class _Sheets:
    """The tilesets' pictures, each read when a tile of it is first wanted."""

    def __init__(self, tiled: TiledMap) -> None:
        self._files, self._read = tiled.files, dict[Element, Pixels]()
        self._tilesets = sorted(tiled.tilesets, key=first_id)
        self._sheets = {tileset: tileset.find("image") for tileset in tiled.tilesets}
        self._loose = {
            (tileset, tile.get("id")): tile
            for tileset in tiled.tilesets
            for tile in tileset.iterfind("tile[image]")
        }

    def tile(self, wanted: int) -> Pixels:
        if place := bisect_right(self._tilesets, wanted, key=first_id):
            tileset = self._tilesets[place - 1]
            number, sheet = wanted - first_id(tileset), self._sheets[tileset]
            if sheet is not None:
                return _cut_out(self._pixels(sheet), tileset, number)
            if (tile := self._loose.get((tileset, str(number)))) is not None:
                x, y, wide, high = (count_in(tile, key, 0) for key in ("x", "y", "width", "height"))
                from_the_corner = self._pixels(tile.findall("image")[0])[y:, x:]
                return from_the_corner[: high or None, : wide or None]
        raise ValueError(f"no tileset has tile {wanted}")

    def _pixels(self, image: Element) -> Pixels:
        if image not in self._read:
            file = image.attrib["source"]
            pixels = read_image(self._files[file], file, limits.WFC_SAMPLE_PIXELS)
            if clear := image.get("trans"):
                pixels[(pixels[..., :3] == list(bytes.fromhex(clear.lstrip("#")))).all(axis=2)] = 0
            self._read[image] = pixels
        return self._read[image]


def _cut_out(sheet: Pixels, tileset: Element, number: int) -> Pixels:
    width, height = count_in(tileset, "tilewidth"), count_in(tileset, "tileheight")
    margin, spacing = count_in(tileset, "margin", 0), count_in(tileset, "spacing", 0)
    row, column = divmod(number, max(1, (sheet.shape[1] - margin + spacing) // (width + spacing)))
    x, y = margin + column * (width + spacing), margin + row * (height + spacing)
    tile = sheet[y : y + height, x : x + width]
    if tile.shape[:2] != (height, width):
        raise ValueError(f"tile {first_id(tileset) + number} is outside its tileset's picture")
    return tile
