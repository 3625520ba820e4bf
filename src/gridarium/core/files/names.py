"""File names: making a path of one, telling its kind, and naming it in an error."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from gridarium.core.errors import FileError, quote

PathLike = str | os.PathLike[str]

ANIMALS_TABLE = ".animals.csv"
"""A plain .csv is a run's stats, so a table of its individuals has this extension."""


def as_path(path: PathLike) -> Path:
    """The path that a user means, with any `~` replaced by their home folder."""
    if not isinstance(path, str | os.PathLike) or "\0" in os.fspath(path):
        raise FileError(f"{quote(path)} is not a file name")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on "~notes.rle")


def extension_of(name: str) -> str:
    """A name's extension in lower case, which may be double: `.rle`, or `.rle.gz`."""
    name = name.lower()
    if name.endswith(ANIMALS_TABLE):
        return ANIMALS_TABLE
    if name.endswith(".gz"):
        return PurePath(name.removesuffix(".gz")).suffix + ".gz"
    return PurePath(name).suffix


def tagged(name: str, tag: str) -> str:
    """A name with a tag before its extension: `map.png` and "2" make `map-2.png`."""
    stem_length = len(name) - len(extension_of(name))
    return f"{name[:stem_length]}-{tag}{name[stem_length:]}"


def kind_of(path: Path, kinds: Iterable[str]) -> str:
    """The extension of a file that is to be written, which must be one of `kinds`."""
    kinds = list(kinds)
    extension = extension_of(path.name)
    if extension == ANIMALS_TABLE and extension not in kinds:
        extension = ".csv"
    if extension not in kinds:
        endings = " ".join(kinds)
        raise FileError(f"cannot write {quote(str(path))}: the name must end in one of {endings}")
    return extension


@contextmanager
def reporting(action: str, name: PathLike) -> Iterator[None]:
    """Turn the operating system's complaint about a file into ours."""
    try:
        yield
    except OSError as error:
        raise FileError(f"cannot {action} {quote(str(name))}: {error.strerror or error}") from None
