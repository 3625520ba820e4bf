"""A *visit*: the tabs that belong to one page, and which of them is on show.

The server drives a visit in *turns*. In each, the visit obeys the commands that have come since the
last, and then makes a frame if one is due. A turn is ordinary blocking code, on a worker thread.
"""

import threading
from collections.abc import Iterator
from itertools import zip_longest

from gridarium.core import interrupts, limits
from gridarium.core.errors import SettingError
from gridarium.playground import protocol
from gridarium.playground.compiling.preparation import Preparation
from gridarium.playground.protocol import Command, Named, Plain, Reply, Showing
from gridarium.playground.runs.tab import Tab
from gridarium.playground.setups.menu import WorldMenu
from gridarium.playground.setups.uploads import news_of_jump
from gridarium.playground.visits.attempts import Outcome, attempt
from gridarium.playground.visits.backlog import Backlog
from gridarium.playground.visits.commands import apply
from gridarium.playground.visits.frames import FrameStream
from gridarium.playground.visits.records import RecordFeed, welcome
from gridarium.playground.visits.reloading import start_anew
from gridarium.playground.visits.state import gist_of, state_of
from gridarium.playground.visits.tabs import Tabs

_LONG_COMMANDS = ("act", "download")
"""The commands that Pause can stop part of the way through."""
_QUIET_COMMANDS = ("greet", "ack", "view", "point", "lens", "paint", "link", "download", "recipe")
"""The commands that are answered with the state only if they have changed it."""
_COMMANDS_THAT_LEAVE_THE_LINK = ("greet", "ack", "view", "point", "lens", "paint")
"""A link is not made for each piece of a stroke. The page asks for one when the stroke is over."""
_SECONDS_BETWEEN_LOOKS = 0.2
"""How often to look whether a world that the page is waiting for has been compiled, or edited."""


class Visit:
    """One page's worlds. They outlast a reload of the page, or a dropped connection.

    A *guest* is one of a class, who joins over the network. A guest has only a part of each limit
    on memory. Its frames are compressed, as are those of an owner who is *remote*, beyond a proxy.
    On one computer, that would take longer than sending them.
    """

    def __init__(
        self, menu: WorldMenu, preparation: Preparation, is_guest: bool, is_remote: bool = False
    ) -> None:
        self.shown = menu.first
        """The name of the world that was last on show."""
        self.cancel = threading.Event()
        """Any thread may set this, to stop a long command or a slow step."""
        self._menu = menu
        self._preparation = preparation
        self._packs_frames = is_guest or is_remote
        self._allowance = limits.GUEST if is_guest else limits.WHOLE
        self._tabs = Tabs(menu, self._allowance)
        self._own = menu.own(menu.first)
        self._last_serial = 0
        self._turn_lock = threading.Lock()
        self.meet_a_new_page()

    def meet_a_new_page(self) -> None:
        """Forget what the last connection was shown, once any turn of that one is over."""
        with self._turn_lock:
            self.cancel.clear()
            self._frames = FrameStream(self.cancel, is_packed=self._packs_frames)
            self._records: RecordFeed | None = None
            self._backlog = Backlog()
            self._fault_told: str | None = None
            self._tab: Tab | None = None
            self._postponed: Showing | None = None
            """A command to show a world that is still being compiled."""

    def seconds_until_due(self) -> float | None:
        """How long it is until the next turn, or None if only a command calls for one."""
        if self._postponed:
            return _SECONDS_BETWEEN_LOOKS
        if self._tab is None:
            return None
        if self._backlog:
            return 0
        seconds = self._frames.seconds_until_due(self._tab)
        if self._menu.is_edited and (seconds is None or seconds > _SECONDS_BETWEEN_LOOKS):
            return _SECONDS_BETWEEN_LOOKS
        return seconds

    def turn(self, commands: list[Command]) -> list[Reply]:
        """Obey the commands, then step and draw if that is due, and return what to send."""
        with self._turn_lock:
            if self._postponed and self._preparation.ask_for(self._postponed.name):
                commands = [self._postponed, *commands]
            replies: list[Reply] = []
            if self._tab and self._backlog:
                replies += self._frames.step(self._tab)
            replies += self._obey_all(self._in_turn(_without_overtaken_jumps(commands)))
            if self._tab and self._menu.is_edited:
                replies += self._follow_edits(self._tab)
            if self._tab and self._frames.seconds_until_due(self._tab) == 0:
                has_gallery = self._preparation.is_done(self.shown)
                replies += self._frames.next_frame(self._tab, has_gallery)
            return replies

    def _follow_edits(self, shown: Tab) -> list[Reply]:
        """Start the own world again if its code is new, and tell of any edit that has failed."""
        replies: list[Reply] = []
        old, new = self._own, self._menu.own(self._menu.first)
        self._own = new
        tab = self._tabs.by_name.get(self._menu.first)
        if tab and old and new and new is not old:
            outcome = attempt(lambda: start_anew(tab, old, new, self._allowance))
            if tab is shown:
                self._backlog = Backlog()  # Its commands were meant for the run that has gone.
                self._frames.is_stale = True
            replies.append(state_of(shown))
            if feed := self._records:
                replies += attempt(lambda: feed.record_news(tab, was_undone=False)).replies
                replies += attempt(lambda: feed.link_news(shown.record)).replies
            replies += outcome.replies
        fault = self._menu.fault
        if fault and fault is not self._fault_told:
            replies.append(protocol.problem(fault))
        self._fault_told = fault
        return replies

    def _in_turn(self, commands: list[Command]) -> Iterator[Command]:
        """The commands that need not wait. Each must be obeyed before the next is asked for."""
        for command in commands:
            if command.type == "pause":
                self.cancel.clear()  # It was set when this command arrived, and has done its job.
            if not (self._tab and self._backlog.holds_back(command, self._tab)):
                yield command
        while self._tab and (ready := self._backlog.take_ready(self._tab)):
            yield ready

    def _obey_all(self, commands: Iterator[Command]) -> list[Reply]:
        """Obey some commands. The replies end with a receipt for those that are numbered."""
        replies: list[Reply] = []
        serial_before = self._last_serial
        worked = []
        for command in commands:
            outcome = self._obey(command)
            replies += outcome.replies
            self._last_serial = command.serial or self._last_serial
            if command.serial and outcome.worked:
                worked.append(command.serial)
        if self._last_serial != serial_before:
            replies.append({"type": "receipt", "serial": self._last_serial, "worked": worked})
        return replies

    def _obey(self, command: Command) -> Outcome:
        """Carry out a command. The replies are all that the page must hear because of it."""
        if command.type != "ack":
            self._frames.is_stale = True

        gist_before = gist_of(self._tab) if self._tab else None
        setting = command.name if isinstance(command, protocol.Change) else None
        cancel = self.cancel if command.type in _LONG_COMMANDS else None
        with interrupts.cancelled_by(cancel):
            outcome = attempt(lambda: self._carry_out(command), setting)

        replies: list[Reply] = []
        if self._tab:
            calls_for_the_state = outcome.worked and command.type not in _QUIET_COMMANDS
            calls_for_the_state |= command.type == "start"  # Even a faulty link shows its world.
            if calls_for_the_state or gist_of(self._tab) != gist_before:
                replies.append(state_of(self._tab))
            replies += self._news_for_keeping(command, self._tab)
        replies += outcome.replies
        if isinstance(command, protocol.Act) and not outcome.worked:
            replies.append({"type": "answer", "ticket": command.ticket, "failed": True})
        return outcome._replace(replies=replies)

    def _news_for_keeping(self, command: Command, shown: Tab) -> list[Reply]:
        feed = self._records
        if feed is None:
            return []
        tab = self._tab_for(command) or shown
        replies = attempt(lambda: feed.record_news(tab, command.type == "undo")).replies
        if command.type not in _COMMANDS_THAT_LEAVE_THE_LINK:
            replies += attempt(lambda: feed.link_news(shown.record)).replies
        return replies

    def _carry_out(self, command: Command) -> Reply | None:
        match command:
            case Plain(type="greet"):
                self._records = RecordFeed(self._allowance)
                return welcome(self._menu, list(self._tabs.by_name), self._last_serial)
            case Plain(type="ack"):
                self._frames.is_in_flight = False
            case protocol.Viewport():
                self._frames.viewport = command
            case protocol.Point():
                self._frames.pointed_cell = command.cell
            case protocol.Lens():
                self._frames.lens = command.text
            case Named(type="show") | protocol.Start() | protocol.Restore():
                return self._show(command)
            case _ if self._tab is None:
                raise SettingError("no world is shown yet")
            case protocol.Open(redraws=False):
                return self._open(command, self._tab)
            case _:
                tab = self._tab_for(command) or self._tab
                viewport = self._frames.viewport if tab is self._tab else None
                return apply(command, tab, self._allowance, viewport)
        return None

    def _tab_for(self, command: Command) -> Tab | None:
        return self._tabs.by_name.get(command.world or "", self._tab)

    def _show(self, command: Showing) -> Reply | None:
        """Show a world, or if it is still being compiled, reply that the page must wait."""
        name = command.name
        self._menu.check_has(name)
        self._postponed = None
        if name not in self._tabs.by_name and not self._preparation.ask_for(name):
            self._postponed = command
            self._tab = None
            return {"type": "preparing", "world": name}

        try:
            if isinstance(command, protocol.Start):
                self._tabs.follow_link(command)
            elif isinstance(command, protocol.Restore):
                self._tabs.restore(command)
        finally:  # A link or kept work with a fault in it still leads to the world.
            self._turn_to(name)
        return None

    def _open(self, command: protocol.Open, shown: Tab) -> Reply | None:
        tab = self._tabs.open(command, shown)
        self._turn_to(tab.world.name)
        if tab is shown:
            return None
        return {"type": "news", "text": news_of_jump(command.name, tab.world)}

    def _turn_to(self, name: str) -> None:
        tab = self._tabs.named(name)
        if tab is not self._tab:
            self._frames.turn_to_another_tab()
        self._tab = tab
        self.shown = name


def _without_overtaken_jumps(commands: list[Command]) -> list[Command]:
    """Dragging the timeline sends many jumps in a row, of which only the last matters."""
    kept = []
    for command, following in zip_longest(commands, commands[1:]):
        is_overtaken = isinstance(command, protocol.Go) and isinstance(following, protocol.Go)
        if not is_overtaken:
            kept.append(command)
    return kept
