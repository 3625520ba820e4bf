"""A run's record in a link: #world=life&preset=empty&seed=7&work.data=eJxLy...

The preset and the settings can be read in it. Files and edits are in `work.data`, as JSON that is
compressed with zlib and then written in base 64. If they are too large for that, `work.missing`
says what was left out, so that whoever opens the link is told.
"""

import base64
import zlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel, ValidationError

from gridarium.core import limits
from gridarium.core.errors import FileError, GridariumError, LimitError, quote, warn
from gridarium.core.files.source import Source
from gridarium.core.limits import Allowance
from gridarium.core.settings.specs import specs
from gridarium.core.world import World
from gridarium.playground.runs.edits import as_line, from_line
from gridarium.playground.runs.journal import Journal
from gridarium.playground.runs.record import Record, Start
from gridarium.playground.saving.starts import saved_name, whole_snapshot_of, world_in
from gridarium.playground.setups.choices import chosen_settings, preset_name
from gridarium.playground.setups.controls import controls_of
from gridarium.playground.setups.starting import left_unset, preset_source, start_world

# No setting can have these names.
_DATA = "work.data"
_MISSING = "work.missing"
_EDITS = "edits"
_START = "start"
_UNSET = ""
"""The value of a setting that must stay unset, though the playground would fill it in."""

_MOST_BYTES_OF_A_WORLD = 2**24
"""The snapshot of a larger world would take too long to make, and would not fit."""


class _Work(BaseModel, ser_json_bytes="base64", val_json_bytes="base64", extra="forbid"):
    """What `work.data` holds. Links that were made with a release must open in all later ones."""

    files: dict[str, tuple[str, bytes]] = {}
    """The name and the content of each file of a plain start, by setting."""
    snapshot: tuple[str, bytes] | None = None
    """The name and the content of any other start."""
    edits: list[str] = []


class Link(NamedTuple):
    fields: dict[str, Any]
    """What follows the #, as names and values."""
    lacks: str
    """What it leaves out, as a sentence. It is empty if the link is whole."""


# Making a link


def link_to(record: Record) -> Link:
    start = record.start
    fields = _fields_of_the_set_up(start.world)
    if not record.is_work:
        return Link(fields, "")

    work = _work_of(start)
    without_edits = _packed(work) if work else None
    if work is None or without_edits is None:
        what = "the snapshot" if start.snapshot_name else "the file"
        lacks = f"{what} that this run started from"
        return Link(fields | {_MISSING: _START}, _too_large(lacks))

    if record.journal.size <= limits.PLAYGROUND_LINK_BYTES:
        work.edits = [as_line(edit) for edit in record.journal]
        if whole := _packed(work):
            return Link(fields | {_DATA: whole}, "")
    return Link(fields | {_MISSING: _EDITS, _DATA: without_edits}, _too_large("this drawing"))


def _too_large(what: str) -> str:
    return f"A link is too small for {what}. To hand it in, save a snapshot."


def _fields_of_the_set_up(world: World) -> dict[str, Any]:
    fields: dict[str, Any] = {"world": world.name}
    if preset := preset_name(world):
        fields["preset"] = preset
    controls = controls_of(type(world.settings))
    for name, value in chosen_settings(world).items():
        if name in controls and not controls[name].means_a_file(value):
            fields[name] = value
    return fields | dict.fromkeys(left_unset(world), _UNSET)


def _work_of(start: Start) -> _Work | None:
    """What a link must hold to make a start, or None if that is plainly too much."""
    if not start.snapshot_name:
        files = {setting: (saved_name(file), file.content) for setting, file in start.files.items()}
        size = sum(len(content or b"") for _, content in files.values())
        return _Work.model_construct(files=files) if size <= limits.PLAYGROUND_LINK_BYTES else None
    if start.size > _MOST_BYTES_OF_A_WORLD:
        return None
    try:
        return _Work(snapshot=(saved_name(start.snapshot_name), whole_snapshot_of(start.world)))
    except GridariumError:  # A user's own world may have no snapshot that holds it.
        return None


def _packed(work: _Work) -> str | None:
    text = work.model_dump_json(exclude_defaults=True).encode()
    if len(text) > limits.PLAYGROUND_LINK_BYTES:
        return None
    packed = base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=")
    return packed if len(packed) <= limits.PLAYGROUND_LINK_CHARACTERS else None


# Opening a link


def record_in_link(
    kind: type[World], preset: str | None, fields: Mapping[str, object], allowance: Allowance
) -> Record:
    """The record that a link holds. `fields` are all of its own but the world and the preset."""
    settings = dict(fields)
    missing = settings.pop(_MISSING, None)
    data = settings.pop(_DATA, None)
    if missing == _START:
        raise LimitError(
            "this link lacks the file that its run started from, which was too large for it; "
            "ask for a snapshot"
        )
    work = _Work() if data is None else _unpacked(str(data))
    if missing:
        warn("this link lacks its drawing, which was too large for it; ask for a snapshot")

    journal = Journal.of(from_line(line) for line in work.edits)
    if work.snapshot:
        name, content = work.snapshot
        return Record(Start(world_in(content, kind, allowance), name), journal)
    for name in kind._playground_settings:
        if settings.get(name) == _UNSET:
            settings[name] = None
    files = _files_in(work, kind)
    source = preset_source(kind, preset) if preset else None
    return Record(Start(start_world(kind, source, settings, allowance, files)), journal)


def _unpacked(data: str) -> _Work:
    try:
        packed = base64.urlsafe_b64decode(data + "==")  # Padding that is not needed is ignored.
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(packed, limits.PLAYGROUND_LINK_BYTES + 1)
        if unpacker.eof:  # Only then has its checksum been checked.
            return _Work.model_validate_json(text)
    except (ValueError, zlib.error, ValidationError):
        pass
    raise FileError("this link is cut short or damaged, so its drawing or file is missing")


def _files_in(work: _Work, kind: type[World]) -> dict[str, Source]:
    known = specs(kind.settings_model)
    for setting in work.files:
        if setting not in known or not known[setting].takes_files:
            raise FileError(f"this link has a file for {quote(setting)}, which takes none")
    return {setting: Source(name, content) for setting, (name, content) in work.files.items()}
