"""Reading pictures, however a paint program saved them."""

import io
import struct
import warnings

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from gridarium.core import limits
from gridarium.core.errors import FileError, LimitError, quote

_FORMATS = ("PNG", "GIF", "BMP", "JPEG", "WEBP", "TIFF", "PPM", "TGA")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, struct.error)
_SIXTEEN_BIT = ("I", "I;16", "I;16B", "I;16L")


def read_image(content: bytes, name: str, most_pixels: int) -> NDArray[np.uint8]:
    """RGBA pixels, of shape (height, width, 4), the way up that a viewer shows them.

    Of an animation, the first frame. All wholly transparent pixels are (0, 0, 0, 0).
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
            limits.check_grid(quote(name), *image.size, most_pixels)
            pixels = _rgba(ImageOps.exif_transpose(image))
    except UnidentifiedImageError:
        raise FileError(
            f"{quote(name)} is not a picture that can be read; save it as PNG, GIF or BMP"
        ) from None
    except Image.DecompressionBombError:
        raise LimitError(f"{quote(name)} has more than {most_pixels:,} pixels, the limit") from None
    except _DAMAGE as error:
        raise FileError(f"{quote(name)} is a damaged picture: {error}") from None
    pixels[pixels[..., 3] == 0] = 0
    return pixels


def _rgba(image: Image.Image) -> NDArray[np.uint8]:
    if image.mode not in _SIXTEEN_BIT:
        return np.array(image.convert("RGBA"))
    # Pillow would clip 16-bit greys to 255 instead of scaling them.
    deep = np.asarray(image)
    grey = (deep.clip(0, 65535) >> 8).astype(np.uint8)
    alpha = np.where(deep == image.info.get("transparency", -1), 0, 255).astype(np.uint8)
    return np.dstack((grey, grey, grey, alpha))
