"""A tileset or a map together with the files that it names.

Read from disk, they are packed into one zip, so that a snapshot, a copy or an upload needs nothing
beside it. Only `pack` touches the disk, and only for a path that the user gave.
"""

import io
import os
import posixpath
import zipfile
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

from gridarium.core import limits
from gridarium.core.errors import FileError, LimitError, quote
from gridarium.core.files.reading import ZIP_DAMAGE, read_file

_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_PACKED_BY_US = b"gridarium: the first file is the main one"
_DAMAGE = (*ZIP_DAMAGE, OSError)


class Bundle:
    """`main` is the name of the XML file; other names are relative to where that one is."""

    def __init__(self, main: str, fetch: Callable[[str], bytes | None], advice: str = "") -> None:
        self.main, self._fetch, self._advice = main, fetch, advice
        self.files: dict[str, bytes] = {}
        self._room = limits.allowed(limits.FILE_BYTES)

    def has(self, name: str) -> bool:
        if name not in self.files and (content := self._fetch(name)) is not None:
            self._room -= len(content)
            if self._room < 0:
                raise _too_large(self.main)
            self.files[name] = content
        return name in self.files

    def read(self, name: str) -> bytes:
        if not self.has(name):
            raise FileError(
                f"{quote(self.main)} needs {quote(name)}, which is missing{self._advice}"
            )
        return self.files[name]

    def xml(self, name: str) -> ElementTree.Element:
        try:
            return ElementTree.fromstring(self.read(name).lstrip())
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            raise FileError(f"{quote(name)} is not valid XML: {error}") from None


def beside(name: str, reference: str) -> str:
    """The file that `reference` means when the file `name` says it."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), reference.replace("\\", "/")))


def is_bundle(content: bytes) -> bool:
    """Whether it is for `unpack`."""
    return content.startswith(_ZIP_MAGIC) or is_xml(content)


def is_xml(content: bytes) -> bool:
    return content[:200].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")


def pack(path: Path, gather: Callable[[Bundle], object]) -> bytes:
    """A zip of the file at `path` and all that `gather` reads through it."""

    def fetch(name: str) -> bytes | None:
        is_there = os.path.isfile(path.parent / name)  # noqa: PTH113 (never raises)
        return read_file(path.parent / name) if is_there else None

    bundle = Bundle(path.name, fetch)
    gather(bundle)
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.comment = _PACKED_BY_US
        for name, content in bundle.files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return stream.getvalue()


def unpack(content: bytes, name: str) -> Bundle:
    """Of a zip, or of a lone XML file."""
    if not content.startswith(_ZIP_MAGIC):
        return Bundle(name, {name: content}.get, "; put it in a .zip with its pictures")
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except _DAMAGE as error:
        raise FileError(f"{quote(name)} is a damaged zip file: {error}") from None
    members = {
        member.filename.replace("\\", "/"): member
        for member in archive.infolist()
        if not posixpath.basename(member.filename).startswith("._")  # What macOS adds.
    }

    def fetch(wanted: str) -> bytes | None:
        if wanted not in members:
            return None
        if members[wanted].file_size > limits.allowed(limits.FILE_BYTES):
            raise _too_large(name)
        try:
            return archive.read(members[wanted])
        except _DAMAGE as error:
            raise FileError(f"cannot unpack {quote(wanted)} from {quote(name)}: {error}") from None

    mains = [one for one in members if one.lower().endswith((".xml", ".tmx"))]
    mains = list(members)[:1] if archive.comment == _PACKED_BY_US else mains
    if len(mains) != 1:
        found = ", ".join(map(quote, mains[:5])) or "none"
        raise FileError(f"{quote(name)} must hold one .xml tileset or .tmx map; it has {found}")
    return Bundle(mains[0], fetch)


def _too_large(name: str) -> LimitError:
    return LimitError(
        f"{quote(name)} comes to more than {limits.allowed(limits.FILE_BYTES) >> 20} MB, the limit"
    )
