"""Packing a tileset or a map into one file, and opening such a file as a `Bundle`.

What is read from the disk is packed into a zip at once, so that a snapshot or a copy of the world
needs nothing beside it. Only `pack` touches the disk, and only for a path that the user gave.
"""

import io
import os
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from gridarium.core import limits
from gridarium.core.files.reading import read_file
from gridarium.core.limits import Allowance
from gridarium.wfc.files.bundle import Bundle
from gridarium.wfc.files.kinds import kind_of_file
from gridarium.wfc.files.zips import PACKED_BY_US, ZipStore


@dataclass(frozen=True)
class _FolderStore:
    """The files on the disk, with names that are relative to one folder."""

    folder: Path

    def fetch(self, name: str) -> bytes | None:
        path = self.folder / name
        if not os.path.isfile(path):  # noqa: PTH113 (never raises)
            return None
        return read_file(path)

    def advice_on_missing(self, name: str) -> str:
        return ""


@dataclass(frozen=True)
class _LoneFileStore:
    """An XML file that came without its pictures, as an upload may."""

    name: str
    content: bytes

    def fetch(self, name: str) -> bytes | None:
        return self.content if name == self.name else None

    def advice_on_missing(self, name: str) -> str:
        return "; put it in a .zip with its pictures"


def pack(path: Path, gather: Callable[[Bundle], None]) -> bytes:
    """A zip of the XML file at `path`, and of all the files that `gather` then asks for."""
    # Only the computer's own user can name a path, so the limits are whole.
    bundle = Bundle(path.name, _FolderStore(path.parent), limits.WHOLE)
    bundle.read(bundle.main)
    gather(bundle)

    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.comment = PACKED_BY_US
        for name, content in bundle.files.items():
            # A ZipInfo has a fixed date, so the same files always make the same bytes.
            archive.writestr(zipfile.ZipInfo(name), content)
    return stream.getvalue()


def unpack(content: bytes, name: str, allowance: Allowance) -> Bundle:
    """The bundle in a zip, whether we packed it or the user did, or that of a lone XML file."""
    if kind_of_file(content) != "zip":
        return Bundle(name, _LoneFileStore(name, content), allowance)
    store = ZipStore(content, name, allowance)
    return Bundle(store.main_file(), store, allowance)
