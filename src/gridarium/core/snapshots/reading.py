"""Reading a snapshot, of today's format or an earlier one.

Kernels check no bounds, so nothing from a snapshot reaches one unchecked: a world asks for each
array by the shape and type it must have, and for each value by its type.
"""

import io
import json
import math
import os
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from pydantic import TypeAdapter, ValidationError

from gridarium.core import limits
from gridarium.core.errors import FileError, LimitError, quote
from gridarium.core.files.arrays import read_header
from gridarium.core.files.names import reporting
from gridarium.core.files.reading import ZIP_DAMAGE
from gridarium.core.files.source import Source
from gridarium.core.limits import Allowance
from gridarium.core.settings.model import Settings
from gridarium.core.settings.specs import specs
from gridarium.core.snapshots.layout import FORMAT_VERSION, Header, Upgrade
from gridarium.core.snapshots.writing import Members, split_state

Migration = Callable[["Snapshot"], Upgrade]
"""A function that reads a snapshot of one format, and says how to make it one of the next."""

_Form = tuple[tuple[int, ...], np.dtype[Any]]
"""An array's shape and type."""


class Snapshot:
    """An open snapshot, from which a world's `_restore` reads what its `_state` gave."""

    world: str
    """The name of the world that it holds."""
    steps: int
    """How many steps that world had taken."""

    def __init__(
        self, archive: zipfile.ZipFile, name: str, allowance: Allowance, path: Path | None = None
    ) -> None:
        self._path = path  # It has none if it came from a page.
        self._archive = archive
        self._name = name
        self._allowance = allowance
        self._added: Members = {}  # Arrays from migrations, which win over the archive's.
        self._header = self._read_header()
        self.world = self._header.world
        self.steps = self._header.steps

    def array(self, name: str, shape: tuple[int | None, ...], dtype: DTypeLike) -> NDArray[Any]:
        """A saved array, which is refused unread if it has another shape or type.

        A side that is None may have any length, as the rows of a table of agents may.
        """
        member = f"state.{name}"
        sides = tuple(side for side in shape if side is not None)
        if len(sides) < len(shape):
            found_sides, found_dtype = self._form_of(member)
            if math.prod(found_sides) * found_dtype.itemsize > self._most_bytes:
                raise LimitError(f"the snapshot's {quote(name)} is too large to have any length")
            pairs = zip(shape, chain(found_sides, repeat(0)), strict=False)
            sides = tuple(found if side is None else side for side, found in pairs)
        return self._member(member, (sides, np.dtype(dtype)))

    def content(self, name: str) -> bytes:
        """A value that was saved as bytes."""
        return self._member(f"state.{name}").tobytes()

    def value(self, name: str, kind: Any) -> Any:
        """A saved value, which must be a `kind`: any type that Pydantic can check."""
        try:
            return TypeAdapter(kind).validate_python(self._header.state[name])
        except (KeyError, ValidationError):
            raise self.damaged(f"its {name!r} is missing or invalid") from None

    def has(self, name: str) -> bool:
        """Whether a value, an array or bytes were saved under this name."""
        return name in self._header.state or self._has_member(f"state.{name}")

    def settings(self, model: type[Settings]) -> Any:
        """The saved settings, as a `model`, with the content of each file that they name."""
        values = dict(self._header.settings)
        for name, spec in specs(model).items():
            is_file = spec.kind == "file" or (spec.or_file and isinstance(values.get(name), str))
            if is_file and values.get(name) is not None:
                file = str(values[name])
                values[name] = Source(file, self._file_of(name), self._folder_of(file))
        settings = model(**values)
        if settings.seed is None:
            raise self.damaged("it has no seed")
        if settings.size:
            self._allowance.check_grid("the size", *settings.size, model.most_cells)
        return settings

    def _folder_of(self, file: str) -> Path | None:
        """Where a file that a setting names still lies, as seen from here or from the snapshot."""
        if self._path is not None:
            for path in (Path(file), self._path.parent / file):
                if os.path.isfile(path):  # noqa: PTH113 (never raises)
                    return path.parent.resolve()
        return None

    def damaged(self, reason: str) -> FileError:
        """The error to raise if what was read makes no sense."""
        return FileError(f"the snapshot {quote(self._name)} is damaged: {reason}")

    def _bring_up_to_date(self, migrations: Mapping[int, Migration]) -> None:
        """Pass through each later format in turn. `migrations` are keyed by the one they leave."""
        for version in range(self._header.format, FORMAT_VERSION):
            if version in migrations:
                upgrade = migrations[version](self)
                arrays, values = split_state(upgrade.state)
                self._added |= arrays
                self._header.state |= values
                self._header.settings |= upgrade.settings
        self._header.format = FORMAT_VERSION

    def _read_header(self) -> Header:
        if not self._has_member("header"):
            raise FileError(f"{quote(self._name)} is an archive, but not a Gridarium snapshot")
        try:
            fields = json.loads(self._member("header").tobytes())
            # A newer header may have another form, so its version is looked at first.
            version = fields.get("format") if isinstance(fields, dict) else None
            if isinstance(version, int) and version > FORMAT_VERSION:
                raise FileError(
                    f"{quote(self._name)} was saved by a newer Gridarium "
                    f"(snapshot format {version}); upgrade to open it"
                )
            return Header.model_validate(fields)
        except (ValueError, RecursionError):
            raise self.damaged("its header cannot be read") from None

    def _file_of(self, setting: str) -> bytes | NDArray[Any] | None:
        if self._has_member(f"file.{setting}"):
            return self._member(f"file.{setting}").tobytes()
        if self._has_member(f"array.{setting}"):
            return self._member(f"array.{setting}")
        return None

    def _has_member(self, name: str) -> bool:
        return name in self._added or f"{name}.npy" in self._archive.namelist()

    @property
    def _most_bytes(self) -> int:
        """The limit on an array whose size the world does not know beforehand."""
        return self._allowance.of(limits.FILE_BYTES)

    def _form_of(self, name: str) -> _Form:
        if name in self._added:
            return self._added[name].shape, self._added[name].dtype
        if not self._has_member(name):
            raise self.damaged(f"{name!r} is missing")
        try:
            with self._archive.open(f"{name}.npy") as member:
                return read_header(member, only_numbers=False)
        except ZIP_DAMAGE as error:
            raise self.damaged(f"{name!r}: {error}") from None

    def _check_members(self) -> None:
        """Raise the error that reading the form of any of its arrays would."""
        for name in self._archive.namelist():
            self._form_of(name.removesuffix(".npy"))

    def _member(self, name: str, expected: _Form | None = None) -> NDArray[Any]:
        if not self._has_member(name):
            raise self.damaged(f"{name!r} is missing")
        try:
            if name in self._added:
                array = self._added[name]
                self._check_form((array.shape, array.dtype), expected)
            else:
                with self._archive.open(f"{name}.npy") as member:
                    self._check_form(read_header(member, only_numbers=not expected), expected)
                    member.seek(0)
                    array = np.lib.format.read_array(member, allow_pickle=False)
        except ZIP_DAMAGE as error:
            raise self.damaged(f"{name!r}: {error}") from None
        return np.asarray(array, order="C")

    def _check_form(self, found: _Form, expected: _Form | None) -> None:
        """Raise ValueError unless an array is as expected, or else of a reasonable size."""
        shape, dtype = found
        if expected is None:
            if math.prod(shape) * dtype.itemsize > self._most_bytes:
                raise ValueError("it is larger than any file that Gridarium reads")
        elif found != expected:
            expected_shape, expected_dtype = expected
            raise ValueError(f"expected {expected_dtype} {expected_shape}, got {dtype} {shape}")


@contextmanager
def open_snapshot(path: Path) -> Iterator[Snapshot]:
    with reporting("read", path):
        try:
            archive = zipfile.ZipFile(path)
        except ZIP_DAMAGE:
            raise FileError(
                f"{quote(str(path))} is not a snapshot, or is cut short; "
                "a snapshot is a file saved with a name ending in .npz"
            ) from None
        with archive:
            yield Snapshot(archive, str(path), limits.WHOLE, path)


def snapshot_in(source: Source, allowance: Allowance) -> Snapshot | None:
    """The snapshot that a file holds, or None if it holds something else."""
    if not isinstance(source.content, bytes):
        return None
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.content))
    except ZIP_DAMAGE:
        return None
    if "header.npy" not in archive.namelist():
        return None
    return Snapshot(archive, source, allowance)
