"""Finding a tileset or a map, and the files that it names, in a zip as people really make one.

Such a zip is of a whole working folder, so it holds editors' files too. Its names may also be spelt
otherwise than in the XML, since Windows and macOS ignore case, and macOS stores an accent apart
from its letter.
"""

import io
import posixpath
import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Sequence

from gridarium.core.errors import FileError, quote
from gridarium.core.files.reading import ZIP_DAMAGE
from gridarium.core.limits import Allowance
from gridarium.wfc.files.bundle import check_file_bytes
from gridarium.wfc.files.kinds import as_ascii

PACKED_BY_US = b"gridarium: the first file is the main one"
"""The comment of a zip that Gridarium made. Stored snapshots have it, so it must not change."""

_DAMAGE = (*ZIP_DAMAGE, OSError)
_MOST_NAMED = 5
_COMMENT_OR_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<(?P<tag>[\w.:-]+)", re.DOTALL)


class ZipStore:
    """The files in a zip, as the `Store` of a bundle."""

    def __init__(self, content: bytes, name: str, allowance: Allowance) -> None:
        self._name = name
        self._allowance = allowance
        try:
            self._archive = _open_archive(content)
        except _DAMAGE as error:
            raise FileError(f"{quote(name)} is a damaged zip file: {error}") from None
        self._is_ours = self._archive.comment == PACKED_BY_US

        self._members: dict[str, zipfile.ZipInfo] = {}
        for member in self._archive.infolist():
            path = member.filename.replace("\\", "/")
            if not path.endswith("/") and not _is_macos_metadata(path):
                self._members[posixpath.normpath(path)] = member

        self._names_by_loose_spelling: dict[str, list[str]] = defaultdict(list)
        for path in self._members:
            self._names_by_loose_spelling[_loosely(path)].append(path)

    def main_file(self) -> str:
        """The name of the one tileset or map in the zip."""
        if self._is_ours and self._members:
            return next(iter(self._members))

        maps = [name for name in self._members if name.lower().endswith(".tmx")]
        xml_files = [name for name in self._members if name.lower().endswith(".xml")]
        if len(xml_files) == 1 and not maps:
            return xml_files[0]  # If it is no sample, its reader will say what it is.
        self._check_size(xml_files)
        samples = maps + [name for name in xml_files if _is_tileset_or_map(self._read(name))]
        if len(samples) == 1:
            return samples[0]

        wanted = f"{quote(self._name)} must hold one .xml tileset or .tmx map"
        if samples:
            raise FileError(f"{wanted}; it has {_listed(samples)}, so leave out all but one")
        if xml_files:
            raise FileError(
                f"{wanted}; it has only other XML ({_listed(xml_files)}), "
                "and a tileset begins with <set>"
            )
        raise FileError(f"{wanted}; it has none")

    def fetch(self, name: str) -> bytes | None:
        if name in self._members:
            return self._read(name)
        if self._is_ours:  # Our names are just those that were asked for on the disk.
            return None

        alike = self._names_by_loose_spelling.get(_loosely(name), [])
        if len(alike) > 1:
            raise FileError(
                f"{quote(self._name)} has no {quote(name)}, and it could be any of "
                f"{_listed(alike)}; rename the one that is meant"
            )
        return self._read(alike[0]) if alike else None

    def advice_on_missing(self, name: str) -> str:
        if self._is_ours:
            return ""
        file_name = _loosely(posixpath.basename(name))
        for other in self._members:
            if _loosely(posixpath.basename(other)) == file_name:
                return f"; the zip has {quote(other)}, so zip the folders just as they lie"
        if not name.isascii():
            return "; if the zip has it, its name is in an old code page, so unzip it first"
        return ""

    def _read(self, name: str) -> bytes:
        self._check_size([name])
        try:
            return self._archive.read(self._members[name])
        except _DAMAGE as error:
            raise FileError(
                f"cannot unpack {quote(name)} from {quote(self._name)}: {error}"
            ) from None

    def _check_size(self, names: Sequence[str]) -> None:
        total = sum(self._members[name].file_size for name in names)
        check_file_bytes(self._name, total, self._allowance)


def _open_archive(content: bytes) -> zipfile.ZipFile:
    """Open a zip, whose names may be in UTF-8 without the flag that should say so."""
    try:
        return zipfile.ZipFile(io.BytesIO(content), metadata_encoding="utf-8")
    except UnicodeDecodeError:  # They are in the format's own code page, as Windows writes them.
        return zipfile.ZipFile(io.BytesIO(content))


def _is_macos_metadata(path: str) -> bool:
    """Whether this is the twin that macOS adds for each file, most often in `__MACOSX/`."""
    return posixpath.basename(path).startswith("._")


def _loosely(name: str) -> str:
    """A name in a form that ignores its case, and how its accents are stored."""
    return unicodedata.normalize("NFD", name).casefold()


def _is_tileset_or_map(xml: bytes) -> bool:
    """Whether XML has the root of a sample. It is not parsed, so a damaged sample counts too."""
    text = as_ascii(xml)
    for match in _COMMENT_OR_TAG.finditer(text):
        if match["tag"] == b"set":
            return b"<tile" in text
        if match["tag"] == b"map":
            return b"tilewidth" in text
        if match["tag"]:
            return False
    return False


def _listed(names: Sequence[str]) -> str:
    listed = ", ".join(quote(name) for name in names[:_MOST_NAMED])
    if len(names) > _MOST_NAMED:
        listed += f" and {len(names) - _MOST_NAMED:,} more"
    return listed
