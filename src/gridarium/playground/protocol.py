"""What the page and the server say to each other over the websocket.

The page sends JSON objects, each one of the `Command`s below, and files: a line of JSON for `Open`,
and then the content. The server sends JSON objects too
(`hello`, `state`, `busy`, `problem`), and frames: a 4-byte little-endian length, that much JSON,
and then RGB pixels. Only one frame is in flight; the page answers each with `ack`.
"""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from gridarium.core import limits
from gridarium.core.errors import LimitError, SettingError, quote
from gridarium.core.view import Picture

_Coordinate = Annotated[int, Field(ge=-(2**53), le=2**53)]
_Cell = tuple[_Coordinate, _Coordinate]
_Position = Annotated[float, Field(ge=-(2**53), le=2**53)]
_Pixels = Annotated[int, Field(ge=1, le=8192)]
_Value = str | bool | int | float | None


class _Message(BaseModel, extra="forbid", allow_inf_nan=False):
    pass


class Plain(_Message):
    type: Literal["ack", "pause", "resume", "step", "restart", "randomize"]


class Named(_Message):
    """Show a world, load one of its presets, or do one of its actions."""

    type: Literal["show", "preset", "act"]
    name: str


class Rate(_Message):
    type: Literal["rate"]
    steps_per_second: Annotated[float, Field(gt=0, le=1e12)]


class Viewport(_Message):
    """What the canvas shows: its top left cell, its size in pixels, and pixels per cell."""

    type: Literal["view"]
    x: _Position
    y: _Position
    width: _Pixels
    height: _Pixels
    scale: Annotated[float, Field(ge=2**-32, le=1024)]


class Point(_Message):
    type: Literal["point"]
    cell: _Cell | None


class Paint(_Message):
    type: Literal["paint"]
    tool: str
    start: _Cell
    end: _Cell
    radius: int


class Change(_Message):
    type: Literal["change"]
    name: str
    value: _Value


class Open(_Message):
    """Start the world that is shown from a file. Its name is only a label."""

    type: Literal["open"]
    name: Annotated[str, Field(max_length=255)]
    settings: dict[str, _Value] = {}
    content: bytes = b""


Command = Open | Plain | Named | Rate | Viewport | Point | Paint | Change
_COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="type")])


def read_command(message: str | bytes) -> Command:
    text, _, content = (
        message.partition(b"\n") if isinstance(message, bytes) else (message, "", b"")
    )
    if len(text) > limits.PLAYGROUND_MESSAGE_BYTES or len(content) > limits.PLAYGROUND_FILE_BYTES:
        raise LimitError("that is more than the playground takes in one message")
    try:
        command = _COMMAND.validate_json(text)
    except ValidationError as error:
        raise SettingError(f"message {quote(text)}: {error.errors()[0]['msg'][:200]}") from None
    if isinstance(command, Open):
        command.content = content
    return command


def pack_frame(header: dict[str, Any], picture: Picture | None) -> bytes:
    text = json.dumps(for_javascript(header)).encode()
    return b"".join(
        (len(text).to_bytes(4, "little"), text, b"" if picture is None else picture.data)
    )


def for_javascript(value: Any) -> Any:
    """The value, with any number that JavaScript would round or refuse turned into text."""
    if isinstance(value, dict):
        return {key: for_javascript(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [for_javascript(item) for item in value]
    if isinstance(value, int | float) and not abs(value) < 2**53:
        return str(value)
    return value
