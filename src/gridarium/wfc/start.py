"""From a sample to a model: what kind it is, and so which reader takes it."""

import os
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from gridarium.core import limits
from gridarium.core.errors import FileError, quote
from gridarium.core.files.arrays import array_in
from gridarium.core.files.images import may_be_image, read_image
from gridarium.core.files.names import as_path
from gridarium.core.files.source import Source
from gridarium.wfc.files.bundle import Bundle, is_bundle, is_xml, pack, unpack
from gridarium.wfc.files.plain_rules import read_rules
from gridarium.wfc.files.tiled.reading import gather_tilesets, read_tmx
from gridarium.wfc.files.tileset import gather_pictures, read_tileset
from gridarium.wfc.model.from_example import from_array, from_map, from_pixels, warn_if_enlarged
from gridarium.wfc.model.model import Model
from gridarium.wfc.model.sample_settings import Reading

_BUILT_IN = Path(__file__).with_name("samples")


def with_its_files(value: object) -> Source:
    """Like `Source.read`, but a tileset, its folder, or a map is packed with what it names."""
    if isinstance(value, Source) or not isinstance(value, str | os.PathLike):
        return Source.read(value)
    path = as_path(value)
    if os.path.isdir(path):  # noqa: PTH112 (never raises)
        for main in (path / "data.xml", Path(f"{path}.xml")):
            if main.is_file():
                return with_its_files(main)
    source = Source.read(value)
    if isinstance(source.content, bytes) and is_xml(source.content) and path.is_file():
        return Source(source, pack(path, _gather))
    return source


def _gather(bundle: Bundle) -> None:
    """Read all that any settings could need. Mistakes are reported when the pack is read."""
    root = bundle.xml(bundle.main)
    with suppress(FileError, ValueError):
        (gather_tilesets if root.tag == "map" else gather_pictures)(bundle, root)


def model_of(sample: Source, reading: Reading) -> Model:
    if sample.content is None:
        sample = Source(sample, _built_in(sample.lower()).content)
    array = array_in(sample)
    if array is not None:
        return from_array(array, sample, reading)
    assert isinstance(sample.content, bytes)
    model = _from_bytes(sample.content, str(sample), reading)
    warn_if_enlarged(model, sample)
    return model


@cache
def _built_in(name: str) -> Source:
    (path,) = _BUILT_IN.glob(f"{name}.*")
    return with_its_files(path)


@lru_cache(2)  # Variations of one sample share the work.
def _from_bytes(content: bytes, name: str, reading: Reading) -> Model:
    if is_bundle(content):
        return _from_xml(unpack(content, name), reading)
    if content[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{"):
        reading.only(name, "plain rules")
        return read_rules(content, name)
    if not may_be_image(content):
        raise FileError(
            f"{quote(name)} is not a picture, an XML tileset, a Tiled map or rules as JSON"
        )
    return from_pixels(read_image(content, name, limits.WFC_SAMPLE_PIXELS), name, reading)


def _from_xml(bundle: Bundle, reading: Reading) -> Model:
    root = bundle.xml(bundle.main)
    if root.tag == "set":
        reading.only(bundle.main, "a tileset", "subset")
        return read_tileset(bundle, root, reading.subset)
    if root.tag == "map":
        reading.only(bundle.main, "a Tiled map", "n", "symmetry", "periodic_input", "layer")
        return from_map(*read_tmx(bundle, root, reading.layer), bundle.main, reading)
    raise FileError(
        f"{quote(bundle.main)} begins with {quote(root.tag)}; a tileset begins with <set>, "
        "and a Tiled map with <map>"
    )
