"""Writing an output as a map for the Tiled editor."""

import copy
import itertools
import math
import os
import posixpath
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from numpy.typing import NDArray

from gridarium.core.files.images import png_bytes
from gridarium.core.files.names import reporting
from gridarium.core.files.writing import atomic_write
from gridarium.wfc.model.model import Tiles
from gridarium.wfc.model.tiled_map import TiledMap


def write_tmx(cells: NDArray[np.int32], tiles: Tiles, path: Path) -> None:
    """`cells` are numbers of tiles, or -1 for an empty one. The pictures go beside the file."""
    tiled = tiles.tiled or _with_a_sheet(tiles)
    size = {"width": str(cells.shape[1]), "height": str(cells.shape[0])}
    root = Element("map", version="1.10", orientation="orthogonal", renderorder="right-down")
    root.attrib |= size | _tile_size(tiles)
    root.extend(copy.deepcopy(tiled.tilesets))

    renamed: dict[str, str] = {}
    for image in root.iter("image"):
        file = image.attrib["source"]
        if file not in renamed:
            renamed[file] = _save_beside(path, posixpath.splitext(file)[1], tiled.files[file])
        image.set("source", renamed[file])

    for index, layer in enumerate(copy.deepcopy(tiled.layers)):
        layer.attrib |= size | {"id": str(index + 1)}
        root.append(layer)
        texts = np.append(tiled.ids[:, index], 0).astype(str).astype(object)
        rows = ",\n".join(",".join(texts[row]) for row in cells)
        SubElement(layer, "data", encoding="csv").text = f"\n{rows}\n"
    ElementTree.indent(root, " ")
    with atomic_write(path) as stream:
        ElementTree.ElementTree(root).write(stream, "UTF-8", xml_declaration=True)


def _save_beside(path: Path, suffix: str, content: bytes) -> str:
    """Returns the name. The user did not ask for this file, so it never replaces another."""
    for number in itertools.count(1):
        sheet = path.with_name(f"{path.stem}-tiles{f'-{number}' if number > 1 else ''}{suffix}")
        if not os.path.lexists(sheet):
            with atomic_write(sheet) as stream:
                stream.write(content)
        with reporting("read", sheet):
            if sheet.is_file() and sheet.read_bytes() == content:
                break
    return sheet.name


def _tile_size(tiles: Tiles) -> dict[str, str]:
    return {"tilewidth": str(tiles.pictures.shape[2]), "tileheight": str(tiles.pictures.shape[1])}


def _with_a_sheet(tiles: Tiles) -> TiledMap:
    count, height, width, _ = tiles.pictures.shape
    columns = math.ceil(math.sqrt(count))
    padded = np.pad(tiles.pictures, ((0, -count % columns), (0, 0), (0, 0), (0, 0)))
    sheet = (
        padded.reshape(-1, columns, height, width, 4).swapaxes(1, 2).reshape(-1, columns * width, 4)
    )
    tileset = Element("tileset", firstgid="1", name="tiles")
    tileset.attrib |= _tile_size(tiles) | {"tilecount": str(len(padded)), "columns": str(columns)}
    SubElement(
        tileset, "image", source="sheet.png", width=str(sheet.shape[1]), height=str(len(sheet))
    )
    for number, name in enumerate(tiles.names):
        SubElement(tileset, "tile", id=str(number), type=name)
    ids = np.arange(1, count + 1, dtype=np.uint32)[:, None]
    return TiledMap(
        [Element("layer", name="Tiles")], ids, [tileset], {"sheet.png": png_bytes(sheet)}
    )
