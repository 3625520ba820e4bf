"""Turning pictures into a GIF or a video, one at a time, so that memory stays flat."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from importlib.util import find_spec
from itertools import count, pairwise
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from gridarium.core.errors import FileError, MissingExtraError
from gridarium.core.pictures.drawing import Picture

if TYPE_CHECKING:
    from PIL import Image

AddFrame = Callable[[Picture], None]
Encoder = Callable[[BinaryIO, tuple[int, int], int], AbstractContextManager[AddFrame]]
"""An encoder takes a stream, the frames' (width, height), and the frames in a second."""

_GIF_COLORS = 256
_GIF_TRAILER = b";"
_VIDEO_CODECS = {
    ".mp4": ("libx264", {"crf": "18", "preset": "veryfast", "tune": "animation"}),
    ".webm": ("libvpx-vp9", {"crf": "24", "b": "0", "deadline": "realtime", "cpu-used": "6"}),
}
# A video that does not say how its colours are coded leaves each player to guess. Ours are those of
# a computer's screen (sRGB, or iec61966-2-1), coded by the formula of BT.601 (smpte170m). Chromium
# decodes that one truly, whereas with BT.709's it takes a short cut that moves blue.
_COLOR_TAGS = {
    "colorspace": "smpte170m",
    "color_primaries": "bt709",
    "color_trc": "iec61966-2-1",
    "color_range": "tv",
}
KINDS = (".gif", *_VIDEO_CODECS)


def encoder_for(kind: str) -> Encoder:
    """The encoder for an extension, which must be one of `KINDS`."""
    if kind == ".gif":
        return _gif
    if find_spec("av") is None:
        raise MissingExtraError(f"writing {kind}", "video", "av")
    return partial(_video, kind)


@contextmanager
def _gif(stream: BinaryIO, size: tuple[int, int], fps: int) -> Iterator[AddFrame]:
    from PIL import GifImagePlugin, Image

    # Pillow's `save` would gather every frame first, so we ask it for the pieces instead.
    header, _ = GifImagePlugin.getheader(Image.new("P", size), info={"loop": 0})
    stream.writelines(header)
    durations = _gif_durations(fps)

    def add(picture: Picture) -> None:
        frame = _indexed(Image.fromarray(picture))
        pieces = GifImagePlugin.getdata(frame, duration=next(durations), include_color_table=True)
        stream.writelines(pieces)
        pieces.clear()  # Pillow holds this list in a cycle, until the next garbage collection.

    yield add
    stream.write(_GIF_TRAILER)


def _gif_durations(fps: int) -> Iterator[int]:
    """The milliseconds for which each frame is shown.

    A GIF counts in hundredths of a second. Rounding the moment at which each frame starts, rather
    than its length, keeps the rate right on average: at 30 a second they last 30, 40, 30, 30, 40...
    """
    starts = (10 * round(100 * frame / fps) for frame in count())
    return (end - start for start, end in pairwise(starts))


def _indexed(image: "Image.Image") -> "Image.Image":
    """The image with a palette, which holds its colours exactly if they are few enough."""
    from PIL import Image

    counted = image.getcolors(_GIF_COLORS)
    if counted is None:
        return image.quantize(_GIF_COLORS, Image.Quantize.FASTOCTREE)
    # Pillow's quick ways to a palette move colours a little, so we look each pixel up ourselves.
    # With a fourth byte added, a colour is a single number, and can be searched for.
    colors = np.full((len(counted), 4), 255, np.uint8)
    colors[:, :3] = [color for _, color in counted]
    palette = np.sort(colors.view(np.uint32), axis=None)
    pixels = np.frombuffer(image.tobytes("raw", "RGBX"), np.uint32)
    places = palette.searchsorted(pixels).astype(np.uint8)
    indexed = Image.frombytes("P", image.size, places.tobytes())
    indexed.putpalette(palette.tobytes(), "RGBX")
    return indexed


@contextmanager
def _video(kind: str, stream: BinaryIO, size: tuple[int, int], fps: int) -> Iterator[AddFrame]:
    import av

    codec, options = _VIDEO_CODECS[kind]
    width, height = size
    spare_x, spare_y = width % 2, height % 2  # These codecs need even sides.
    try:
        with av.open(stream, "w", format=kind.removeprefix(".")) as container:
            video = container.add_stream(
                codec,
                rate=fps,
                options=options | _COLOR_TAGS,
                width=width + spare_x,
                height=height + spare_y,
                pix_fmt="yuv420p",
            )
            assert isinstance(video, av.VideoStream)

            def add(picture: Picture) -> None:
                even = np.pad(picture, ((0, spare_y), (0, spare_x), (0, 0)), mode="edge")
                rgb = av.VideoFrame.from_ndarray(even, format="rgb24")
                coded = rgb.reformat(
                    format="yuv420p", dst_colorspace="ITU601", dst_color_range="MPEG"
                )
                container.mux(video.encode(coded))

            yield add
            container.mux(video.encode())
    except av.FFmpegError as error:
        earlier = error.__context__
        if isinstance(earlier, OSError):  # The disk failed first, and this error is only its echo.
            raise earlier from None
        raise FileError(f"cannot encode the {kind} video: {error.strerror}") from None
