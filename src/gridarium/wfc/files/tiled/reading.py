"""Reading a map of the Tiled editor as an example."""

import base64
import re
import zlib
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from gridarium.core import limits
from gridarium.core.errors import FileError, SettingError, quote, suggest
from gridarium.core.geometry.bounds import Indices
from gridarium.wfc.files.bundle import Bundle, beside
from gridarium.wfc.files.tiled.pictures import count_in, first_id, pictures_of
from gridarium.wfc.model.model import Tiles, check_tile_count, number_rows
from gridarium.wfc.model.tiled_map import TiledMap

_ZLIB_OR_GZIP = 32 + zlib.MAX_WBITS


def read_tmx(bundle: Bundle, root: Element, layer: str | None) -> tuple[Indices, Tiles]:
    """The map as numbers of tiles, and those tiles."""
    name = quote(bundle.main)
    if (shape := root.get("orientation", "orthogonal")) != "orthogonal":
        raise FileError(f"{name} is {quote(shape)}; only orthogonal maps can be read")
    layers = list(_layers_in(root))
    if layer is not None:
        names = [one.get("name", "") for one in layers]
        if layer not in names:
            raise SettingError(f"{name} has no tile layer {quote(layer)}; {suggest(layer, names)}")
        layers = [layers[names.index(layer)]]
        layers[0].set("visible", "1")
    if not layers:
        raise FileError(f"{name} has no tile layer")
    try:
        stacks = _stack(name, root, layers)
        firsts, numbers = number_rows(stacks.reshape(-1, len(layers)))
        check_tile_count(len(firsts), name)
        tilesets = gather_tilesets(bundle, root)
        ids = stacks.reshape(-1, len(layers))[firsts]
        for one in layers:
            one[:] = one.findall("properties")
        tiled = TiledMap(layers, ids, tilesets, bundle.files)
        pictures = pictures_of(
            bundle.main, tiled, count_in(root, "tilewidth"), count_in(root, "tileheight")
        )
    except (ValueError, OverflowError, zlib.error) as error:
        raise FileError(f"{name} is not a usable Tiled map: {error}") from None
    return numbers.reshape(stacks.shape[:2]), Tiles.numbered(_names(tiled), pictures, tiled)


def _names(tiled: TiledMap) -> list[str]:
    """The tiles' classes, which is where we save names, if each has its own; or else their ids."""
    classes = {
        # Tiled 1.9 alone calls it "class".
        str(first_id(tileset) + int(number)): tile.get("type") or tile.get("class", "")
        for tileset in tiled.tilesets
        for tile in tileset.iterfind("tile")
        if re.fullmatch("[0-9]{1,9}", number := tile.get("id", ""))
    }
    stacks = ["+".join(map(str, stack)) for stack in tiled.ids.tolist()]
    named = [classes.get(stack, "").strip("? ") for stack in stacks]
    names = [name if re.search(" [0-7]$", name) else f"{name} 0" for name in named]
    is_usable = all(named) and len(set(names)) == len(names)
    return names if is_usable else [f"{stack} 0" for stack in stacks]


def _layers_in(group: Element) -> Iterator[Element]:
    """Groups are not kept, so a hidden one hides its layers instead."""
    hidden = {
        layer for one in group.iterfind(".//group[@visible='0']") for layer in one.iter("layer")
    }
    for layer in group.iter("layer"):
        if layer in hidden:
            layer.set("visible", "0")
        yield layer


def _stack(name: str, root: Element, layers: list[Element]) -> NDArray[np.uint32]:
    """Indexed [y, x, layer]. An infinite map comes in chunks, and is cut down to what is drawn."""
    is_infinite, pieces = root.get("infinite") == "1", []
    for index, layer in enumerate(layers):
        for data in layer.iterfind("data"):
            for part in data.findall("chunk") if is_infinite else [data]:
                sized = part if is_infinite else root
                x, y = int(part.get("x", 0)), int(part.get("y", 0))
                pieces.append(
                    (index, data, part, x, y, count_in(sized, "width"), count_in(sized, "height"))
                )
    if not pieces:
        raise ValueError("its layers are empty")
    left, top = min(piece[3] for piece in pieces), min(piece[4] for piece in pieces)
    width = max(x + wide for *_, x, _, wide, _ in pieces) - left
    height = max(y + high for *_, y, _, high in pieces) - top
    limits.check_grid(name, width, height, min(limits.WFC_CELLS, limits.GRID_CELLS // len(layers)))

    stacks = np.zeros((height, width, len(layers)), np.uint32)
    for index, data, part, x, y, wide, high in pieces:
        ids = _decode(data, part, wide * high).reshape(high, wide)
        stacks[y - top : y - top + high, x - left : x - left + wide, index] = ids
    ys, xs = np.nonzero(stacks.any(axis=2))
    if not ys.size:
        raise ValueError("its layers are empty")
    return stacks[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1] if is_infinite else stacks


def _decode(data: Element, part: Element, count: int) -> NDArray[np.uint32]:
    encoding, compression, text = data.get("encoding"), data.get("compression"), part.text or ""
    if encoding == "base64" and compression in (None, "", "zlib", "gzip"):
        content = base64.b64decode(text)
        if compression:
            content = zlib.decompressobj(_ZLIB_OR_GZIP).decompress(content, 4 * count + 4)
        ids = np.frombuffer(content, "<u4")
    elif encoding == "csv":
        ids = np.array([int(one) for one in text.replace(",", " ").split()], np.uint32)
    elif encoding is None:
        ids = np.array([int(tile.get("gid", 0)) for tile in part.iterfind("tile")], np.uint32)
    else:
        raise ValueError(f"{quote(compression or encoding)} cannot be read; save its layers as CSV")
    if ids.size != count:
        raise ValueError(f"a layer has {ids.size:,} tiles where {count:,} are expected")
    return ids


def gather_tilesets(bundle: Bundle, root: Element) -> list[Element]:
    """Each complete in itself, with its files read."""
    return [_complete(bundle, one) for one in root.iterfind("tileset")]


def _complete(bundle: Bundle, tileset: Element) -> Element:
    home, first = bundle.main, count_in(tileset, "firstgid")
    if source := tileset.get("source"):
        if source.lower().endswith((".tsj", ".json")):
            raise ValueError(f"its tileset {quote(source)} is JSON; save that as .tsx")
        home = beside(bundle.main, source)
        tileset = bundle.xml(home)
    tileset.attrib = {"firstgid": str(first), **tileset.attrib}
    for image in tileset.iter("image"):
        image.set("source", beside(home, image.get("source", "")))
        bundle.read(image.attrib["source"])
    return tileset
