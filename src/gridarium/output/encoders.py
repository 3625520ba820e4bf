"""Turning pictures into a GIF or a video, one at a time, so that memory stays flat."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from importlib.util import find_spec
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from gridarium.core.errors import FileError, MissingExtraError
from gridarium.core.pictures.drawing import Picture

AddFrame = Callable[[Picture], None]
Encoder = Callable[[BinaryIO, tuple[int, int], int], AbstractContextManager[AddFrame]]
"""Takes a stream, the frames' (width, height), and frames a second."""

_GIF_COLORS = 256
_GIF_TRAILER = b";"
_VIDEO_CODECS = {
    ".mp4": ("libx264", {"crf": "18", "preset": "veryfast", "tune": "animation"}),
    ".webm": ("libvpx-vp9", {"crf": "24", "b": "0", "deadline": "realtime", "cpu-used": "6"}),
}
KINDS = (".gif", *_VIDEO_CODECS)


def encoder_for(kind: str) -> Encoder:
    if kind == ".gif":
        return _gif
    if find_spec("av") is None:
        raise MissingExtraError(f"writing {kind}", "video", "av")
    return partial(_video, kind)


@contextmanager
def _gif(stream: BinaryIO, size: tuple[int, int], fps: int) -> Iterator[AddFrame]:
    # Pillow's `save` would gather every frame first, so we ask it for the pieces instead.
    header, _ = GifImagePlugin.getheader(Image.new("P", size), info={"loop": 0})
    stream.writelines(header)
    milliseconds = 10 * round(100 / fps)

    def add(picture: Picture) -> None:
        frame = _indexed(Image.fromarray(picture))
        pieces = GifImagePlugin.getdata(frame, duration=milliseconds, include_color_table=True)
        stream.writelines(pieces)
        pieces.clear()  # Pillow holds this list in a cycle, until the next garbage collection.

    yield add
    stream.write(_GIF_TRAILER)


def _indexed(image: Image.Image) -> Image.Image:
    """The image with a palette: exactly, if it has few enough colours."""
    counted = image.getcolors(_GIF_COLORS)
    if counted is None:
        return image.quantize(_GIF_COLORS, Image.Quantize.FASTOCTREE)
    # Pillow's quick ways to a palette move colours a little, so we look each pixel up ourselves.
    colors = np.full((len(counted), 4), 255, np.uint8)
    colors[:, :3] = [color for _, color in counted]
    palette = np.sort(colors.view(np.uint32), axis=None)
    pixels = np.frombuffer(image.tobytes("raw", "RGBX"), np.uint32)
    indexed = Image.frombytes(
        "P", image.size, palette.searchsorted(pixels).astype(np.uint8).tobytes()
    )
    indexed.putpalette(palette.tobytes(), "RGBX")
    return indexed


@contextmanager
def _video(kind: str, stream: BinaryIO, size: tuple[int, int], fps: int) -> Iterator[AddFrame]:
    import av

    codec, options = _VIDEO_CODECS[kind]
    spare_x, spare_y = size[0] % 2, size[1] % 2  # These codecs need even sides.
    try:
        with av.open(stream, "w", format=kind[1:]) as container:
            video = container.add_stream(
                codec,
                rate=fps,
                options=options,
                width=size[0] + spare_x,
                height=size[1] + spare_y,
                pix_fmt="yuv420p",
            )
            assert isinstance(video, av.VideoStream)

            def add(picture: Picture) -> None:
                even = np.pad(picture, ((0, spare_y), (0, spare_x), (0, 0)), mode="edge")
                container.mux(video.encode(av.VideoFrame.from_ndarray(even, format="rgb24")))

            yield add
            container.mux(video.encode())
    except av.FFmpegError as error:
        raise FileError(f"cannot encode the {kind} video: {error.strerror}") from None
