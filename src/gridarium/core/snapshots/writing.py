"""Writing a snapshot."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_jsonable_python

from gridarium.core import limits
from gridarium.core.errors import SettingError
from gridarium.core.files.arrays import write_array
from gridarium.core.files.source import Source
from gridarium.core.files.writing import atomic_write
from gridarium.core.settings.model import Settings
from gridarium.core.snapshots.layout import FORMAT_VERSION

Members = dict[str, NDArray[Any]]
"""The arrays in a snapshot's archive, by name."""


def write_snapshot(
    path: Path, world: str, settings: Settings, steps: int, state: Mapping[str, Any]
) -> None:
    """Save a world whose `state` holds arrays, bytes, and values that JSON can hold."""
    arrays, values = split_state(state)
    header = {
        "format": FORMAT_VERSION,
        "world": world,
        "settings": dict(settings),
        "steps": steps,
        "state": values,
    }
    for name, array in arrays.items():
        if array.dtype.hasobject:
            raise SettingError(f"a snapshot cannot hold {name}, which is an array of objects")
    members = arrays | _files_in(settings) | {"header": _as_array(_as_json(header))}
    with (
        atomic_write(path) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, array in members.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                write_array(member, array)


def _as_json(header: dict[str, Any]) -> bytes:
    try:
        return json.dumps(header, default=_as_plain_value).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise SettingError(
            f"a snapshot cannot hold this world's settings or state ({error}); "
            "they may be arrays, bytes, and values that JSON can hold"
        ) from None


def _as_plain_value(value: object) -> Any:
    """A value that JSON lacks, in a form from which Pydantic can make it again."""
    if isinstance(value, np.ndarray | np.generic) and not isinstance(value, np.longdouble):
        return value.tolist()
    return to_jsonable_python(value)


def split_state(state: Mapping[str, Any]) -> tuple[Members, dict[str, Any]]:
    """The parts of a world's state that are members of the archive, and those in the header."""
    arrays: Members = {}
    values: dict[str, Any] = {}
    for name, item in state.items():
        if isinstance(item, np.ndarray):
            arrays[f"state.{name}"] = item
        elif isinstance(item, bytes):
            arrays[f"state.{name}"] = _as_array(item)
        else:
            values[name] = item
    return arrays, values


def _files_in(settings: Settings) -> Members:
    """The content of each file or array that a setting names."""
    members: Members = {}
    for name, value in settings:
        if not isinstance(value, Source) or value.content is None:
            continue
        if isinstance(value.content, bytes):
            members[f"file.{name}"] = _as_array(value.content)
        elif value.content.nbytes <= limits.FILE_BYTES:
            members[f"array.{name}"] = value.content
    return members


def _as_array(content: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(content, np.uint8)
