"""One open page: its worlds, and how each command changes them. Nothing here is asynchronous."""

from collections.abc import Callable, Mapping
from typing import Any

from gridarium.core.errors import GridariumError, SettingError, collecting_warnings, quote, suggest
from gridarium.core.world import World
from gridarium.playground.protocol import (
    Change,
    Command,
    Named,
    Open,
    Paint,
    Plain,
    Point,
    Rate,
    Viewport,
    pack_frame,
)
from gridarium.playground.tab import Tab

Worlds = Mapping[str, Callable[[], World]]
"""What the playground offers: for each tab, a way to make its first world."""
Reply = dict[str, Any] | bytes


class Visit:
    def __init__(self, worlds: Worlds) -> None:
        self._worlds = worlds
        self._tabs: dict[str, Tab] = {}
        self._tab: Tab | None = None
        self._viewport: Viewport | None = None
        self._pointer: tuple[int, int] | None = None
        self._frame_in_flight = False
        self._frame_is_stale = True
        self._has_shown_a_picture = False

    def seconds_until_due(self) -> float | None:
        """How long there is nothing to do unless a command comes; None for ever.

        Stepping waits for the page to take the last frame, so a hidden page costs nothing.
        """
        if self._tab is None or self._viewport is None or self._frame_in_flight:
            return None
        if self._frame_is_stale:
            return 0
        return self._tab.seconds_until_due() if self._tab.running else None

    def turn(self, commands: list[Command]) -> list[Reply]:
        """Obey the commands, then step and draw if that is due."""
        replies: list[Reply] = []
        for command in commands:
            replies += self._attempt(command)
        if self._tab and self.seconds_until_due() == 0:
            replies += self._next_frame(self._tab)
        return replies

    def _attempt(self, command: Command) -> list[Reply]:
        self._frame_is_stale |= command.type != "ack"
        setting = command.name if isinstance(command, Change) else None
        try:
            with collecting_warnings() as doubts:
                self._obey(command)
        except (GridariumError, MemoryError) as error:
            return [problem(error, setting)]
        state = [self._tab.state()] if self._tab and _changes_state(command) else []
        return [*state, *(problem(doubt, setting) for doubt in doubts)]

    def _obey(self, command: Command) -> None:
        match command:
            case Plain(type="ack"):
                self._frame_in_flight = False
            case Viewport():
                self._viewport = command
            case Point():
                self._pointer = command.cell
            case Named(type="show"):
                self._show(command.name)
            case _ if self._tab is None:
                raise SettingError("no world is shown yet")
            case _:
                _apply(command, self._tab)

    def _show(self, name: str) -> None:
        if name not in self._worlds:
            raise SettingError(f"there is no world {quote(name)}; {suggest(name, self._worlds)}")
        if name not in self._tabs:
            self._tabs[name] = Tab(self._worlds[name]())
        if self._tab is not self._tabs[name]:
            # The page sends this world's own viewport. Its picture comes before its first step,
            # which may have to be compiled.
            self._viewport, self._has_shown_a_picture = None, False
        self._tab = self._tabs[name]

    def _next_frame(self, tab: Tab) -> list[Reply]:
        replies: list[Reply] = []
        try:
            if tab.running and self._has_shown_a_picture:
                tab.catch_up()
        except (GridariumError, MemoryError) as error:
            tab.running = False
            replies += [tab.state(), problem(error)]
        self._frame_in_flight, self._frame_is_stale = True, False
        self._has_shown_a_picture = True
        return [*replies, pack_frame(*tab.frame(self._viewport, self._pointer))]


def _apply(command: Command, tab: Tab) -> None:
    match command:
        case Plain(type="pause" | "resume"):
            tab.set_pace(command.type == "resume", tab.rate)
        case Rate():
            tab.set_pace(tab.running, command.steps_per_second)
        case Plain(type="step"):
            tab.step(1)
            tab.running = False
        case Plain(type="restart"):
            tab.start_over(tab.world.restarted())
        case Plain(type="randomize"):
            tab.randomize()
        case Named(type="preset"):
            tab.load_preset(command.name)
        case Named(type="act"):
            tab.act(command.name)
        case Open():
            tab.open(command.name, command.content, command.settings)
        case Change():
            tab.change(command.name, command.value)
        case Paint():
            tab.world.paint(command.tool, *command.start, to=command.end, radius=command.radius)


def _changes_state(command: Command) -> bool:
    return command.type not in ("ack", "view", "point", "paint")


def problem(error: Exception | str, setting: str | None = None) -> dict[str, Any]:
    """A message for the page to show: beside a control, if it is about one."""
    text = "there is too little memory for that" if isinstance(error, MemoryError) else str(error)
    return {"type": "problem", "text": text, "setting": setting}
