"""What the page and the server say to each other over the websocket.

The page sends JSON objects, each one of the `Command`s below, and files: a line of JSON for `Open`,
and then the content. The server sends JSON objects too, which `static/protocol.js` lists, and
parcels: a 4-byte little-endian length, that much JSON, and then a frame's RGB pixels or a file.
Only one frame is in flight; the page answers each with `ack`.
"""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from gridarium.core import limits
from gridarium.core.errors import LimitError, SettingError, quote
from gridarium.core.files.arrays import plain
from gridarium.core.parsing.validation import first_mistake

Reply = dict[str, Any] | bytes

_Coordinate = Annotated[int, Field(ge=-(2**53), le=2**53)]
_Cell = tuple[_Coordinate, _Coordinate]
_Position = Annotated[float, Field(ge=-1e290, le=1e290)]
_Pixels = Annotated[int, Field(ge=1, le=8192)]
_Name = Annotated[str, Field(max_length=255)]
_Value = str | bool | int | float | None


class _Message(BaseModel, extra="forbid", allow_inf_nan=False):
    pass


class Plain(_Message):
    type: Literal[
        "ack", "pause", "resume", "step", "back", "finish", "restart", "randomize", "undo", "redo"
    ]


class Named(_Message):
    """Show a world, load one of its presets, or ask for a file or for the set-up in a language."""

    type: Literal["show", "preset", "download", "recipe"]
    name: _Name


class Start(_Message):
    """Show a world with this set-up, as an address gives it."""

    type: Literal["start"]
    name: _Name
    preset: _Name | None
    settings: dict[str, _Value]


class Act(_Message):
    """Do one of the world's actions. It is answered under the same `ticket`."""

    type: Literal["act"]
    name: _Name
    arguments: dict[str, Any] = {}
    ticket: int = 0


class Rate(_Message):
    type: Literal["rate"]
    steps_per_second: Annotated[float, Field(ge=0.01, le=1e30)]


class Go(_Message):
    """To a time as the world's own clock tells it, or a share of the way along the timeline."""

    type: Literal["go"]
    to: Annotated[str, Field(max_length=4000)] | Annotated[float, Field(ge=0, le=1)]


class Viewport(_Message):
    """What the canvas shows: its top left cell, its size in pixels, and pixels per cell."""

    type: Literal["view"]
    x: _Position
    y: _Position
    width: _Pixels
    height: _Pixels
    scale: Annotated[float, Field(ge=1e-290, le=1024)]


class Point(_Message):
    type: Literal["point"]
    cell: _Cell | None


class Paint(_Message):
    type: Literal["paint"]
    tool: _Name
    start: _Cell
    end: _Cell
    radius: int
    begins: bool = True
    """False if it goes on with a stroke, which is undone as one."""


class Change(_Message):
    type: Literal["change"]
    name: _Name
    value: _Value


class Open(_Message):
    """Start whichever world can read a file. Its name is never used as a path."""

    type: Literal["open"]
    name: _Name
    settings: dict[str, _Value] = {}
    """If there are any, the file is for the world that is shown."""
    content: bytes = b""


Command = Open | Plain | Named | Start | Act | Rate | Go | Viewport | Point | Paint | Change
_COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])


def read_command(message: str | bytes) -> Command:
    text, _, content = (
        message.partition(b"\n") if isinstance(message, bytes) else (message, "", b"")
    )
    if len(text) > limits.PLAYGROUND_MESSAGE_BYTES or len(content) > limits.PLAYGROUND_FILE_BYTES:
        raise LimitError(
            f"the playground takes {limits.PLAYGROUND_MESSAGE_BYTES >> 20} MB in a message, "
            f"and {limits.PLAYGROUND_FILE_BYTES >> 20} MB in a file"
        )
    try:
        command = _COMMAND.validate_json(text)
    except ValidationError as error:
        raise SettingError(f"message {quote(text)}: {first_mistake(error)}") from None
    if isinstance(command, Open):
        command.content = content
    return command


def problem(error: Exception | str, setting: str | None = None) -> dict[str, Any]:
    """A message for the page to show: beside a control, if it is about one."""
    text = "there is too little memory for that" if isinstance(error, MemoryError) else str(error)
    return {"type": "problem", "text": text, "setting": setting}


def as_json(message: dict[str, Any]) -> str:
    return json.dumps(_for_javascript(message))


def parcel(header: dict[str, Any], content: bytes | memoryview) -> bytes:
    text = as_json(header).encode()
    return b"".join((len(text).to_bytes(4, "little"), text, content))


def _for_javascript(value: Any) -> Any:
    """The value, with any number that JavaScript would round or refuse turned into text."""
    if isinstance(value, dict):
        return {key: _for_javascript(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_for_javascript(item) for item in value]
    if isinstance(value, int | float) and not abs(value) < 2**53:
        return "Infinity" if isinstance(value, int) and value.bit_length() > 14_000 else str(value)
    return plain(value)
