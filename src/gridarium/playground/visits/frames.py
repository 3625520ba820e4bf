"""The *frames* that are streamed to a page: each is a picture, and the numbers that go with it.

Only one frame is on its way at a time. The world is stepped just before each is drawn, so a page
that is hidden, and acknowledges no frames, costs nothing.
"""

import threading
import time
import zlib
from dataclasses import asdict
from typing import Any

from gridarium.core import interrupts
from gridarium.core.errors import SettingError
from gridarium.core.geometry.view import View
from gridarium.core.world import World, failure_of
from gridarium.playground.protocol import Reply, Viewport, parcel
from gridarium.playground.runs.tab import Tab
from gridarium.playground.visits.attempts import attempt
from gridarium.playground.visits.samples import SampleFeed
from gridarium.playground.visits.state import gist_of, state_of
from gridarium.playground.visits.viewport import view_for


class FrameStream:
    """The frames for one loading of the page. Setting `cancel` stops any stepping at once."""

    def __init__(self, cancel: threading.Event, is_packed: bool) -> None:
        self.viewport: Viewport | None = None
        self.pointed_cell: tuple[int, int] | None = None
        self.lens = ""
        self.is_in_flight = False
        """Whether the page has yet to acknowledge the last frame."""
        self.is_stale = False
        """Whether a command may have changed what the last frame showed."""
        self._has_shown_this_tab = False
        self._samples = SampleFeed()
        self._cancel = cancel
        self._is_packed = is_packed

    def turn_to_another_tab(self) -> None:
        """Wait for the page to send the viewport that it has for the new tab."""
        self.viewport = None
        self.pointed_cell = None
        self.lens = ""
        self._has_shown_this_tab = False
        self._samples = SampleFeed()

    def seconds_until_due(self, tab: Tab) -> float | None:
        """How long it is until the next frame, or None if that waits for the page."""
        if self.viewport is None or self.is_in_flight:
            return None
        if self.is_stale:
            return 0
        return tab.player.seconds_until_due()

    def next_frame(self, tab: Tab, has_gallery: bool) -> list[Reply]:
        """Step the tab and draw it. The replies are the frame, after any news of the stepping."""
        began = time.perf_counter()
        # A tab's first picture comes before its first step.
        replies = self.step(tab) if self._has_shown_this_tab else []
        self._has_shown_this_tab = True
        self.is_stale = False

        drawing = attempt(lambda: self._draw(tab, has_gallery, began))
        self.is_in_flight = drawing.worked
        if not drawing.worked:
            tab.player.stop()
            replies.append(state_of(tab, is_an_answer=False))
        return replies + drawing.replies

    def step(self, tab: Tab) -> list[Reply]:
        """Take the steps that are due, and give any news of that."""
        gist_before = gist_of(tab)
        with interrupts.cancelled_by(self._cancel):
            stepping = attempt(tab.player.catch_up)
        if not stepping.worked and not stepping.was_cancelled:
            tab.player.stop()
        if gist_of(tab) != gist_before:  # The page's Play button and its controls must follow.
            return [state_of(tab, is_an_answer=False), *stepping.replies]
        return stepping.replies

    def _draw(self, tab: Tab, has_gallery: bool, began: float) -> bytes:
        view = view_for(tab.world, self.viewport) if self.viewport else None
        pixels = tab.world._on_screen(view).tobytes() if view else b""
        header = _describe(tab, view, self.pointed_cell)
        header |= self._samples.news(tab.run.stats, tab.world.steps, tab.world.display.charts)
        header["lens"] = self.lens
        header["seen"] = tab.world._through_lens(self.lens, view) if self.lens and view else None
        header["packed"] = self._is_packed
        header["gallery"] = has_gallery
        header["effort"] = 1000 * (time.perf_counter() - began)  # in milliseconds
        if self._is_packed:
            pixels = zlib.compress(pixels, zlib.Z_BEST_SPEED)
        return parcel(header, pixels)


def _describe(tab: Tab, view: View | None, pointed_cell: tuple[int, int] | None) -> dict[str, Any]:
    """What a frame says about the tab, besides its pixels."""
    world = tab.world
    summary = world.summary()
    return {
        "type": "frame",
        "place": str(tab.player.place),
        "last": str(tab.run.last),
        "view": _describe_view(view) if view else None,
        "bounds": world.bounds,
        "readout": {key: summary[key] for key in world.display.readout},
        "notice": world.notice,
        "failure": failure_of(world),
        "overlay": world._overlay(view) if view else None,
        "timeline": _share_of_timeline(tab),
        "pointed": _describe_cell(world, pointed_cell) if pointed_cell else None,
    }


def _describe_view(view: View) -> dict[str, Any]:
    return {**asdict(view), "scale": float(view.scale)}  # A tiny scale is a Fraction.


def _share_of_timeline(tab: Tab) -> float | None:
    """How far along its timeline the world is, from 0 to 1, or None if that has no length yet."""
    length = tab.run.last - tab.run.first
    if length == 0:
        return None
    return (tab.world.steps - tab.run.first) / length


def _describe_cell(world: World, cell: tuple[int, int]) -> dict[str, Any] | None:
    try:
        return {"cell": cell, "facts": world.inspect(*cell)}
    except SettingError:  # The cell is outside the world.
        return None
