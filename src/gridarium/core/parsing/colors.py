"""Colours, as people write them: "#40a4df", "teal" or [64, 164, 223]."""

from typing import Annotated

from PIL import ImageColor
from pydantic import BeforeValidator

from gridarium.core.errors import guess
from gridarium.core.parts import Color


def _parse_color(value: object) -> Color:
    if isinstance(value, str):
        text = value.strip()
        try:
            value = ImageColor.getrgb(text)
        except ValueError:
            if advice := guess(text, ImageColor.colormap):
                raise ValueError(f"there is no such colour; {advice}") from None
    match value:
        case [int(red), int(green), int(blue)] if all(map(_is_channel, value)):
            return red, green, blue
    raise ValueError('must be a colour like "#c2b280", "teal" or [194, 178, 128]')


def _is_channel(value: object) -> bool:
    return type(value) is int and 0 <= value <= 255


WrittenColor = Annotated[Color, BeforeValidator(_parse_color)]
"""A field of a Pydantic model that takes a colour as people write one."""
