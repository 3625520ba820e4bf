"""Snapshots: an `.npz` of a world's arrays beside a JSON header. docs/formats.md has the layout.

Kernels check no bounds, so nothing from a snapshot reaches one unchecked: a world asks for each
array by the shape and type it must have, and for each value by its type.
"""

import io
import json
import math
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from pydantic import BaseModel, NonNegativeInt, TypeAdapter, ValidationError

from gridarium.core import limits
from gridarium.core.arrays import read_header
from gridarium.core.errors import FileError, quote
from gridarium.core.files import ZIP_DAMAGE, atomic_write, reporting
from gridarium.core.settings import Settings, specs
from gridarium.core.source import Source

FORMAT_VERSION = 1


class _Header(BaseModel, strict=True, defer_build=True):
    format: int
    world: str
    settings: dict[str, Any]
    steps: NonNegativeInt
    state: dict[str, Any]


def write_snapshot(
    path: Path, world: str, settings: Settings, steps: int, state: Mapping[str, Any]
) -> None:
    """`state` holds arrays, and values that JSON can hold."""
    arrays = {f"state.{key}": item for key, item in state.items() if isinstance(item, np.ndarray)}
    for name, source in settings:
        content = source.content if isinstance(source, Source) else None
        if isinstance(content, bytes):
            arrays[f"file.{name}"] = np.frombuffer(content, np.uint8)
        elif content is not None and content.nbytes <= limits.FILE_BYTES:
            arrays[f"array.{name}"] = content
    header = {
        "format": FORMAT_VERSION,
        "world": world,
        "settings": dict(settings),
        "steps": steps,
        "state": {key: item for key, item in state.items() if not isinstance(item, np.ndarray)},
    }
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    with (
        atomic_write(path) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


@contextmanager
def open_snapshot(path: Path) -> Iterator["Snapshot"]:
    with reporting("read", path):
        try:
            archive = zipfile.ZipFile(path)
        except ZIP_DAMAGE:
            raise FileError(
                f"{quote(str(path))} is not a snapshot, or is cut short; "
                "a snapshot is a file saved with a name ending in .npz"
            ) from None
        with archive:
            yield Snapshot(archive, str(path))


def snapshot_in(source: Source) -> "Snapshot | None":
    """None if the content is something else."""
    if not isinstance(source.content, bytes):
        return None
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.content))
    except ZIP_DAMAGE:
        return None
    return Snapshot(archive, source) if "header.npy" in archive.namelist() else None


class Snapshot:
    """An open snapshot, as a world's `_restore` sees it."""

    def __init__(self, archive: zipfile.ZipFile, name: str) -> None:
        self._archive, self._name = archive, name
        if not self._has_member("header"):
            raise FileError(f"{quote(name)} is an archive, but not a Gridarium snapshot")
        try:
            fields = json.loads(self._read("header").tobytes())
            version = fields.get("format") if isinstance(fields, dict) else None
            if isinstance(version, int) and version > FORMAT_VERSION:
                raise FileError(
                    f"{quote(name)} was saved by a newer Gridarium (snapshot format {version}); "
                    "upgrade to open it"
                )
            self._header = _Header.model_validate(fields)
        except (ValueError, RecursionError):
            raise self.damaged("its header cannot be read") from None
        self.world, self.steps = self._header.world, self._header.steps

    def settings(self, model: type[Settings]) -> Settings:
        values = dict(self._header.settings)
        for name, spec in specs(model).items():
            if spec.kind == "file" and values.get(name) is not None:
                values[name] = Source(str(values[name]), self._content(name))
        settings = model(**values)
        if settings.seed is None:
            raise self.damaged("it has no seed")
        return settings

    def array(self, name: str, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
        """The saved array, which is refused unread if it has another shape or type."""
        return self._read(f"state.{name}", (shape, np.dtype(dtype)))

    def value(self, name: str, kind: Any) -> Any:
        """The saved value, which must be a `kind`: any type that Pydantic can check."""
        try:
            return TypeAdapter(kind).validate_python(self._header.state[name])
        except (KeyError, ValidationError):
            raise self.damaged(f"its {name!r} is missing or invalid") from None

    def has(self, name: str) -> bool:
        """Whether a value of this name was saved."""
        return name in self._header.state

    def damaged(self, reason: str) -> FileError:
        return FileError(f"the snapshot {quote(self._name)} is damaged: {reason}")

    def _content(self, setting: str) -> bytes | NDArray[Any] | None:
        if self._has_member(f"file.{setting}"):
            return self._read(f"file.{setting}").tobytes()
        return self._read(f"array.{setting}") if self._has_member(f"array.{setting}") else None

    def _has_member(self, name: str) -> bool:
        return f"{name}.npy" in self._archive.namelist()

    def _read(
        self, name: str, expected: tuple[tuple[int, ...], np.dtype[Any]] | None = None
    ) -> NDArray[Any]:
        if not self._has_member(name):
            raise self.damaged(f"{name!r} is missing")
        try:
            with self._archive.open(f"{name}.npy") as member:
                shape, dtype = read_header(member)
                size = math.prod(shape) * dtype.itemsize
                if expected is None and size > limits.allowed(limits.FILE_BYTES):
                    raise ValueError("it is larger than any file that Gridarium reads")
                if expected is not None and (shape, dtype) != expected:
                    raise ValueError(f"expected {expected[1]} {expected[0]}, got {dtype} {shape}")
                member.seek(0)
                return np.asarray(np.lib.format.read_array(member, allow_pickle=False), order="C")
        except ZIP_DAMAGE as error:
            raise self.damaged(f"{name!r}: {error}") from None
