"""A Jupyter widget that plays pictures, with Play, Pause and Step. It needs the `notebook` extra.

The page keeps the time: while it plays, it asks for steps whenever the last picture has arrived. So
no thread runs in the kernel, and a notebook that is closed or busy is not stepped.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import traitlets


class Frame(NamedTuple):
    png: bytes
    caption: str
    is_last: bool = False


class Player(anywidget.AnyWidget):
    """The kernel's half of the widget. `widget.js` is the page's half."""

    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")
    picture = traitlets.Bytes().tag(sync=True)
    caption = traitlets.Unicode().tag(sync=True)
    rate = traitlets.Float().tag(sync=True)

    def __init__(self, first: Frame, rate: float, advance: Callable[[int], Frame]) -> None:
        """Show `first`. To play, `advance(steps)` is asked for `rate` steps in each second."""
        super().__init__(picture=first.png, caption=first.caption, rate=rate)
        self._advance = advance
        self.on_msg(self._take_steps)

    def _take_steps(self, _: object, message: dict[str, Any], buffers: object) -> None:
        frame = self._advance(message["steps"])
        with self.hold_sync():
            self.picture = frame.png
            self.caption = frame.caption
        self.send({"ended": frame.is_last})
