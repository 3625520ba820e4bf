"""One page's worlds, which of them is shown, and its frames. Nothing here is asynchronous."""

import io
import logging
import threading
import time
import zlib
from collections.abc import Callable
from itertools import zip_longest

from gridarium.core import interrupts, limits
from gridarium.core.errors import GridariumError, SettingError, collecting_warnings
from gridarium.core.files.reading import read_stream
from gridarium.core.files.source import Source
from gridarium.core.world import World
from gridarium.playground import protocol
from gridarium.playground.compiling.preparation import Preparation
from gridarium.playground.protocol import Command, Named, Plain, Reply, parcel, problem
from gridarium.playground.runs.tab import Tab
from gridarium.playground.setups.menu import WorldMenu, preset_source, started
from gridarium.playground.visits.commands import apply
from gridarium.playground.visits.state import frame_of, state_of, view_for

_LONG_COMMANDS = ("act", "download")
_SECONDS_BETWEEN_LOOKS = 0.2  # at a world that is being prepared

_log = logging.getLogger("gridarium")


class Visit:
    def __init__(self, worlds: WorldMenu, preparation: Preparation, is_guest: bool) -> None:
        """A guest is one of a class: it has a share of the limits, and its frames are packed."""
        self.shown = worlds.first
        self.cancel = threading.Event()
        """Any thread may set this, to stop a long command."""
        self._worlds, self._preparation, self._is_guest = worlds, preparation, is_guest
        self._tabs: dict[str, Tab] = {}
        self._turn_lock = threading.Lock()
        self.meet_a_new_page()

    def meet_a_new_page(self) -> None:
        with self._turn_lock:
            self.cancel.clear()
            self._tab: Tab | None = None
            self._awaited: Named | protocol.Start | None = None
            self._viewport: protocol.Viewport | None = None
            self._pointer: tuple[int, int] | None = None
            self._frame_in_flight = self._frame_is_stale = self._has_shown_a_picture = False

    def seconds_until_due(self) -> float | None:
        """How long there is nothing to do unless a command comes; None for ever.

        Stepping waits for the page to take the last frame, so a hidden page costs nothing.
        """
        if self._awaited:
            return _SECONDS_BETWEEN_LOOKS
        if self._tab is None or self._viewport is None or self._frame_in_flight:
            return None
        return 0 if self._frame_is_stale else self._tab.seconds_until_due()

    def turn(self, commands: list[Command]) -> list[Reply]:
        """Obey the commands, then step and draw if that is due."""
        share = limits.GUEST_SHARE if self._is_guest else 1
        with self._turn_lock, limits.divided_by(share):
            if self._awaited and self._preparation.is_ready(self._awaited.name):
                commands = [self._awaited, *commands]
            replies: list[Reply] = []
            for command, following in zip_longest(commands, commands[1:]):
                if not (following and command.type == following.type == "go"):
                    replies += self._obey(command)
            if self._tab and self.seconds_until_due() == 0:
                replies += self._next_frame(self._tab)
            return replies

    def _obey(self, command: Command) -> list[Reply]:
        self._frame_is_stale |= command.type != "ack"
        if command.type == "pause":
            self.cancel.clear()
        setting = command.name if isinstance(command, protocol.Change) else None
        with interrupts.cancelled_by(self.cancel if command.type in _LONG_COMMANDS else None):
            replies, worked = self._attempt(lambda: self._route(command), setting)
        if self._tab and _changes_state(command) and (worked or command.type == "start"):
            replies.insert(0, state_of(self._tab))
        if isinstance(command, protocol.Act) and not worked:
            replies.append({"type": "answer", "ticket": command.ticket, "failed": True})
        return replies

    def _attempt(
        self, job: Callable[[], Reply | None], setting: str | None = None
    ) -> tuple[list[Reply], bool]:
        """What to tell the page, and whether it worked."""
        try:
            with collecting_warnings() as doubts:
                reply = job()
        except interrupts.Cancelled:
            return [], False
        except (GridariumError, MemoryError) as error:
            return [problem(error, setting)], False
        except Exception as error:  # A fault in a user's own world must not cost the other tabs.
            _log.exception("the playground met an error")
            return [problem(f"{type(error).__name__}: {error}")], False
        return [*([reply] if reply else []), *(problem(doubt, setting) for doubt in doubts)], True

    def _route(self, command: Command) -> Reply | None:
        match command:
            case Plain(type="ack"):
                self._frame_in_flight = False
            case protocol.Viewport():
                self._viewport = command
            case protocol.Point():
                self._pointer = command.cell
            case Named(type="show") | protocol.Start():
                return self._show(command)
            case _ if self._tab is None:
                raise SettingError("no world is shown yet")
            case protocol.Open():
                self._open(command, self._tab.world)
            case _:
                return apply(command, self._tab)
        return None

    def _show(self, command: Named | protocol.Start) -> Reply | None:
        name, self._awaited = self._worlds.checked(command.name), None
        if name not in self._tabs and not self._preparation.is_ready(name):
            self._awaited, self._tab = command, None
            return {"type": "preparing", "world": name}
        try:
            if isinstance(command, protocol.Start):
                kind = self._worlds.kind(name)
                source = preset_source(kind, command.preset) if command.preset else None
                self._load("link", started(kind, source, None, command.settings))
        finally:  # An address with a fault in it still leads to the world.
            if name not in self._tabs:
                self._load("", self._worlds.opening(name))
            self._turn_to(name)
        return None

    def _open(self, command: protocol.Open, shown: World) -> None:
        source = Source(
            command.name, read_stream(io.BytesIO(command.content), command.name, limits.WHOLE)
        )
        if command.settings:
            self._load("open", started(type(shown), source, shown, command.settings))
        else:
            self._load("open", self._worlds.from_file(source, shown))

    def _load(self, label: str, world: World) -> None:
        if world.name in self._tabs:
            self._tabs[world.name].load(label, world)
        else:
            self._tabs[world.name] = Tab(world, limits.allowed(limits.PLAYGROUND_HISTORY_BYTES))
        self._turn_to(world.name)

    def _turn_to(self, name: str) -> None:
        tab, self.shown = self._tabs[name], name
        if tab is not self._tab:
            # The page sends this world's own viewport. Its picture comes before its first step.
            self._viewport, self._pointer, self._has_shown_a_picture = None, None, False
            tab.stats.resend()
        self._tab = tab

    def _next_frame(self, tab: Tab) -> list[Reply]:
        replies: list[Reply] = []
        began = time.perf_counter()
        if self._has_shown_a_picture:
            was_travelling = tab.destination is not None
            with interrupts.cancelled_by(self.cancel):
                replies, worked = self._attempt(tab.catch_up)
            if not worked and replies:
                tab.set_pace(False, tab.pace.rate)
            if not worked or (was_travelling and tab.destination is None):
                replies.insert(0, state_of(tab))
        self._frame_is_stale, self._has_shown_a_picture = False, True
        frame, self._frame_in_flight = self._attempt(lambda: self._draw(tab, began))
        tab.running &= self._frame_in_flight
        return [*replies, *frame]

    def _draw(self, tab: Tab, began: float) -> bytes:
        view = view_for(tab.world, self._viewport) if self._viewport else None
        pixels = tab.world.render(view).tobytes() if view else b""
        header = frame_of(tab, view, self._pointer)
        header |= {"packed": self._is_guest, "gallery": self._preparation.is_done(self.shown)}
        header["effort"] = 1000 * (time.perf_counter() - began)
        # Over a network packing pays. On one computer it takes longer than sending.
        return parcel(header, zlib.compress(pixels, 1) if self._is_guest else pixels)


def _changes_state(command: Command) -> bool:
    if isinstance(command, protocol.Paint):
        return command.begins
    return command.type not in ("ack", "view", "point", "download", "recipe")
