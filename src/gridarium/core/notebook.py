"""A world as a live widget in Jupyter. It needs the `notebook` extra.

The page keeps the time: while it plays, it asks for steps whenever the last picture has arrived. So
no thread runs in the kernel, and a notebook that is closed or busy is not stepped.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from gridarium.core import interrupts
from gridarium.core.errors import GridariumError
from gridarium.core.stills import notebook_png

if TYPE_CHECKING:
    from gridarium.core.world import World

_MOST_SECONDS = 0.25


class Player(anywidget.AnyWidget):
    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")
    picture = traitlets.Bytes().tag(sync=True)
    caption = traitlets.Unicode().tag(sync=True)
    rate = traitlets.Float().tag(sync=True)

    def __init__(self, world: World, picture: bytes) -> None:
        super().__init__(picture=picture, caption=_caption(world), rate=world.rate)
        self._world = world
        self.on_msg(self._take_steps)

    def _take_steps(self, _: object, message: dict[str, Any], buffers: object) -> None:
        world, before, trouble = self._world, self._world.steps, ""
        try:
            with interrupts.for_at_most(_MOST_SECONDS):
                world.step(message["steps"])
        except GridariumError as error:
            trouble = str(error)
        with self.hold_sync():
            self.picture, self.caption = notebook_png(world), trouble or _caption(world)
        has_ended = world.progress is not None and world.steps == before
        self.send({"ended": bool(trouble) or has_ended})


def _caption(world: World) -> str:
    summary = world.summary()
    parts = [f"{key.replace('_', ' ')} {summary[key]}" for key in world.display.readout]
    return " \N{MIDDLE DOT} ".join(filter(None, [*parts, world.notice]))
