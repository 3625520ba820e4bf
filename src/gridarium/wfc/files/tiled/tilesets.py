"""Collecting a Tiled map's tilesets, which may be written in the map or in `.tsx` files."""

from xml.etree.ElementTree import Element

from gridarium.core.errors import quote
from gridarium.wfc.files.bundle import Bundle, beside
from gridarium.wfc.files.tiled.attributes import whole_number


def gather_tilesets(bundle: Bundle, root: Element) -> list[Element]:
    """The map's tilesets, each written out in full. Their pictures are brought into the bundle."""
    return [_written_out(bundle, tileset) for tileset in root.iterfind("tileset")]


def _written_out(bundle: Bundle, tileset: Element) -> Element:
    """A tileset as it would be embedded in the map, with its images named as in the bundle."""
    first_id = whole_number(tileset, "firstgid")
    file = bundle.main
    if source := tileset.get("source"):
        if source.lower().endswith((".tsj", ".json")):
            raise ValueError(f"its tileset {quote(source)} is JSON; save that as .tsx")
        file = beside(bundle.main, source)
        tileset = bundle.xml(file)
    tileset.attrib = {"firstgid": str(first_id), **tileset.attrib}

    for image in tileset.iter("image"):
        picture_file = beside(file, image.get("source", ""))
        image.set("source", picture_file)
        bundle.read(picture_file)
    return tileset
