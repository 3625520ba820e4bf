"""Pictures and colours, however they were saved or written."""

import base64
import io
import re
import struct
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from gridarium.core import limits
from gridarium.core.errors import FileError, LimitError, SettingError, quote
from gridarium.core.files.writing import atomic_write

_FORMATS = ("PNG", "GIF", "BMP", "JPEG", "WEBP", "TIFF", "PPM", "TGA")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, struct.error)
_BYTES_SLOW_TO_COMPRESS = 2**24
_SIXTEEN_BIT = ("I", "I;16", "I;16B", "I;16L")


def read_image(content: bytes, name: str, most_pixels: int) -> NDArray[np.uint8]:
    """RGBA pixels, of shape (height, width, 4), the way up that a viewer shows them.

    Of an animation, the first frame. All wholly transparent pixels are (0, 0, 0, 0).
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
            limits.WHOLE.check_grid(quote(name), *image.size, most_pixels)
            pixels = _rgba(ImageOps.exif_transpose(image))
    except UnidentifiedImageError:
        raise FileError(
            f"{quote(name)} is not a picture that can be read; save it as PNG, GIF or BMP"
        ) from None
    except Image.DecompressionBombError:
        raise LimitError(f"{quote(name)} has more than {most_pixels:,} pixels, the limit") from None
    except _DAMAGE as error:
        raise FileError(f"{quote(name)} is a damaged or unusable picture: {error}") from None
    pixels[pixels[..., 3] == 0] = 0
    return pixels


def may_be_image(content: bytes) -> bool:
    """False for what is plainly text. Every picture format but PPM has a zero byte early on."""
    is_utf_16 = content.startswith((b"\xff\xfe", b"\xfe\xff"))
    return bool(re.match(rb"P[1-6]\s+[#0-9]", content)) or (
        b"\0" in content[:1024] and not is_utf_16
    )


def _rgba(image: Image.Image) -> NDArray[np.uint8]:
    if image.mode not in _SIXTEEN_BIT:
        return np.array(image.convert("RGBA"))
    # Pillow would clip 16-bit greys to 255 instead of scaling them.
    deep = np.asarray(image)
    grey = (deep.clip(0, 65535) >> 8).astype(np.uint8)
    if np.unique(grey).size < np.unique(deep).size <= 256:
        raise ValueError("some of its 16-bit greys are too close to tell apart in 8 bits")
    alpha = np.where(deep == image.info.get("transparency", -1), 0, 255).astype(np.uint8)
    return np.dstack((grey, grey, grey, alpha))


def rgba_of(array: NDArray[Any], name: str) -> NDArray[np.uint8]:
    """Pixels from an RGB or RGBA array: of whole numbers up to 255, or of fractions up to 1."""
    if array.ndim != 3 or array.shape[2] not in (3, 4) or not array.size:
        raise SettingError(
            f"{quote(name)} has shape {array.shape}; expected (height, width), or with 3 or 4 "
            "channels as well"
        )
    top = 1 if array.dtype.kind in "fb" else 255
    if not (array.min() >= 0 and array.max() <= top):
        raise SettingError(f"{quote(name)}: channels of type {array.dtype} run from 0 to {top}")
    pixels = np.full((*array.shape[:2], 4), 255, np.uint8)
    pixels[..., : array.shape[2]] = array if top == 255 else np.rint(array * 255)
    pixels[pixels[..., 3] == 0] = 0
    return pixels


def write_png(pixels: NDArray[np.uint8], path: Path) -> None:
    effort = 6 if pixels.nbytes < _BYTES_SLOW_TO_COMPRESS else 1
    with atomic_write(path) as stream:
        Image.fromarray(pixels).save(stream, "PNG", compress_level=effort)


def png_bytes(pixels: NDArray[np.uint8]) -> bytes:
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG")
    return stream.getvalue()


def data_url(pixels: NDArray[np.uint8]) -> str:
    return f"data:image/png;base64,{base64.b64encode(png_bytes(pixels)).decode()}"
